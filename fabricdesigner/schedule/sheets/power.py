"""The tables of power cords, and of PDUs and whips."""

from collections.abc import Iterator

from fabricdesigner.analysis.rack_power import PowerSource, RackPower
from fabricdesigner.basics.table import Column, Row, Table
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.model.mounts import units_of
from fabricdesigner.model.power.supplies import supplies_of
from fabricdesigner.schedule.sheets.source import SheetSource


def power_sheet_rows(source: SheetSource) -> Iterator[Row]:
    design, wanted = source.design, {device.id for device in source.devices}
    for rack in source.racks:
        if not (power := source.analysis.power.get(rack.id)):
            continue
        needs = {unit.device: unit.draw.needed for unit in power.units}
        for cord in sorted(power.cords, key=lambda cord: -cord.device):
            device = design.devices[power.devices[cord.device]]
            if device.id in wanted:
                pdu = None if cord.source is None else power.sources[cord.source]
                part, units = design.catalog.cords.get(cord.part), units_of(design, device)
                yield (
                    *(rack.name, units[0] if units else None, device.name, cord.supply),
                    *((pdu.feed, pdu.name, cord.outlet) if pdu else (None, None, None)),
                    *(cord.phase or None, part.part_number if part else None),
                    *(round(cord.max_w, 1), round(cord.worst_w, 1)),
                    needs.get(cord.device, needs.get(None)),
                    _cord_notes(design.catalog.devices[device.model], pdu),
                )


def _cord_notes(model: DeviceType, pdu: PowerSource | None) -> str:
    notes = (
        ["NO OUTLET"] if pdu is None else ["any such outlet of the site's"] * (pdu.kind == "site")
    )
    if model.built_in and model.supply_w:
        notes.append("Needs counts the whole rack's shelves")
    elif supplies_of(model) and not model.supplies:
        notes.append("supplies assumed")
    elif model.supplies and not model.supplies.verified:
        notes.append("supplies unverified")
    return "; ".join(notes)


POWER = Table(
    "Power",
    (
        Column("Rack"),
        Column("U", "index"),
        Column("Device"),
        Column("Supply", "index"),
        Column("Feed", starts_group=True),
        Column("PDU"),
        Column("Outlet"),
        Column("Phase"),
        Column("Part", starts_group=True),
        Column("Max W", "count", starts_group=True),
        Column("Worst W", "count"),
        Column("Needs", "index"),
        Column("Notes", "prose", starts_group=True),
    ),
    ruled_by="Device",
    footer="Worst W is with one other feed lost. Needs is how many supplies a device runs on.",
)


def feed_sheet_rows(source: SheetSource) -> Iterator[Row]:
    design = source.design
    for rack in source.racks:
        power = source.analysis.power.get(rack.id)
        for at, one in enumerate(power.sources if power else ()):
            assert power
            watts = (one.usable_w, one.typical_w, one.max_w, one.worst_w)
            phases_w = (*one.phases_w, None, None, None)[:3]
            yield (
                *(rack.name, one.name, one.feed),
                *map(_kw, watts),
                round(one.worst_w / one.usable_w, 4) if one.usable_w else None,
                *map(_kw, phases_w),
                one.cords,
                design.devices[one.device].model if one.device else None,
                design.device_type(one.device).name if one.device else None,
                _feed_notes(power, at),
            )


def _kw(watts: float | None) -> float | None:
    return None if watts is None else round(watts / 1000, 3)


def _feed_notes(power: RackPower, at: int) -> str:
    notes = {"pdu": [], "whip": ["whip"], "site": ["the site's own"]}[power.sources[at].kind]
    if over := next((one for one in power.overloads if one.pdu == at), None):
        when = "" if over.lost is None else f" with feed {power.feeds[over.lost]} lost"
        notes.append(f"{over.part} OVERLOADED{when}".strip())
    return "; ".join(notes)


FEEDS = Table(
    "Feeds",
    (
        Column("Rack"),
        Column("PDU"),
        Column("Feed"),
        Column("Usable kW", "tenths", starts_group=True, least_width=12),
        *(
            Column(f"{header} kW", "tenths", least_width=12)
            for header in ("Typical", "Max", "Worst")
        ),
        Column("Worst of usable", "percent"),
        Column("L1 kW", "tenths", starts_group=True),
        Column("L2 kW", "tenths"),
        Column("L3 kW", "tenths"),
        Column("Cords", "count", starts_group=True),
        Column("Model", starts_group=True),
        Column("Description", "prose"),
        Column("Notes", "prose"),
    ),
    ruled_by="Rack",
    footer="Max and L1 to L3 are at the makers' maxima. Worst is Max with one other feed lost.",
)
