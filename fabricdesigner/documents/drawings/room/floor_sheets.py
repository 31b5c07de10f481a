"""The floor plan. A hall too large for its racks' names gets an overview and then its parts."""

import math
from collections import defaultdict
from functools import partial

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.documents.drawings.drafting import usual_scales
from fabricdesigner.documents.drawings.painting.surface import centred
from fabricdesigner.documents.drawings.room.floor_as_issued import FloorDrawingAsIssued
from fabricdesigner.documents.drawings.room.floor_drawing import (
    PLAN,
    FloorDrawing,
    racks_extent,
)
from fabricdesigner.documents.drawings.sheet import (
    FLOOR_NUMBER,
    Draw,
    DrawingSheet,
)
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing import floor
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack

SECTION = "Floor plan"
_KEY_MM = 26  # on paper, under a picture of the floor
_PART_MARGIN_MM = 1200  # of floor, around the racks of a part


def floor_sheets(handover: Handover) -> list[DrawingSheet]:
    design = handover.design
    kind = FloorDrawingAsIssued if handover.racks_by_name else FloorDrawing
    plan = kind(design, handover.analysis, handover.options.feet)
    whole = floor.rect_of(floor.floor_bounds(design))
    needed = max(whole.width / PLAN.width, whole.height / PLAN.height)
    scale, named = next(scale for scale in usual_scales() if scale >= needed), plan.named_scale()
    racks, view = list(design.racks.values()), centred(whole, PLAN, scale)
    if plan.fits_one_sheet(scale) or scale <= named or not racks:
        draw = partial(plan.draw, view=view, racks=racks)
        return [DrawingSheet(FLOOR_NUMBER, SECTION, "Floor plan", scale, draw)]
    wanted = {rack.id for rack in handover.racks}
    areas, sheets = {}, []
    for racks in _parts(design, whole, named):
        # A part is numbered after its oldest rack, so its number stays as the floor fills.
        key = f"F-{min(rack.id for rack in racks):04}"
        areas[key] = racks_extent(design, racks)
        if any(rack.id in wanted for rack in racks):
            draw = partial(plan.draw, view=centred(areas[key], PLAN, named), racks=racks)
            sheets.append(DrawingSheet(key, SECTION, f"Floor plan: part {key}", named, draw))
    draw = partial(plan.draw_overview, view=view, parts=areas)
    return [DrawingSheet(FLOOR_NUMBER, SECTION, "Floor plan: overview", scale, draw), *sheets]


def floor_picture(design: Design, analysis: Analysis, feet: bool, area: Rect) -> tuple[Draw, bool]:
    """Return what draws the whole floor and its key in an area, and whether it names the racks."""
    plan, whole = FloorDrawing(design, analysis, feet), floor.rect_of(floor.floor_bounds(design))
    scale = max(whole.width / area.width, whole.height / (area.height - _KEY_MM), 20)
    is_named = plan.name_at(scale)
    return partial(plan.draw_in, area=area, whole=whole, scale=scale, is_named=is_named), is_named


def _parts(design: Design, whole: Rect, scale: int) -> list[list[Rack]]:
    """Divide the floor into equal parts that each fit a sheet, and return the racks of each."""
    wide, deep = (
        side / math.ceil(side / (room * scale - 2 * _PART_MARGIN_MM))
        for side, room in ((whole.width, PLAN.width), (whole.height, PLAN.height))
    )
    found: dict[tuple[float, float], list[Rack]] = defaultdict(list)
    for rack in design.racks.values():
        found[(rack.y_mm - whole.y) // deep, (rack.x_mm - whole.x) // wide].append(rack)
    return [found[place] for place in sorted(found)]
