"""What the setting-out plan, the tray plan and the aisle sections share: a hall and its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from fabricdesigner.documents.drawings.drafting import arrow, dimension_chain, usual_scales
from fabricdesigner.documents.drawings.flow import FlowedTable, enlarged, flow, tables_height
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Viewport
from fabricdesigner.documents.drawings.room.scale_marks import scale_bar
from fabricdesigner.documents.drawings.sheet import BODY, TITLE_BLOCK, Draw
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing import floor
from fabricdesigner.drawing.cropping import cropped
from fabricdesigner.drawing.names import shared_start
from fabricdesigner.drawing.shapes import Line, Shape, Text
from fabricdesigner.model.aisles import RackLine, lines_of
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Obstacle, Position, Tray
from fabricdesigner.model.room import Box, around, box_of, empty_positions, is_turned
from fabricdesigner.model.trays import all_trays, ends_of

_BREAK_MM = 300  # a wider gap in a line of racks is dimensioned
_NEAR_MM = 600  # of open floor, around what stands on it
_ROOMY_SCALE = 100  # a plan is drawn as small as this, if its tables then fit under it
_NARROW_SCALE = 125  # beyond it, an aisle has no room for the labels of two rows
_WALL_MM = 0.7
_CHAIN_MM = 6  # from a plan to its nearer chain of dimensions


class RowPart(NamedTuple):
    """Racks and empty positions that stand side by side without a gap."""

    line: RackLine
    members: list[tuple[Box, Rack | Position]]  # as in the line, with x along it
    box: Box  # likewise

    @property
    def turned(self) -> bool:
        return is_turned(self.line.facing)

    @property
    def ends(self) -> str:
        """The first and the last name in it, such as "A01 to A21"."""
        names = [one.name for _, one in self.members if one.name]
        return " to ".join(dict.fromkeys(names[:1] + names[-1:])) or "filler"


class PlanArea(NamedTuple):
    """A hall, or all that stands in none."""

    hall: Hall | None
    box: Box
    lines: list[RackLine]
    parts: list[RowPart]
    obstacles: list[Obstacle]
    trays: list[Tray]

    def number(self, letter: str) -> str:
        return f"{letter}-{self.hall.id:04}" if self.hall else f"{letter}-1"

    def title(self, kind: str) -> str:
        return f"{kind}: {self.hall.name}" if self.hall else kind

    def from_datum(self, x_mm: int, y_mm: int) -> tuple[int, int]:
        return (x_mm - self.box.left, y_mm - self.box.top) if self.hall else (x_mm, y_mm)

    @property
    def datum_note(self) -> str:
        if self.hall:
            return "X is from the hall's west wall, and Y from its north wall."
        return "X and Y are east and south of the plan's origin, as on sheet F-1."


def row_name(line: RackLine) -> str:
    return next((one.row for _, one in line.members if one.row), "")


def plan_areas(handover: Handover) -> list[PlanArea]:
    """Return the halls and the open floor. A scope takes those in which it has a rack."""
    design = handover.design
    shown = design.racks.keys() | {one.id for one in empty_positions(design)}
    lines = [
        line._replace(members=members)
        for line in lines_of(design)
        if (members := [member for member in line.members if member[1].id in shown])
    ]
    lines.sort(key=lambda line: (is_turned(line.facing), line.box.top, line.box.left))
    halls, trays = list(design.halls.values()), all_trays(design)
    wanted, areas = {rack.id for rack in handover.racks}, []
    for hall in (*halls, None):
        own = [line for line in lines if line.hall is hall]
        if not (handover.whole or any(one.id in wanted for x in own for _, one in x.members)):
            continue
        over = [tray for tray in trays if _is_in(_tray_spots(tray), hall, halls)]
        obstacles = [one for one in design.obstacles.values() if _is_in([box_of(one)], hall, halls)]
        parts = [part for line in own for part in _parts(line)]
        if hall:
            areas.append(PlanArea(hall, box_of(hall), own, parts, obstacles, over))
        elif parts or over:
            boxes = [part.box.mirrored(part.turned).grown(_NEAR_MM) for part in parts]
            boxes += [*map(floor.tray_box, over), *map(box_of, obstacles)]
            areas.append(PlanArea(None, around(boxes), own, parts, obstacles, over))
    return areas


def _tray_spots(tray: Tray) -> list[Box]:
    """Return where a tray is. Of a duct, only the ends are known."""
    start, end = ends_of(tray)
    spots = [Box(*start, *start), Box(*end, *end)] if tray.length_mm else [Box(*start, *end)]
    return [spot.grown(1) for spot in spots]


def _is_in(boxes: list[Box], hall: Hall | None, halls: list[Hall]) -> bool:
    if hall:
        return any(map(box_of(hall).overlaps, boxes))
    return any(not any(box_of(one).overlaps(box) for one in halls) for box in boxes)


def _parts(line: RackLine) -> list[RowPart]:
    runs: list[list[tuple[Box, Rack | Position]]] = []
    for member in line.members:
        if not runs or member[0].left - runs[-1][-1][0].right > _BREAK_MM:
            runs.append([])
        runs[-1].append(member)
    return [RowPart(line, run, around(box for box, _ in run)) for run in runs]


def _margin(feet: bool) -> float:
    """Return the paper that the dimensions take, above a plan and to its left."""
    return 33 if feet else 23


def plan_chains(
    area: PlanArea, view: Viewport, along_x: list[Box], along_y: list[Box], feet: bool
) -> list[Shape]:
    """Dimension the edges of some boxes from wall to wall, along the top and down the left."""
    return [*_chain(area, view, along_x, feet, False), *_chain(area, view, along_y, feet, True)]


def _chain(
    area: PlanArea, view: Viewport, boxes: list[Box], feet: bool, upright: bool
) -> list[Shape]:
    def on_paper(at_mm: float) -> float:
        return view.at(at_mm, at_mm)[upright]

    whole = area.box.mirrored(upright)
    edge = view.at(whole.top, whole.top)[not upright]
    # Each edge, with the nearest place at which a box has it.
    reaches = {whole.left: whole.top, whole.right: whole.top} if area.hall else {}
    for box in (one.mirrored(upright) for one in boxes):
        for stop in (one for one in (box.left, box.right) if whole.left <= one <= whole.right):
            reaches[stop] = max(min(box.top, reaches.get(stop, box.top)), whole.top)
    if len(reaches) < 2:
        return []
    shapes: list[Shape] = []
    for stop, reach in sorted(reaches.items()):
        ends = ((stop, whole.top - _CHAIN_MM * view.scale), (stop, reach - view.scale))
        shapes.append(Line(tuple(view.at(*end[:: -1 if upright else 1]) for end in ends), "rule"))
    shapes += dimension_chain(reaches, on_paper, edge - _CHAIN_MM, feet, upright)
    if len(reaches) > 2:
        overall = (min(reaches), max(reaches))
        shapes += dimension_chain(overall, on_paper, edge - _margin(feet) + 3, feet, upright)
    return shapes


def plan_pages(
    area: PlanArea,
    feet: bool,
    heading: tuple[str, str],
    tables: Sequence[FlowedTable],
    notes: Sequence[str],
) -> tuple[Viewport, list[Draw]]:
    """Return where an area's plan goes, and the pages with the tables that follow it."""
    margin = _margin(feet)
    whole, wide, high = floor.rect_of(area.box), BODY.width - margin - 6, BODY.height - margin - 6

    def fitting(room: float) -> int:
        needed = max(whole.width / wide, whole.height / max(room, 1))
        return next(scale for scale in usual_scales() if scale >= needed)

    scale = fitting(high - tables_height(tables))
    scale = scale if scale <= _ROOMY_SCALE else fitting(high)
    free = high - whole.height / scale
    tables = enlarged(tables, free)
    # What is left over goes above the plan and below it. Tables that do not fit follow overleaf.
    spare = free - tables_height(tables)
    above = margin + max(spare, 0) / 3
    left = BODY.x + margin + (wide - whole.width / scale) / 2
    view = Viewport(left - whole.x / scale, BODY.y + above - whole.y / scale, scale)
    return view, flow(
        *heading, tables, notes, margin + 5 + whole.height / scale + max(spare, 0) * 2 / 3
    )


