"""Where things are: on the floor, in a rack, and on which face."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from fabricdesigner.catalog.devices import UNIT_MM, Cage, DeviceType, Face
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.design import Design, Device, Facing, Hall, Mount, Obstacle, Rack, Side

VERTICAL_PLACES = 3  # for 0U items, on each side of a rack
_VERTICAL_PORT_UNITS = 1  # a 0U item may hang either way up, so its port is taken as low
_BACK_TO_BACK_MM = 150  # for the cords between two shallow devices in one unit


class Box(NamedTuple):
    """A rectangle on the floor, in millimetres."""

    left: int
    top: int
    right: int
    bottom: int

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def overlapping(things: list[tuple[Box, str]]) -> Iterator[tuple[str, str]]:
    """Each pair of named boxes that overlap, found by a sweep along x."""
    ordered = sorted(things)
    for at, (box, name) in enumerate(ordered):
        for later in range(at + 1, len(ordered)):
            other, other_name = ordered[later]
            if other.left >= box.right:
                break
            if box.overlaps(other):
                yield name, other_name


def box_of(area: Hall | Obstacle) -> Box:
    return Box(area.left_mm, area.top_mm, area.right_mm, area.bottom_mm)


def hall_of(design: Design, rack: Rack) -> Hall | None:
    spot = Box(rack.x_mm, rack.y_mm, rack.x_mm + 1, rack.y_mm + 1)
    return next((hall for hall in design.halls.values() if box_of(hall).overlaps(spot)), None)


def centre(rack: Rack) -> tuple[int, int]:
    return rack.x_mm, rack.y_mm


def is_turned(facing: Facing) -> bool:
    """Whether a row of such racks runs along y."""
    return facing in ("east", "west")


def place_in_line(rack: Rack) -> tuple[int, int]:
    """Where its row's line lies, and how far along that it stands."""
    return (rack.x_mm, rack.y_mm) if is_turned(rack.facing) else (rack.y_mm, rack.x_mm)


def footprint_at(model: RackType, x_mm: int, y_mm: int, facing: Facing) -> Box:
    wide, deep = model.width_mm, model.depth_mm
    if is_turned(facing):
        wide, deep = deep, wide
    left, top = x_mm - wide // 2, y_mm - deep // 2
    return Box(left, top, left + wide, top + deep)


def footprint(design: Design, rack: Rack) -> Box:
    return footprint_at(design.catalog.racks[rack.model], rack.x_mm, rack.y_mm, rack.facing)


def units_of(design: Design, device: Device) -> tuple[float, float] | None:
    """The lowest and highest U numbers that a device occupies; None if it takes no unit."""
    if device.mount is None or design.catalog.devices[device.model].is_vertical:
        return None
    return unit_span(design, device.mount, design.catalog.devices[device.model])


def unit_span(design: Design, mount: Mount, model: DeviceType) -> tuple[float, float]:
    lowest = mount.position / 2 + 1
    if design.racks[mount.rack].top_down:
        lowest = design.rack_type(mount.rack).height_u - mount.position / 2 - model.height_u + 1
    return _plain(lowest), _plain(max(lowest, lowest + model.height_u - 1))


def unit_number(design: Design, rack_id: int, nth: int) -> int:
    """The number printed beside the `nth` unit from the bottom, counted from 0."""
    return design.rack_type(rack_id).height_u - nth if design.racks[rack_id].top_down else nth + 1


def _plain(value: float) -> float:
    return int(value) if value == int(value) else value


def other_face(face: Face) -> Face:
    return "rear" if face == "front" else "front"


def cage_face(mount: Mount, cage: Cage) -> Face:
    """The face of the rack on which an installer finds the cage."""
    return mount.face if cage.bank.face == "front" else other_face(mount.face)


def cage_height_mm(mount: Mount, model: DeviceType, cage: Cage) -> float:
    """Above the bottom of U1: the middle of the unit that the cage's bank starts in."""
    if model.is_vertical:
        return _VERTICAL_PORT_UNITS * UNIT_MM
    unit = min(int(cage.bank.y_mm // UNIT_MM), max(int(model.height_u) - 1, 0))
    return (mount.position / 2 + model.height_u - unit - min(model.height_u, 1) / 2) * UNIT_MM


def usual_mount(rack_id: int, position: int, model: DeviceType, side: Side = "left") -> Mount:
    sided = model.is_half_width or model.is_vertical
    return Mount(rack_id, position, model.usual_face, side if sided else None)


def in_the_way(
    design: Design, mount: Mount, model: DeviceType, ignoring: Collection[int] = ()
) -> Device | None:
    """A device that already holds any of the space."""
    depth_mm = design.rack_type(mount.rack).depth_mm
    for other in design.rack_devices[mount.rack]:
        assert other.mount
        theirs = design.catalog.devices[other.model]
        if other.id not in ignoring and _collide(mount, model, other.mount, theirs, depth_mm):
            return other
    return None


def _collide(
    one: Mount, model: DeviceType, other: Mount, theirs: DeviceType, depth_mm: int
) -> bool:
    if model.is_vertical or theirs.is_vertical:
        return model.is_vertical == theirs.is_vertical and (one.side, one.position) == (
            other.side,
            other.position,
        )
    if (
        other.position >= one.position + model.half_units
        or one.position >= other.position + theirs.half_units
    ):
        return False
    if one.side and other.side and one.side != other.side:
        return False
    shallow = 2 * max(model.depth_mm, theirs.depth_mm) + _BACK_TO_BACK_MM <= depth_mm
    return one.face == other.face or not shallow


def blocked_unit(rack: Rack, mount: Mount, model: DeviceType) -> int | None:
    """A reserved or already occupied unit under the device, counted from the bottom."""
    units = range(mount.position // 2 + 1, (mount.position + model.half_units + 1) // 2 + 1)
    kept = (*rack.reserved, *rack.occupied) if model.half_units else ()
    return next((unit for unit in kept if unit in units), None)


def free_mounts(
    design: Design, rack_id: int, model: DeviceType, ignoring: Collection[int] = ()
) -> Iterator[Mount]:
    """Where a device could go, best first: switches from the top, servers from the bottom."""
    for mount in possible_mounts(rack_id, design.rack_type(rack_id), model):
        blocked = blocked_unit(design.racks[rack_id], mount, model)
        if not blocked and not in_the_way(design, mount, model, ignoring):
            yield mount


def possible_mounts(rack_id: int, rack: RackType, model: DeviceType) -> Iterator[Mount]:
    step = 1 if model.half_units % 2 else 2
    positions = range(0, 2 * rack.height_u - model.half_units + 1, step)
    if model.is_vertical:
        positions = range(VERTICAL_PLACES)
    elif model.kind in ("switch", "pdu", "panel"):
        positions = positions[::-1]
    for position in positions:
        yield (mount := usual_mount(rack_id, position, model))
        if mount.side:
            yield usual_mount(rack_id, position, model, "right")
