"""Elevations made ready for the Racks view, in the colours of a scheme if there is one."""

from collections.abc import Collection

from PySide6.QtCore import QRectF

from fabricdesigner.drawing.elevation import (
    HEADING_MM,
    NAMES_MM,
    device_box,
    devices_seen,
    elevation,
    name_on_device,
)
from fabricdesigner.drawing.floor import position_ink, position_words
from fabricdesigner.drawing.inks import device_ink
from fabricdesigner.drawing.names import LEADING, rough_width, wrapped
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text, moved
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.ports import cage_links
from fabricdesigner.model.room import is_blocked
from fabricdesigner.ui.canvas.marks import Colouring
from fabricdesigner.ui.canvas.painting.picture import Picture
from fabricdesigner.ui.canvas.rack_layout import FAR_NAME_MM, ElevationLayout, ShownFace
from fabricdesigner.ui.canvas.schemes import InkCounts, ink_counts, striped

_NEAR_NAME_MM, _NAME_MM, _FAR_FACE_MM = 76, 110, 170
_DEVICE_NAME_MM = 96  # at most; it can be read as soon as the names appear
_TALL_DEVICE_MM = 130
_NAME_ROOM_MM = 260  # the height for a name of several lines
FACE_WORD_MM = 190  # the height under a rack that "front" or "rear" takes, from far away


class RackPictures:
    """Makes the picture of each elevation, in one colouring.

    Level 0 shows the devices as boxes, level 1 adds their names, and level 2 their faceplates.
    At level 0 most racks look alike, so each look is drawn once and then copied.
    """

    def __init__(self, colouring: Colouring | None) -> None:
        self._colouring = colouring
        self._looks: dict[object, Picture] = {}

    def of(self, layout: ElevationLayout, rack_face: ShownFace, detail: int) -> Picture:
        design, box, colouring = layout.design, layout.boxes[rack_face], self._colouring
        rack, held = design.racks[rack_face[0]], design.rack_devices[rack_face[0]]
        if detail == 2:
            shapes = moved(_with_heading(layout, rack_face, detail), box.x(), box.y())
            return Picture(shapes + _plugs(layout, rack_face, colouring) if colouring else shapes)
        inks = {one.id: ink_counts(design, colouring, [one]) for one in held} if colouring else {}
        if detail == 1:
            stripes = _stripes(design, rack_face, inks, "outline")
            shapes = [*_with_heading(layout, rack_face, detail), *stripes]
            return Picture(moved(shapes, box.x(), box.y()))
        cabinet = rack.model, rack.existing, rack.reserved, rack.occupied, rack_face[1]
        mounts = [(d.model, d.role, m.position, m.face, m.side) for d in held if (m := d.mount)]
        look = (*cabinet, *mounts, *inks.values())
        if look not in self._looks:
            boxes = (shape for shape in elevation(design, *rack_face, 0) if isinstance(shape, Rect))
            stripes = _stripes(design, rack_face, inks, "panel.line")
            self._looks[look] = Picture([*map(_softened, boxes), *stripes])
        # From this far away, only a name much larger than the printed one can be read.
        width = box.width() - NAMES_MM
        at = box.x() + width / 2, box.y() - 40
        is_wide = layout.has_wide_name(*rack_face)
        room = width + 160 if is_wide else layout.between_risers(*rack_face)
        name = Text(*at, rack.name, FAR_NAME_MM, "text", "middle", room)
        texts = wrapped(name, 340)
        if len(layout.faces) > 1:
            foot = at[0], box.bottom() + 100
            texts.append(Text(*foot, rack_face[1], _FAR_FACE_MM, "text.soft", "middle"))
        return self._looks[look].copy_at(box.x(), box.y(), texts)


