"""Fills the cabinets and positions that the site gives."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from math import inf
from statistics import median_low
from typing import NamedTuple

from fabricdesigner.basics.words import natural
from fabricdesigner.generator.placing.cooling import cdu_count, cdu_model, cdu_racks
from fabricdesigner.generator.placing.planned import PlannedDevice, PlannedRack
from fabricdesigner.generator.placing.racking import RackingRules
from fabricdesigner.generator.request import PodRequest
from fabricdesigner.model.aisles import WALL_CLEARANCE_MM
from fabricdesigner.model.blueprint import RackUse
from fabricdesigner.model.design import Design
from fabricdesigner.model.naming import given_slot
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.power.rack_loads import cap_names, power_caps
from fabricdesigner.model.rack_space import RackSpace
from fabricdesigner.model.rack_uses import fitting_uses
from fabricdesigner.model.room import box_of, centre, floor_load_kg_m2, footprint, hall_of, rated
from fabricdesigner.model.trays import distance_mm


class Packing(IntEnum):
    """How tightly to fill a room. The placer takes the first of these with which all fits."""

    TIDY = 0  # a scalable unit stays in one hall, and in one row if it can
    TIGHT = 1  # units may be split, and their leaves may share racks
    CRAMMED = 2  # switches may stand among the nodes, and redundant ones in one rack


@dataclass(eq=False)
class _Place:
    """One of the site's cabinets or positions, and what has been planned for it."""

    given: Rack | Position
    hall: Hall | None
    use: RackUse  # the site's, or else the one that the placer has given it
    rack: PlannedRack | None = None

    @property
    def row(self) -> tuple[Hall | None, str]:
        return self.hall, self.given.row

    @property
    def caps(self) -> tuple[str, str]:
        """The names of the power limits that it may share with others."""
        return cap_names(self.hall, self.given.row)


class _Trial(NamedTuple):
    """A way to fill places with a block's nodes, which is not yet carried out."""

    racks: list[tuple[_Place, PlannedRack]]
    set_aside: list[tuple[_Place, RackUse]]
    loads: int  # how many found room
    end: int  # the place after the last one that it looked at

    @property
    def is_in_one_row(self) -> bool:
        return len({place.row for place, _ in self.racks}) == 1


