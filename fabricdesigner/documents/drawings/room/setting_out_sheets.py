"""The dimensioned floor plan of each hall, from which the rows are marked out."""

from functools import partial
from itertools import groupby, pairwise

from fabricdesigner.basics.table import Column, Table, figures
from fabricdesigner.documents.drawings.drafting import (
    arrow,
    dimension_figure,
    tag,
    tag_width,
    unit_note,
)
from fabricdesigner.documents.drawings.flow import FlowedTable
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport
from fabricdesigner.documents.drawings.painting.text_layout import text_box
from fabricdesigner.documents.drawings.room.aisle_cuts import AisleCut, aisle_cuts, clear_of
from fabricdesigner.documents.drawings.room.plan_areas import (
    PlanArea,
    RowPart,
    plain_plan,
    plan_areas,
    plan_chains,
    plan_pages,
    rack_names,
    row_label,
    row_name,
)
from fabricdesigner.documents.drawings.sheet import Draw, DrawingSheet, plan_series
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.floor import rect_of
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text, overlap
from fabricdesigner.model.aisles import neighbour_of
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.room import Box, box_of

_ROWS = (
    Column("Row", gives_way=2, is_name=True),
    Column("Racks and positions", gives_way=1, is_name=True),
    Column("Front faces"),
    Column("Bayed", gives_way=2, is_name=True),
    Column("Widths, from the corner", gives_way=3),
    Column("Clear in front", gives_way=2, is_name=True),
    Column("Clear behind", gives_way=2, is_name=True),
    *figures("Corner X", "Corner Y", "Length", "Depth"),
)
_KINDS = (
    Column("Model", gives_way=1),
    Column("Marks", gives_way=2),
    *figures("Width", "Depth", "Height"),
)
_OBSTACLES = (Column("Mark"), Column("Kind"), *figures("Corner X", "Corner Y", "Width", "Depth"))


def setting_out_sheets(handover: Handover) -> list[DrawingSheet]:
    design, feet, sheets = handover.design, handover.options.feet, []
    for area in plan_areas(handover):
        if not (area.hall or area.parts):
            continue
        title = area.title(SECTIONS["dimensions"])
        about = f"{unit_note(feet)} {area.datum_note} A corner is the north-west one."
        notes = [
            "Rows are dimensioned to the outside of their racks. A rack's heavy edge is its front.",
            "A dashed box is an empty position, a crossed one a filler. Sheet G-3 has the legend.",
            "Check the room on site before marking out."
            if area.hall
            else "These racks are in no hall, so their place from the walls is to be set on site.",
        ]
        tables = [
            FlowedTable(Table("Rows", _ROWS, [_row(area, part, feet) for part in area.parts])),
            FlowedTable(Table("Kinds of rack", _KINDS, _kinds(design, area, feet))),
            FlowedTable(
                Table("Obstacles", _OBSTACLES, _obstacles(area, feet)),
                1 + (len(area.obstacles) > 3),
            ),
        ]
        view, draws = plan_pages(area, feet, (title, about), tables, notes)
        draws[0] = partial(_draw, design=design, area=area, view=view, feet=feet, rest=draws[0])
        sheets += plan_series(area.number("S"), SECTIONS["dimensions"], title, draws, view.scale)
    return sheets


def _widths(part: RowPart, feet: bool) -> str:
    """Write the widths of a part's racks and gaps in turn, such as "8 × 600, 2 × 800"."""
    boxes = [box for box, _ in part.members]
    pitches = {far.left - near.left for near, far in pairwise(boxes)}
    widths = [box.right - box.left for box in boxes]
    if len(pitches) == len(set(widths)) == 1 and (pitch := min(pitches)) != widths[0]:
        each, apart = dimension_figure(widths[0], feet), dimension_figure(pitch, feet)
        return f"{len(boxes)} × {each}, one every {apart}"
    pieces = [dimension_figure(widths[0], feet)]
    for near, far in pairwise(boxes):
        if far.left > near.right:
            pieces.append(f"gap {dimension_figure(far.left - near.right, feet)}")
        pieces.append(dimension_figure(far.right - far.left, feet))
    runs = ((len(list(alike)), words) for words, alike in groupby(pieces))
    return ", ".join(f"{count} × {words}" if count > 1 else words for count, words in runs)


def _bayed(part: RowPart) -> str:
    """Say which of a part's racks are bayed: "yes", "no", or such as "A01 to A04, A07"."""
    racks = [one for _, one in part.members if isinstance(one, Rack)]
    runs = [[one.name for one in run] for bayed, run in groupby(racks, lambda x: x.bayed) if bayed]
    if not runs:
        return "no" if racks else ""
    if len(runs[0]) == len(racks):
        return "yes"
    return ", ".join(" to ".join(dict.fromkeys((run[0], run[-1]))) for run in runs)


