"""What the crew fits to a rack besides its devices: rail kits, blanking panels, cords and so on."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fabricdesigner.analysis.bill.census import Census, CountedObjects, is_filler
from fabricdesigner.analysis.bill.rule_items import quantity_for, rule_lines_of
from fabricdesigner.catalog.bill_rules import BillRule
from fabricdesigner.catalog.categories import NOT_IN_RACKS
from fabricdesigner.catalog.entry import CatalogEntry
from fabricdesigner.documents.drawings.racks.row_sheets import Zone
from fabricdesigner.documents.handover import Handover
from fabricdesigner.model.design import Ref
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import hall_of


class MountAccessories:
    """Shares the bill's accessories out among the zones, which are asked for in order.

    A pack goes to the first zone that needs some of it, so the shares add up to the bill.
    """

    def __init__(self, handover: Handover, zones: Sequence[Zone]) -> None:
        self._handover, rules = handover, handover.design.catalog.rules.values()
        self._rules = [rule for rule in rules if rule.category not in NOT_IN_RACKS]
        self._fillers = _fillers_by_zone(handover, zones)
        self._counted: dict[tuple[str, str], float] = defaultdict(float)  # by key and part number
        self._picked = Counter[tuple[str, str]]()

    def pick(self, zone: Zone) -> list[tuple[CatalogEntry, int]]:
        """Return what to fetch for a zone, and how many of each."""
        picks: list[tuple[CatalogEntry, int]] = []
        for rule, amount in self._amounts(self._rules, zone.racks, self.fillers(zone)):
            item = rule.key, rule.part_number
            self._counted[item] += amount
            if count := quantity_for(rule, self._counted[item]) - self._picked[item]:
                self._picked[item] += count
                picks.append((rule, count))
        cords = Counter(part for rack in zone.racks for part in self.cords(rack))
        return picks + [(self._handover.design.catalog.cords[key], n) for key, n in cords.items()]

    def cords(self, rack: Rack) -> list[str]:
        """Return the catalog key of each cord and whip in a rack."""
        power, wanted = self._handover.analysis.power.get(rack.id), self._handover.extent.to_mount
        if power is None:
            return []
        return [one.part for one in power.cords if one.part and power.devices[one.device] in wanted]

    def units_to_blank(self, rack: Rack) -> int:
        """Count the empty units of a rack for which the bill has blanking panels."""
        rules = [x for x in self._rules if (x.counts, x.category) == ("empty-units", "blanking")]
        return round(max((amount for _, amount in self._amounts(rules, [rack])), default=0))

    def fillers(self, zone: Zone) -> list[Position]:
        """Return the gaps in a zone's contained aisle."""
        return self._fillers[zone.code]

    def _amounts(
        self, rules: list[BillRule], racks: list[Rack], fillers: Sequence[Position] = ()
    ) -> list[tuple[BillRule, float]]:
        """Return each line that the rules give, with how much it counts in these places."""
        design, extent = self._handover.design, self._handover.extent
        held = (one for rack in racks for one in design.rack_devices[rack.id])
        devices = (one for one in held if one.id in extent.to_mount)
        racks = [rack for rack in racks if rack.id in extent.racks_to_set]
        objects = CountedObjects(devices, racks, fillers, (), Counter())
        census = Census(design, objects, self._handover.analysis.racks, {})
        return [
            (line, sum(one.amount for one in tallies))
            for rule in rules
            for line, tallies in rule_lines_of(rule, census)
        ]


def _fillers_by_zone(handover: Handover, zones: Sequence[Zone]) -> dict[str, list[Position]]:
    """Give each filler on the scope's bill to the zone of its row, or else to that of no row."""
    design, found = handover.design, defaultdict[str, list[Position]](list)
    firsts = [(zone.racks[0], zone.code) for zone in zones if zone.racks]
    codes = {(hall_of(design, rack), rack.row): code for rack, code in firsts}
    for one in filter(is_filler, design.positions.values()):
        if handover.whole or Ref("position", one.id) in handover.extent.on_floor:
            found[codes.get((hall_of(design, one), one.row), "")].append(one)
    return found
