"""Adding and changing halls, obstacles and trays. A new object's id is `design.next_id`."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import hall_named
from fabricdesigner.model.blueprint import ObstacleKind
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.settling import settled
from fabricdesigner.model.naming import checked_name, first_free
from fabricdesigner.model.objects.base import DesignItem
from fabricdesigner.model.objects.floor import Hall, Obstacle, Tray
from fabricdesigner.model.room import Box, box_of, footprint, hall_of
from fabricdesigner.model.rows.grouping import with_hall
from fabricdesigner.model.trays import Point, all_trays, distance_mm, ends_of

T = TypeVar("T", bound=DesignItem)


def add_hall(design: Design, box: Box, name: str = "") -> Design:
    """Add a hall, with a free name if none is given."""
    name = name or first_free("Hall {n}", {hall.name for hall in design.halls.values()})
    return put_hall(with_ids_taken(design), Hall(design.next_id, name, *box))


def put_hall(design: Design, hall: Hall) -> Design:
    """Store a hall that was moved, resized, renamed or given a power cap."""
    hall = replace(in_range(hall), name=checked_name(hall.name))
    _check_box(box_of(hall))
    for other in design.halls.values():
        if other.id != hall.id and box_of(other).overlaps(box_of(hall)):
            raise FabricError(f"that overlaps {other.name}")
        if other.id != hall.id and other.name == hall.name:
            raise FabricError(f"another hall is already called {hall.name}")
    changed = design.with_changed("hall", [hall])
    if hall.id not in design.halls or changed is design:
        return changed
    check_positions_stay(design, changed, hall.id)
    return settled(design, changed)


def check_positions_stay(before: Design, after: Design, hall_id: int) -> None:
    """Raise if a hall was moved or made smaller so that one of the site's positions is outside."""
    was, now = box_of(before.halls[hall_id]), after.halls[hall_id]
    for key, one in before.positions.items():
        inside = one.given and was.holds(footprint(before, one))
        if inside and not box_of(now).holds(footprint(after, after.positions[key])):
            raise FabricError(f"{one.name} would be outside {hall_named(now.name)}")


def add_obstacle(design: Design, kind: ObstacleKind, box: Box) -> Design:
    return put_obstacle(with_ids_taken(design), Obstacle(design.next_id, kind, *box))


def put_obstacle(design: Design, obstacle: Obstacle) -> Design:
    """Check and store a new or changed obstacle."""
    _check_box(box_of(in_range(obstacle)))
    for rack in design.racks.values():
        if footprint(design, rack).overlaps(box_of(obstacle)):
            raise FabricError(f"rack {rack.name} stands there; move it first")
    return settled(design, design.with_changed("obstacle", [obstacle]))


def add_tray(design: Design, start: Point, end: Point, length_mm: int | None = None) -> Design:
    """Add a tray. With a length it is a duct, which may run in any direction and through walls."""
    tray = Tray(design.next_id, *start, *end, design.floor.tray_height_mm, length_mm=length_mm)
    return put_trays(with_ids_taken(design), {tray.id: tray})


def put_trays(design: Design, trays: Mapping[int, Tray]) -> Design:
    """Check and store new or changed trays."""
    for tray in trays.values():
        in_range(tray)
        if tray.id < 1:
            raise FabricError(
                "that tray is automatic; keep the automatic trays first, to edit them"
            )
        if (tray.x1_mm, tray.y1_mm) == (tray.x2_mm, tray.y2_mm):
            raise FabricError("a tray needs two different ends")
        if tray.x1_mm != tray.x2_mm and tray.y1_mm != tray.y2_mm and not tray.length_mm:
            raise FabricError("a tray runs along x or along y; only a duct may run across")
    return design.with_changed("tray", trays.values())


def keep_automatic_trays(design: Design) -> Design:
    """Make the automatic trays ordinary ones, which can be edited and no longer follow racks."""
    runs = [tray for tray in all_trays(design) if tray.id < 0 and distance_mm(*ends_of(tray)) > 0]
    kept = {key: replace(tray, id=key) for key, tray in enumerate(runs, design.next_id)}
    return replace(with_ids_taken(design, len(kept)), trays=design.trays | kept) if kept else design


def set_row_limit(
    design: Design, row: str, limit_w: int | None, hall: Hall | None = None
) -> Design:
    """Set the power limit that a row's racks share. None or 0 removes it.

    With `hall`, the rows of that name in other halls keep their limits.
    """
    limits = dict(design.floor.row_limits_w)
    others = {hall_of(design, one) for one in design.racks.values() if one.row == row} - {hall}
    if hall and others:
        if None not in others and (shared := limits.pop(row, 0)):
            names = sorted(with_hall(other, row) for other in others)
            limits = dict.fromkeys(names, shared) | limits
        row = with_hall(hall, row)
    limits.pop(with_hall(hall, row), None)
    limits.pop(row, None)
    if limit_w:
        if not row or not 0 < limit_w <= 1_000_000_000:
            raise FabricError("a row's cap needs the row's name, and a power above 0")
        limits[row] = limit_w
    same = limits == design.floor.row_limits_w
    return design if same else replace(design, floor=replace(design.floor, row_limits_w=limits))


def with_ids_taken(design: Design, added: int = 1) -> Design:
    return replace(design, next_id=design.next_id + added)


def in_range(one: T) -> T:
    """Return the object, or raise if one of its figures is out of the range that a file allows."""
    try:
        return msgspec.convert(msgspec.to_builtins(one), type(one))
    except msgspec.ValidationError as error:
        field = str(error).rpartition("$.")[2].strip("`").removesuffix("_mm").removesuffix("_w")
        field = "floor rating" if field == "floor_kg_m2" else field
        raise FabricError(f"that {field} is out of range") from None


def _check_box(box: Box) -> None:
    if box.left >= box.right or box.top >= box.bottom:
        raise FabricError("an area needs a width and a depth")
