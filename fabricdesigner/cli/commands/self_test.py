"""Open the window unseen, edit, solve and export."""

from argparse import ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    from fabricdesigner.catalog.loading import read_catalog
    from fabricdesigner.ui.launch import self_test

    return self_test(read_catalog())
