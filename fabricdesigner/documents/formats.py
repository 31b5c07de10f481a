"""Every format that can be exported, and the function that writes each of its files.

The window reads this list without writing anything, and reportlab and networkx are slow to import.
So the larger writers are imported when they are first called.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fabricdesigner.basics.progress import Progress
from fabricdesigner.documents import csv_files
from fabricdesigner.documents.configurations.template_files import device_templates
from fabricdesigner.documents.handover import Handover
from fabricdesigner.exchange.exporters import dot, ftree_roots, ibsim, netbox, slurm, topo
from fabricdesigner.exchange.exporters.exact_csv import write_exact_csv
from fabricdesigner.model.design import Design

WriteFile = Callable[[Handover, Path, Progress], None]


class ExportFormat(NamedTuple):
    """A format's title and its files. One with several files is exported to a folder."""

    title: str
    files: dict[str, WriteFile]  # by their names in a folder
    instead: tuple[tuple[str, WriteFile], ...] = ()  # for a path with one of these suffixes
    whole_design: bool = False  # it cannot be narrowed to a scope
    # Gives all the files of a folder, where they depend on the design. `files` then lists those
    # that every design gets.
    files_for: Callable[[Handover, Progress], dict[str, WriteFile]] | None = None

    @property
    def per_device(self) -> bool:
        """Whether its files are named after the devices."""
        return not self.files

    @property
    def by_suffix(self) -> dict[str, WriteFile]:
        """The writer for each suffix that a single file of this format may have."""
        own = {Path(name).suffix: write for name, write in self.files.items()}
        return own | dict(self.instead) if len(self.files) == 1 else {}


