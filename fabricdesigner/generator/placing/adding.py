"""Places more racks and devices in a design, by the same rules as a new layout.

`update`, Place and Wire all add equipment through here.
"""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import hall_named
from fabricdesigner.catalog.catalog import Catalog, look_up
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.generator.dressing.rack_limits import RackDressing
from fabricdesigner.generator.dressing.rack_pdus import with_enough_pdus
from fabricdesigner.generator.dressing.standing_racks import DeviceMounter
from fabricdesigner.generator.placing.equipment import stated_ways_m
from fabricdesigner.generator.placing.fillers import with_fillers
from fabricdesigner.generator.placing.open_rows import OpenRows
from fabricdesigner.generator.placing.trays import with_trays
from fabricdesigner.model.blueprint import Blueprint, RackUse
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.builder import DesignBuilder
from fabricdesigner.model.naming import rack_name
from fabricdesigner.model.objects.equipment import FITTINGS, Device, Mount, Rack
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.rack_uses import fitting_uses, use_of
from fabricdesigner.model.room import (
    box_of,
    centre,
    empty_positions,
    floor_load_kg_m2,
    footprint_at,
    hall_of,
    rack_limit_w,
)
from fabricdesigner.model.site import free_halls, has_room
from fabricdesigner.model.trays import Point, distance_mm


class _Need(NamedTuple):
    """What a new rack asks of its place."""

    model: RackType
    use: RackUse
    load: DeviceType | None  # the first device that it must take
    hall: str | None = None  # the one that it must stand in

    @property
    def power_w(self) -> int:
        return self.model.power_w + (self.load.budget_w if self.load else 0)

    def may_stand_in(self, hall: Hall | None) -> bool:
        """Tell whether the hall is allowed, and its floor bears the rack."""
        if self.hall and not (hall and hall.name == self.hall):
            return False
        load = floor_load_kg_m2(self.model, self.load.kg if self.load else 0)
        return not (hall and 0 < hall.floor_kg_m2 < load)