def _with_heading(layout: ElevationLayout, shown: ShownFace, detail: int) -> list[Shape]:
    """Draw an elevation whose name stands between its risers, where no cable crosses it.

    The row's caption names the face, unless both are shown.
    """
    design, (rack, face), width = layout.design, shown, layout.boxes[shown].width() - NAMES_MM
    drawn = elevation(design, rack, face, detail, _DEVICE_NAME_MM)
    shapes = [one for one in drawn if not (isinstance(one, Text) and one.y < HEADING_MM)]
    room = layout.between_risers(rack, face)
    size = _NAME_MM if detail == 1 else _NEAR_NAME_MM
    name = Text(width / 2, 0, design.racks[rack].name, size, "text", "middle", room, True)
    lines = wrapped(name, _NAME_ROOM_MM)
    shapes += moved(lines, 0, HEADING_MM - 10 - lines[-1].y - lines[-1].size * 0.6)
    if len(layout.faces) > 1:
        shapes.append(Text(width + 10, HEADING_MM / 2, face, size * 0.8, "text.soft"))
    return shapes


def grounded_names(layout: ElevationLayout, ids: Collection[int], is_coloured: bool) -> list[Shape]:
    """Write some tall devices' names where level 1 has them, on a ground that hides a cable."""
    design, grounds, texts = layout.design, list[Shape](), list[Shape]()
    racks = {mount.rack for key in ids if (mount := design.devices[key].mount)}
    for rack, face in ((rack, face) for rack in racks for face in layout.faces):
        origin = layout.boxes[rack, face]
        for device in (one for one in devices_seen(design, rack, face) if one.id in ids):
            box = device_box(design, device, face)
            # On a low device, the ground would hide the port as well.
            if box.height < _TALL_DEVICE_MM or design.device_type(device.id).is_vertical:
                continue
            box = box._replace(x=box.x + origin.x(), y=box.y + origin.y())
            for line in name_on_device(design, device, box, _DEVICE_NAME_MM):
                wide, high = rough_width(line.text, line.size), line.size * LEADING
                ink = "paper" if is_coloured else device_ink(device)
                grounds.append(Rect(line.x - wide / 2, line.y - high / 2, wide, high, ink))
                texts.append(line)
    return grounds + texts


def empty_position(design: Design, position: Position, box: QRectF) -> list[Shape]:
    """Draw the outline of a place that has no rack, with its name and what it is kept for."""
    x, y, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    corners = (x, y), (right, y), (right, bottom), (x, bottom), (x, y)
    is_filler = not (position.given or position.growth)
    blocked = is_blocked(design, position)
    words = ["filler"] if is_filler else ["empty", *position_words(position, blocked)]
    middle, room = box.center().x(), box.width() - 40
    shapes: list[Shape] = [
        Rect(x, y, box.width(), box.height(), position_ink(position, blocked)),
        Line(corners, "position.line", dashed=True),
    ]
    if position.name:
        shapes += wrapped(Text(middle, y + 260, position.name, 170, "text", "middle", room), 460)
    for nth, one in enumerate(words):
        shapes.append(
            Text(middle, box.center().y() + nth * 190, one, 150, "text.soft", "middle", room)
        )
    return shapes


def _softened(rect: Rect) -> Rect:
    return rect._replace(stroke="panel.line" if rect.stroke == "outline" else None)


def _stripes(
    design: Design, shown: ShownFace, inks: dict[int, InkCounts], edge: str
) -> list[Shape]:
    """Return the stripes that cover each device in the inks of its links."""
    shapes = list[Shape]()
    for device in devices_seen(design, *shown) if inks else ():
        box = device_box(design, device, shown[1])._replace(stroke=edge)
        shapes += striped(box, inks[device.id])
    return shapes


def _plugs(layout: ElevationLayout, rack_face: ShownFace, colouring: Colouring) -> list[Shape]:
    """Return each plug in its link's ink, and a bar at the left of each coloured device."""
    design, shapes = layout.design, list[Shape]()
    for device in devices_seen(design, *rack_face):
        if ink := colouring.devices.get(device.id):
            box = layout.device_boxes(device)[layout.faces.index(rack_face[1])]
            shapes.append(Rect(box.x(), box.y(), 22, box.height(), ink, "outline"))
        used = cage_links(design, device.id).values() if colouring.links else ()
        for end, link in (plug for plugs in used for plug in plugs):
            box = layout.port_box(end, link.gbps)
            if layout.shows(device.id, end.cage) and layout.boxes[rack_face].contains(box.center()):
                ink = colouring.links.get(link.id, "cage.dark")
                shapes.append(Rect(box.x(), box.y(), box.width(), box.height(), ink, "panel"))
    return shapes
