"""A rack seen from its front or rear, under its name and with its devices' names to the right.

The origin is the top left of the heading. A device is at the same height on both faces.
"""

from typing import NamedTuple

from fabricdesigner.catalog.devices import UNIT_MM, Cage, DeviceType, Face
from fabricdesigner.drawing.faceplate import PANEL_MM, cage_rect, ears, faceplate, panel_size
from fabricdesigner.drawing.inks import device_ink, network_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text, moved
from fabricdesigner.model.design import Design, Device, Mount
from fabricdesigner.model.ports import cage_links, link_network, link_protocol
from fabricdesigner.model.positions import cage_face, other_face, unit_number

HEADING_MM = 120
NAMES_MM = 300
_LEAST_WIDTH_MM = PANEL_MM + 2 * 50  # so that U numbers fit beside the rails
_LEAST_FRAME_MM = 20
_TEXT_MM = 27


class _Frame(NamedTuple):
    width: float
    bottom: float
    base: float  # the lower edge of the lowest unit
    units: int


def _frame(design: Design, rack_id: int) -> _Frame:
    model = design.rack_type(rack_id)
    opening = model.height_u * UNIT_MM
    spare = max(model.height_mm - opening, 2 * _LEAST_FRAME_MM)
    # The plinth takes more of what is left over than the roof does.
    base = HEADING_MM + spare * 0.4 + opening
    bottom = HEADING_MM + spare + opening
    return _Frame(max(model.width_mm, _LEAST_WIDTH_MM), bottom, base, model.height_u)


def elevation_size(design: Design, rack_id: int) -> tuple[float, float]:
    frame = _frame(design, rack_id)
    return frame.width + NAMES_MM, frame.bottom


def cabinet_box(design: Design, rack_id: int) -> Rect:
    """The rack itself, without its heading and names."""
    frame = _frame(design, rack_id)
    return Rect(0, HEADING_MM, frame.width, frame.bottom - HEADING_MM)


def mount_box(design: Design, mount: Mount, model: DeviceType, face: Face) -> Rect:
    """With the ears. Devices are centred, so both faces give the same box."""
    frame = _frame(design, mount.rack)
    width, height = panel_size(model)
    top = frame.base - mount.position / 2 * UNIT_MM - height
    return Rect((frame.width - width) / 2, top, width, height)


def device_box(design: Design, device: Device, face: Face) -> Rect:
    assert device.mount
    return mount_box(design, device.mount, design.catalog.devices[device.model], face)


def cage_box(design: Design, device: Device, cage: Cage) -> Rect:
    """On the face that `cage_face` gives."""
    assert device.mount
    box = device_box(design, device, cage_face(device.mount, cage))
    within = cage_rect(design.catalog.devices[device.model], cage)
    return within._replace(x=box.x + within.x, y=box.y + within.y)


def position_at(design: Design, rack_id: int, y_mm: float, model: DeviceType) -> int:
    """The nearest `Mount.position` inside the rack for a device that is centred on `y_mm`."""
    frame = _frame(design, rack_id)
    step = 1 if model.half_units % 2 else 2
    lowest = (frame.base - y_mm) / UNIT_MM * 2 - model.half_units / 2
    return max(min(round(lowest / step) * step, 2 * frame.units - model.half_units), 0)


def side_seen(device: Device, face: Face) -> Face:
    """Which of its own sides a device shows on a face of its rack."""
    assert device.mount
    return face if device.mount.face == "front" else other_face(face)


def elevation(design: Design, rack_id: int, face: Face, detail: int) -> list[Shape]:
    """Detail 0 is blocks by role; 1 adds U numbers and names; 2 has faceplates and ports."""
    width = _frame(design, rack_id).width
    name = design.racks[rack_id].name
    shapes = cabinet(design, rack_id, numbered=detail > 0)
    shapes.append(Text(0, HEADING_MM / 2, name, 76, "text", "start", width - 130, bold=True))
    shapes.append(Text(width, HEADING_MM / 2 + 10, face, 44, "text.soft", "end"))
    for device in design.rack_devices[rack_id]:
        box = device_box(design, device, face)
        if detail < 2:
            shapes.append(box._replace(fill=device_ink(device), stroke="outline"))
        else:
            model = design.catalog.devices[device.model]
            shapes += moved(faceplate(model, side_seen(device, face)), box.x, box.y)
            shapes += fit_out(design, device, face, numbered=True)
        if detail:
            shapes += _name(device, box, beside=width if detail > 1 else None)
    return shapes


