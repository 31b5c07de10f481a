"""Compare the same cluster on InfiniBand, Ethernet and hybrid; or compare several designs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.words import suggestion
from fabricdesigner.cli import options as common
from fabricdesigner.cli.study_options import add_assumptions, assumed_settings


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    parser.add_argument("others", nargs="*", metavar="OTHER", help="designs to set beside it")
    common.add_output(
        parser, "the design report (.pdf or .xlsx), or an option as a design (.fabric)", False
    )
    parser.add_argument(
        "--option", metavar="KEY", help="the option that -o is about; by default the recommended"
    )
    add_assumptions(parser)
    parser.add_argument("--show-assumptions", action="store_true", help="list them, with sources")
    common.add_json(parser)


def run(options: Namespace) -> int:
    from fabricdesigner.catalog.loading import read_catalog
    from fabricdesigner.cli import study_text
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.documents.report.write import check_report_path, write_report
    from fabricdesigner.storage import fabric_file
    from fabricdesigner.studies.assumptions import read_assumptions
    from fabricdesigner.studies.compare.compare import compare, compare_designs
    from fabricdesigner.studies.compare.tables import comparison_json

    names, output = [options.design, *options.others], options.output
    as_design = output is not None and Path(output).suffix.casefold() == fabric_file.SUFFIX
    if output is not None and not as_design:
        check_report_path(output, "; or .fabric for an option's design")
    if as_design and Path(output).resolve() in [Path(name).resolve() for name in names]:
        raise FabricError("is a design that is being compared; write to another path", file=output)
    assumptions = read_assumptions(options.assumptions, assumed_settings(options))
    catalog = read_catalog(*options.catalog)
    designs = [open_design(Namespace(**vars(options) | {"design": name})) for name in names]
    if options.others:
        found = compare_designs(dict(zip(_keys(names), designs, strict=True)), catalog, assumptions)
    else:
        with in_file(options.design):
            found = compare(designs[0], catalog, assumptions)
    key = options.option or found.recommendation.key
    if key not in (keys := [option.key for option in found.options]):
        why = [f"it cannot be built: {one.reason}" for one in found.unbuilt if one.key == key]
        raise FabricError(why[0] if why else suggestion(key, keys), f"--option {key}")
    chosen = found.option(key)
    if as_design:
        fabric_file.save(chosen.design, output)
    elif output:
        write_report(chosen.design, assumptions, output, found, key)
    if options.json:
        common.print_json(comparison_json(found))
    else:
        print(study_text.comparison(found, options.show_assumptions))
    if output:
        common.say(f"Wrote {output}, for {chosen.name}.")
    return common.HAS_ERRORS if chosen.errors else common.DONE


def _keys(names: list[str]) -> list[str]:
    """File names without their folders, unless only those tell them apart."""
    stems = [Path(name).stem for name in names]
    if len(set(names)) < len(names):
        raise FabricError("a design is named twice; name each once")
    return stems if len(set(stems)) == len(stems) else names
