"""Studies as text for a terminal."""

from fabricdesigner.cli import text
from fabricdesigner.studies.compare import tables
from fabricdesigner.studies.compare.result import Comparison
from fabricdesigner.studies.figures import Table, cell_text


def table(shown: Table, lead: str = "") -> str:
    rows = [[cell_text(cell) for cell in row] for row in shown.lines]
    lines = [shown.title, *[f"  {lead}"] * bool(lead)]
    lines += [text.table(rows, shown.right, "  ")] * bool(shown.rows)
    return "\n".join(lines + [f"  {note}" for note in shown.notes])


def comparison(found: Comparison, with_assumptions: bool) -> str:
    advice, disputed = found.recommendation, tables.disagreements(found)
    disputes = [
        f"  {topic}: {claims}" + (f" Here: {here}" if here else "")
        for topic, claims, here in disputed.rows
    ]
    assumed = (
        "Add --show-assumptions to list each assumption with its source; --assume changes one."
    )
    if with_assumptions:
        assumed = table(tables.assumptions_table(found.assumptions.values()))
    return "\n\n".join(
        [
            found.name,
            table(tables.side_by_side(found)),
            "\n  ".join([f"Recommended: {found.option(advice.key).name}", *advice.reasons]),
            "\n".join([disputed.title, *disputes, f"  {tables.SOURCES}"]),
            assumed,
        ]
    )
