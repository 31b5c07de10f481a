"""Write a design's documents."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted
from fabricdesigner.cli import options as common


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    common.add_output(parser, ".xlsx, .pdf, or a folder for the whole hand-over set")
    parser.add_argument(
        "--format", metavar="F", help="xlsx, pdf or ibsim; by default the path decides"
    )


def run(options: Namespace) -> int:
    from fabricdesigner.analysis.analyze import analyze
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.documents.export import write_documents

    design = open_design(options)
    source = Path(options.design)
    if source.is_file() and source.resolve() == Path(options.output).resolve():
        raise FabricError("is the design itself; export to another path", file=options.output)
    analysis = analyze(design)
    for path in write_documents(design, analysis, options.output, options.format):
        common.say(f"Wrote {path}")
    if analysis.errors:
        common.say(f"The design has {counted(len(analysis.errors), 'error')}, so these are drafts.")
    return common.HAS_ERRORS if analysis.errors else common.DONE
