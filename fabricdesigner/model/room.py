"""Where racks, halls and obstacles are on the floor."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.blueprint import Facing
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Obstacle, Position

_CELL_MM = 2000


class Box(NamedTuple):
    """A rectangle on the floor, in millimetres."""

    left: int
    top: int
    right: int
    bottom: int

    def holds(self, other: "Box") -> bool:
        """Tell whether the other box lies wholly inside this one."""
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

    def gap_to(self, other: "Box") -> int:
        """Return how far apart two boxes are along x or y, whichever is more; 0 if they touch."""
        along_x = max(self.left - other.right, other.left - self.right)
        return max(along_x, self.top - other.bottom, other.top - self.bottom, 0)

    def grown(self, by_mm: int) -> "Box":
        """Return the box with this much more on every side."""
        return Box(self.left - by_mm, self.top - by_mm, self.right + by_mm, self.bottom + by_mm)

    def mirrored(self, turned: bool = True) -> "Box":
        """Swap x and y if `turned`, so that a row along y can be treated as one along x."""
        return Box(self.top, self.left, self.bottom, self.right) if turned else self


def around(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds all of these."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def overlapping(things: list[tuple[Box, str]]) -> Iterator[tuple[str, str]]:
    """Yield the names of each pair of boxes that overlap, found by a sweep along x."""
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


def hall_of(design: Design, rack: Rack | Position) -> Hall | None:
    """Return the hall that holds a rack's centre, if any."""
    spot = Box(rack.x_mm, rack.y_mm, rack.x_mm + 1, rack.y_mm + 1)
    return next((hall for hall in design.halls.values() if box_of(hall).overlaps(spot)), None)


def centre(rack: Rack | Position) -> tuple[int, int]:
    return rack.x_mm, rack.y_mm


def is_turned(facing: Facing) -> bool:
    """Tell whether a row of racks that face this way runs along y."""
    return facing in ("east", "west")


def place_in_line(rack: Rack | Position) -> tuple[int, int]:
    """Return a rack's coordinate across its row, and then its coordinate along it."""
    return (rack.x_mm, rack.y_mm) if is_turned(rack.facing) else (rack.y_mm, rack.x_mm)


def footprint_at(model: RackType | Position, x_mm: int, y_mm: int, facing: Facing) -> Box:
    wide, deep = model.width_mm, model.depth_mm
    if is_turned(facing):
        wide, deep = deep, wide
    left, top = x_mm - wide // 2, y_mm - deep // 2
    return Box(left, top, left + wide, top + deep)


def footprint(design: Design, rack: Rack | Position) -> Box:
    """Return the floor area that a rack or a position covers."""
    size = rack if isinstance(rack, Position) else design.catalog.racks[rack.model]
    return footprint_at(size, rack.x_mm, rack.y_mm, rack.facing)


def solid_boxes(design: Design) -> list[Box]:
    """Return the walls and columns, which no tray can pass."""
    return [box_of(one) for one in design.obstacles.values() if one.kind in ("wall", "column")]


def floor_load_kg_m2(model: RackType, contents_kg: float) -> float:
    """Return a rack's weight, with what was added to it, over its footprint."""
    return (model.kg + contents_kg) * 1e6 / (model.width_mm * model.depth_mm)


def rated(model: RackType, hall: Hall | None) -> RackType:
    """Return a cabinet's model with its load limit lowered to what a hall's floor bears."""
    if not (hall and hall.floor_kg_m2):
        return model
    load_kg = max(hall.floor_kg_m2 * model.width_mm * model.depth_mm / 1e6 - model.kg, 0.001)
    return replace(model, load_kg=min(load_kg, model.load_kg or load_kg))


def rack_limit_w(model: RackType, place_w: int, usual_w: int) -> int:
    """Return the lower of a model's own supply and its place's limit, or else the usual limit."""
    return min(filter(None, (model.supply_w, place_w)), default=usual_w)


def racks_on_positions(design: Design) -> dict[int, Rack]:
    """Return the rack that covers the centre of a position, by that position's id."""
    near: dict[tuple[int, int], list[tuple[Box, Rack]]] = defaultdict(list)
    for rack in design.racks.values() if design.positions else ():
        box = footprint(design, rack)
        for cell in grid_cells(box):
            near[cell].append((box, rack))
    found = {}
    for key, one in design.positions.items():
        for box, rack in near.get((one.x_mm // _CELL_MM, one.y_mm // _CELL_MM), ()):
            if box.left <= one.x_mm < box.right and box.top <= one.y_mm < box.bottom:
                found[key] = rack
    return found


def empty_positions(design: Design) -> list[Position]:
    """Return the positions on which no rack stands."""
    taken = racks_on_positions(design)
    return [one for key, one in design.positions.items() if key not in taken]


def grid_cells(box: Box) -> Iterator[tuple[int, int]]:
    """Yield the cells that a box touches, of a coarse grid for finding neighbours quickly."""
    for x in range(box.left // _CELL_MM, box.right // _CELL_MM + 1):
        for y in range(box.top // _CELL_MM, box.bottom // _CELL_MM + 1):
            yield x, y


class FloorIndex:
    """Boxes on the floor, kept so that it is quick to ask whether another overlaps any."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._near: dict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in boxes:
            for cell in grid_cells(box):
                self._near[cell].append(box)

    def overlaps(self, box: Box) -> bool:
        return any(
            box.overlaps(one) for cell in grid_cells(box) for one in self._near.get(cell, ())
        )


def blocked_positions(design: Design) -> set[int]:
    """Return the ids of the empty positions that an obstacle stands on."""
    if not (design.obstacles and design.positions):
        return set()
    obstacles = FloorIndex(map(box_of, design.obstacles.values()))
    return {one.id for one in empty_positions(design) if obstacles.overlaps(footprint(design, one))}


def is_blocked(design: Design, place: Rack | Position) -> bool:
    """Tell whether an obstacle stands on a part of a rack's or a position's floor."""
    box = footprint(design, place)
    return any(box_of(one).overlaps(box) for one in design.obstacles.values())
