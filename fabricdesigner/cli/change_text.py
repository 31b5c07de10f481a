"""What `diff` found, as text for a terminal."""

from collections.abc import Iterable, Sequence

from fabricdesigner.cli.text import table
from fabricdesigner.studies.diff.result import CableChange, Changes


def changes(found: Changes, most: int | None) -> str:
    """`most` limits the rows of each list."""
    earlier = [one for one in found.cables if one.action != "add"]
    parts = [
        (one.part, *(f"{n:,}" for n in (one.buy, one.reused, one.left_over)), ", ".join(one.marks))
        for one in found.parts
    ]
    lists: dict[str, Sequence[Sequence[str]]] = {
        "Rework": _cables(one for one in earlier if one.rework),
        "Changes to cables that are not yet pulled": _cables(
            one for one in earlier if not one.rework
        ),
        "New cables": _cables(one for one in found.cables if one.action == "add"),
        "Equipment": [(one.action, one.name, one.detail) for one in found.equipment],
        "Parts": parts,
    }
    blocks = [f"From {found.old} to {found.new}. {found.summary()}"]
    for title, rows in lists.items():
        if shown := rows[:most]:
            header = [("Part", "Buy", "Reuse", "Left over", "")] * (rows is parts)
            lines = [title, table([*header, *shown], (1, 2, 3) if header else (), "  ")]
            if rest := len(rows) - len(shown):
                lines.append(f"  and {rest:,} more; --all lists them")
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _cables(cables: Iterable[CableChange]) -> list[tuple[str, ...]]:
    return [
        (one.action, one.cable, *[one.status] * one.rework, one.ends, one.detail or one.part)
        for one in cables
    ]