def cabinet(design: Design, rack_id: int, numbered: bool) -> list[Shape]:
    """The empty rack, which is alike on both faces."""
    frame = _frame(design, rack_id)
    left = (frame.width - PANEL_MM) / 2
    right, opening = left + PANEL_MM, frame.units * UNIT_MM
    shapes: list[Shape] = [
        cabinet_box(design, rack_id)._replace(fill="rack.frame", stroke="outline", radius=8),
        Rect(left, frame.base - opening, PANEL_MM, opening, "rack.inside", "panel.line"),
    ]
    for nth in range(frame.units if numbered else 0):
        y = frame.base - nth * UNIT_MM
        if nth:
            shapes.append(Line(((left - 48, y), (right + 48, y)), "rule"))
        label = str(unit_number(design, rack_id, nth))
        shapes += [
            Text(x, y - UNIT_MM / 2, label, _TEXT_MM - 1, "text.soft", "middle")
            for x in (left - 27, right + 27)
        ]
    return shapes


def fit_out(design: Design, device: Device, face: Face, numbered: bool) -> list[Shape]:
    """What tells a device from others of its model: its role, and the ports in use."""
    model = design.catalog.devices[device.model]
    box, side = device_box(design, device, face), side_seen(device, face)
    used = cage_links(design, device.id)
    shapes = moved(ears(model, device_ink(device)), box.x, box.y)
    for cage in model.cages.values():
        if cage.bank.face != side:
            continue
        within = cage_rect(model, cage)
        hole = Rect(box.x + within.x, box.y + within.y, within.width, within.height)
        if ends := used.get(cage.name):
            end, link = ends[0]
            ink = network_ink(link_network(design, link)[0])
            mode = cage.mode(end.lanes, link.gbps, link_protocol(design, link))
            # A light edge keeps plugs that stand side by side from running together.
            if mode is None or len(ends) >= mode.ports:
                shapes.append(hole._replace(fill=ink, stroke="panel"))
            else:
                shapes.append(hole._replace(fill="cage.dark", stroke="panel"))
                port = hole._replace(width=hole.width / mode.ports, fill=ink, stroke="panel")
                shapes += [
                    port._replace(x=hole.x + end.lane // end.lanes * port.width) for end, _ in ends
                ]
        if numbered:
            shapes += _cage_label(cage, hole, bool(ends))
    return shapes


def _cage_label(cage: Cage, hole: Rect, used: bool) -> list[Shape]:
    lines = cage.name.split(" ", 1)
    longest = max(map(len, lines))
    size = min(hole.height * 0.72 / len(lines), (hole.width - 1.5) / (0.76 * longest), 7)
    first = hole.y + hole.height / 2 - (len(lines) - 1) * size * 0.58
    x, ink = hole.x + hole.width / 2, "text.reversed" if used else "text.soft"
    return [
        Text(x, first + nth * size * 1.16, line, size, ink, "middle", hole.width - 1)
        for nth, line in enumerate(lines)
    ]


def _name(device: Device, box: Rect, beside: float | None) -> list[Shape]:
    """On a plain block, or else clear of the rack, where it cannot hide a cage."""
    y = box.y + box.height / 2
    if beside is None:
        size = min(box.height * 0.72, 36 if box.height < 3 * UNIT_MM else 64)
        return [Text(box.x + box.width / 2, y, device.name, size, "text", "middle", box.width - 20)]
    size = min(box.height * 0.8, _TEXT_MM if box.height < 3 * UNIT_MM else 38)
    return [
        Rect(beside + 8, box.y + 2, 8, box.height - 4, device_ink(device)),
        Text(beside + 26, y, device.name, size, "text", "start", NAMES_MM - 36),
    ]
