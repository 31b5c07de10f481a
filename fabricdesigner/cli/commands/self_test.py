"""Open the window unseen, edit, solve and export."""

from argparse import ArgumentParser, Namespace

from fabricdesigner.cli import options as common


def arguments(parser: ArgumentParser) -> None:
    common.add_catalog(parser)


def run(options: Namespace) -> int:
    from fabricdesigner.catalog.loading import read_catalog
    from fabricdesigner.ui.launch import self_test

    return self_test(read_catalog(*options.catalog))
