"""Write a design's documents."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted
from fabricdesigner.cli import options as common

if TYPE_CHECKING:
    from fabricdesigner.documents.options import Labels, Options

_FORMATS = "xlsx pdf labels csv svg png netbox cvt topo dot slurm slurm-yaml ibsim graphml"


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    common.add_output(parser, "a file, or a folder for the whole hand-over set")
    parser.add_argument("--format", metavar="F", help=f"{_FORMATS}; by default the path decides")

    add = parser.add_argument_group(
        "scope (each is repeatable; by default, everything)"
    ).add_argument
    for noun in ("network", "hall", "row", "rack"):
        add(f"--{noun}", action="append", default=[], metavar="NAME", help=f"this {noun}")
    add("--cable", action="append", metavar="ID", help="this cable, such as C000123")

    add = parser.add_argument_group("lists").add_argument
    add("--no-prices", action="store_true", help="an installers' copy")
    add("--columns", default="", metavar="SET", help="the pull list's column set, such as crew")
    add("--bundle", type=int, metavar="N", help="most cables in a bundle; 24 by default")

    add = parser.add_argument_group("drawings").add_argument
    add("--paper", default="A3", help="A3 (the default), A4, Letter or Tabloid")
    add("--sections", metavar="LIST", help="of cover,floor,topology,racks,rows,ports,packets,bill")
    add("--sheet", action="append", metavar="NUMBER", help="only this sheet; repeatable")
    add("--view", default="floor", help="for svg and png: floor (the default), racks or topology")
    add("--title-block", metavar="NAME", help="a template or TOML file that holds the next four")
    add("--logo", metavar="FILE", help="a PNG or JPEG picture")
    add("--company", metavar="TEXT", help="on the cover, and in place of a logo")
    add("--project", metavar="TEXT", help="the project's name or number")
    add("--issuer", metavar="TEXT", help="who issues the set")

    add = parser.add_argument_group("labels").add_argument
    add("--stock", metavar="NAME", help="a template or TOML file; avery-l7651 by default")
    add("--labels", metavar="LIST", help="of cables,racks,devices")
    add("--pattern", metavar="TEXT", help="one end of a cable, such as '{device}:{port}'")
    add("--qr", action="store_true", help="add QR codes")
    add(
        "--offset",
        nargs=2,
        type=float,
        metavar=("X", "Y"),
        help="move the print, in mm right and down",
    )
    add("--skip", type=int, default=0, metavar="N", help="labels already gone from the first sheet")
    add("--test-page", action="store_true", help="outlines only, to check the printer")


def run(options: Namespace) -> int:
    from fabricdesigner.analysis.analyze import analyze
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.documents.export import plan, write_documents

    plan(options.output, options.format)  # refuse a bad path before the slow part
    chosen, design = _chosen(options), open_design(options)
    source = Path(options.design)
    if source.is_file() and source.resolve() == Path(options.output).resolve():
        raise FabricError("is the design itself; export to another path", file=options.output)
    analysis = analyze(design)
    for path in write_documents(design, analysis, options.output, options.format, None, chosen):
        common.say(f"Wrote {path}")
    if analysis.errors:
        common.say(f"The design has {counted(len(analysis.errors), 'error')}, so these are drafts.")
    return common.HAS_ERRORS if analysis.errors else common.DONE


def _chosen(options: Namespace) -> "Options":
    from msgspec.structs import replace

    from fabricdesigner.documents.options import USUAL, Options, Scope
    from fabricdesigner.documents.templates import read_title_block

    block = read_title_block(options.title_block) if options.title_block else USUAL.title_block
    stated = {key: getattr(options, key) for key in block.__struct_fields__}
    return Options(
        scope=Scope(
            networks=tuple(options.network),
            halls=tuple(options.hall),
            rows=tuple(options.row),
            racks=tuple(options.rack),
            cables=options.cable and _words(",".join(options.cable).upper()),
        ),
        paper=options.paper.strip().capitalize(),
        title_block=replace(
            block, **{key: text for key, text in stated.items() if text is not None}
        ),
        prices=not options.no_prices,
        bundle_cables=USUAL.bundle_cables if options.bundle is None else options.bundle,
        columns=options.columns,
        sections=_words(options.sections.lower()) if options.sections else USUAL.sections,
        sheets=options.sheet and _words(",".join(options.sheet)),
        labels=_labels(options),
        view=options.view.strip().lower(),
    )


def _labels(options: Namespace) -> "Labels":
    from fabricdesigner.documents.options import USUAL, Labels

    usual = USUAL.labels
    return Labels(
        stock=options.stock or usual.stock,
        pattern=options.pattern or usual.pattern,
        kinds=_words(options.labels.lower()) if options.labels else usual.kinds,
        qr=options.qr,
        offset_mm=(options.offset[0], options.offset[1]) if options.offset else usual.offset_mm,
        skip=options.skip,
        test_page=options.test_page,
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
