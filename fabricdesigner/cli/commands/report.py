"""Show a design's totals, metrics and bill."""

from argparse import ArgumentParser, Namespace

from fabricdesigner.cli import options as common


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    common.add_json(parser)


def run(options: Namespace) -> int:
    from fabricdesigner.analysis.analyze import analyze
    from fabricdesigner.analysis.report import report
    from fabricdesigner.cli import text
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.generator.outline import sizing_steps

    design = open_design(options)
    analysis, sizing = analyze(design), sizing_steps(design)
    if options.json:
        common.print_json(report(design, analysis, sizing))
    else:
        print(text.report(design, analysis, sizing))
    return common.HAS_ERRORS if analysis.errors else common.DONE