def plain_plan(design: Design, area: PlanArea, view: Viewport) -> list[Shape]:
    """Draw the walls, obstacles and racks in grey, with the scale and the north arrow.

    What a rack holds does not show, so that a change to that leaves the sheet as it is.
    """
    shapes: list[Shape] = []
    for part in area.parts:
        for along, one in part.members:
            box = along.mirrored(part.turned)
            if isinstance(one, Rack):
                fill = "existing" if one.existing else "band"
                shapes.append(floor.rect_of(box)._replace(fill=fill, stroke="outline"))
                shapes.append(floor.front_edge(box, one)._replace(fill="rack.front"))
            else:
                shapes += floor.position_plan(design, one)
    for obstacle in sorted(area.obstacles, key=lambda one: one.kind != "keep-out"):
        shapes += floor.obstacle_plan(design, obstacle)
    seen = floor.rect_of(area.box.grown(round(3 * view.scale)))
    drawn = [view.shape(s) for s in cropped((s for s in shapes if not isinstance(s, Text)), seen)]
    if area.hall:
        left, top, right, bottom = area.box
        corners = ((left, top), (right, top), (right, bottom), (left, bottom), (left, top))
        drawn.append(Line(tuple(view.at(*one) for one in corners), "hall", _WALL_MM))
    x, y = TITLE_BLOCK.x - 10, TITLE_BLOCK.y
    north = [*arrow((x, y + 29), (x, y + 22), "text", 0.5), Text(x + 2, y + 26, "N", 3.6, "text")]
    return [*drawn, *north, *scale_bar(x - 95, y + 23, view.scale)]


