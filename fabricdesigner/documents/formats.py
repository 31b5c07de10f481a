"""Every format that can be exported. Writers import their libraries only when they are used."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.progress import Progress
from fabricdesigner.exchange import formats as other_tools

Write = Callable[[Handover, Path, Progress], None]


class Format(NamedTuple):
    title: str
    files: dict[str, Write]  # by their names in a folder
    instead: tuple[tuple[str, Write], ...] = ()  # for a path with one of these suffixes

    @property
    def by_suffix(self) -> dict[str, Write]:
        own = {Path(name).suffix: write for name, write in self.files.items()}
        return own | dict(self.instead) if len(self.files) == 1 else {}


def _ours(module: str, function: str) -> Write:
    def write(handover: Handover, path: Path, progress: Progress) -> None:
        getattr(import_module(f"{__package__}.{module}"), function)(handover, path, progress)

    return write


def _theirs(title: str, writer: other_tools.Write) -> Write:
    def write(handover: Handover, path: Path, progress: Progress) -> None:
        if not handover.whole:
            raise FabricError(f"the {title} always holds the whole design; leave out the scope")
        writer(handover.design, handover.analysis, path)

    return write


FORMATS = {
    "xlsx": Format("Workbook", {"cables.xlsx": _ours("workbook.book", "write_workbook")}),
    "pdf": Format("Drawing set", {"racks.pdf": _ours("pdf.drawing_set", "write_drawing_set")}),
    "csv": Format("Pull list as CSV", {"cables.csv": _ours("csv_files", "write_pull_list")}),
    "labels": Format(
        "Labels",
        {"labels.pdf": _ours("labels.pages", "write_labels")},
        ((".csv", _ours("csv_files", "write_labels")),),
    ),
    "svg": Format("View as SVG", {"view.svg": _ours("pictures", "write_svg")}),
    "png": Format("View as PNG", {"view.png": _ours("pictures", "write_png")}),
} | {
    key: Format(title, {name: _theirs(title, write) for name, write in files.items()})
    for key, (title, files) in other_tools.WRITERS.items()
}
HAND_OVER = ("xlsx", "pdf", "labels")  # what a folder gets
