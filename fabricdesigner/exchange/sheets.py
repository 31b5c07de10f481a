"""The workbook's tables: their columns and their rows. Readers find columns by header."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Protocol

from fabricdesigner.analysis.result import Analysis, BillLine, Part
from fabricdesigner.analysis.schedule import Leg, ModuleRow, Place, link_rows
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import natural, suggestion
from fabricdesigner.exchange.cells import Value
from fabricdesigner.model.design import Design, Device, End, Rack
from fabricdesigner.model.positions import hall_of, units_of
from fabricdesigner.model.trays import all_trays, distance_mm

Row = tuple[Value, ...]
# `prose` is text that may wrap; `index` is a number that names something, such as a U.
Kind = Literal["text", "prose", "index", "count", "number", "metres", "tenths", "money", "percent"]
PRICE_HEADERS = ("List price", "Discount", "Unit price", "Total", "Currency")


class Source(Protocol):
    """What is being exported."""

    design: Design
    analysis: Analysis
    whole: bool
    prices: bool

    @property
    def end_names(self) -> Callable[[Place], str]: ...
    @property
    def legs(self) -> list[Leg]: ...
    @property
    def racks(self) -> list[Rack]: ...
    @property
    def devices(self) -> list[Device]: ...
    @property
    def modules(self) -> list[ModuleRow]: ...
    @property
    def bill(self) -> list[BillLine]: ...


class Column(NamedTuple):
    header: str
    kind: Kind = "text"
    starts_group: bool = False  # ruled off from the column before it
    least_width: int = 0  # for what is written in by hand
    printed: bool = True  # only the last columns can be left off the paper


class Sheet(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    rows: Callable[..., Iterable[Row]]  # of a Source
    ruled_by: str = ""  # a rule is drawn wherever this column changes


def with_columns(sheet: Sheet, headers: Sequence[str]) -> Sheet:
    """Only these columns, in this order."""
    known = {column.header.casefold(): at for at, column in enumerate(sheet.columns)}
    for header in headers:
        if header.strip().casefold() not in known:
            help_ = suggestion(header, (column.header for column in sheet.columns))
            raise FabricError(f"the {sheet.name.lower()} has no column '{header}'; {help_}")
    kept = list(dict.fromkeys(known[header.strip().casefold()] for header in headers))
    columns = tuple(sheet.columns[at]._replace(printed=True) for at in kept)
    pick: Any = itemgetter(*kept) if len(kept) > 1 else itemgetter(slice(kept[0], kept[0] + 1))
    ruled_by = sheet.ruled_by * any(column.header == sheet.ruled_by for column in columns)
    return Sheet(sheet.name, columns, lambda source: map(pick, sheet.rows(source)), ruled_by)


def _pull_end(end: str) -> tuple[Column, ...]:
    return (
        Column(f"{end} rack", starts_group=True),
        Column(f"{end} U", "index"),
        *(Column(f"{end} {what}") for what in ("face", "side", "device", "port", "module")),
    )


def _pull_rows(source: Source) -> Iterator[Row]:
    marks = {part.number: part.marks for part in source.analysis.parts if part.kind == "module"}
    name_of = source.end_names
    for leg in source.legs:
        a, z, part, signed = leg.a, leg.z, leg.part, leg.sign_off
        at_a, at_z = name_of(a), name_of(z)
        yield (
            *(leg.cable, leg.leg, leg.bundle, leg.network or None, _rails(leg.rails)),
            *(a.rack, a.unit, a.face, a.side, a.device, a.port, a.module or None),
            *(z.rack, z.unit, z.face, z.side, z.device, z.port, z.module or None),
            *((part.medium, part.number, part.ends) if part else (None, None, None)),
            leg.routed_mm / 1000 or None,
            part.length_mm / 1000 if part else None,
            leg.route or None,
            _tick(signed.status != "planned"),
            _tick(signed.plugged),
            _tick(signed.status == "tested"),
            signed.initials or None,
            signed.notes or None,
            _leg_marks(part, marks.get(a.module, ()), marks.get(z.module, ())) or None,
            f"{at_a} / {at_z}",
            f"{at_z} / {at_a}",
        )


def _tick(done: bool) -> str | None:
    return "x" if done else None


def _landing_rows(source: Source) -> Iterator[Row]:
    """Every cable end, rack by rack from the top down."""
    ends: dict[int, list[tuple[Place, Leg, Place]]] = {device.id: [] for device in source.devices}
    for leg in source.legs:
        for near, far in ((leg.a, leg.z), (leg.z, leg.a)):
            if near.rack and near.device_id in ends:
                ends[near.device_id].append((near, leg, far))
    order = cache(natural)
    for landings in ends.values():
        for near, leg, far in sorted(landings, key=lambda landing: order(landing[0].port)):
            yield (
                *(near.rack, near.unit, near.face, near.side, near.device, near.port),
                *(leg.cable, leg.bundle, leg.part.number if leg.part else None),
                *(far.rack, far.unit, far.device, far.port),
            )


def _rails(rails: tuple[int, ...]) -> Value:
    return rails[0] if len(rails) == 1 else "+".join(map(str, rails)) or None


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


def _link_rows(source: Source) -> Iterator[Row]:
    design, analysis = source.design, source.analysis
    wanted = None if source.whole else {link for leg in source.legs for link in leg.links}
    for link_id, row in zip(analysis.links.ids, link_rows(design, analysis), strict=True):
        if wanted is not None and link_id not in wanted:
            continue
        link = design.links[link_id]
        yield (
            *(row.link, row.cable, row.network, row.plane, row.rail or None, row.gbps),
            *(row.a.device, row.a.port, row.a.cage, _lanes(link.a)),
            *(row.z.device, row.z.port, row.z.cage, _lanes(link.z)),
        )


def _lanes(end: End) -> str:
    return f"{end.lane + 1}-{end.lane + end.lanes}" if end.lanes > 1 else str(end.lane + 1)


def _module_rows(source: Source) -> Iterator[Row]:
    for place, part in source.modules:
        where = (place.rack, place.unit, place.face, place.device, place.cage)
        yield (*where, part.number, part.description, "; ".join(part.marks) or None)


def price_marks(line: BillLine) -> list[str]:
    return ["no price"] if line.unit_price is None else ["estimated price"] * line.estimate


def _bill_rows(source: Source) -> Iterator[Row]:
    for line in source.bill:
        yield (
            *(line.part, line.kind, line.description, line.quantity, line.spares),
            *(line.list_price, line.discount or None, line.unit_price, line.total),
            source.design.pricing.currency,
            "; ".join([*price_marks(line) * source.prices, *line.marks]),
            *(line.order_code, line.source),
        )


def _rack_rows(source: Source) -> Iterator[Row]:
    design = source.design
    for rack in source.racks:
        totals, hall = source.analysis.racks[rack.id], hall_of(design, rack)
        yield (
            *(rack.name, rack.model, hall.name if hall else None, rack.row, rack.facing),
            *(rack.x_mm / 1000, rack.y_mm / 1000),
            *(design.rack_type(rack.id).height_u, totals.used_u),
            *(totals.power_w / 1000, rack.limit_w / 1000, totals.kg, totals.limit_kg or None),
            "; ".join(["existing"] * rack.existing + ["U1 at the top"] * rack.top_down),
        )


def _device_rows(source: Source) -> Iterator[Row]:
    design = source.design
    for device in source.devices:
        model, units = design.catalog.devices[device.model], units_of(design, device)
        mount = device.mount
        yield (
            *(device.name, device.model, model.name, device.role),
            design.racks[mount.rack].name if mount else None,
            *(units[0] if units else None, model.height_u),
            *((mount.face, mount.side) if mount else (None, None)),
            *(device.network, device.plane if device.network else None, _rails(device.rails)),
        )


def _tray_rows(source: Source) -> Iterator[Row]:
    trays = {tray.id: tray for tray in all_trays(source.design)}
    for stretch in source.analysis.stretches:
        tray, ends = trays[stretch.tray], (*stretch.start, *stretch.end)
        yield (
            *(
                tray.id if tray.id in source.design.trays else "automatic",
                *(mm / 1000 for mm in ends),
            ),
            (tray.length_mm or distance_mm(stretch.start, stretch.end)) / 1000,
            *(tray.height_mm / 1000, tray.width_mm, tray.depth_mm, tray.levels),
            ", ".join(tray.media) or "any",
            *(stretch.cables, stretch.fill, source.design.cabling.tray_fill, stretch.kg_per_m),
        )


def _finding_rows(source: Source) -> Iterator[Row]:
    for finding in source.analysis.findings:
        yield finding.severity, finding.rule, finding.message, finding.remedy, finding.waiver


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
        Column("Connector"),
        Column("Routed m", "metres"),
        Column("Ordered m", "metres"),
        Column("Route", "prose", starts_group=True),
        *(Column(header, "index", starts_group=True) for header in ("Pulled", "Plugged", "Tested")),
        Column("Initials", starts_group=True),
        Column("Notes", "prose", starts_group=True, least_width=16),
        Column("Marks", "prose", starts_group=True),
        Column("Label A", starts_group=True, printed=False),
        Column("Label Z", printed=False),
    ),
    _pull_rows,
    ruled_by="Bundle",
)
BY_RACK = Sheet(
    "By rack",
    (
        Column("Rack"),
        Column("U", "index"),
        *(Column(header) for header in ("Face", "Side", "Device", "Port")),
        Column("Cable ID", starts_group=True),
        Column("Bundle"),
        Column("Part"),
        Column("Far rack", starts_group=True),
        Column("Far U", "index"),
        Column("Far device"),
        Column("Far port"),
    ),
    _landing_rows,
    ruled_by="Device",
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
        Column("List price", "money", starts_group=True),
        Column("Discount", "percent"),
        Column("Unit price", "money"),
        Column("Total", "money"),
        Column("Currency", "index"),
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
        Column("Hall"),
        Column("Row"),
        Column("Facing"),
        Column("X m", "metres", starts_group=True),
        Column("Y m", "metres"),
        Column("Height U", "number", starts_group=True),
        Column("Used U", "number"),
        Column("kW", "tenths", starts_group=True),
        Column("Limit kW", "tenths"),
        Column("kg", "count", starts_group=True),
        Column("Limit kg", "count"),
        Column("Notes", starts_group=True),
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
        Column("Side"),
        Column("Network", starts_group=True),
        Column("Plane", "index"),
        Column("Rails", "index"),
    ),
    _device_rows,
    ruled_by="Rack",
)
TRAYS = Sheet(
    "Trays",
    (
        Column("Tray", "index"),
        *(
            Column(f"{end} {axis} m", "metres", axis == "X")
            for end in ("From", "To")
            for axis in "XY"
        ),
        Column("Length m", "metres", starts_group=True),
        Column("Height m", "metres"),
        *(Column(header, "count") for header in ("Width mm", "Depth mm", "Levels")),
        Column("Media", starts_group=True),
        Column("Cables", "count", starts_group=True),
        Column("Fill", "percent"),
        Column("Fill limit", "percent"),
        Column("kg/m", "metres"),
    ),
    _tray_rows,
    ruled_by="Tray",
)
FINDINGS = Sheet(
    "Findings",
    (
        Column("Severity"),
        Column("Rule"),
        Column("Message", "prose"),
        Column("Remedy", "prose", starts_group=True),
        Column("Waived", "prose", starts_group=True),
    ),
    _finding_rows,
    ruled_by="Severity",
)
SHEETS = (PULL_LIST, BY_RACK, LINKS, MODULES, BOM, RACKS, DEVICES, TRAYS, FINDINGS)
