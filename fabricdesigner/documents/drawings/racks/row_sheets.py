"""A row of racks from its front and from its rear, as someone in each aisle sees it."""

import re
import zlib
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fabricdesigner.basics.words import natural
from fabricdesigner.catalog.devices import UNIT_MM, Face
from fabricdesigner.documents.drawings import sheet
from fabricdesigner.documents.drawings.painting.lettering import (
    SMALL_MM,
    printed_names,
    text_width,
    whole_name,
)
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet
from fabricdesigner.documents.drawings.tables import role_legend
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.elevation import devices_seen, name_boxes, runs
from fabricdesigner.drawing.inks import device_ink
from fabricdesigner.drawing.shapes import Rect, Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.mounts import unit_number
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.rows.grouping import rows_of
from fabricdesigner.routing.risers import LEFTWARDS

_MOST_RACKS, _MOST_WIDE_RACKS = 10, 7
_LONG_NAME_MM = 34  # in a tenth of the sheet, a longer name would be too small to read
_BANDS: tuple[tuple[Face, float], ...] = (("front", 132), ("rear", 253.5))  # with the floor's y
_BAND_MM = 115.5
_NUMBERS_MM, _STRIP_MM = 5, 0.7
_LEAST_GAP_MM, _GAP_MM = 300, 5  # between two racks: on the floor, and as it is drawn
_LEAST_NAMED_MM = 2.2


class Zone(NamedTuple):
    """The racks of one row, as the sheets name them."""

    code: str  # used in sheet numbers
    name: str
    racks: list[Rack]


def zones_of(handover: Handover) -> list[Zone]:
    """Return the rows that have racks in the scope. Those of one name are told apart by hall."""
    if handover.racks_by_name:
        return _zones_as_issued(handover)
    wanted, zones = {rack.id for rack in handover.racks}, []
    plain = {hall: re.sub(r"\W", "", hall.name).upper() for hall in handover.design.halls.values()}
    for row in rows_of(handover.design):
        code, name = _code(row.name), f"row {row.name}"
        if row.shares_name and row.hall:
            is_distinct = [*plain.values()].count(plain[row.hall]) == 1
            code = f"{_code(plain[row.hall] if is_distinct else row.hall.name)}-{code}"
            name += f" in {row.hall.name}"
        if racks := [rack for rack in row.racks if rack.id in wanted]:
            zones.append(Zone(code, name, racks))
    return zones


def _zones_as_issued(handover: Handover) -> list[Zone]:
    """Return the zones of release 0.1.0: one for each row name, and one for racks with none."""
    rows: dict[str, list[Rack]] = {}
    for rack in handover.racks:
        rows.setdefault(rack.row, []).append(rack)
    named = [Zone(_code(row), f"row {row}", rows[row]) for row in sorted(rows, key=natural) if row]
    return named + ([Zone("none", "racks in no row", rows[""])] if "" in rows else [])


def _code(name: str) -> str:
    """Return a name if it is short and plain, and otherwise a checksum of it."""
    return name if re.fullmatch(r"[A-Z0-9]{1,6}", name) else f"x{zlib.crc32(name.encode()):08x}"[:7]


def row_sheets(handover: Handover) -> list[DrawingSheet]:
    sheets = []
    for zone in zones_of(handover):
        racks = _along(zone.racks)
        most = _MOST_RACKS if handover.racks_by_name else _racks_per_sheet(handover.design, racks)
        draws = [
            partial(_draw, handover=handover, racks=racks[first : first + most])
            for first in range(0, len(racks), most)
        ]
        title = f"Elevation of {zone.name}"
        sheets += sheet.series(f"E-{zone.code}", SECTIONS["rows"], title, draws)
    return sheets


def _racks_per_sheet(design: Design, racks: list[Rack]) -> int:
    """Return how many racks share a sheet: fewer if their devices have long names."""
    names = (device.name for rack in racks for device in design.rack_devices[rack.id])
    is_long = any(text_width(name, SMALL_MM) > _LONG_NAME_MM for name in names)
    return _MOST_WIDE_RACKS if is_long else _MOST_RACKS


def _along(racks: list[Rack]) -> list[Rack]:
    """Order a row from its older end, so that a growing row changes only its last sheet."""
    racks = _left_to_right(racks)
    return racks if racks[0].id <= racks[-1].id else racks[::-1]


def _left_to_right(racks: list[Rack]) -> list[Rack]:
    east, south = LEFTWARDS[racks[0].facing]
    return sorted(racks, key=lambda rack: -(east * rack.x_mm + south * rack.y_mm))


def _stand_apart(design: Design, one: Rack, other: Rack) -> bool:
    between = max(abs(one.x_mm - other.x_mm), abs(one.y_mm - other.y_mm))
    widths = (design.rack_type(rack.id).width_mm for rack in (one, other))
    return between - sum(widths) / 2 >= _LEAST_GAP_MM


