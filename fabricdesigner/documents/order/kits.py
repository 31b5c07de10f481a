"""The kit lists: the bill, shared out among the racks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from fabricdesigner.analysis.bill.census import Census, CountedObjects
from fabricdesigner.analysis.bill.rule_items import rule_items
from fabricdesigner.analysis.result import BillLine
from fabricdesigner.basics.table import Column, Row, Table
from fabricdesigner.catalog.categories import CATEGORY_TITLES, NOT_IN_RACKS
from fabricdesigner.documents.handover import Handover

NO_RACK, SPARES = "(no rack)", "(spares)"
KIT_LISTS = Table(
    "Kit lists",
    (
        Column("Rack"),
        Column("Category"),
        Column("Part"),
        Column("Description", "prose"),
        Column("Supplier", "prose"),
        Column("Quantity", "count", starts_group=True),
        Column("Packed", starts_group=True, least_width=10),
    ),
    ruled_by="Rack",
)
_Item = tuple[str, str]  # a catalog key and a part number


def kit_rows(handover: Handover, lines: list[BillLine]) -> Iterator[Row]:
    """List what each rack takes of these lines, then what no rack takes, and then the spares."""
    kits, places = _rack_contents(handover), {(x.key, x.part): at for at, x in enumerate(lines)}
    left = [line.quantity for line in lines]
    for rack in handover.racks:
        kit = kits[rack.id]
        for at, count in sorted((places[item], kit[item]) for item in kit if item in places):
            left[at] -= count
            yield _row(rack.name, lines[at], count)
    yield from (_row(NO_RACK, line, n) for line, n in zip(lines, left, strict=True) if n)
    yield from (_row(SPARES, line, line.spares) for line in lines if line.spares)


def _row(rack: str, line: BillLine, count: int) -> Row:
    supplier = line.supplier if line.to_order else "The customer"
    return rack, CATEGORY_TITLES[line.category], line.part, line.description, supplier, count, None


def _rack_contents(handover: Handover) -> dict[int, Counter[_Item]]:
    """Count what goes into each rack. A cable goes with its end A, or else with its end Z."""
    design, catalog = handover.design, handover.design.catalog
    kits: dict[int, Counter[_Item]] = defaultdict(Counter)
    rack_of = {key: one.mount.rack for key, one in design.devices.items() if one.mount}
    for key, rack in design.racks.items():
        if not rack.existing:
            kits[key][rack.model, catalog.racks[rack.model].part_number] += 1
        for device in design.rack_devices[key]:
            model = catalog.devices[device.model]
            assert device.mount
            variant = catalog.devices[model.chassis_key].facing(device.mount.face)
            kits[key][variant.key, variant.part_number] += 1
            if model.slots and model.line_cards:
                card = catalog.devices[model.slots.card]
                kits[key][card.key, card.part_number] += model.line_cards
        kits[key].update(_by_rule(handover, key))
    for key, power in handover.analysis.power.items():
        kits[key].update((x.part, catalog.cords[x.part].part_number) for x in power.cords if x.part)
    for place, part in handover.modules:
        if place.device_id in rack_of:
            kits[rack_of[place.device_id]][part.key, part.number] += 1
    for leg in handover.legs:
        home = rack_of.get(leg.a.device_id) or rack_of.get(leg.z.device_id)
        if home and leg.part and leg.leg == 1:
            kits[home][leg.part.key, leg.part.number] += 1
    return kits


def _by_rule(handover: Handover, rack: int) -> dict[_Item, int]:
    """Count a rack's blanking panels, rail kits and the like. Packs are not split between racks."""
    design = handover.design
    objects = CountedObjects(design.rack_devices[rack], [design.racks[rack]], (), (), Counter())
    return {
        (rule.key, rule.part_number): sum(networks.values())
        for rule, networks, *_ in rule_items(Census(design, objects, handover.analysis.racks, {}))
        if rule.category not in NOT_IN_RACKS and not (rule.each / rule.per / rule.pack) % 1
    }
