"""Compare the plan with dumps of the built fabric."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.cli import options as common


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    parser.add_argument(
        "found",
        nargs="+",
        metavar="FOUND",
        help="output of ibnetdiscover, iblinkinfo, LLDP or NetQ, or a folder of such files",
    )
    parser.add_argument("--ignore-speed", action="store_true", help="do not report slow links")
    common.add_output(parser, "a workbook (.xlsx) of the fixes, in walking order", required=False)
    common.add_json(parser)


def run(options: Namespace) -> int:
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.documents.fixes import verify_files, write_fixes

    paths = [Path(name) for name in options.found]
    if options.output and Path(options.output).resolve() in (path.resolve() for path in paths):
        raise FabricError("is one of the files to check; write elsewhere", file=options.output)
    design = open_design(options)
    verdict = verify_files(design, paths, options.ignore_speed)
    if options.output:
        write_fixes(verdict, design.name, Path(options.output))
        common.say(f"Wrote {options.output}")
    for note in verdict.notes:
        common.say(note)
    if options.json:
        fields = ("kind", "cables", "fix", "rack", "unit", "device")
        differences = [{key: getattr(one, key) for key in fields} for one in verdict.differences]
        common.print_json(verdict._asdict() | {"differences": differences})
    else:
        for one in verdict.differences:
            print(
                f"{one.kind:<10}  {one.fix}"
                + (f"  [{', '.join(one.cables)}]" if one.cables else "")
            )
        print(f"{verdict.summary}.")
    return common.HAS_ERRORS if verdict.differences else common.DONE