class EquipmentAdder:
    """Adds racks and devices to a design. Nothing that is there moves."""

    def __init__(
        self, design: Design, catalog: Catalog, blueprint: Blueprint, closed: set[int]
    ) -> None:
        """`closed` are the racks that nothing may fill."""
        self.builder = DesignBuilder(design, catalog)
        self.closed = closed
        self.mounter = DeviceMounter(self.builder, RackDressing(blueprint, self.builder.catalog))
        self.cabinet = look_up(
            self.builder.catalog.cabinets, blueprint.floor.rack, "rack", "floor.rack"
        ).key
        self._design, self._blueprint = design, blueprint
        self._usual_w = round(1000 * blueprint.floor.rack_kw)
        self._free = {centre(one): one for one in empty_positions(design)}
        self._uses = {key: use_of(design, rack) for key, rack in design.racks.items()}
        self._rows: dict[Hall | None, OpenRows] = {}
        self._row_names = {one.row for one in design.racks.values()}
        self._row_names |= {one.row for one in design.positions.values()}
        self._position_names = {one.name for one in design.positions.values()}
        self._reserved: list[Position] = []
        self._last: Point | None = None  # where the last rack was stood in a row

    def allows(self, rack_id: int, role: str, among_nodes: bool = False) -> bool:
        """Tell whether a rack is open to more equipment, and not set aside for another kind."""
        fitting = ("", *fitting_uses(role, among_nodes))
        return rack_id not in self.closed and self.builder.racks[rack_id].use in fitting

    def suits(self, rack_id: int, role: str) -> bool:
        """Tell whether a rack allows a device, and is empty or holds others of its kind."""
        return self.allows(rack_id, role) and self._uses[rack_id] in ("", *fitting_uses(role))

    def is_kept_for(self, planned: Rack) -> bool:
        """Tell whether a free position is where a new rack is planned."""
        return centre(planned) in self._free

    def nearest(self, racks: Iterable[int], near: Point) -> list[int]:
        """Sort racks by distance from a point, those that are in use before the empty ones."""
        every = self.builder.racks
        return sorted(
            racks, key=lambda key: (not self._uses[key], distance_mm(centre(every[key]), near))
        )

    def add_device(self, like: Device, mount: Mount | None) -> Device:
        self._note_use(like, mount)
        self.mounter.note(device := self.builder.add_device(like, mount))
        return device

    def mount(self, device: Device, mount: Mount) -> None:
        """Mount one of the design's devices that has no rack yet."""
        self._note_use(device, mount)
        self.builder.mount(device.id, mount)
        self.mounter.note(self.builder.devices[device.id])

    def _note_use(self, device: Device, mount: Mount | None) -> None:
        if mount and not self._uses[mount.rack] and device.role not in FITTINGS:
            self._uses[mount.rack] = fitting_uses(device.role)[0]

    def add_rack(
        self,
        like: Rack,
        use: RackUse,
        load: DeviceType | None,
        as_planned: bool = False,
        hall: str | None = None,
    ) -> Rack:
        """Stand a rack like this one, or raise FabricError if the room has no place for it.

        It takes the position at its own place, or with `as_planned` any free floor there. Failing
        that it takes the nearest free position, or the end of a row, or starts a new pair of rows.
        """
        need = _Need(self.builder.catalog.racks[like.model], use, load, hall)
        own = self._free.get(centre(like))
        placed: Rack | None
        if own and self._takes(own, need):
            placed = self._on_position(like, own)
        elif as_planned and not own and self._is_free_floor(like, need):
            placed = like
        elif not (placed := self._elsewhere(like, need)):
            raise FabricError(
                f"{hall_named(hall) if hall else 'the room'} is short of positions: no free place "
                "is left for another rack, with the racks standing as they are; add positions or a "
                "hall, or ask for fewer",
                "nodes.count",
            )
        if placed.name in self.builder.rack_names:
            placed = replace(placed, name=self._free_name(placed, None, 1))
        rack = self.builder.add_rack(placed)
        self._uses[rack.id] = rack.use
        return rack

    def add_rack_to_row(self, beside: Rack, slot: str) -> Rack | None:
        """Stand a cabinet in a rack's own row: on a free position, or else at the row's end."""
        model, hall = self.builder.catalog.racks[self.cabinet], hall_of(self._design, beside)
        need, floor, near = _Need(model, "network", None), self._blueprint.floor, centre(beside)
        like = Rack(0, "", model.key, *near, self._usual_w, beside.facing, slot, beside.row)
        in_row = (
            one
            for one in self._free.values()
            if (one.row, one.facing) == (beside.row, beside.facing) and not one.growth
            if hall_of(self._design, one) is hall and self._takes(one, need)
        )
        if position := min(in_row, key=lambda one: distance_mm(centre(one), near), default=None):
            like = self._on_position(like, position)
        else:
            rows = OpenRows(self._so_far(), hall, floor, set(self._row_names))
            if hall not in self._free_halls or not (spot := rows.end_of_row(model, beside)):
                return None
            like = replace(like, x_mm=spot.at[0], y_mm=spot.at[1])
            if not self._is_clear(like, need):
                return None
            like = replace(like, name=self._free_name(like, hall, spot.place))
        rack = self.builder.add_rack(replace(like, top_down=floor.top_down))
        self._uses[rack.id] = rack.use
        return rack

    def _elsewhere(self, like: Rack, need: _Need) -> Rack | None:
        """Find another place for a rack. One that was planned for a free hall tries that first."""
        position, hall = self._nearest_position(like, need), hall_of(self._design, like)
        rows_first = position and position.given and hall and hall in self._free_halls
        if (rows_first or not position) and (placed := self._in_a_row(like, need)):
            return placed
        return self._on_position(like, position) if position else None

    def reserve(self, planned: Position, as_planned: bool) -> None:
        """Keep a position for a rack that growth will bring, if the room has one."""
        model = replace(self.builder.catalog.racks[self.cabinet], kg=0)
        need = _Need(
            replace(model, width_mm=planned.width_mm, depth_mm=planned.depth_mm), planned.use, None
        )
        like = Rack(
            0, planned.name, model.key, *centre(planned), 1, planned.facing, row=planned.row
        )
        if planned.given:
            kept = {one.name for one in self._reserved}
            free = (one for one in self._free.values() if one.given and not one.growth)
            suitable = [one for one in free if one.use == planned.use and one.name not in kept]
            if position := min(
                suitable, key=lambda one: distance_mm(centre(one), centre(like)), default=None
            ):
                self._reserved.append(replace(position, growth=True))
            return
        if not (as_planned and self._is_free_floor(like, need)):
            if not (in_a_row := self._in_a_row(like, need)):
                return
            like = in_a_row
        where = {"x_mm": like.x_mm, "y_mm": like.y_mm, "facing": like.facing, "row": like.row}
        self._reserved.append(replace(planned, id=0, name=like.name, **where))
        self._position_names.add(like.name)

    @property
    def free_growth_positions(self) -> list[Position]:
        return [one for one in self._free.values() if one.growth]

    def _is_clear(self, one: Rack | Position, need: _Need) -> bool:
        box = footprint_at(need.model, one.x_mm, one.y_mm, one.facing)
        hall = hall_of(self._design, one)
        powered = need.power_w <= self.builder.shared_spare_w(hall, one.row)
        return self.builder.is_clear(box) and need.may_stand_in(hall) and powered

    def _takes(self, position: Position, need: _Need) -> bool:
        fits = need.model.width_mm <= position.width_mm and need.model.depth_mm <= position.depth_mm
        powered = not position.limit_w or need.power_w <= position.limit_w
        return (
            fits and powered and position.use in ("", need.use) and self._is_clear(position, need)
        )

    def _is_free_floor(self, like: Rack, need: _Need) -> bool:
        box = footprint_at(need.model, like.x_mm, like.y_mm, like.facing)
        halls = self._design.halls.values()
        inside = not halls or any(box_of(hall).holds(box) for hall in self._free_halls if hall)
        return inside and self._is_clear(like, need)

    def _nearest_position(self, like: Rack, need: _Need) -> Position | None:
        """Return the nearest free position: one for this use if there is any, or else for none."""
        by_distance = sorted(
            self._free.values(),
            key=lambda one: (not one.use, not one.name, distance_mm(centre(one), centre(like))),
        )
        return next((one for one in by_distance if self._takes(one, need)), None)

    def _on_position(self, like: Rack, position: Position) -> Rack:
        del self._free[centre(position)]
        model = self.builder.catalog.racks[like.model]
        return replace(
            like,
            name=position.name or self._name_in_gap(like, position),
            x_mm=position.x_mm,
            y_mm=position.y_mm,
            facing=position.facing,
            row=position.row,
            limit_w=rack_limit_w(model, position.limit_w, self._usual_w),
            use=position.use,
        )

    def _name_in_gap(self, like: Rack, filler: Position) -> str:
        """Name a rack that takes a filler's place, by how many stand before it in the row."""
        others: list[Rack | Position] = [*self.builder.racks.values(), *self._free.values()]
        before = sum(one.row == filler.row and centre(one) < centre(filler) for one in others)
        hall = hall_of(self._design, filler)
        return self._free_name(replace(like, row=filler.row), hall, before + 1)

    @cached_property
    def _free_halls(self) -> list[Hall | None]:
        """The halls in which rows can be laid out, and then the floor outside if that is allowed.

        A blueprint with no room of its own could always grow, so it may go beyond drawn halls.
        """
        return [*free_halls(self._design), *[None] * (not has_room(self._blueprint))]

    def _in_a_row(self, like: Rack, need: _Need) -> Rack | None:
        floor = self._blueprint.floor
        for hall in self._free_halls:
            if not need.may_stand_in(hall) or need.power_w > self.builder.shared_spare_w(hall, ""):
                continue
            if hall not in self._rows:
                self._rows[hall] = OpenRows(self._so_far(), hall, floor, self._row_names)
            while spot := self._rows[hall].take(need.model, self._last or centre(like)):
                placed = replace(
                    like, x_mm=spot.at[0], y_mm=spot.at[1], facing=spot.facing, row=spot.row, use=""
                )
                if self.builder.is_clear(footprint_at(need.model, *spot.at, spot.facing)):
                    self._last = spot.at
                    limit_w = rack_limit_w(need.model, 0, self._usual_w)
                    return replace(
                        placed, name=self._free_name(placed, hall, spot.place), limit_w=limit_w
                    )
        return None

    def _free_name(self, rack: Rack, hall: Hall | None, place: int) -> str:
        taken: Collection[str] = self.builder.rack_names | self._position_names
        pattern, number = self._blueprint.names.rack, len(self.builder.rack_names) + 1
        hall = hall or hall_of(self._design, rack)
        names = (
            rack_name(pattern, number + n, hall.name if hall else "", rack.row, place + n)
            for n in count()
        )
        return next(name for name in names if name not in taken)

    def _so_far(self) -> Design:
        """Return the design with what has been added and reserved."""
        design = self.builder.finish()
        free = {one.id for one in self.free_growth_positions}
        positions = {}
        for key, one in design.positions.items():
            if one.given:
                positions[key] = replace(one, growth=one.growth and key in free)
            elif key in free or not one.growth:
                positions[key] = one
        ids = count(design.next_id)
        for one in self._reserved:
            key = one.id or next(ids)
            positions[key] = replace(one, id=key)
        return replace(design, positions=positions, next_id=next(ids))

    def release(self, position: Position) -> None:
        """Stop keeping a position for growth."""
        if position.given:
            self._free[centre(position)] = replace(position, growth=False)
        else:
            del self._free[centre(position)]

    def finish(self, lost_racks: bool = False) -> Design:
        """Return the design, with PDUs, fillers and trays for what came or was lost."""
        before, design = self._design, self._so_far()
        pdus, gained = self.mounter.dressing.pdus, sorted(self.mounter.gained & design.racks.keys())
        design = with_enough_pdus(design, self.builder.catalog, pdus, gained)
        same = design.racks.keys() == before.racks.keys() and design.positions == before.positions
        if same and not lost_racks:
            return design
        floor = self._blueprint.floor
        if floor.paired_rows and any(rack.slot for rack in design.racks.values()):
            design = with_fillers(design, self.builder.catalog.racks[self.cabinet].width_mm)
        # Automatic trays serve an open floor well, but cannot go round a column or through a wall.
        if design.halls or (floor.paired_rows and design.trays):
            design = with_trays(design, stated_ways_m(self._blueprint))
        return design
