"""The floor from above, in the design's own millimetres. Paint aisles, then racks, then trays."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from fabricdesigner.drawing.inks import role_ink
from fabricdesigner.drawing.shapes import Rect, Shape, Text
from fabricdesigner.model.design import Design, Rack, Tray
from fabricdesigner.model.positions import Box, footprint
from fabricdesigner.model.trays import all_trays

TRAY_MM = 180  # as drawn: narrow enough to leave rack names clear
NAME_MM = 260
_FRONT_MM = 70
_EDGE_MM = 14
_OPEN_AISLE_MM = 900  # tinted in front of a row that faces no other
_WIDEST_AISLE_MM = 3600
_ROW_BREAK_MM = 2500


def rack_role(design: Design, rack: Rack) -> str | None:
    """The role that fills most of a rack, or None if it is empty."""
    units: Counter[str] = Counter()
    for device in design.rack_devices[rack.id]:
        units[device.role] += design.catalog.devices[device.model].half_units
    return max(units, key=lambda role: (role not in ("pdu", "other"), units[role]), default=None)


def rack_plan(design: Design, rack: Rack) -> list[Shape]:
    """The front is the heavy edge, and the name stands between it and the tray overhead."""
    box, role = footprint(design, rack), rack_role(design, rack)
    body = _rect(box)._replace(fill=role_ink(role) if role else "rack.empty", stroke="outline")
    turned = rack.facing in ("east", "west")
    across, deep = (body.height, body.width) if turned else (body.width, body.height)
    ahead = (deep / 2 - _FRONT_MM + TRAY_MM / 2) / 2
    front, dx, dy = {
        "north": (box._replace(bottom=box.top + _FRONT_MM), 0, -ahead),
        "south": (box._replace(top=box.bottom - _FRONT_MM), 0, ahead),
        "west": (box._replace(right=box.left + _FRONT_MM), -ahead, 0),
        "east": (box._replace(left=box.right - _FRONT_MM), ahead, 0),
    }[rack.facing]
    x, y = rack.x_mm + dx, rack.y_mm + dy
    return [
        body,
        _rect(front)._replace(fill="rack.front"),
        Text(x, y, rack.name, NAME_MM, "text", "middle", across - 50, turned=turned),
    ]


def tray_box(tray: Tray, half_width: int = TRAY_MM // 2) -> Box:
    (left, right), (top, bottom) = (
        sorted((tray.x1_mm, tray.x2_mm)),
        sorted((tray.y1_mm, tray.y2_mm)),
    )
    return Box(left - half_width, top - half_width, right + half_width, bottom + half_width)


def tray_plan(design: Design) -> list[Shape]:
    # Every edge goes under every bed, so that trays which meet read as joined.
    trays = all_trays(design)
    return [
        _rect(tray_box(tray, half_width))._replace(fill=ink)
        for ink, half_width in (("tray.edge", TRAY_MM // 2), ("tray", TRAY_MM // 2 - _EDGE_MM))
        for tray in trays
    ]


def floor_bounds(design: Design) -> Box:
    """Racks with their aisles, and trays. An empty floor is a small room around the origin."""
    reach = _OPEN_AISLE_MM
    boxes = [tray_box(tray) for tray in all_trays(design)]
    for rack in design.racks.values():
        left, top, right, bottom = footprint(design, rack)
        boxes.append(Box(left - reach, top - reach, right + reach, bottom + reach))
    if not boxes:
        return Box(-3000, -2000, 3000, 2000)
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class _Row(NamedTuple):
    """Racks side by side. A turned row has x and y swapped, so that it too runs along x."""

    box: Box
    front_up: bool


def aisle_plan(design: Design) -> list[Shape]:
    """Cold in front of each row and hot behind it."""
    tints: list[Shape] = []
    labels: list[Shape] = []
    trays = [tray_box(tray) for tray in all_trays(design)]
    for turned in (False, True):
        crossing = [_swapped(box) if turned else box for box in trays]
        for box, kind in _aisles(_rows(design, turned)):
            tints.append(_rect(_swapped(box) if turned else box)._replace(fill=f"aisle.{kind}"))
            start, stop = _clear_stretch(box, crossing)
            if stop - start >= 1600 and box.bottom - box.top >= 400:
                x, y = (start + stop) / 2, (box.top + box.bottom) / 2
                x, y = (y, x) if turned else (x, y)
                ink = f"aisle.{kind}.text"
                labels.append(Text(x, y, f"{kind} aisle", NAME_MM, ink, "middle", turned=turned))
    return tints + labels


def _rows(design: Design, turned: bool) -> list[_Row]:
    racks = [
        _Row(_swapped(box) if turned else box, rack.facing in ("north", "west"))
        for rack in design.racks.values()
        if (rack.facing in ("east", "west")) == turned and (box := footprint(design, rack))
    ]
    rows: list[_Row] = []
    for rack in sorted(racks, key=lambda r: (r.front_up, r.box.top, r.box.bottom, r.box.left)):
        last = rows[-1] if rows else None
        if (
            last
            and (last.front_up, last.box.top) == (rack.front_up, rack.box.top)
            and 0 <= rack.box.left - last.box.right <= _ROW_BREAK_MM
        ):
            rows[-1] = last._replace(box=last.box._replace(right=rack.box.right))
        else:
            rows.append(rack)
    return rows


def _aisles(rows: list[_Row]) -> list[tuple[Box, str]]:
    """Rows that agree share one aisle; where an exhaust meets an intake, each has half."""
    found: dict[tuple[Box, str], None] = {}
    for row in rows:
        box = row.box
        beside = [r for r in rows if r.box.left < box.right and box.left < r.box.right]
        for up in (True, False):
            gaps = [(box.top - r.box.bottom if up else r.box.top - box.bottom, r) for r in beside]
            facing = min((pair for pair in gaps if 0 <= pair[0] <= _WIDEST_AISLE_MM), default=None)
            left, right, deep = box.left, box.right, _OPEN_AISLE_MM
            if facing and facing[1].front_up != row.front_up:
                deep, other = facing[0], facing[1].box
                left, right = min(left, other.left), max(right, other.right)
            elif facing:
                deep = facing[0] // 2
            top = box.top - deep if up else box.bottom
            if deep:
                found[
                    Box(left, top, right, top + deep), "cold" if up == row.front_up else "hot"
                ] = None
    return list(found)


def _clear_stretch(aisle: Box, trays: list[Box]) -> tuple[int, int]:
    """The longest part of an aisle that no tray crosses."""
    over = sorted((tray.left, tray.right) for tray in trays if tray.overlaps(aisle))
    stops = [(aisle.left, aisle.left), *over, (aisle.right, aisle.right)]
    return max(((a[1], b[0]) for a, b in pairwise(stops)), key=lambda ends: ends[1] - ends[0])


def _swapped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _rect(box: Box) -> Rect:
    return Rect(box.left, box.top, box.right - box.left, box.bottom - box.top)
