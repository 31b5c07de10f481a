"""List what installers must add, remove and move."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.words import counted
from fabricdesigner.cli import options as common

if TYPE_CHECKING:
    from fabricdesigner.documents.options import Options
    from fabricdesigner.studies.diff.result import Changes

_DIFFERENT = 1
_MOST_LINES = 40


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "old",
        nargs="?",
        metavar="OLD",
        help="the earlier design; by default DESIGN's last revision. --set changes only DESIGN",
    )
    common.add_design(parser)
    parser.add_argument("--since", metavar="LETTER", help="compare with this issued revision")
    common.add_output(parser, "changes.xlsx, or a folder for the change pack", required=False)
    parser.add_argument("--all", action="store_true", help="print every change, however many")
    common.add_json(parser)
    add = parser.add_argument_group("the change pack; each is as for `export`").add_argument
    add("--paper", default="A3", help="A3 (the default), A4, Letter or Tabloid")
    add("--title-block", metavar="NAME", help="a template or TOML file")
    add("--stock", metavar="NAME", help="the labels' template or TOML file")
    add("--pattern", metavar="TEXT", help="one end of a cable on its label")
    add("--qr", action="store_true", help="add QR codes")


def run(options: Namespace) -> int:
    from fabricdesigner.analysis.analyze import analyze
    from fabricdesigner.cli.source import open_design
    from fabricdesigner.documents.changes.pack import write_changes
    from fabricdesigner.studies.diff.compare import Baseline, changes_since
    from fabricdesigner.studies.diff.result import KINDS

    other = options.old and open_design(Namespace(design=options.old, set=[], catalog=[]))
    design = open_design(options)
    analysis = analyze(design)
    baseline = Baseline(options.since, other, Path(options.old or "").name)
    with in_file(options.old or options.design):
        changes = changes_since(design, analysis, baseline)
    if options.output is not None:
        _check_output(options)
        chosen = _chosen(options)
        for path in write_changes(design, analysis, baseline, changes, options.output, chosen):
            common.say(f"Wrote {path}")
    if options.json:
        common.print_json({kind: changes.ids(kind) for kind in KINDS} | _more(changes))
    else:
        print(_text(changes, None if options.all else _MOST_LINES))
    if not changes and not other and not options.since and len(design.revisions) > 1:
        before = design.revisions[sorted(design.revisions)[-2]].letter
        common.say(f"For what {changes.old} itself changed, add --since {before}.")
    if analysis.errors:
        common.say(f"The design has {counted(len(analysis.errors), 'error')}.")
    return _DIFFERENT if changes else common.DONE


def _chosen(options: Namespace) -> "Options":
    from fabricdesigner.documents.options import USUAL, Labels, Options
    from fabricdesigner.documents.templates import read_title_block

    block = read_title_block(options.title_block) if options.title_block else USUAL.title_block
    labels = Labels(
        stock=options.stock or USUAL.labels.stock,
        pattern=options.pattern or USUAL.labels.pattern,
        qr=options.qr,
    )
    return Options(paper=options.paper.strip().capitalize(), title_block=block, labels=labels)


def _check_output(options: Namespace) -> None:
    for name in filter(None, (options.old, options.design)):
        if Path(name).is_file() and Path(name).resolve() == Path(options.output).resolve():
            raise FabricError("is one of the designs; write to another path", file=options.output)


def _more(changes: "Changes") -> dict[str, object]:
    def fields(one: object, names: str) -> dict[str, object]:
        return {name: getattr(one, name) for name in names.split()}

    return {
        "rework": sorted(one.cable for one in changes.cables if one.rework),
        "equipment": [
            fields(one, "action kind name model before after") for one in changes.equipment
        ],
        "parts": [fields(one, "part kind buy reused left_over") for one in changes.parts],
    }


def _text(changes: "Changes", most: int | None) -> str:
    from fabricdesigner.cli.text import table

    cables = [
        (one.action, one.cable, one.status * one.rework, one.ends, one.detail or one.part)
        for one in changes.cables
    ]
    equipment = [(one.action, one.name, one.detail) for one in changes.equipment]
    parts = [
        (one.part, *(f"{n:,}" for n in (one.buy, one.reused, one.left_over)), ", ".join(one.marks))
        for one in changes.parts
    ]
    blocks = [f"From {changes.old} to {changes.new}. {changes.summary()}"]
    for title, header, rows in (
        ("Rework", (), [row for row in cables if row[2]]),
        ("Cables that change on paper only", (), [row for row in cables if not row[2]]),
        ("Equipment", (), equipment),
        ("Parts", [("Part", "Buy", "Reuse", "Left over", "")], parts),
    ):
        if rows:
            shown = rows[:most]
            body = table([*header, *shown], (1, 2, 3) if header else (), "  ")
            rest = len(rows) - len(shown)
            blocks.append(
                f"{title}\n{body}" + f"\n  and {rest:,} more; --all lists them" * bool(rest)
            )
    return "\n\n".join(blocks)
