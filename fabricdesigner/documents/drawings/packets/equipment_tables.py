"""The pick lists, and the tables of the mount and modules packets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from fabricdesigner.analysis.result import Part
from fabricdesigner.basics.table import Column, Table
from fabricdesigner.basics.words import counted, metres, natural
from fabricdesigner.catalog.entry import CatalogEntry
from fabricdesigner.documents.drawings.flow import FlowedTable
from fabricdesigner.documents.drawings.packets.accessories import MountAccessories
from fabricdesigner.documents.drawings.packets.cable_tables import unit_text
from fabricdesigner.documents.drawings.painting.surface import BOX
from fabricdesigner.documents.drawings.racks.row_sheets import Zone
from fabricdesigner.documents.handover import Handover
from fabricdesigner.model.mounts import unit_words
from fabricdesigner.model.ports import card_type
from fabricdesigner.schedule.rows import CableEnd, ModuleRow

Packet = tuple[str, list[FlowedTable]]  # how much work it is, and its tables
_NAME = Column("Device", gives_way=1, is_name=True)
_PICK = (
    Column("Picked"),
    Column("Count", "number"),
    Column("Part"),
    Column("Description", gives_way=2),
    Column("Marks", gives_way=1),
)
_MOUNT = (
    Column("Done"),
    Column("Rack"),
    Column("U"),
    _NAME,
    Column("Model", gives_way=2),
    Column("Face"),
)
_MODULES = (
    *(Column(header) for header in ("Done", "Rack", "U")),
    _NAME,
    Column("Part"),
    Column("Count", "number"),
    Column("Cages", gives_way=2),
)
_CAGES_A_LINE = 8


def pick_list(parts: Iterable[Part]) -> FlowedTable:
    counts = Counter(parts)
    rows = [
        (BOX, f"{counts[part]:,}", part.number, part.description, "; ".join(part.marks))
        for part in sorted(counts, key=lambda part: (part.key, part.length_mm))
    ]
    return FlowedTable(Table("Pick list", _PICK, rows))


def mount_packets(handover: Handover, zones: Sequence[Zone]) -> list[Packet]:
    """Return the mount packet of each zone. Their pick lists add up to the bill's quantities."""
    accessories = MountAccessories(handover, zones)
    return [_mount_packet(handover, zone, accessories) for zone in zones]


def _mount_packet(handover: Handover, zone: Zone, accessories: MountAccessories) -> Packet:
    design, extent = handover.design, handover.extent
    entries: list[CatalogEntry] = []
    rows: list[tuple[str, ...]] = []
    for rack in zone.racks:
        if rack.id in extent.racks_to_set and not rack.existing:
            entries.append(kind := design.rack_type(rack.id))
            where = f"X {metres(rack.x_mm)}, Y {metres(rack.y_mm)}"
            rows.append((BOX, rack.name, "", f"the rack, at {where}", kind.name, rack.facing))
        for device in design.rack_devices[rack.id]:
            model = design.device_type(device.id)
            if device.mount and device.id in extent.to_mount and not model.built_in:
                entries.append(design.catalog.devices[model.chassis_key].facing(device.mount.face))
                units = unit_words(design, device)
                rows.append((BOX, rack.name, units, device.name, model.name, device.mount.face))
                if card := card_type(design, device.id):
                    entries += [card] * model.line_cards
                    rows += [
                        (BOX, rack.name, units, f"{device.name}, slot {slot}", card.name, "")
                        for slot in model.filled_slots
                    ]
        if cords := len(accessories.cords(rack)):
            rows.append((BOX, rack.name, "", "plug in", counted(cords, "power cord"), ""))
        if empty := accessories.units_to_blank(rack):
            rows.append((BOX, rack.name, "", "blank off", counted(empty, "empty unit"), ""))
    for gap in accessories.fillers(zone):
        where = f"a gap, at X {metres(gap.x_mm)}, Y {metres(gap.y_mm)}"
        rows.append((BOX, "none", "", where, f"Filler, {gap.width_mm} mm wide", gap.facing))
    counts = Counter((one.key, one.part_number) for one in entries)
    by_key = {(one.key, one.part_number): one for one in entries}
    wanted = [(one, counts[key]) for key, one in sorted(by_key.items())]
    wanted += sorted(accessories.pick(zone), key=lambda pair: natural(pair[0].part_number))
    picks = [
        (BOX, f"{count:,}", one.part_number, one.name, "; ".join(one.marks))
        for one, count in wanted
    ]
    steps = FlowedTable(Table("Mount", _MOUNT, rows, ruled_by="Rack"), 2)
    return counted(len(rows), "item"), [FlowedTable(Table("Pick list", _PICK, picks)), steps]


def modules_packet(modules: Sequence[ModuleRow]) -> Packet:
    alike: dict[tuple[int, str], list[CableEnd]] = defaultdict(list)
    for place, part in modules:
        alike[place.device_id, part.number].append(place)
    rows = []
    for (_, part_number), places in alike.items():
        at, spans = places[0], _spans([place.cage for place in places])
        for first in range(0, len(spans), _CAGES_A_LINE):
            line = spans[first : first + _CAGES_A_LINE]
            words = ", ".join(one[0] if len(one) == 1 else f"{one[0]} to {one[-1]}" for one in line)
            count = str(sum(map(len, line)))
            rows.append((BOX, at.rack, unit_text(at), at.device, part_number, count, words))
    across = 2 if all(len(row[-1]) < 44 for row in rows) else 1
    steps = FlowedTable(Table("Insert", _MODULES, rows, ruled_by="Rack"), across)
    return counted(len(modules), "module"), [pick_list(row.part for row in modules), steps]


def _spans(cages: list[str]) -> list[list[str]]:
    """Group cages with consecutive names: 1, 2, 3, 7 gives [1, 2, 3] and [7]."""

    def run(pair: tuple[int, str]) -> object:
        # Along a run, a name's last number less its place in the list stays the same.
        key = natural(pair[1])
        return (key[:-2], key[-1], int(key[-2]) - pair[0]) if len(key) > 1 else pair

    return [[cage for _, cage in pairs] for _, pairs in groupby(enumerate(cages), key=run)]
