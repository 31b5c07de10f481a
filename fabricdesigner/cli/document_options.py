"""The choices about sheets and labels that `export` and `diff` share."""

from argparse import Namespace, _ArgumentGroup
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fabricdesigner.documents.options import Options


def add_sheets(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--paper", default="A3", help="A3 (the default), A4, Letter or Tabloid")
    add("--title-block", metavar="NAME", help="a template or TOML file of logo, company and so on")


def add_labels(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--stock", metavar="NAME", help="the labels' template or TOML file; avery-l7651 by default")
    add("--pattern", metavar="TEXT", help="one end of a cable, such as '{device}:{port}'")
    add("--qr", action="store_true", help="add QR codes")


def chosen(options: Namespace) -> "Options":
    from fabricdesigner.documents.options import USUAL, Labels, Options
    from fabricdesigner.documents.templates import read_title_block

    block = read_title_block(options.title_block) if options.title_block else USUAL.title_block
    labels = Labels(
        stock=options.stock or USUAL.labels.stock,
        pattern=options.pattern or USUAL.labels.pattern,
        qr=options.qr,
    )
    return Options(paper=options.paper.strip().capitalize(), title_block=block, labels=labels)
