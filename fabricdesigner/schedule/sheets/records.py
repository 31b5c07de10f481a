"""The punch list as a table, and the serial numbers that the other tables show."""

from collections.abc import Iterator

from fabricdesigner.basics.table import Column, Row, Table
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.records import moment_words
from fabricdesigner.schedule.punch_list import PunchItem, punch_list
from fabricdesigner.schedule.rows import CableEnd
from fabricdesigner.schedule.sheets.source import SheetSource, rails_cell


def punch_items(source: SheetSource) -> list[PunchItem]:
    """Return the open items that are in the scope."""
    items = punch_list(source.design, source.analysis, source.all_legs)
    if source.whole or not items:
        return items
    cables, devices = {leg.cable for leg in source.legs}, {one.id for one in source.devices}
    return [
        one
        for one in items
        if not cables.isdisjoint(one.cables)
        or (not one.links and not devices.isdisjoint((one.a.device_id, one.z.device_id)))
    ]


def punch_sheet_rows(source: SheetSource) -> Iterator[Row]:
    yield from map(punch_row, punch_items(source))


def punch_row(one: PunchItem) -> Row:
    return (
        *(
            ", ".join(one.cables) or None,
            rails_cell(one.legs),
            one.kind,
            one.reason or ("see the remark" if one.remark else "no reason given"),
        ),
        *(one.loss_db, one.budget_db, moment_words(one.date) or None),
        *(*end_cells(one.a), *end_cells(one.z), one.remark or None),
    )


def end_cells(end: CableEnd) -> Row:
    return end.rack or None, end.unit, end.device or None, end.port or None


def end_columns(end: str) -> tuple[Column, ...]:
    return (
        Column(f"{end} rack", starts_group=True),
        Column(f"{end} U", "index"),
        *(Column(f"{end} {what}") for what in ("device", "port")),
    )


PUNCH_LIST = Table(
    "Punch list",
    (
        Column("Cable ID"),
        Column("Leg", "index"),
        Column("Kind"),
        Column("Reason", "prose", starts_group=True),
        Column("Loss dB", "number", starts_group=True),
        Column("Budget dB", "number"),
        Column("Date", starts_group=True),
        *end_columns("A"),
        *end_columns("Z"),
        Column("Remark", "prose", starts_group=True),
    ),
    ruled_by="A rack",
)


def module_serials(design: Design) -> dict[tuple[int, str, str], str]:
    """Return the modules' serial numbers by the device's id, the cage and the part number."""
    return {(one.device, one.cage, one.part): one.serial for one in design.serials if one.device}


def cable_serials(design: Design) -> dict[tuple[str, str], str]:
    """Return the cables' serial numbers by the cable ID and the part number."""
    return {(one.cable, one.part): one.serial for one in design.serials if one.cable}