def rack_names(area: PlanArea, part: RowPart, view: Viewport, off_mm: int = 0) -> list[Text]:
    """Write the names of a part's racks, this far from its centre line, if all can be read.

    What long names share is left out, as the row's label has it.
    """
    blocked = [box_of(one).mirrored(part.turned) for one in area.obstacles]
    named = [
        (box, one)
        for box, one in part.members
        if one.name and (isinstance(one, Rack) or not any(map(box.overlaps, blocked)))
    ]
    if not named:
        return []
    wide = min(box.right - box.left for box, _ in named) / view.scale - 0.6
    deep = (min(box.bottom - box.top for box, _ in named) - 2 * abs(off_mm)) / view.scale - 1.6
    for start in ("", shared_start({one.name for _, one in named})):
        words = [one.name.removeprefix(start) for _, one in named]
        longest = max(text_width(word, 1) for word in words)
        for is_across, room, high in ((False, wide, deep), (True, deep, wide + 0.4)):
            size = min(room / longest, high, 3.2)
            if size < SMALL_MM:
                continue
            texts = []
            for (box, one), word in zip(named, words, strict=True):
                along, across = (box.left + box.right) / 2, (box.top + box.bottom) / 2 + off_mm
                x, y = view.at(*((across, along) if part.turned else (along, across)))
                ink = "text" if isinstance(one, Rack) else "text.soft"
                texts.append(Text(x, y, word, size, ink, "middle", turned=part.turned != is_across))
            return texts
    return []


def row_label(area: PlanArea, part: RowPart, view: Viewport, more: str = "") -> list[Text]:
    """Write in front of a part as much as fits of its row, its ends and `more`.

    Where aisles are too narrow on paper, that stands to the right of the plan if it can.
    """
    row = f"Row {name}" if (name := row_name(part.line)) else ""
    room = (part.box.right - part.box.left) / view.scale
    is_up = part.line.facing in ("north", "west")
    across = part.box.top - 2.2 * view.scale if is_up else part.box.bottom + 2.4 * view.scale
    along = part.box.right if part.turned else part.box.left
    x, y = view.at(*((across, along) if part.turned else (along, across)))
    if view.scale > _NARROW_SCALE and not part.turned:
        beyond = part.box._replace(left=part.box.right, right=area.box.right + 1)
        if not any(one.box.mirrored(one.turned).overlaps(beyond) for one in area.parts):
            edge, level = view.at(area.box.right, (part.box.top + part.box.bottom) / 2)
            if (margin := BODY.x + BODY.width - edge - 2) >= 12:
                x, y, room = edge + 2, level, margin
    for pieces in ((row, part.ends, more), (row, part.ends), (row, more), (row,)):
        words = " · ".join(filter(None, pieces))
        if words and text_width(words, SMALL_MM, bold=True) <= room:
            return [Text(x, y, words, SMALL_MM, "text", bold=True, turned=part.turned)]
    return []
