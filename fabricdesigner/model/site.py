"""Turns a blueprint's room into a Design's objects.

A room is its halls, obstacles, given positions, and the cabinets that already stand.
"""

from collections import Counter

from msgspec.structs import replace

from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError, at_place
from fabricdesigner.basics.words import hall_named, metres, suggestion
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import UNIT_MM
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.blueprint import (
    Blueprint,
    GivenPlace,
    HallPlan,
    ObstaclePlan,
    RackUse,
    RowPlan,
)
from fabricdesigner.model.design import Design
from fabricdesigner.model.naming import checked_name, rack_name
from fabricdesigner.model.objects.base import FLOOR_REACH_MM
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Obstacle, Position
from fabricdesigner.model.room import (
    Box,
    box_of,
    footprint,
    hall_of,
    is_turned,
    overlapping,
)
from fabricdesigner.model.settings import Floor

HALL_GAP_MM = 2000  # between halls whose places are not given
_FRAME_MM = 124  # a cabinet's height beyond its units, as on the APC NetShelter


def has_room(blueprint: Blueprint) -> bool:
    """Tell whether a blueprint is for a given room, and not for an open floor."""
    return bool(blueprint.hall or blueprint.floor.given)


def free_halls(design: Design) -> list[Hall]:
    """Return the halls in which the site fixes no position and has no cabinet."""
    given: list[Rack | Position] = [one for one in design.racks.values() if one.existing]
    given += [one for one in design.positions.values() if one.given]
    fixed = {hall_of(design, one) for one in given}
    return [hall for hall in design.halls.values() if hall not in fixed]


def room_design(blueprint: Blueprint, catalog: Catalog, size_mm: tuple[int, int]) -> Design:
    """Return a design that holds a blueprint's room, and no equipment.

    `size_mm` is the width and depth of the racks that will stand on the positions of its rows.
    Geometry that cannot be raises a FabricError with its key.
    """
    room, floor = _RoomBuilder(blueprint, catalog), blueprint.floor
    for at, plan in enumerate(floor.obstacle, 1):
        room.add_obstacle(plan, 0, 0, f"floor.obstacle[{at}]")
    for name, hall in blueprint.hall.items():
        room.add_hall(name, hall, size_mm)
    for at, given in enumerate(floor.given, 1):
        room.add_given(given, f"floor.given[{at}]")
    return room.finish()


def hall_lefts_m(blueprint: Blueprint) -> dict[str, float]:
    """Return the x of each hall's left wall. One that states none is to the right of the others."""
    lefts: dict[str, float] = {}
    right_mm: int | None = None  # of the halls so far
    for name, hall in blueprint.hall.items():
        beside_m = 0 if right_mm is None else (right_mm + HALL_GAP_MM) / 1000
        lefts[name] = beside_m if hall.x_m is None else hall.x_m
        own_mm = _mm(lefts[name]) + _mm(hall.width_m)
        right_mm = own_mm if right_mm is None else max(right_mm, own_mm)
    return lefts


def existing_cabinet(height_u: int, width_mm: int, depth_mm: int) -> RackType:
    """Make up a model for a cabinet of which only the size is known."""
    return RackType(
        key=f"existing-{height_u}u-{width_mm}x{depth_mm}",
        name=f"Existing {height_u}U rack",
        source="The site's rack list",
        unverified=("height", "weight"),
        height_u=height_u,
        height_mm=round(height_u * UNIT_MM) + _FRAME_MM,
        width_mm=width_mm,
        depth_mm=depth_mm,
        kg=0,
    )


def _mm(length_m: float) -> int:
    return round(length_m * 1000)


def _watts(kilowatts: float | None) -> int:
    return max(round(kilowatts * 1000), 1) if kilowatts else 0


