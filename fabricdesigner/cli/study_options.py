"""The arguments that `report` and `compare` share."""

from argparse import ArgumentParser, Namespace

_ANSWERS = {
    "workload": "pretraining, mixed, fine-tuning or inference",
    "tenancy": "single or shared",
    "skills": "what the team knows: both, infiniband, ethernet or neither",
}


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
    for name, choices in _ANSWERS.items():
        parser.add_argument(f"--{name}", metavar="WORD", help=choices)


def assumed_settings(options: Namespace) -> list[str]:
    answers = [f"profile.{name}={word}" for name in _ANSWERS if (word := getattr(options, name))]
    return [*options.assume, *answers]
