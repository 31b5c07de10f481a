"""Where things are: on the floor, in a rack, and on which face."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from fabricdesigner.catalog.devices import UNIT_MM, Cage, DeviceType, Face
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.design import Design, Device, Facing, Mount, Rack


class Box(NamedTuple):
    """A rectangle on the floor, in millimetres."""

    left: int
    top: int
    right: int
    bottom: int

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


def footprint_at(model: RackType, x_mm: int, y_mm: int, facing: Facing) -> Box:
    wide, deep = model.width_mm, model.depth_mm
    if facing in ("east", "west"):
        wide, deep = deep, wide
    left, top = x_mm - wide // 2, y_mm - deep // 2
    return Box(left, top, left + wide, top + deep)


def footprint(design: Design, rack: Rack) -> Box:
    return footprint_at(design.catalog.racks[rack.model], rack.x_mm, rack.y_mm, rack.facing)


def units_of(design: Design, device: Device) -> tuple[float, float] | None:
    """The lowest and highest U numbers that a device occupies."""
    if device.mount is None:
        return None
    return unit_span(design, device.mount, design.catalog.devices[device.model])


def unit_span(design: Design, mount: Mount, model: DeviceType) -> tuple[float, float]:
    lowest = mount.position / 2 + 1
    return _plain(lowest), _plain(max(lowest, lowest + model.height_u - 1))


def unit_number(design: Design, rack_id: int, nth: int) -> int:
    """The number printed beside the `nth` unit from the bottom, counted from 0."""
    return nth + 1


def _plain(value: float) -> float:
    return int(value) if value == int(value) else value


def other_face(face: Face) -> Face:
    return "rear" if face == "front" else "front"


def cage_face(mount: Mount, cage: Cage) -> Face:
    """The face of the rack on which an installer finds the cage."""
    return mount.face if cage.bank.face == "front" else other_face(mount.face)


def cage_height_mm(mount: Mount, model: DeviceType, cage: Cage) -> float:
    """Above the bottom of U1: the middle of the unit that the cage's bank starts in."""
    unit = min(int(cage.bank.y_mm // UNIT_MM), max(int(model.height_u) - 1, 0))
    return (mount.position / 2 + model.height_u - unit - min(model.height_u, 1) / 2) * UNIT_MM


def in_the_way(
    design: Design, mount: Mount, model: DeviceType, ignoring: Collection[int] = ()
) -> Device | None:
    """A device that already holds any of the space."""
    top = mount.position + model.half_units
    for other in design.rack_devices[mount.rack]:
        assert other.mount
        height = design.catalog.devices[other.model].half_units
        overlap = other.mount.position < top and mount.position < other.mount.position + height
        if overlap and other.id not in ignoring:
            return other
    return None


def free_mounts(
    design: Design, rack_id: int, model: DeviceType, ignoring: Collection[int] = ()
) -> Iterator[Mount]:
    """Where a device could go, best first: switches from the top, servers from the bottom."""
    for position in preferred_positions(design.rack_type(rack_id), model):
        mount = Mount(rack_id, position, model.usual_face)
        if not in_the_way(design, mount, model, ignoring):
            yield mount


def preferred_positions(rack: RackType, model: DeviceType) -> Iterable[int]:
    step = 1 if model.half_units % 2 else 2
    positions = range(0, 2 * rack.height_u - model.half_units + 1, step)
    return reversed(positions) if model.kind in ("switch", "pdu") else positions