class _RoomBuilder:
    """Collects a room's objects, and remembers the key that each came from."""

    def __init__(self, blueprint: Blueprint, catalog: Catalog) -> None:
        self._blueprint, self._catalog = blueprint, catalog
        self._limit_w = _watts(blueprint.floor.rack_kw)
        self._halls: dict[int, Hall] = {}
        self._obstacles: dict[int, Obstacle] = {}
        self._positions: dict[int, Position] = {}
        self._racks: dict[int, Rack] = {}
        self._models: dict[str, RackType] = {}
        self._lefts_m = hall_lefts_m(blueprint)
        self._keys: dict[int, str] = {}
        rows = Counter(row for hall in blueprint.hall.values() for row in hall.row)
        self._shared_rows = {row for row, halls in rows.items() if halls > 1}

    def _new_id(self, key: str) -> int:
        self._keys[len(self._keys) + 1] = key
        return len(self._keys)

    def add_obstacle(self, plan: ObstaclePlan, x_mm: int, y_mm: int, key: str) -> Box:
        left, top = x_mm + _mm(plan.x_m), y_mm + _mm(plan.y_m)
        box = _on_the_floor(Box(left, top, left + _mm(plan.width_m), top + _mm(plan.depth_m)), key)
        new = self._new_id(key)
        self._obstacles[new] = Obstacle(new, plan.kind, *box)
        return box

    def add_hall(self, name: str, plan: HallPlan, size_mm: tuple[int, int]) -> None:
        key, others = f"hall.{name}", self._halls.values()
        left, top = _mm(self._lefts_m[name]), _mm(plan.y_m or 0)
        width, depth = max(_mm(plan.width_m), 1), max(_mm(plan.depth_m), 1)
        box = _on_the_floor(Box(left, top, left + width, top + depth), key)
        name = checked_name(name, key)
        for other in others:
            if other.name == name:
                raise FabricError(f"has the name of {hall_named(other.name)}", key)
            if box_of(other).overlaps(box):
                edge_m = other.right_mm / 1000
                remedy = f"to stand beside it, {key}.x_m must be {edge_m:g} or more"
                raise FabricError(f"overlaps {hall_named(other.name)}; {remedy}", key)
        for other_name in plan.duct_m:
            if other_name == name or other_name not in self._blueprint.hall:
                hint = suggestion(other_name, self._blueprint.hall.keys() - {name})
                raise FabricError(f"must name another hall; {hint}", f"{key}.duct_m.{other_name}")
            length_m = plan.duct_m[other_name]
            if (back_m := self._blueprint.hall[other_name].duct_m.get(name, length_m)) != length_m:
                cause = f"is {length_m:g} m, and hall.{other_name}.duct_m.{name} is {back_m:g} m"
                raise FabricError(f"{cause}; state the way once", f"{key}.duct_m.{other_name}")
        new, rating = self._new_id(key), plan.floor_kg_m2 or 0
        hall = Hall(new, name, *box, _watts(plan.kw), rating, plan.containment, plan.cdu or "")
        self._halls[new] = hall
        limits.check_count(len(self._halls), limits.COUNTS["halls"], "halls", key)
        for at, obstacle in enumerate(plan.obstacle, 1):
            place = f"{key}.obstacle[{at}]"
            if not self.add_obstacle(obstacle, left, top, place).overlaps(box.grown(1)):
                raise FabricError(f"lies outside {_described(hall)}", place)
        for row_name, row in plan.row.items():
            self._add_row(hall, checked_name(row_name, f"{key}.row"), row, size_mm)

    def _add_row(self, hall: Hall, name: str, row: RowPlan, size_mm: tuple[int, int]) -> None:
        key = f"hall.{hall.name}.row.{name}"
        pitch, depth = _mm(row.pitch_m) if row.pitch_m else size_mm[0], size_mm[1]
        if pitch < size_mm[0]:
            cause = f"is less than a rack's {metres(size_mm[0])}; choose a narrower floor.rack"
            raise FabricError(cause, f"{key}.pitch_m")
        for what, values, allowed in (("rack_kw", row.rack_kw, (0, 1)), ("names", row.names, (0,))):
            if len(values) not in (*allowed, row.positions):
                cause = f"lists {len(values)}, and the row has {row.positions} positions"
                raise FabricError(cause, f"{key}.{what}")
        turned = is_turned(row.facing)
        left, top = hall.left_mm + _mm(row.x_m), hall.top_mm + _mm(row.y_m)
        _, _, width, height = Box(0, 0, row.positions * pitch, depth).mirrored(turned)
        if not box_of(hall).holds(Box(left, top, left + width, top + height)):
            reach = f"x {metres(_mm(row.x_m))} to {metres(_mm(row.x_m) + width)}"
            reach += f" and y {metres(_mm(row.y_m))} to {metres(_mm(row.y_m) + height)}"
            raise FabricError(f"reaches from {reach}, which is outside {_described(hall)}", key)
        uses, pattern = _uses(row, f"{key}.use"), self._blueprint.names.rack
        if name in self._shared_rows and "{hall" not in pattern and "{n" not in pattern:
            pattern = "{hall}-" + pattern
        for at in range(row.positions):
            along, across = at * pitch + pitch // 2, depth // 2
            x_mm, y_mm = (left + across, top + along) if turned else (left + along, top + across)
            usual_name = rack_name(pattern, len(self._positions) + 1, hall.name, name, at + 1)
            own_name = checked_name(row.names[at] if row.names else usual_name, f"{key}.names")
            limit_w = _watts(row.rack_kw[at % len(row.rack_kw)]) if row.rack_kw else 0
            new, use = self._new_id(key), uses.get(at + 1, "")
            self._positions[new] = Position(
                new, own_name, x_mm, y_mm, pitch, depth, row.facing, name, limit_w, use, given=True
            )
        limits.check_count(len(self._positions), limits.COUNTS["racks"], "positions", key)

    def add_given(self, given: GivenPlace, key: str) -> None:
        new, name = self._new_id(key), checked_name(given.name, f"{key}.name")
        at, size = (_mm(given.x_m), _mm(given.y_m)), (_mm(given.width_m), _mm(given.depth_m))
        limit_w, facing, row = _watts(given.kw), given.facing, given.row
        if not given.height_u:
            self._positions[new] = Position(
                new, name, *at, *size, facing, row, limit_w, given.use, given=True
            )
            return
        model = self._catalog.cabinets.get(given.model) or existing_cabinet(given.height_u, *size)
        if max(given.occupied, default=0) > model.height_u:
            raise FabricError(f"names a unit above U{model.height_u}", f"{key}.occupied")
        self._models[model.key] = model
        rack = Rack(new, name, model.key, *at, limit_w or self._limit_w, facing, row=row)
        self._racks[new] = replace(
            rack,
            top_down=given.top_down,
            existing=True,
            occupied=given.occupied,
            present_w=_watts(given.present_kw),
            use=given.use,
        )

    def finish(self) -> Design:
        floor = self._blueprint.floor
        row_limits = {row: _watts(kw) for row, kw in floor.row_kw.items()}
        design = Design(
            next_id=len(self._keys) + 1,
            floor=Floor(
                rack_limit_w=self._limit_w,
                tray_height_mm=_mm(floor.tray_height_m),
                row_limits_w=row_limits,
            ),
            catalog=replace(self._catalog, devices={}, racks=self._models),
            halls=self._halls,
            obstacles=self._obstacles,
            positions=self._positions,
            racks=self._racks,
        )
        limits.check_count(len(self._obstacles), limits.COUNTS["obstacles"], "obstacles", "hall")
        self._check_places(design)
        return design

    def _check_places(self, design: Design) -> None:
        """Refuse positions and cabinets that share a name or a spot.

        A position under an obstacle is allowed, and is not used: sites number past their columns.
        """
        places: list[Rack | Position] = [*design.racks.values(), *design.positions.values()]
        by_name: dict[str, Rack | Position] = {}
        for one in places:
            if (first := by_name.setdefault(one.name, one)) is not one:
                cause = f"gives the name {one.name}, as {self._keys[first.id]} does"
                raise FabricError(cause, self._keys[one.id])
        for pair in overlapping([(footprint(design, one), one.name) for one in places]):
            first, second = sorted((by_name[name] for name in pair), key=lambda one: one.id)
            cause = f"its {second.name} overlaps {first.name} of {self._keys[first.id]}"
            raise FabricError(cause, self._keys[second.id])


def _on_the_floor(box: Box, key: str) -> Box:
    if max(map(abs, box)) > FLOOR_REACH_MM:
        raise FabricError("lies beyond the edge of the floor plan", key)
    return box


def _described(hall: Hall) -> str:
    width, depth = hall.right_mm - hall.left_mm, hall.bottom_mm - hall.top_mm
    return f"{hall_named(hall.name)} ({metres(width)} by {metres(depth)})"


def _uses(row: RowPlan, key: str) -> dict[int, RackUse]:
    uses: dict[int, RackUse] = {}
    use: RackUse
    for use in ("compute", "network", "storage", "cooling", "keep"):
        with at_place(f"{key}.{use}"):
            for position in getattr(row.use, use):
                if position > row.positions:
                    raise FabricError(f"names position {position} of {row.positions}")
                if uses.setdefault(position, use) != use:
                    raise FabricError(f"position {position} is already for {uses[position]}")
    return uses
