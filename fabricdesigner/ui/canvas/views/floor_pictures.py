"""The pictures of the Floor view's layers, in the colours of a scheme if there is one."""

from fabricdesigner.drawing import floor as plans
from fabricdesigner.drawing.floor_plan.aisles import aisle_plan
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.floor_plan.plan import floor_words
from fabricdesigner.drawing.floor_plan.racks import rack_body
from fabricdesigner.drawing.floor_plan.trays import TrayPainter
from fabricdesigner.drawing.shapes import Rect, Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.ui.canvas.marks import Colouring
from fabricdesigner.ui.canvas.painting.picture import Picture
from fabricdesigner.ui.canvas.schemes import ink_counts, striped

_TRAY_INK_MM = 420
_AISLE_WORDS_MM = 180


def aisles_and_room(
    design: Design, names: FloorNames, trays: list[Tray]
) -> tuple[Picture, Picture]:
    """Return the tints of aisles and positions, and the room. The site's drawing lies between."""
    shapes = plans.room_plan(design, False)
    tints = plans.POSITION_NAMES
    under = {one: None for one in shapes if isinstance(one, Rect) and one.fill in tints}
    aisles = [
        one._replace(size=_AISLE_WORDS_MM) if isinstance(one, Text) else one
        for one in aisle_plan(design, trays)
    ]
    room = [one for one in shapes if one not in under]
    return Picture([*aisles, *under]), Picture([*room, *floor_words(design, names)])


def rack_top(design: Design, names: FloorNames, rack: int, colouring: Colouring | None) -> Picture:
    body, *rest = rack_body(design, design.racks[rack])
    rest += names.of(design.racks[rack])
    if colouring is None or not isinstance(body, Rect):
        return Picture([body, *rest])
    if rack in colouring.racks:
        return Picture([body._replace(fill=colouring.racks[rack]), *rest])
    counts = ink_counts(design, colouring, design.rack_devices[rack])
    return Picture([*striped(body, counts), *rest])


def tray_colours(names: FloorNames, colouring: Colouring | None) -> Picture:
    """Return the coloured stretches of tray. The last in the legend lies on top."""
    if colouring is None:
        return Picture()
    shapes, trays = list[Shape](), TrayPainter(names)
    for ink, _ in colouring.legend:
        for one in (stretch for stretch, its in colouring.stretches if its == ink):
            is_square = one.start[0] == one.end[0] or one.start[1] == one.end[1]
            draw = trays.strip if is_square else trays.slanted
            shapes += draw(one.start, one.end, _TRAY_INK_MM, ink)
    return Picture(shapes)
