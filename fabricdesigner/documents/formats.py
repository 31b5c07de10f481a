"""Every format that can be exported. Writers import their libraries only when they are used."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.documents.progress import Progress
from fabricdesigner.model.design import Design


class Format(NamedTuple):
    title: str
    file_name: str  # inside a folder; its suffix stands for the format
    write: Callable[[Design, Analysis, Path, Progress], None]
    handed_over: bool = False  # one of the set that a folder gets

    @property
    def suffix(self) -> str:
        return Path(self.file_name).suffix


def _workbook(design: Design, analysis: Analysis, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.workbook.book import write_workbook

    write_workbook(design, analysis, path, progress)


def _drawing_set(design: Design, analysis: Analysis, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.pdf.drawing_set import write_drawing_set

    write_drawing_set(design, analysis, path, progress)


def _ibsim(design: Design, analysis: Analysis, path: Path, progress: Progress) -> None:
    from fabricdesigner.exchange.ibsim import ibsim_text

    path.write_text(ibsim_text(design), encoding="utf-8", newline="\n")


FORMATS = {
    "xlsx": Format("Workbook", "cables.xlsx", _workbook, handed_over=True),
    "pdf": Format("Drawing set", "racks.pdf", _drawing_set, handed_over=True),
    "ibsim": Format("ibsim topology", "fabric.net", _ibsim),
}