def _row(area: PlanArea, part: RowPart, feet: bool) -> list[str]:
    box = part.box
    corner = area.from_datum(*box.mirrored(part.turned)[:2])
    sizes = (*corner, box.right - box.left, box.bottom - box.top)
    front_is_up = part.line.facing in ("north", "west")
    clear = [clear_of(area, box, part.turned, up) for up in (front_is_up, not front_is_up)]
    return [
        *(row_name(part.line), part.ends, part.line.facing, _bayed(part)),
        _widths(part, feet),
        *(f"{dimension_figure(one[0], feet)} to {one[1]}" if one else "open" for one in clear),
        *(dimension_figure(size, feet) for size in sizes),
    ]


def _kinds(design: Design, area: PlanArea, feet: bool) -> list[list[str]]:
    keys = {one.model for line in area.lines for _, one in line.members if isinstance(one, Rack)}
    rows = []
    for model in (design.catalog.racks[key] for key in sorted(keys)):
        sizes = (model.width_mm, model.depth_mm, model.height_mm)
        rows.append(
            [model.name, "; ".join(model.marks), *(dimension_figure(one, feet) for one in sizes)]
        )
    return rows


def _obstacles(area: PlanArea, feet: bool) -> list[list[str]]:
    rows = []
    for nth, obstacle in enumerate(area.obstacles, 1):
        box = box_of(obstacle)
        sizes = (*area.from_datum(box.left, box.top), box.right - box.left, box.bottom - box.top)
        rows.append([str(nth), obstacle.kind, *(dimension_figure(size, feet) for size in sizes)])
    return rows


def _draw(
    pen: Surface,
    design: Design,
    area: PlanArea,
    view: Viewport,
    feet: bool,
    rest: Draw,
) -> None:
    boxes = [part.box.mirrored(part.turned) for part in area.parts]
    chains = plan_chains(area, view, boxes, boxes, feet)
    aisles, tags = _aisles(area, view), list[Shape]()
    for nth, obstacle in enumerate(area.obstacles, 1):
        box = view.box(rect_of(box_of(obstacle)))
        x, y = box.centre
        tags += tag(x + (box.width / 2 + 3) * (box.width < 10), y, str(nth))
    for cut in aisle_cuts(area):
        tags += _cut_mark(cut, view)
    shapes = [*(one for one in aisles if isinstance(one, Rect)), *chains]
    shapes += plain_plan(design, area, view)
    shapes += [text for part in area.parts for text in rack_names(area, part, view)]
    labels = [
        text for part in area.parts for text in row_label(area, part, view, _widths(part, feet))
    ]
    # Words that would cover others are left out. The table has all that they say.
    taken = [one for one in tags if isinstance(one, Rect)]
    for text in (*labels, *(one for one in aisles if isinstance(one, Text))):
        if not any(overlap(text_box(text), one) for one in taken):
            shapes.append(text)
            taken.append(text_box(text))
    pen.paint([*shapes, *tags])
    rest(pen)


def _aisles(area: PlanArea, view: Viewport) -> list[Shape]:
    """Tint and name the aisles between rows that stand back to back, or front to front."""
    shapes: list[Shape] = []
    for line in (one for one in area.lines if one.facing in ("north", "west")):
        turned = line.facing == "west"
        for kind in ("hot", "cold"):
            other = neighbour_of(line, area.lines, behind=kind == "hot")
            if other is None or other.facing == line.facing:
                continue
            upper, lower = (line.box, other.box) if kind == "hot" else (other.box, line.box)
            box = Box(
                max(upper.left, lower.left), upper.bottom, min(upper.right, lower.right), lower.top
            )
            tint = view.box(rect_of(box.mirrored(turned)))._replace(fill=f"aisle.{kind}")
            shapes.append(tint)
            # A cold aisle has the rows' labels along both its sides.
            if min(tint[2:4]) >= (12 if kind == "cold" else 4) and max(tint[2:4]) >= 20:
                words, ink = f"{kind} aisle", f"aisle.{kind}.text"
                shapes.append(Text(*tint.centre, words, 3, ink, "middle", turned=turned))
    return shapes


def _cut_mark(cut: AisleCut, view: Viewport) -> list[Shape]:
    """Mark a section's cut in its aisle, with the way that it looks and its sheet."""
    (box, rack, _), last = cut.racks[0], cut.racks[-1][0]
    near, far = float(box.bottom), float(last.top)
    if len(cut.racks) == 1:  # behind the rack, as its row's label is in front
        near = box.bottom if rack.facing in ("north", "west") else box.top - 8 * view.scale
        far = near + 8 * view.scale
    start, end = (view.at(*(at, cut.at_mm)[:: 1 if cut.turned else -1]) for at in (near, far))
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    dx, dy = (0, -1) if cut.turned else (1, 0)
    reach = 5.5 + tag_width(cut.number) / 2
    return [
        Line((start, end), "text", 0.6),
        *arrow((x, y), (x + 4.5 * dx, y + 4.5 * dy), "text"),
        *tag(x + reach * dx, y + reach * dy, cut.number, cut.turned),
    ]
