"""Generate a design and save it."""

from argparse import ArgumentParser, Namespace

from fabricdesigner.cli import options as common


def arguments(parser: ArgumentParser) -> None:
    common.add_design(parser)
    common.add_output(parser)


def run(options: Namespace) -> int:
    from fabricdesigner.cli.saving import save_and_tell
    from fabricdesigner.cli.source import open_to_save

    common.check_design_path(options.output)
    return save_and_tell(open_to_save(options), options.output)
