"""The whole floor as shapes."""

from collections.abc import Container

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.drawing import floor
from fabricdesigner.drawing.floor_plan.aisles import aisle_plan
from fabricdesigner.drawing.floor_plan.names import FloorNames, top_of
from fabricdesigner.drawing.floor_plan.racks import rack_body, rack_loads
from fabricdesigner.drawing.floor_plan.trays import TrayPainter
from fabricdesigner.drawing.names import LEADING, rough_width
from fabricdesigner.drawing.shapes import Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import empty_positions, is_blocked
from fabricdesigner.model.trays import all_trays

_SMALL_PRINT_MM = 150


def plan_shapes(
    design: Design, analysis: Analysis, coloured: Container[int] | None = None
) -> list[Shape]:
    """Draw the aisles, the room, the racks and the trays. Only `coloured` racks get a colour."""
    names, trays = FloorNames(design), all_trays(design)
    painter = TrayPainter(names)
    shapes = [*aisle_plan(design), *floor.room_plan(design, worded=False)]
    for rack in design.racks.values():
        fill = None if coloured is None or rack.id in coloured else "rack.empty"
        shapes += rack_body(design, rack, fill)
    shapes += painter.crossings(trays)
    for rack in design.racks.values():
        shapes += [*names.of(rack), *rack_loads(design, rack, analysis.racks.get(rack.id))]
    return [*shapes, *painter.plan(trays), *floor_words(design, names)]


def floor_words(design: Design, names: FloorNames) -> list[Text]:
    """Write the rows' labels, and each empty position's name, use and limit."""
    texts = list(names.labels)
    for one in empty_positions(design):
        texts += [*names.of(one), *position_print(design, one)]
    return texts


def position_print(design: Design, position: Position, least_mm: float = 0) -> list[Text]:
    """Write a position's use and limit on its rear half, as far as they can be read."""
    top, size = top_of(design, position), max(_SMALL_PRINT_MM, least_mm)
    down, high = top.half(is_front=False)
    if not (position.given or position.growth):
        return []
    lines = floor.floor_print(design, position, is_blocked(design, position))
    lines = [one for one in lines if rough_width(one, least_mm) <= top.room]
    lines = lines[::-1][: int(high / size / LEADING)][::-1]  # the limit matters most
    first = down + (high - size * LEADING * (len(lines) - 1)) / 2
    return [
        top.text(first + nth * size * LEADING, one, size, "text.soft")._replace(is_name=True)
        for nth, one in enumerate(lines)
    ]
