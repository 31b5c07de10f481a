"""The tables on a rack's sheet: its devices, feeds, parts and bundles."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from fabricdesigner.analysis.power.rack_feeds import overloaded_sources
from fabricdesigner.analysis.rack_power import RackPower
from fabricdesigner.analysis.result import Part
from fabricdesigner.basics.table import Column, Table, figures
from fabricdesigner.basics.words import listed, metres, natural, number
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing.device_details import feed_note, trunk_note
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.mounts import unit_words, units_of
from fabricdesigner.model.objects.equipment import Device
from fabricdesigner.schedule.rows import CableEnd, Leg

_FEEDS = (
    Column("PDU or whip", gives_way=1, is_name=True),
    Column("Feed", gives_way=2),
    *figures("Cords", "Usable kW", "Typical", "Maximum", "Worst"),
)
_PARTS = (
    Column("Modules and cables", gives_way=1, is_name=True),
    Column("Description", gives_way=3),
    Column("Marks", gives_way=2),
    Column("Count", "number"),
)
_BUNDLES = (
    Column("Riser"),
    Column("Bundle"),
    Column("Cables", "number"),
    Column("Network", gives_way=2),
    Column("Type", gives_way=3),
    Column("From U"),
    Column("To", gives_way=1, is_name=True),
)
_MOST_PDUS = 4  # whose cords fit side by side; the workbook has them all
_UPRIGHT = "0U"
TextRow = tuple[str, ...]
_Ends = list[tuple[Leg, CableEnd, CableEnd]]  # each leg, with its end in the riser and its far end


def device_columns(face_header: str) -> tuple[Column, ...]:
    return (
        Column("U"),
        Column("Device", gives_way=1, is_name=True),
        Column("Model", gives_way=3),
        Column("Role", gives_way=2),
        Column(face_header),
        Column("Links", "number"),
    )


def device_rows(design: Design, rack_id: int, in_brief: bool) -> list[TextRow]:
    """List a rack's devices from the top down, and then its 0U items.

    With `in_brief`, alike neighbours that come built in and take no link share a row.
    """

    def kind(device: Device) -> str | int:
        model = design.device_type(device.id)
        is_idle = model.built_in and not (model.is_vertical or design.device_links[device.id])
        return device.model if in_brief and is_idle else device.id

    devices = design.rack_devices[rack_id][::-1]
    devices.sort(key=lambda device: design.catalog.devices[device.model].is_vertical)
    rows = []
    for _, group in groupby(devices, key=kind):
        first, *others = group
        row = _device_row(design, first)
        if others:
            units = [unit for one in (first, *others) for unit in units_of(design, one) or ()]
            span = f"{number(min(units))}–{number(max(units))}"
            row = (span, f"{len(others) + 1} built in", *row[2:])
        rows.append(row)
    return rows


def _device_row(design: Design, device: Device) -> TextRow:
    assert device.mount
    role: str = "cable manager" if device.role == "cable-manager" else device.role
    role = f"{NETWORK_NAMES.get(device.network, device.network)} {role}".strip()
    return (
        unit_words(design, device),
        device.name,
        design.catalog.devices[device.model].name,
        trunk_note(design, device) or feed_note(design, device) or role,
        device.mount.face,
        str(len(design.device_links[device.id]) or ""),
    )


def feeds_table(power: RackPower | None) -> Table:
    """List each PDU and whip with its load. Worst is the maximum with one other feed lost."""
    over = overloaded_sources(power) if power else set()
    rows = [
        (
            *(one.name, one.feed, f"{one.cords:,}"),
            "not known" if one.usable_w is None else f"{one.usable_w / 1000:,.1f}",
            *(f"{watts / 1000:,.1f}" for watts in (one.typical_w, one.max_w)),
            "OVER " * (at in over) + f"{one.worst_w / 1000:,.1f}",
        )
        for at, one in enumerate(power.sources if power else ())
    ]
    return Table("Feeds", _FEEDS, rows)


def cords_table(design: Design, power: RackPower | None) -> Table:
    """List for each device, from the top down, the outlet that each of its supplies takes."""
    plugged: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for cord in power.cords if power else ():
        if cord.source is not None and cord.outlet:
            plugged[cord.device][cord.source].append(f"{cord.supply} → {cord.outlet}")
    used = sorted({source for cords in plugged.values() for source in cords})
    if not power or len(used) > _MOST_PDUS:
        return Table("Cords", ())
    columns = [Column("Supply → outlet", gives_way=1, is_name=True)]
    columns += [Column(power.sources[at].name, is_name=True) for at in used]
    rows = [
        (design.devices[power.devices[at]].name, *(", ".join(plugged[at][one]) for one in used))
        for at in sorted(plugged, reverse=True)
    ]
    return Table("Cords", columns, rows)


def parts_table(counts: Counter[Part], most: int | None) -> Table:
    """List modules and then cables. Beyond `most` rows, the last points to the workbook."""
    rows = [
        (part.number, _in_brief(part), "; ".join(part.marks), f"{counts[part]:,}")
        for part in sorted(counts, key=lambda p: (p.kind != "module", p.key, p.length_mm))
    ]
    if most is not None and len(rows) > most:
        rest = ("and others", "see the workbook", "", "")
        rows = [*rows[: most - 1], rest] if most > 0 else []
    return Table("Parts", _PARTS, rows)


def _in_brief(part: Part) -> str:
    length = f", {metres(part.length_mm)}" if part.length_mm else ""
    return f"{MEDIUM_NAMES[part.medium]} {part.kind}{length}"


def parts_by_rack(handover: Handover) -> dict[str, Counter[Part]]:
    """Count the modules in each rack and the cables that end in it, by rack name."""
    # The part number of each cable and each cage in a rack, so that none is counted twice.
    pieces: dict[tuple[str, object], str] = {}
    for leg in handover.all_legs:
        for end in (leg.a, leg.z):
            pieces[end.rack, leg.cable] = leg.part.number if leg.part else ""
            pieces[end.rack, (end.device_id, end.cage)] = end.module
    parts = {part.number: part for part in handover.analysis.parts}
    counts: dict[str, Counter[Part]] = defaultdict(Counter)
    for (rack, part), count in Counter((key[0], part) for key, part in pieces.items()).items():
        if part:
            counts[rack][parts[part]] = count
    return counts


def bundle_tables(design: Design, legs: Iterable[Leg]) -> dict[str, Table]:
    """Return each rack's bundles, riser by riser, by the rack's name.

    Cables are counted as on the risers' gauges: each leg, once in each riser that it lies in.
    """
    found: dict[str, dict[tuple[str, str], _Ends]] = defaultdict(lambda: defaultdict(list))
    for leg in legs:
        a, z = _riser(design, leg.a), _riser(design, leg.z)
        found[leg.a.rack][a, leg.bundle].append((leg, leg.a, leg.z))
        if (leg.a.rack, a) != (leg.z.rack, z):
            found[leg.z.rack][z, leg.bundle].append((leg, leg.z, leg.a))
    return {
        rack: Table(
            "Bundles",
            _BUNDLES,
            [(*key, *_bundle_cells(design, bundles[key])) for key in sorted(bundles)],
            ruled_by="Riser",
        )
        for rack, bundles in found.items()
        if rack
    }


def _riser(design: Design, end: CableEnd) -> str:
    face = design.cabling.riser
    if face in ("both", end.face):
        return f"{end.face} {end.side}"
    return f"{face} {'right' if end.side == 'left' else 'left'}"


def _bundle_cells(design: Design, ends: _Ends) -> tuple[str, ...]:
    leg, near, far = ends[0]
    kind = MEDIUM_NAMES[leg.part.medium] if leg.part else "no part"
    racks = sorted({far.rack or far.device for _, _, far in ends}, key=natural)
    to = listed(racks, 2)
    if racks == [near.rack]:
        units = _units(far for _, _, far in ends)
        to = f"{'U' * (units != _UPRIGHT)}{units} here"
    if far.rack and len({(far.rack, _riser(design, far)) for _, _, far in ends}) == 1:
        to += f", {_riser(design, far)}"
    network = NETWORK_NAMES.get(leg.network, leg.network)
    return f"{len(ends):,}", network, kind, _units(near for _, near, _ in ends), to


def _units(ends: Iterable[CableEnd]) -> str:
    units = [end.unit for end in ends if end.unit is not None]
    return "–".join(map(number, sorted({min(units), max(units)}))) if units else _UPRIGHT