def _draw(pen: Surface, handover: Handover, racks: list[Rack]) -> None:
    design, racks = handover.design, _left_to_right(racks)
    # In a scope, a rack that is not drawn may stand between two that are.
    shows_gaps = handover.whole and not handover.racks_by_name
    gaps = [shows_gaps and _stand_apart(design, *pair) for pair in pairwise(racks)]
    room = BODY.width - 6 - _GAP_MM * sum(gaps)
    pitch = _BAND_MM / max(42, *(design.rack_type(rack.id).height_u for rack in racks))
    wide = min(room / len(racks), 56)
    left = BODY.x + 6 + (room - wide * len(racks)) / 2
    for face, floor in _BANDS:
        y = floor - _BAND_MM / 2
        pen.paint([Text(left - 4, y, face.upper(), 4, "text", "middle", bold=True, turned=True)])
        step, start = 1 if face == "front" else -1, left
        for nth, rack in enumerate(racks[::step]):
            if nth and gaps[::step][nth - 1]:
                x, start = start + nth * wide + (_GAP_MM - 1) / 2, start + _GAP_MM
                pen.paint([Text(x, y, "gap in the row", 2.7, "text", "middle", turned=True)])
            high = design.rack_type(rack.id).height_u * pitch
            box = Rect(start + nth * wide, floor - high, wide - 1, high)
            pen.paint(_rack(design, rack, face, box, pitch))
            pen.link(box, sheet.rack_number(rack.id))
    roles = {device.role for rack in racks for device in design.rack_devices[rack.id]}
    notes = ["Racks stand as seen from each aisle. Strips at a rack's edge are 0U items."]
    pen.paint([*sheet.footnotes(notes), *role_legend(BODY.x, roles)])


def _rack(design: Design, rack: Rack, face: Face, box: Rect, pitch: float) -> list[Shape]:
    """Draw one face of a rack in `box`, with a block for each device. A unit is `pitch` high."""
    floor, units = box.y + box.height, design.rack_type(rack.id).height_u
    inside = Rect(box.x + _NUMBERS_MM + 1.5, box.y, box.width - _NUMBERS_MM - 4, box.height)
    shapes: list[Shape] = [
        box._replace(fill="rack.frame", stroke="outline"),
        inside._replace(fill="rack.inside", stroke="panel.line"),
    ]
    texts = [Text(box.centre[0], box.y - 2.6, rack.name, 3.4, "text", "middle", box.width, True)]
    texts = whole_name(texts[0], 5.2)
    for nth in range(units):
        if (unit := unit_number(design, rack.id, nth)) % (2 if pitch > 2 else 5) == 1:
            y = floor - (nth + 0.5) * pitch
            texts.append(Text(inside.x - 0.6, y, str(unit), SMALL_MM, "text.soft", "end"))
    blocks = []  # each a place, an ink and a name
    for word, ink, kept in ("reserved", "band", rack.reserved), ("existing", "rule", rack.occupied):
        for first, last in runs(kept):
            place = inside._replace(y=floor - last * pitch, height=(last - first + 1) * pitch)
            blocks.append((place, ink, word))
    devices = devices_seen(design, rack.id, face)
    shares = name_boxes(design, devices, face)
    for device in devices:
        assert device.mount
        if share := shares.get(device.id):
            high = share.height / UNIT_MM * pitch
            top = floor - device.mount.position // 2 * pitch - high
            place = Rect(inside.x + share.x * inside.width, top, share.width * inside.width, high)
            blocks.append((place, device_ink(device), device.name))
        else:
            inset = 0.2 + device.mount.position * _STRIP_MM
            on_left = (device.mount.side == "left") == (face == "front")
            x = box.x + (inset if on_left else box.width - inset - _STRIP_MM)
            top, high = box.y + box.height / 8, box.height * 7 / 8
            shapes.append(Rect(x, top, _STRIP_MM, high, "cage.dark", "outline"))
    names = {}  # by width: the names in blocks of this width
    for width in {place.width for place, _, _ in blocks}:
        alike = (name for place, _, name in blocks if place.width == width)
        names[width] = printed_names(alike, SMALL_MM, width - 1)
    for place, ink, name in blocks:
        shapes.append(place._replace(fill=ink, stroke="panel.line"))
        if place.height >= _LEAST_NAMED_MM:
            text = Text(*place.centre, names[place.width][name], SMALL_MM, "text", "middle")
            if text_width(text.text, SMALL_MM) > place.width - 1 + 1e-6:
                text = text._replace(max_width=place.width - 1)
            texts += whole_name(text, place.height)
    return [*shapes, *texts]
