"""A route between two racks, and what opens or bars one."""

from itertools import pairwise

from msgspec import Struct

from fabricdesigner.model.design import Design, Rack, Tray
from fabricdesigner.model.positions import Box, box_of, centre, footprint, place_in_line
from fabricdesigner.model.trays import Point, distance_mm

_BAYED_GAP_MM = 20


class Run(Struct, frozen=True, array_like=True, gc=False):
    """The part of a route that lies in one tray."""

    tray: int
    start: Point
    end: Point


class Route(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    """From the top of one rack to the top of another; or through their sides, with no runs."""

    racks: tuple[int, int]
    along_mm: int
    climbs_mm: tuple[int, int] = (0, 0)  # from each rack's top into the tray
    runs: tuple[Run, ...] = ()
    points: tuple[Point, ...]  # corners on the floor plan, from the first rack
    through_sides: bool = False

    @property
    def length_mm(self) -> int:
        return self.along_mm + self.climbs_mm[0] + self.climbs_mm[1]

    @property
    def trays(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(run.tray for run in self.runs))


def ends_of(tray: Tray) -> tuple[Point, Point]:
    """The lesser end first."""
    one, other = (tray.x1_mm, tray.y1_mm), (tray.x2_mm, tray.y2_mm)
    return (one, other) if one <= other else (other, one)


def barriers(design: Design, tray: Tray) -> list[Box]:
    """The walls and columns that cut a tray."""
    (left, top), (right, bottom) = ends_of(tray)
    line = Box(left, top, right, bottom)
    solid = [box_of(one) for one in design.obstacles.values() if one.kind != "keep-out"]
    return [] if tray.length_mm else [box for box in solid if box.overlaps(line)]


def bays(design: Design) -> dict[int, int]:
    """For each bayed rack, the first rack of the unbroken line that it stands in."""

    def place(rack: Rack) -> tuple[str, int, int]:
        return rack.facing, *place_in_line(rack)

    racks = sorted((rack for rack in design.racks.values() if rack.bayed), key=place)
    first = {rack.id: rack.id for rack in racks}
    for one, other in pairwise(racks):
        near, far = footprint(design, one), footprint(design, other)
        gap = max(far.left - near.right, far.top - near.bottom)
        if place(one)[:2] == place(other)[:2] and gap <= _BAYED_GAP_MM:
            first[other.id] = first[one.id]
    return first


def through_sides(design: Design, one: int, other: int) -> Route:
    points = centre(design.racks[one]), centre(design.racks[other])
    return Route(
        racks=(one, other), along_mm=distance_mm(*points), points=points, through_sides=True
    )
