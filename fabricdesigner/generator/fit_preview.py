"""Answers "does it fit?" for the blueprint form: a layout to sketch, or what the room lacks."""

from collections import Counter
from typing import NamedTuple

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.outline import Outline, outline_of
from fabricdesigner.generator.placing.fit import RoomShortage, lay_out
from fabricdesigner.generator.placing.layout import NoRoom, try_lay_out
from fabricdesigner.generator.placing.planned import PlannedRack
from fabricdesigner.generator.request import resolve
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.room import Box, footprint_at
from fabricdesigner.model.site import has_room, room_design

_QUICK_NODES = 160
_QUICK_SHORT_NODES = 32
_QUICK_POSITIONS = 200


class SketchedRack(NamedTuple):
    box: Box
    role: str  # of what fills most of it
    built: bool  # false: its place is kept for growth


class FitPreview(NamedTuple):
    """A blueprint's layout, or why it has none. Errors are values, so that a job can send them."""

    room: Design | None = None  # None if the room itself is wrong
    racks: tuple[SketchedRack, ...] = ()
    counts: Outline | None = None
    cause: str = ""
    place: str = ""
    most: int | None = None  # if the room is short, the greatest `nodes.count` that fits


def preview_fit(blueprint: Blueprint, catalog: Catalog) -> FitPreview:
    """Lay a blueprint out in its room, without naming or wiring anything."""
    room = None
    try:
        room = room_design(blueprint, catalog, resolve(blueprint, catalog).position_mm)
        layout = lay_out(blueprint, catalog)
    except FabricError as error:
        most = error.most if isinstance(error, RoomShortage) else None
        return FitPreview(room, cause=error.cause, place=error.place, most=most)
    racks = tuple(_sketched(rack) for rack in layout.racks if rack.devices)
    return FitPreview(room, racks, outline_of(layout))


def is_quick_to_preview(blueprint: Blueprint, catalog: Catalog) -> bool:
    """Tell whether `preview_fit` is so quick that a window need not run it as a job.

    A cluster that does not fit takes many layouts, to find the count that does.
    """
    rows = (row for hall in blueprint.hall.values() for row in hall.row.values())
    positions = len(blueprint.floor.given) + sum(row.positions for row in rows)
    nodes = resolve(blueprint, catalog).final_nodes
    if nodes > _QUICK_NODES or positions > _QUICK_POSITIONS:
        return False
    if nodes > _QUICK_SHORT_NODES and has_room(blueprint):
        try:
            try_lay_out(blueprint, catalog, is_trial=True)
        except FabricError as error:
            return not isinstance(error, NoRoom)
    return True


def _sketched(rack: PlannedRack) -> SketchedRack:
    units: Counter[str] = Counter()
    for device in rack.devices:
        units[device.slot.role] += device.model.half_units
    role = max(units, key=lambda role: (role not in ("pdu", "cable-manager", "other"), units[role]))
    box = footprint_at(rack.model, rack.x_mm, rack.y_mm, rack.facing)
    return SketchedRack(box, role, rack.built)
