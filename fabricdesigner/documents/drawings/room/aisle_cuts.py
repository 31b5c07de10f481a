"""Where a hall is cut for its sections, and how much room there is beside a row."""

from typing import NamedTuple

from fabricdesigner.documents.drawings.room.plan_areas import PlanArea, RowPart, row_name
from fabricdesigner.drawing.floor import tray_box
from fabricdesigner.model.aisles import RackLine, neighbour_of, partner_of
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.room import Box, box_of, is_turned

_WIDEST_AISLE_MM = 3600


class AisleCut(NamedTuple):
    """A cut across one rack, or across two that face each other over an aisle.

    Its boxes have x along the rows, as those of a `RackLine` do.
    """

    number: str  # of its sheet
    turned: bool
    at_mm: int  # along the rows
    racks: list[tuple[Box, Rack, RackLine]]  # from north to south, or from west to east
    trays: list[tuple[Box, Tray]]  # those that it cuts


def aisle_cuts(area: PlanArea) -> list[AisleCut]:
    """Return the cut at the hall's oldest rack, and one under its highest trays if they differ."""
    racks = [
        (box, one, line)
        for line in area.lines
        for box, one in line.members
        if isinstance(one, Rack)
    ]
    if not racks:
        return []
    racks.sort(key=lambda member: member[1].id)
    first = _cut(area, area.number("X"), *racks[0])
    runs = [tray for tray in area.trays if not tray.length_mm]
    most = max((tray.levels for _, tray in first.trays), default=1)
    for tray in sorted((one for one in runs if one.levels > most), key=lambda one: -one.levels):
        turned = tray.y1_mm != tray.y2_mm
        over = tray_box(tray).mirrored(turned)
        for box, rack, line in racks:
            if is_turned(line.facing) == turned and over.overlaps(box):
                second = _cut(area, f"{first.number}B", box, rack, line)
                if any(one is tray for _, one in second.trays):
                    return [first, second]
    return [first]


def _cut(area: PlanArea, number: str, box: Box, rack: Rack, line: RackLine) -> AisleCut:
    turned, at_mm = is_turned(line.facing), (box.left + box.right) // 2
    beside = (
        partner_of(line, area.lines),
        *(neighbour_of(line, area.lines, x) for x in (True, False)),
    )
    opposite = [
        (other, one, far)
        for far in beside
        if far
        for other, one in far.members
        if isinstance(one, Rack)
        and other.left <= at_mm < other.right
        and other.gap_to(box) <= _WIDEST_AISLE_MM
    ]
    racks = sorted([(box, rack, line), *opposite[:1]], key=lambda member: member[0].top)
    seen = Box(at_mm, racks[0][0].top - 600, at_mm + 1, racks[-1][0].bottom + 600)
    along = [
        (tray_box(tray).mirrored(turned), tray)
        for tray in area.trays
        if not tray.length_mm and (tray.y1_mm != tray.y2_mm) == turned
    ]
    return AisleCut(number, turned, at_mm, racks, [one for one in along if one[0].overlaps(seen)])


def _name(part: RowPart) -> str:
    if row := row_name(part.line):
        return f"row {row}"
    if any(one.name for _, one in part.members):
        return f"row {part.ends}"
    return "the filler" if len(part.members) == 1 else "the fillers"


def clear_of(area: PlanArea, box: Box, turned: bool, up: bool) -> tuple[int, str] | None:
    """Return the clear distance from a long side of a row to what is nearest, and what that is."""
    things = [(part.box.mirrored(part.turned != turned), _name(part)) for part in area.parts]
    things += [
        (box_of(one).mirrored(turned), f"{one.kind} {nth}")
        for nth, one in enumerate(area.obstacles, 1)
        if one.kind in ("wall", "column")
    ]
    gaps = [
        (box.top - other.bottom if up else other.top - box.bottom, name)
        for other, name in things
        if other.left < box.right and box.left < other.right
    ]
    if area.hall:
        whole = area.box.mirrored(turned)
        gaps.append((box.top - whole.top if up else whole.bottom - box.bottom, "the wall"))
    return min((gap for gap in gaps if gap[0] >= 0), default=None)
