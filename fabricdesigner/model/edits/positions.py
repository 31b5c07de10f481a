"""Adding and changing the site's rack positions. The first new id is `design.next_id`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import hall_named, natural
from fabricdesigner.model.blueprint import Facing, Names
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.settling import position_of_racks, settled
from fabricdesigner.model.naming import check_names, checked_length, checked_name, rack_name
from fabricdesigner.model.objects.base import FLOOR_REACH_MM
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.room import (
    box_of,
    centre,
    footprint,
    hall_of,
    is_turned,
    overlapping,
    place_in_line,
)
from fabricdesigner.model.rows.grouping import new_row_name

MOST_IN_A_ROW = 1000
_SIZES_MM = range(300, 5001)
_MOST_W = 1_000_000


class DrawnRow(NamedTuple):
    """A row of positions that is to be added."""

    x_mm: int  # the corner at which position 1 starts; the row lies below it, or to its right
    y_mm: int
    positions: int
    facing: Facing
    name: str
    pattern: str = Names().rack
    limit_w: int = 0
    width_mm: int = 800
    depth_mm: int = 1200
    backwards: bool = False  # it runs towards lesser x or y


def next_row_name(design: Design) -> str:
    rows = {one.row for one in design.racks.values()}
    return new_row_name(rows | {one.row for one in design.positions.values()})


def row_positions(design: Design, row: DrawnRow) -> list[Position]:
    """Return the named positions of a row, without checking where they stand."""
    if not 1 <= row.positions <= MOST_IN_A_ROW:
        raise FabricError(f"a row has 1 to {MOST_IN_A_ROW:,} positions")
    name, step = checked_name(row.name, "row"), -row.width_mm if row.backwards else row.width_mm
    found = []
    for nth in range(row.positions):
        along, across = min(nth * step, (nth + 1) * step) + row.width_mm // 2, row.depth_mm // 2
        dx, dy = (across, along) if is_turned(row.facing) else (along, across)
        at, size = (row.x_mm + dx, row.y_mm + dy), (row.width_mm, row.depth_mm)
        found.append(
            Position(
                design.next_id + nth, "", *at, *size, row.facing, name, row.limit_w, given=True
            )
        )
    # A second stretch of a row, as beyond a cross aisle, goes on with its numbers.
    hall, given = hall_of(design, found[0]), _given(design)
    earlier = sum(one.row == name and hall_of(design, one) is hall for one in given)
    _check_pattern(row.pattern)
    return [
        _named(design, one, row.pattern, len(given) + nth, earlier + nth)
        for nth, one in enumerate(found, 1)
    ]


def add_row(design: Design, row: DrawnRow) -> Design:
    added = row_positions(design, row)
    return put_positions(replace(design, next_id=design.next_id + len(added)), added)


def put_positions(design: Design, positions: Sequence[Position]) -> Design:
    """Check and store new or changed positions. The racks that stand on them follow."""
    changed = design.with_changed("position", positions)
    check_positions(design, changed, positions)
    return settled(design, changed)


def name_positions(design: Design, ids: Collection[int], pattern: str) -> Design:
    """Name positions by a pattern. {place} counts along the whole of each row."""
    _check_pattern(pattern)
    rows: dict[tuple[Hall | None, str], list[Position]] = defaultdict(list)
    for one in _given(design):
        rows[hall_of(design, one), one.row].append(one)
    chosen, places = set(ids), dict[int, int]()
    for row in rows.values():
        row.sort(key=lambda one: place_in_line(one)[::-1])
        if natural(row[-1].name) < natural(row[0].name):
            row.reverse()
        places |= {one.id: place for place, one in enumerate(row, 1)}
    named = [
        _named(design, design.positions[key], pattern, nth, place)
        for nth, (key, place) in enumerate(places.items(), 1)
        if key in chosen
    ]
    return put_positions(design, named)


def in_new_rows(design: Design, copies: Iterable[Position]) -> list[Position]:
    """Give copies that do not continue their row a new one, which their names then show."""
    lines = {(one.row, is_turned(one.facing), place_in_line(one)[0]) for one in _given(design)}
    taken = {one.row for one in _given(design)}
    rows: dict[str, str] = {}
    used, found = taken | {one.row for one in design.racks.values()}, []
    for one in copies:
        line = one.row, is_turned(one.facing), place_in_line(one)[0]
        if one.row and one.row in taken and line not in lines:
            if one.row not in rows:
                rows[one.row] = new_row_name(used)
                used.add(rows[one.row])
            parts = re.split(
                rf"(?<![A-Za-z]){re.escape(one.row)}(?![A-Za-z])", one.name, maxsplit=1
            )
            one = replace(one, row=rows[one.row], name=rows[one.row].join(parts))
        found.append(one)
    return found


def check_positions(before: Design, design: Design, positions: Collection[Position]) -> None:
    """Raise if any of these positions cannot be as it is, in a design that already holds them."""
    limits.check_count(len(design.positions), limits.COUNTS["racks"], "positions", "")
    moved = []
    for one in positions:
        old = before.positions.get(one.id)
        checked_length(one.row)
        if one.limit_w and not 0 < one.limit_w <= _MOST_W:
            raise FabricError("a position's power limit must be above 0 and at most 1,000 kW")
        if not old or footprint(before, old) != footprint(design, one):
            moved.append(one)
    _check_names(before, design, positions)
    if moved:
        check_places(design, moved)
        _check_racks_came_along(before, design, {one.id for one in moved})


def check_places(design: Design, positions: Collection[Position]) -> None:
    """Raise if any of these positions is outside the halls, or overlaps another."""
    for one in positions:
        _check_place(design, one)
    _check_overlaps(design, {one.id for one in positions})


def _given(design: Design) -> list[Position]:
    return [one for one in design.positions.values() if one.given]


def _check_pattern(pattern: str) -> None:
    try:
        check_names(Names(rack=pattern))
    except FabricError as error:
        raise FabricError(error.cause) from None


def _named(design: Design, one: Position, pattern: str, nth: int, place: int) -> Position:
    hall = hall_of(design, one)
    name = rack_name(pattern, nth, hall.name if hall else "", one.row, place)
    return replace(one, name=checked_name(name))


def _check_names(before: Design, design: Design, positions: Collection[Position]) -> None:
    old = before.positions
    renamed = [one for one in positions if one.id not in old or old[one.id].name != one.name]
    if not renamed:
        return
    uses, standing = (
        Counter(one.name for one in design.positions.values()),
        position_of_racks(design),
    )
    ids = {one.id for one in renamed}
    # A rack on one of these positions gives up its name, unless the site installed it.
    racks = {
        rack.name: standing.get(key)
        for key, rack in design.racks.items()
        if rack.existing or key not in standing or standing[key].id not in ids
    }
    for one in renamed:
        if uses[one.name] > 1:
            raise FabricError(f"another position is already called {one.name}")
        if racks.get(one.name, one) != one:
            raise FabricError(f"a rack that stands elsewhere is already called {one.name}")


def _check_place(design: Design, one: Position) -> None:
    box, name = footprint(design, one), one.name or "a filler"
    if one.given and not (one.width_mm in _SIZES_MM and one.depth_mm in _SIZES_MM):
        raise FabricError("a position is 300 to 5,000 mm wide and deep")
    if max(map(abs, box)) > FLOOR_REACH_MM:
        raise FabricError(f"the floor ends {FLOOR_REACH_MM // 1_000_000} km from its origin")
    halls = design.halls.values()
    if halls and not any(box_of(hall).holds(box) for hall in halls):
        hall = min(halls, key=lambda hall: box_of(hall).gap_to(box))
        raise FabricError(f"{name} would be outside {hall_named(hall.name)}")
    if not one.given:
        things = [footprint(design, rack) for rack in design.racks.values()]
        if any(map(box.overlaps, things + [box_of(each) for each in design.obstacles.values()])):
            raise FabricError(f"something already stands where {name} would")


def _check_overlaps(design: Design, moved: set[int]) -> None:
    """Refuse overlapping positions. The site's own take the place of the placer's."""
    boxes = [(footprint(design, one), str(key)) for key, one in design.positions.items()]
    for pair in overlapping(boxes):
        other, one = sorted(
            (design.positions[int(key)] for key in pair), key=lambda one: one.id in moved
        )
        if one.id in moved and (other.given or not one.given):
            raise FabricError(f"{one.name or 'a filler'} would overlap {other.name or 'a filler'}")


def _check_racks_came_along(before: Design, design: Design, moved: set[int]) -> None:
    for key, was in position_of_racks(before).items():
        rack = design.racks.get(key)
        if was.id in moved and rack and centre(rack) == centre(before.racks[key]):
            now = design.positions[was.id]
            if (centre(now), is_turned(now.facing)) != (centre(was), is_turned(was.facing)):
                raise FabricError(f"rack {rack.name} stands on that position; move it first")
