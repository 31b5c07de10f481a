"""The arguments that `report` and `compare` share."""

from argparse import ArgumentParser


def add_assumptions(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--assume",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change an assumption, such as tco.years=3; repeatable",
    )
    parser.add_argument(
        "--assumptions",
        action="append",
        default=[],
        metavar="FILE",
        help="a TOML file of your own assumptions; repeatable",
    )
