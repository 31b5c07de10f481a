"""The workbook's tables: their columns and their rows. Readers find columns by header."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from fabricdesigner.analysis.result import Analysis, Part
from fabricdesigner.analysis.schedule import link_rows, module_rows, pull_list
from fabricdesigner.basics.words import natural
from fabricdesigner.exchange.cells import Value
from fabricdesigner.model.design import Design, Device, End
from fabricdesigner.model.positions import units_of

Row = tuple[Value, ...]
# `prose` is text that may wrap; `index` is a number that names something, such as a U.
Kind = Literal["text", "prose", "index", "count", "number", "metres", "tenths", "money"]


class Column(NamedTuple):
    header: str
    kind: Kind = "text"
    starts_group: bool = False  # ruled off from the column before it


class Sheet(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    rows: Callable[[Design, Analysis], Iterator[Row]]
    ruled_by: str = ""  # a rule is drawn wherever this column changes


def _pull_end(end: str) -> tuple[Column, ...]:
    return (
        Column(f"{end} rack", starts_group=True),
        Column(f"{end} U", "index"),
        *(Column(f"{end} {what}") for what in ("face", "device", "port", "module")),
    )


def _pull_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    module_marks = {part.number: part.marks for part in analysis.parts if part.kind == "module"}
    for leg in pull_list(design, analysis):
        a, z, part = leg.a, leg.z, leg.part
        yield (
            *(leg.cable, leg.leg, leg.bundle, leg.network, _rails(leg.rails)),
            *(a.rack, a.unit, a.face, a.device, a.port, a.module),
            *(z.rack, z.unit, z.face, z.device, z.port, z.module),
            part.medium if part else None,
            part.number if part else None,
            leg.routed_mm / 1000 or None,
            part.length_mm / 1000 if part else None,
            _leg_marks(part, module_marks.get(a.module, ()), module_marks.get(z.module, ())),
        )


def _rails(rails: tuple[int, ...]) -> Value:
    return rails[0] if len(rails) == 1 else "+".join(map(str, rails))


@lru_cache(maxsize=1024)
def _leg_marks(cable: Part | None, a: tuple[str, ...], z: tuple[str, ...]) -> str:
    if cable is None:
        return "no part chosen"
    modules = [("modules", a)] if a == z else [("A module", a), ("Z module", z)]
    marked = [("cable", cable.marks), *modules]
    return "; ".join(f"{what}: {', '.join(marks)}" for what, marks in marked if marks)


def _link_end(end: str) -> tuple[Column, ...]:
    return (
        Column(f"{end} device", starts_group=True),
        *(Column(f"{end} {what}") for what in ("port", "cage", "lanes")),
    )


def _link_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    for link_id, row in zip(analysis.links.ids, link_rows(design, analysis), strict=True):
        link = design.links[link_id]
        yield (
            *(row.link, row.cable, row.network, row.plane, row.rail or None, row.gbps),
            *(row.a.device, row.a.port, row.a.cage, _lanes(link.a)),
            *(row.z.device, row.z.port, row.z.cage, _lanes(link.z)),
        )


def _lanes(end: End) -> str:
    return f"{end.lane + 1}-{end.lane + end.lanes}" if end.lanes > 1 else str(end.lane + 1)


def _module_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    for place, part in module_rows(design, analysis):
        where = (place.rack, place.unit, place.face, place.device, place.cage)
        yield (*where, part.number, part.description, "; ".join(part.marks))


def _bill_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    for line in analysis.bill:
        price = ["no price"] if line.unit_price_usd is None else ["estimated price"] * line.estimate
        yield (
            *(line.part, line.kind, line.description, line.quantity, line.spares),
            *(line.unit_price_usd, line.total_usd, "; ".join([*price, *line.marks])),
            *(line.order_code, line.source),
        )


def _rack_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    for rack in sorted(design.racks.values(), key=lambda rack: natural(rack.name)):
        totals = analysis.racks[rack.id]
        yield (
            *(rack.name, rack.model, rack.facing, rack.x_mm / 1000, rack.y_mm / 1000),
            *(design.rack_type(rack.id).height_u, totals.used_u),
            *(totals.power_w / 1000, rack.limit_w / 1000, totals.kg, totals.limit_kg or None),
        )


def _device_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    """Rack by rack from the top down, then what stands in no rack."""
    for rack in sorted(design.racks.values(), key=lambda rack: natural(rack.name)):
        for device in reversed(design.rack_devices[rack.id]):
            yield _device_row(design, device, rack.name)
    for device in design.devices.values():
        if device.mount is None:
            yield _device_row(design, device, "")


def _device_row(design: Design, device: Device, rack: str) -> Row:
    model, units = design.catalog.devices[device.model], units_of(design, device)
    return (
        *(device.name, device.model, model.name, device.role),
        *(rack, units[0] if units else None, model.height_u),
        device.mount.face if device.mount else None,
        *(device.network, device.plane if device.network else None, _rails(device.rails)),
    )


def _finding_rows(design: Design, analysis: Analysis) -> Iterator[Row]:
    for finding in analysis.findings:
        yield finding.severity, finding.rule, finding.message, finding.remedy


PULL_LIST = Sheet(
    "Pull list",
    (
        Column("Cable ID"),
        Column("Leg", "index"),
        Column("Bundle"),
        Column("Network"),
        Column("Rail", "index"),
        *_pull_end("A"),
        *_pull_end("Z"),
        Column("Type", starts_group=True),
        Column("Part"),
        Column("Routed m", "metres"),
        Column("Ordered m", "metres"),
        Column("Marks", "prose", starts_group=True),
    ),
    _pull_rows,
    ruled_by="Bundle",
)
LINKS = Sheet(
    "Links",
    (
        Column("Link ID"),
        Column("Cable ID"),
        Column("Network"),
        Column("Plane", "index"),
        Column("Rail", "index"),
        Column("Gb/s", "count"),
        *_link_end("A"),
        *_link_end("Z"),
    ),
    _link_rows,
)
MODULES = Sheet(
    "Modules",
    (
        Column("Rack"),
        Column("U", "index"),
        Column("Face"),
        Column("Device"),
        Column("Cage"),
        Column("Part", starts_group=True),
        Column("Description", "prose"),
        Column("Marks", "prose"),
    ),
    _module_rows,
    ruled_by="Device",
)
BOM = Sheet(
    "BOM",
    (
        Column("Part"),
        Column("Kind"),
        Column("Description", "prose"),
        Column("Quantity", "count", starts_group=True),
        Column("Spares", "count"),
        Column("Unit price", "money"),
        Column("Total", "money"),
        Column("Marks", "prose", starts_group=True),
        Column("Order code"),
        Column("Source", "prose"),
    ),
    _bill_rows,
    ruled_by="Kind",
)
RACKS = Sheet(
    "Racks",
    (
        Column("Rack"),
        Column("Model"),
        Column("Facing"),
        Column("X m", "metres", starts_group=True),
        Column("Y m", "metres"),
        Column("Height U", "number", starts_group=True),
        Column("Used U", "number"),
        Column("kW", "tenths", starts_group=True),
        Column("Limit kW", "tenths"),
        Column("kg", "count", starts_group=True),
        Column("Limit kg", "count"),
    ),
    _rack_rows,
)
DEVICES = Sheet(
    "Devices",
    (
        Column("Device"),
        Column("Model"),
        Column("Description", "prose"),
        Column("Role"),
        Column("Rack", starts_group=True),
        Column("U", "index"),
        Column("Height U", "index"),
        Column("Face"),
        Column("Network", starts_group=True),
        Column("Plane", "index"),
        Column("Rails", "index"),
    ),
    _device_rows,
    ruled_by="Rack",
)
FINDINGS = Sheet(
    "Findings",
    (
        Column("Severity"),
        Column("Rule"),
        Column("Message", "prose"),
        Column("Remedy", "prose", starts_group=True),
    ),
    _finding_rows,
    ruled_by="Severity",
)
SHEETS = (PULL_LIST, LINKS, MODULES, BOM, RACKS, DEVICES, FINDINGS)