def _workbook(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.workbook.book import write_workbook

    write_workbook(handover, path, progress)


def _order(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.order.book import write_order

    write_order(handover, path, progress)


def _completion_pdf(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.completion.write import write_completion_pdf

    write_completion_pdf(handover, path, progress)


def _completion_workbook(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.completion.write import write_completion_workbook

    write_completion_workbook(handover, path, progress)


def _drawing_set(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.drawings.drawing_set import write_drawing_set

    write_drawing_set(handover, path, progress)


def _labels(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.labels.pages import write_labels

    write_labels(handover, path, progress)


def _viewer(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.viewer.page import write_viewer

    write_viewer(handover, path, progress)


def _svg(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.drawings.painting.svg_painter import write_svg
    from fabricdesigner.documents.view_images import view_picture

    write_svg(view_picture(handover), handover.stamp.title, path, progress)


def _png(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.drawings.painting.png_painter import write_png
    from fabricdesigner.documents.view_images import view_picture

    write_png(view_picture(handover), path, progress)


def _dxf(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.floor_dxf import write_dxf

    write_dxf(handover, path, progress)


def _drawio(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.documents.topology_drawio import write_drawio

    write_drawio(handover, path, progress)


def _cvt(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.exchange.exporters.cvt import write_cvt

    write_cvt(handover.design, path)


def _graphml(handover: Handover, path: Path, progress: Progress) -> None:
    from fabricdesigner.exchange.exporters.graphml import write_graphml

    write_graphml(handover.design, path)


def _netbox(name: str, handover: Handover, path: Path, progress: Progress) -> None:
    write_exact_csv(path, name, handover.netbox_tables.files[name]())


def _netbox_files(handover: Handover, progress: Progress) -> dict[str, WriteFile]:
    return {name: partial(_netbox, name) for name in sorted(handover.netbox_tables.files)}


def _acceptance(name: str, handover: Handover, path: Path, progress: Progress) -> None:
    path.write_text(handover.acceptance_files[name], encoding="utf-8", newline="\n")


def _acceptance_files(handover: Handover, progress: Progress) -> dict[str, WriteFile]:
    return {name: partial(_acceptance, name) for name in sorted(handover.acceptance_files)}


def _device_formats(titles: dict[str, str]) -> dict[str, ExportFormat]:
    """Return a format with a file for each device, for each of these keys and titles."""

    def files(key: str, handover: Handover, progress: Progress) -> dict[str, WriteFile]:
        from fabricdesigner.documents.configurations.folder import file_writers

        return file_writers(handover, key, progress)

    return {
        key: ExportFormat(title, {}, files_for=partial(files, key)) for key, title in titles.items()
    }


def _text_format(title: str, name: str, text_of: Callable[[Design], str]) -> ExportFormat:
    """Return the format of one text file that describes the whole design to another tool."""

    def write(handover: Handover, path: Path, progress: Progress) -> None:
        path.write_text(text_of(handover.design), encoding="utf-8", newline="\n")

    return ExportFormat(title, {name: write}, whole_design=True)


_NETBOX_FILES: dict[str, WriteFile] = {name: partial(_netbox, name) for name in netbox.TABLES}
_ACCEPTANCE_FILES: dict[str, WriteFile] = {
    name: partial(_acceptance, name) for name in ("README.txt", "runs.csv")
}
_DEVICE_TITLES = {
    "cumulus": "Cumulus Linux configurations",
    "eos": "Arista EOS configurations",
    "frr": "FRR configurations",
    "netplan": "Hosts' netplan files",
    "nccl": "Hosts' NCCL settings",
    "containerlab": "Lab for containerlab",
}
FORMATS = {
    "xlsx": ExportFormat("Workbook", {"cables.xlsx": _workbook}),
    "pdf": ExportFormat("Drawing set", {"racks.pdf": _drawing_set}),
    "csv": ExportFormat("Pull list as CSV", {"cables.csv": csv_files.write_pull_list}),
    "labels": ExportFormat("Labels", {"labels.pdf": _labels}, ((".csv", csv_files.write_labels),)),
    "viewer": ExportFormat("Crew's viewer", {"site.html": _viewer}),
    "order": ExportFormat("Purchase order", {"order.xlsx": _order}, whole_design=True),
    "completion": ExportFormat(
        "Completion report", {"completion.pdf": _completion_pdf}, ((".xlsx", _completion_workbook),)
    ),
    "svg": ExportFormat("View as SVG", {"view.svg": _svg}),
    "png": ExportFormat("View as PNG", {"view.png": _png}),
    "dxf": ExportFormat("Floor plan as DXF", {"floor.dxf": _dxf}, whole_design=True),
    "drawio": ExportFormat("Topology for draw.io", {"topology.drawio": _drawio}, whole_design=True),
    "netbox": ExportFormat(
        "NetBox import set", _NETBOX_FILES, whole_design=True, files_for=_netbox_files
    ),
    "cvt": ExportFormat("Cable Validation Tool workbook", {"cvt.xlsx": _cvt}, whole_design=True),
    "topo": _text_format("ibdiagnet topology", "fabric.topo", topo.topo_text),
    "dot": _text_format("Air topology, with every link", "topology.dot", dot.dot_text),
    "cvt-dot": _text_format("PTM and CVT Ethernet topology", "ethernet.dot", dot.ethernet_dot_text),
    "slurm": _text_format("Slurm topology.conf", "topology.conf", slurm.slurm_conf),
    "slurm-yaml": _text_format("Slurm topology.yaml", "topology.yaml", slurm.slurm_yaml),
    "ibsim": _text_format("ibsim topology", "fabric.net", ibsim.ibsim_text),
    "ftree-roots": _text_format("Root switches for ftree", "ftree.roots", ftree_roots.roots_text),
    "graphml": ExportFormat("GraphML", {"fabric.graphml": _graphml}, whole_design=True),
    "acceptance": ExportFormat(
        "Acceptance runs", _ACCEPTANCE_FILES, whole_design=True, files_for=_acceptance_files
    ),
    **_device_formats(_DEVICE_TITLES),
}
HAND_OVER = ("xlsx", "pdf", "labels", "viewer")  # what a folder gets


def all_formats() -> dict[str, ExportFormat]:
    """Return the formats that ship, and then one for each of the user's configuration templates."""
    own = (key for key in device_templates() if key not in FORMATS)
    return FORMATS | _device_formats({key: f"Your {key} configurations" for key in own})