class GivenPlaces:
    """The site's places, which take nodes in order of row and name, and switches by distance."""

    def __init__(
        self, racking: RackingRules, room: Design, packing: Packing, node_share: float
    ) -> None:
        """`node_share` is the nodes' share of the cluster's power, and so of a hall's limit."""
        self._racking, self._room, self._packing = racking, room, packing
        door_mm = WALL_CLEARANCE_MM if packing == Packing.TIDY else 0
        blocked = [
            box_of(one).grown(door_mm * (one.kind == "door")) for one in room.obstacles.values()
        ]
        everything: list[Rack | Position] = [*room.racks.values(), *room.positions.values()]
        self._places = [
            _Place(one, hall_of(room, one), one.use)
            for one in everything
            if one.use != "keep" and not any(map(footprint(room, one).overlaps, blocked))
        ]
        self._places.sort(key=_filling_order)
        self._for_nodes = [place for place in self._places if place.use in ("", "compute")]
        self._next = Counter[str]()  # by pod: where in `_for_nodes` it goes on
        self._spare_w = {
            cap.what: float(cap.limit_w - sum(room.racks[key].present_w for key in cap.racks))
            for cap in power_caps(room)
        }
        self._first_spare_w = dict(self._spare_w)
        self._kept_w = {
            cap: max(spare, 0) * (1 - node_share) for cap, spare in self._spare_w.items()
        }
        self._liquid_w: dict[Hall | None, float] = {}
        self._full: set[tuple[_Place, str]] = set()  # with the model that found no room there
        self._for_switches: dict[int, list[_Place]] = {}  # set aside among each block's nodes

    @property
    def racks(self) -> list[PlannedRack]:
        return [place.rack for place in self._places if place.rack]

    def count(self, use: RackUse) -> int:
        """Return how many places the site has set aside for a use."""
        return sum(place.given.use == use for place in self._places)

    def fewer_for_switches(self) -> dict[int, int]:
        """Return how many places for switches were filled, in each block that left some empty."""
        return {
            block: sum(place.rack is not None for place in places)
            for block, places in self._for_switches.items()
            if not all(place.rack for place in places)
        }

    def take_nodes(
        self,
        block: int,
        pod: PodRequest,
        loads: list[PlannedRack],
        for_switches: int,
        all_or_none: bool,
    ) -> tuple[list[PlannedRack], int]:
        """Fill the next places with a block's nodes. Return their racks, and how many loads fitted.

        A load is what must stay together: a node, a rack-scale system, or the nodes under one
        top-of-rack leaf. Halfway through, `for_switches` places are set aside for the network.
        """
        trial = self._try(pod, loads, self._next[pod.name], for_switches)
        if self._packing == Packing.TIDY and trial.racks and not trial.is_in_one_row:
            row, places = trial.racks[0][0].row, self._for_nodes
            start = next(at for at in range(len(places)) if places[at] is trial.racks[0][0])
            start = next(at for at in range(start, len(places)) if places[at].row != row)
            in_next_row = self._try(pod, loads, start, for_switches)
            if in_next_row.is_in_one_row and in_next_row.loads == len(loads):
                trial = in_next_row
        if not trial.loads or (all_or_none and trial.loads < len(loads)):
            return [], 0
        self._next[pod.name] = trial.end
        for place, use in trial.set_aside:
            place.use = use
        self._for_switches[block] = [place for place, use in trial.set_aside if use == "network"]
        for place, rack in trial.racks:
            self._settle(place, rack, "compute", rack.power_w)
            self._liquid_w[place.hall] = self._liquid_w.get(place.hall, 0) + rack.liquid_w
        return [rack for _, rack in trial.racks], trial.loads

    def _try(
        self, pod: PodRequest, loads: list[PlannedRack], start: int, for_switches: int
    ) -> _Trial:
        request = self._racking.request
        spare_w = {cap: spare - self._kept_w[cap] for cap, spare in self._spare_w.items()}
        liquid_w = dict(self._liquid_w)
        for_cdus = Counter(place.hall for place in self._places if place.use == "cooling")
        racks: list[tuple[_Place, PlannedRack]] = []
        set_aside: list[tuple[_Place, RackUse]] = []
        done, at = 0, start
        while at < len(self._for_nodes) and (done < len(loads) or for_switches):
            place, at = self._for_nodes[at], at + 1
            if place.rack or place.use not in ("", "compute"):
                continue
            if pod.asked.hall and not (place.hall and place.hall.name == pod.asked.hall):
                continue
            if for_switches and not place.use and 2 * done >= len(loads):
                set_aside.append((place, "network"))
                for_switches -= 1
                continue
            rack, count = self._filled(
                place, loads[done:], pod.asked.per_rack, _least(spare_w, place)
            )
            if not rack:
                continue
            heat_w = liquid_w.get(place.hall, 0) + rack.liquid_w
            if heat_w and cdu_count(cdu_model(request, place.hall), heat_w) > for_cdus[place.hall]:
                if not place.use and isinstance(place.given, Position):
                    set_aside.append((place, "cooling"))
                    for_cdus[place.hall] += 1
                continue
            racks.append((place, rack))
            done, liquid_w[place.hall] = done + count, heat_w
            _charge(spare_w, place, rack.power_w)
        return _Trial(racks, set_aside, done, at)

    def _filled(
        self, place: _Place, loads: list[PlannedRack], per_rack: int | None, spare_w: float
    ) -> tuple[PlannedRack | None, int]:
        """Plan a rack for a place, with as many of the first loads as fit, and count those."""
        if not loads:
            return None, 0
        whole = bool(loads[0].model.contents)
        rack = self._new_rack(place, loads[0] if whole else None)
        if rack is None or rack.power_w > spare_w:
            return None, 0
        most = 1 if whole or len(loads[0].devices) > 1 else per_rack
        count = 0
        for load in loads[:most]:
            powered = rack.power_w + load.space.power_w <= spare_w
            if not whole and not (powered and self._racking.has_room(rack, load.devices)):
                break
            for device in load.devices:
                rack.add(device)
            count += 1
        return (rack if count else None), count

    def _new_rack(self, place: _Place, whole: PlannedRack | None = None) -> PlannedRack | None:
        """Plan an empty cabinet or a `whole` filled rack for a place, if it can stand there."""
        given, hall, room = place.given, place.hall, self._room
        limit_w = given.limit_w or room.floor.rack_limit_w
        if isinstance(given, Rack):
            if whole:
                return None
            model, limit_w = room.rack_type(given.id), limit_w - given.present_w
        else:
            model = whole.model if whole else self._racking.request.rack
            rating = hall.floor_kg_m2 if hall else 0
            if model.width_mm > given.width_mm or model.depth_mm > given.depth_mm:
                return None
            if 0 < given.limit_w < model.power_w or 0 < rating < floor_load_kg_m2(model, 0):
                return None
        slot = whole.slot if whole else given_slot(given.name)  # a filled rack keeps its own
        rack = PlannedRack(slot, RackSpace(rated(model, hall), limit_w))
        rack.given, rack.hall, rack.row = given, hall, given.row
        rack.x_mm, rack.y_mm, rack.facing = given.x_mm, given.y_mm, given.facing
        return rack

    def _settle(self, place: _Place, rack: PlannedRack, use: RackUse, more_w: float) -> None:
        place.rack, place.use = rack, place.use or use
        _charge(self._spare_w, place, more_w)

    def take_devices(
        self, devices: list[PlannedDevice], near: list[PlannedRack], keep_room: bool = True
    ) -> list[PlannedDevice]:
        """Mount switches and servers close to some racks, and return those that found no room.

        The compute leaves among them go in one rack if any has room for them all.
        """
        places = self._nearest_first(near)
        leaves = [
            one for one in devices if (one.slot.network, one.slot.role) == ("compute", "leaf")
        ]
        if len(leaves) > 1 and self._mount(leaves, places, keep_room):
            devices = [one for one in devices if one not in leaves]
        return [one for one in devices if not self._mount([one], places, keep_room)]

    def _nearest_first(self, near: list[PlannedRack]) -> list[list[_Place]]:
        """Sort places by distance from some racks' middle: those in their hall, then others."""
        middle = median_low(one.x_mm for one in near), median_low(one.y_mm for one in near)
        hall = Counter(one.hall for one in near).most_common(1)[0][0]
        places = sorted(self._places, key=lambda place: distance_mm(centre(place.given), middle))
        return [[one for one in places if (one.hall is hall) == same] for same in (True, False)]

    def _mount(
        self, devices: list[PlannedDevice], places: list[list[_Place]], keep_room: bool
    ) -> bool:
        """Put devices in the best place with room: one for their use, or else one with none."""
        first, models = devices[0], [device.model for device in devices]
        uses, power_w = fitting_uses(first.slot.role), sum(model.budget_w for model in models)
        # At a pinch, a place that only the placer set aside is shared with another use.
        shared = [(), ("network", "storage"), ("network", "storage", "compute")][self._packing]
        for in_one_hall in places:
            fitting = (one for one in in_one_hall if one.use in uses)
            unused = (one for one in in_one_hall if not one.use)
            others = (one for one in in_one_hall if not one.given.use and one.use in shared)
            for place in chain(fitting, unused, others):
                if (place, first.model.key) in self._full or power_w > _least(self._spare_w, place):
                    continue
                rack = place.rack or self._new_rack(place)
                if not rack or not self._racking.has_room(rack, devices, keep_room):
                    if len(devices) == 1 and keep_room:
                        self._full.add((place, first.model.key))
                elif self._racking.is_apart(rack, first):
                    for device in devices:
                        rack.add(device)
                    self._settle(place, rack, uses[0], power_w)
                    return True
        return False

    def add_cdus(self) -> int:
        """Stand each hall's CDUs near its liquid-cooled racks. Count those with no place."""
        missing = 0
        for hall in dict.fromkeys(rack.hall for rack in self.racks):
            racks = [rack for rack in self.racks if rack.hall is hall]
            cooled = [rack for rack in racks if rack.liquid_w]
            for cdu in cdu_racks(self._racking, hall, racks):
                places = [one for one in self._nearest_first(cooled)[0] if not one.rack]
                places = [one for use in ("cooling", "") for one in places if one.use == use]
                for place in places:
                    rack = self._new_rack(place, cdu)
                    if rack and cdu.power_w <= _least(self._spare_w, place):
                        rack.add(cdu.devices[0])
                        self._settle(place, rack, "cooling", cdu.power_w)
                        break
                else:
                    missing += 1
        return missing

    def is_within_power_limits(self) -> bool:
        """Tell whether every row and hall keeps to its limit, with all that was added to racks."""
        spare_w = dict(self._first_spare_w)
        for place in self._places:
            _charge(spare_w, place, place.rack.power_w if place.rack else 0)
        return all(spare_w[cap] >= min(first, 0) for cap, first in self._first_spare_w.items())


def _filling_order(place: _Place) -> tuple[object, ...]:
    return place.hall.id if place.hall else 0, natural(place.given.row), natural(place.given.name)


def _least(spare_w: dict[str, float], place: _Place) -> float:
    """Return the power that is left under the limits that a place shares."""
    return min(spare_w.get(cap, inf) for cap in place.caps) if spare_w else inf


def _charge(spare_w: dict[str, float], place: _Place, power_w: float) -> None:
    for cap in place.caps:
        if cap in spare_w:
            spare_w[cap] -= power_w
