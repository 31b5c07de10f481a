"""changes.xlsx. Its cable columns are the pull list's, so its ticks can be read back too."""

from collections.abc import Iterator
from pathlib import Path

from fabricdesigner.documents.changes.sheets import SheetChange
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.progress import Progress
from fabricdesigner.documents.stamp import MAKER, Stamp
from fabricdesigner.documents.workbook.book import write_book
from fabricdesigner.documents.workbook.summary import Line
from fabricdesigner.exchange.sheets import Column, Row, Sheet
from fabricdesigner.studies.diff.result import Changes, Spot


def _end(end: str) -> tuple[Column, ...]:
    return (
        Column(f"{end} rack", starts_group=True, least_width=9),
        Column(f"{end} U", "index"),
        *(
            Column(f"{end} {what}", least_width=len(what) + 4)
            for what in ("face", "side", "device", "port")
        ),
    )


_CABLES = (
    *(Column(header) for header in ("Action", "Work", "Cable ID")),
    Column("Leg", "index"),
    Column("Bundle"),
    Column("Change", "prose", least_width=44),
    *_end("A"),
    *_end("Z"),
    Column("Part", starts_group=True),
    Column("Ordered m", "metres"),
    Column("Route", "prose", starts_group=True),
    *(
        Column(header, starts_group=True, least_width=11)
        for header in ("Pulled", "Plugged", "Tested", "Initials")
    ),
)
_EQUIPMENT = tuple(Column(one) for one in ("Action", "Kind", "Name", "Model", "Before", "After"))
_PARTS = (
    Column("Part"),
    Column("Kind"),
    Column("Description", "prose"),
    Column("Needed", "count", starts_group=True),
    Column("Freed", "count"),
    Column("Reuse", "count", starts_group=True),
    Column("Buy", "count"),
    Column("Left over", "count"),
    Column("Marks", "prose", starts_group=True),
)
_SHEETS = tuple(Column(one) for one in ("Action", "Sheet", "Title"))


def write_changes_book(
    changes: Changes,
    sheets: list[SheetChange] | None,
    handover: Handover,
    path: Path,
    progress: Progress,
) -> None:
    """With `sheets`, it is part of a change pack."""
    equipment: list[Row] = [
        (one.action, one.kind, one.name, one.model, one.before, one.after)
        for one in changes.equipment
    ]
    parts: list[Row] = [
        (
            *(one.part, one.kind, one.description),
            *(one.needed, one.freed, one.reused, one.buy, one.left_over),
            "; ".join(one.marks),
        )
        for one in changes.parts
    ]
    tables: list[tuple[Sheet, list[Row]]] = [
        (Sheet("Cables", _CABLES, ruled_by="Bundle"), list(_cable_rows(changes))),
        (Sheet("Equipment", _EQUIPMENT, ruled_by="Action"), equipment),
        (Sheet("Parts", _PARTS), parts),
    ]
    if sheets is not None:
        tables.append((Sheet("Sheets", _SHEETS, ruled_by="Action"), list(sheets)))
    summary = list(_summary(changes, handover.stamp))
    write_book(handover.stamp, summary, tables, path, progress, handover.options.paper)


def _cable_rows(changes: Changes) -> Iterator[Row]:
    def end(spot: Spot) -> Row:
        return spot.rack, spot.unit, spot.face, spot.side, spot.device, spot.port

    for one in changes.cables:
        reuse = f"can reuse {one.reuse}" * bool(one.reuse)
        for leg in one.legs:
            modules = dict.fromkeys(filter(None, (leg.a.module, leg.z.module)))
            fitted = f"modules {', '.join(modules)}" * bool(modules and one.action == "add")
            yield (
                *(one.action, one.work, one.cable, leg.leg, one.bundle),
                "; ".join(filter(None, (one.detail, fitted, reuse))),
                *(*end(leg.a), *end(leg.z)),
                *(one.part, one.ordered_mm / 1000 or None, leg.route),
                *(None,) * 4,
            )


def _summary(changes: Changes, stamp: Stamp) -> Iterator[Line]:
    yield Line("title", f"{stamp.title}: changes")
    if stamp.draft:
        yield Line("draft", stamp.draft)
    yield Line("note", f"From {changes.old} to {changes.new}. {changes.summary()}")
    for label, text in (("Revision", stamp.revision), ("Date", stamp.date), ("Made with", MAKER)):
        yield Line("figures", label, (text,))
    if stamp.note:
        yield Line("note", stamp.note)
    yield from (Line("gap"), Line("heading", "Cables", ("All", "Rework", "On paper")))
    for action, cables, rework in changes.tally():
        yield Line("figures", action.capitalize(), (cables, rework, cables - rework))
    yield Line("note", "Rework is a change to a cable that is already pulled or tested.")
    yield from (Line("gap"), Line("heading", "Parts, without spares"))
    for label, field in (
        ("To buy", "buy"),
        ("Freed and reused", "reused"),
        ("Left over", "left_over"),
    ):
        yield Line("figures", label, (sum(getattr(one, field) for one in changes.parts),))
