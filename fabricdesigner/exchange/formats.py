"""The exports for other tools. Writers that need a heavy library are imported only when used."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.exchange.writers import netbox
from fabricdesigner.model.design import Design

Write = Callable[[Design, Analysis, Path], None]


class Writer(NamedTuple):
    title: str
    files: dict[str, Write]  # by default name; several need a folder


def _text(module: str, function: str) -> Write:
    def write(design: Design, analysis: Analysis, path: Path) -> None:
        text = getattr(import_module(f"{__package__}.{module}"), function)(design)
        path.write_text(text, encoding="utf-8", newline="\n")

    return write


def _cvt(design: Design, analysis: Analysis, path: Path) -> None:
    from fabricdesigner.exchange.writers.cvt import write_cvt

    write_cvt(design, path)


def _graphml(design: Design, analysis: Analysis, path: Path) -> None:
    from fabricdesigner.exchange.writers.graphml import write_graphml

    write_graphml(design, path)


WRITERS = {
    "netbox": Writer(
        "NetBox import set", {name: partial(netbox.write_table, name) for name in netbox.TABLES}
    ),
    "cvt": Writer("Cable Validation Tool workbook", {"cvt.xlsx": _cvt}),
    "topo": Writer("ibdiagnet topology", {"fabric.topo": _text("writers.topo", "topo_text")}),
    "dot": Writer("PTM and Air topology", {"topology.dot": _text("writers.dot", "dot_text")}),
    "slurm": Writer("Slurm topology.conf", {"topology.conf": _text("writers.slurm", "slurm_conf")}),
    "slurm-yaml": Writer(
        "Slurm topology.yaml", {"topology.yaml": _text("writers.slurm", "slurm_yaml")}
    ),
    "ibsim": Writer("ibsim topology", {"fabric.net": _text("writers.ibsim", "ibsim_text")}),
    "graphml": Writer("GraphML", {"fabric.graphml": _graphml}),
}
