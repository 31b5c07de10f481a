"""A rack's front and rear on paper, with its devices named between them."""

from functools import partial
from itertools import count

from fabricdesigner.basics.words import number
from fabricdesigner.catalog.devices import Face
from fabricdesigner.documents.pdf.lettering import SMALL_MM, distinct
from fabricdesigner.documents.pdf.pen import Pen, View
from fabricdesigner.documents.pdf.sheet import BORDER, PAD_MM, TITLE_BLOCK
from fabricdesigner.drawing.elevation import cabinet, cabinet_box, device_box, fit_out, side_seen
from fabricdesigner.drawing.faceplate import faceplate
from fabricdesigner.drawing.inks import device_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text
from fabricdesigner.model.design import Design

_AREA = Rect(BORDER.x + PAD_MM, BORDER.y + 10, TITLE_BLOCK.x - BORDER.x - 2 * PAD_MM, 252)
_LEAST_NAMES_MM, _MOST_NAMES_MM = 50, 84
_GAP_MM = 3
_FACES: tuple[Face, ...] = ("front", "rear")


def rack_scale(design: Design, rack_id: int) -> int:
    box = cabinet_box(design, rack_id)
    needed = max(box.height / _AREA.height, 2 * box.width / (_AREA.width - _LEAST_NAMES_MM))
    return next(scale for scale in count(10, 5) if scale >= needed)


def draw_rack(pen: Pen, design: Design, rack_id: int) -> None:
    scale, box = rack_scale(design, rack_id), cabinet_box(design, rack_id)
    wide, high = box.width / scale, box.height / scale
    between = min(_AREA.width - 2 * wide, _MOST_NAMES_MM)
    left = _AREA.x + (_AREA.width - 2 * wide - between) / 2
    top = _AREA.y + (_AREA.height - high) / 2
    views = [View(x, top - box.y / scale, scale) for x in (left, left + wide + between)]
    empty = ("cabinet", *cabinet(design, rack_id, numbered=True))
    for face, view in zip(_FACES, views, strict=True):
        pen.repeat(empty, partial(cabinet, design, rack_id, numbered=True), view)
        for device in design.rack_devices[rack_id]:
            at, side = device_box(design, device, face), side_seen(device, face)
            shapes = partial(faceplate, design.catalog.devices[device.model], side)
            pen.repeat((device.model, side), shapes, View(*view.at(at.x, at.y), scale))
            # Cage numbers would be too small to print.
            pen.paint(fit_out(design, device, face, numbered=False), view)
        heading = Text(view.x + wide / 2, top - 5, face.upper(), 4, "text", "middle", bold=True)
        width = f"{number(design.rack_type(rack_id).width_mm)} mm"
        pen.paint([heading, *_dimension(view.x, view.x + wide, top + high + 4.5, width)])
    pen.paint(_tags(design, rack_id, views[0], left + wide, between))


def _dimension(left: float, right: float, y: float, label: str) -> list[Shape]:
    return [
        Line(((left, y), (right, y)), "text.soft"),
        *(Line(((x, y - 3), (x, y + 1.2)), "text.soft") for x in (left, right)),
        *(Line(((x - 0.8, y + 0.8), (x + 0.8, y - 0.8)), "text.soft", 0.3) for x in (left, right)),
        Text((left + right) / 2, y + 2.4, label, SMALL_MM, "text.soft", "middle"),
    ]


def _tags(design: Design, rack_id: int, view: View, left: float, width: float) -> list[Shape]:
    """A block for each device, level with it, so that no name lies over a cage."""
    devices = design.rack_devices[rack_id]
    x, room = left + width / 2, width - 2 * _GAP_MM - 3
    names = distinct((device.name for device in devices), SMALL_MM, room, bold=True)
    shapes: list[Shape] = []
    for device in devices:
        box = view.box(device_box(design, device, "front"))
        y = box.y + box.height / 2
        shapes += [
            Line(((left, y), (left + width, y)), "text.soft"),
            Rect(
                left + _GAP_MM,
                box.y,
                width - 2 * _GAP_MM,
                box.height,
                device_ink(device),
                "outline",
            ),
        ]
        size = min(box.height * 0.8, 2.8 if box.height < 16 else 4)
        if box.height >= 8:
            model = design.catalog.devices[device.model].name
            shapes.append(Text(x, y + size * 0.7, model, SMALL_MM, "text", "middle", room))
            y -= SMALL_MM * 0.7
        shapes.append(Text(x, y, names[device.name], size, "text", "middle", room, bold=True))
    return shapes
