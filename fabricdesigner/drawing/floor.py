"""The floor from above, in the design's own millimetres.

Paint the tile grid, aisles, the room, racks and then trays. The racks and trays here are the plain
ones of previews, the DXF and sheets that 0.1.0 issued; `floor_plan` has the full ones.
"""

from collections import Counter
from collections.abc import Mapping
from math import ceil, cos, floor, pi, sin

from fabricdesigner.basics.words import kilowatts, metres
from fabricdesigner.drawing.inks import role_ink
from fabricdesigner.drawing.markup import markup_box
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Obstacle, Position, Tray
from fabricdesigner.model.room import (
    Box,
    around,
    blocked_positions,
    box_of,
    empty_positions,
    footprint,
    is_blocked,
    is_turned,
    solid_boxes,
)
from fabricdesigner.model.trays import all_trays

NAME_MM = 260
HALL_NAME_MM = 420
FRONT_MM = 70
_CENTRE_LINE_MM = 36  # along the middle of a tray, so that it shows at any scale
_HALL_LINE_MM = 50
_HATCH_MM = 400
_MOST_HATCHES = 200
_NAME_BAND_MM = 280
OPEN_AISLE_MM = 900  # tinted in front of a row that faces no other
_DETOUR_MM = 3000  # a shorter tray, such as one round a column, also breaks at names along it
_SMALL_PRINT_MM = 190
_WIDEST_LEAF_MM = 1300  # a wider door has two leaves
_ARC_STEPS = 12
# These give a rack its colour only if it holds nothing with a lower number, or with none.
_LESSER_ROLES = {"panel": 1, "pdu": 2, "cable-manager": 2, "other": 2}
POSITION_NAMES: dict[Ink, str] = {
    "position": "Free position",
    "position.compute": "For compute",
    "position.network": "For network",
    "position.storage": "For storage",
    "position.cooling": "For cooling",
    "position.keep": "To keep free",
    "position.blocked": "Blocked position",
    "position.growth": "Kept for growth",
    "position.filler": "Filler",
}


def rack_role(design: Design, rack: Rack, lesser: Mapping[str, int] = _LESSER_ROLES) -> str | None:
    """Return the role that fills most of a rack, or None if the rack is empty."""
    units: Counter[str] = Counter()
    for device in design.rack_devices[rack.id]:
        units[device.role] += design.catalog.devices[device.model].half_units
    return max(units, key=lambda role: (-lesser.get(role, 0), units[role]), default=None)


def rack_plan(design: Design, rack: Rack, fill: Ink | None = None) -> list[Shape]:
    """Draw a rack from above: its body, a heavy edge at its front, and its name."""
    box = footprint(design, rack)
    body = rect_of(box)._replace(fill=fill or _rack_ink(design, rack), stroke="outline")
    return [body, front_edge(box, rack)._replace(fill="rack.front"), _name(design, rack, "text")]


def front_edge(box: Box, rack: Rack | Position) -> Rect:
    front = {
        "north": box._replace(bottom=box.top + FRONT_MM),
        "south": box._replace(top=box.bottom - FRONT_MM),
        "west": box._replace(right=box.left + FRONT_MM),
        "east": box._replace(left=box.right - FRONT_MM),
    }[rack.facing]
    return rect_of(front)


def _name(design: Design, rack: Rack | Position, ink: Ink) -> Text:
    band, turned = rect_of(_name_band(design, rack)), is_turned(rack.facing)
    room = (band.height if turned else band.width) - 50
    return Text(*band.centre, rack.name, NAME_MM, ink, "middle", room, turned=turned, is_name=True)


def position_ink(position: Position, blocked: bool) -> Ink:
    if blocked and (position.given or position.growth):
        return "position.blocked"
    if position.growth:
        return "position.growth"
    if not position.given:
        return "position.filler"
    return f"position.{position.use}" if position.use else "position"


def position_inks(design: Design) -> dict[int, Ink]:
    """Return the ink of each empty position, by its id."""
    blocked = blocked_positions(design)
    return {one.id: position_ink(one, one.id in blocked) for one in empty_positions(design)}


def position_plan(design: Design, position: Position) -> list[Shape]:
    """Draw an empty position with its name, use and limit; or a filler as a crossed box."""
    box = footprint(design, position)
    blocked = is_blocked(design, position)
    body = rect_of(box)._replace(fill=position_ink(position, blocked))
    if not (position.given or position.growth):
        rising = ((box.left, box.bottom), (box.right, box.top))
        cross = [Line(ends, "position.line") for ends in (rising, (box[:2], box[2:]))]
        return [body._replace(stroke="position.line"), *cross]
    name = _name(design, position, "text.soft")
    shapes: list[Shape] = [
        body,
        front_edge(box, position)._replace(fill="position.line"),
        Line(_corners(box), "position.line", dashed=True),
    ]
    if not (blocked and any(map(_name_band(design, position).overlaps, solid_boxes(design)))):
        shapes.append(name)
    # The small print stands at the rear, as the name does at the front, clear of the tray.
    rear = position.depth_mm / 2 - 1.2 * _SMALL_PRINT_MM
    rear *= 1 if position.facing in ("north", "west") else -1
    lines = floor_print(design, position, blocked)
    for nth, words in enumerate(lines):
        off = rear + (nth - (len(lines) - 1) / 2) * _SMALL_PRINT_MM
        x, y = position.x_mm + off * name.turned, position.y_mm + off * (not name.turned)
        shapes.append(name._replace(x=x, y=y, text=words, size=_SMALL_PRINT_MM))
    return shapes


def floor_print(design: Design, position: Position, blocked: bool) -> list[str]:
    """Return the words for a position on a plan. One under a wall or a column has none."""
    if blocked and any(map(footprint(design, position).overlaps, solid_boxes(design))):
        return []
    return position_words(position, blocked)


def position_words(position: Position, blocked: bool) -> list[str]:
    """Return an empty position's use and limit, or that an obstacle blocks it."""
    if blocked:
        return ["blocked"]
    use = "growth" if position.growth else position.use
    return [words for words in (use, position.limit_w and kilowatts(position.limit_w)) if words]


def room_key(design: Design) -> list[tuple[Ink, str]]:
    """Return the ink and the meaning of each kind of empty position, door and CDU on the floor."""
    counts = Counter(position_inks(design).values())
    counts["door"] = sum(one.kind == "door" for one in design.obstacles.values())
    counts["role.cdu"] = sum(one.role == "cdu" for one in design.devices.values())
    names = POSITION_NAMES | {"door": "Door", "role.cdu": "CDU"}
    return [(ink, f"{name} ({counts[ink]:,})") for ink, name in names.items() if counts[ink]]


def is_plain_cabinet(rack: Rack) -> bool:
    """Tell whether a rack is the site's own and the placer has not filled it. Those are grey."""
    return rack.existing and not rack.slot


def _rack_ink(design: Design, rack: Rack) -> Ink:
    if is_plain_cabinet(rack):
        return "existing"
    role = rack_role(design, rack)
    return role_ink(role) if role else "rack.empty"


def _name_band(design: Design, rack: Rack | Position) -> Box:
    """Return the strip for a rack's name, between its front edge and the tray overhead."""
    box = footprint(design, rack)
    size = rack if isinstance(rack, Position) else design.catalog.racks[rack.model]
    ahead = size.depth_mm // 2 - FRONT_MM - _NAME_BAND_MM // 2
    middle = -ahead if rack.facing in ("north", "west") else ahead
    near, far = middle - _NAME_BAND_MM // 2, middle + _NAME_BAND_MM // 2
    if is_turned(rack.facing):
        return box._replace(left=rack.x_mm + near, right=rack.x_mm + far)
    return box._replace(top=rack.y_mm + near, bottom=rack.y_mm + far)


def room_plan(design: Design, worded: bool = True) -> list[Shape]:
    """Draw the halls with their names, the empty positions, and then the obstacles.

    Unless `worded`, the positions have no words.
    """
    shapes: list[Shape] = []
    for hall in design.halls.values():
        left, top, right, _ = box_of(hall)
        y = top - HALL_NAME_MM * 0.75
        shapes += (
            Line(_corners(box_of(hall)), "hall", _HALL_LINE_MM),
            Text(
                left, y, hall.name, HALL_NAME_MM, "hall", "start", right - left, True, is_name=True
            ),
        )
    positions = [shape for one in empty_positions(design) for shape in position_plan(design, one)]
    positions = [shape for shape in positions if worded or not isinstance(shape, Text)]
    # The fills come first, so that none covers a neighbour's outline.
    shapes += sorted(positions, key=lambda shape: not isinstance(shape, Rect))
    for obstacle in sorted(design.obstacles.values(), key=lambda one: one.kind != "keep-out"):
        shapes += obstacle_plan(design, obstacle)
    return shapes


def obstacle_plan(design: Design, obstacle: Obstacle) -> list[Shape]:
    """Draw a wall, a column, a hatched keep-out area, or a door with its swing."""
    area = rect_of(box_of(obstacle))._replace(fill=obstacle.kind, stroke="outline")
    if obstacle.kind == "keep-out":
        return [area._replace(stroke="keep-out.line"), *hatching(area, "keep-out.line")]
    if obstacle.kind == "door":
        return [area._replace(stroke=None), *_door_leaves(design, obstacle)]
    return [area]


def _corners(box: Box) -> tuple[tuple[int, int], ...]:
    """Return the points of a closed line round a box."""
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


def _door_leaves(design: Design, door: Obstacle) -> list[Shape]:
    """Draw a door's open leaves and their swing, hinged on the side that is nearest to a wall."""
    box = box_of(door)
    walls = [box_of(one) for one in design.obstacles.values() if one.kind == "wall"]
    near = [
        one
        for one in (*map(box_of, design.halls.values()), *walls)
        if one.overlaps(box.grown(_HATCH_MM))
    ]

    def to_a_wall(edge: int) -> int:
        return min((abs(at - box[edge]) for one in near for at in one[edge % 2 :: 2]), default=0)

    edge = min((1, 3, 0, 2), key=to_a_wall)  # of left, top, right and bottom
    upright = edge % 2 == 0
    start, top, end, bottom = box.mirrored(upright)
    sill, reach = (top, bottom - top) if edge < 2 else (bottom, top - bottom)
    width = end - start
    leaves = (
        [(start, width / 2), (end, -width / 2)] if width > _WIDEST_LEAF_MM else [(start, width)]
    )
    shapes: list[Shape] = []
    for hinge, span in leaves:
        angles = (nth * pi / 2 / _ARC_STEPS for nth in range(_ARC_STEPS + 1))
        swing = [(hinge, sill), *((hinge + span * sin(a), sill + reach * cos(a)) for a in angles)]
        points = tuple((y, x) if upright else (x, y) for x, y in swing)
        shapes += (Line(points[:2], "door.line", _HALL_LINE_MM), Line(points[1:], "door.line"))
    return shapes


def standing_on_floor(design: Design) -> list[Rack | Position]:
    """Return the racks, and the positions that have none."""
    return [*design.racks.values(), *empty_positions(design)]


def hatching(area: Rect, ink: Ink, step_mm: float = _HATCH_MM) -> list[Shape]:
    """Fill an area with diagonal lines."""
    x, y, width, height = area[:4]
    step = max(step_mm, (width + height) / _MOST_HATCHES)
    lines: list[Shape] = []
    for nth in range(1, ceil((width + height) / step)):
        # Both ends are this far round the edge from the top left corner, one in each direction.
        along = nth * step
        upper = (x + min(along, width), y + max(along - width, 0))
        lower = (x + max(along - height, 0), y + min(along, height))
        lines.append(Line((upper, lower), ink))
    return lines


def tile_grid(area: Rect, step_mm: float, ink: Ink = "band") -> list[Line]:
    """Draw the joints between floor tiles. The tiles start at the origin."""
    left, top, right, bottom = area.x, area.y, area.x + area.width, area.y + area.height
    xs = [nth * step_mm for nth in range(ceil(left / step_mm), floor(right / step_mm) + 1)]
    ys = [nth * step_mm for nth in range(ceil(top / step_mm), floor(bottom / step_mm) + 1)]
    vertical = [Line(((x, top), (x, bottom)), ink) for x in xs]
    return vertical + [Line(((left, y), (right, y)), ink) for y in ys]


def tray_box(tray: Tray, width_mm: int | None = None) -> Box:
    """Return the floor area under a tray, at its own width or at `width_mm`."""
    left, right = sorted((tray.x1_mm, tray.x2_mm))
    top, bottom = sorted((tray.y1_mm, tray.y2_mm))
    half = (width_mm or tray.width_mm) // 2
    return Box(left - half, top - half, right + half, bottom + half)


def tray_plan(design: Design, trays: list[Tray] | None = None) -> list[Shape]:
    """Draw trays as outlines at their true width, broken where they cross a rack's name."""
    bands: dict[bool, list[Box]] = {False: [], True: []}
    for rack in (one for one in standing_on_floor(design) if one.name):
        band, turned = _name_band(design, rack), is_turned(rack.facing)
        bands[turned].append(band.mirrored(not turned))
    shapes: list[Shape] = []
    for tray in all_trays(design) if trays is None else trays:
        if tray.length_mm:
            shapes += duct_plan(tray)
            continue
        along_x = tray.y1_mm == tray.y2_mm
        # A tray along y is worked out with x and y swapped, and swapped back to be drawn.
        box = tray_box(tray).mirrored(not along_x)
        centre = tray_box(tray, _CENTRE_LINE_MM).mirrored(not along_x)
        names = bands[along_x]
        if box.right - box.left < _DETOUR_MM:
            names = names + [band.mirrored() for band in bands[not along_x]]
        for left, right in clear_stretches(box, names):
            outline = box._replace(left=left, right=right)
            middle = centre._replace(left=max(left, centre.left), right=min(right, centre.right))
            shapes.append(rect_of(outline.mirrored(not along_x))._replace(stroke="tray"))
            if middle.left < middle.right:
                shapes.append(rect_of(middle.mirrored(not along_x))._replace(fill="tray"))
    return shapes


def duct_plan(duct: Tray) -> list[Shape]:
    """Draw a duct as a dashed line between its ends, with its stated length in words."""
    ends, half = ((duct.x1_mm, duct.y1_mm), (duct.x2_mm, duct.y2_mm)), duct.width_mm / 2
    x, y = (duct.x1_mm + duct.x2_mm) / 2, (duct.y1_mm + duct.y2_mm) / 2
    words = f"duct, {metres(duct.length_mm or 0)}"
    flat = abs(duct.x2_mm - duct.x1_mm) > 4 * abs(duct.y2_mm - duct.y1_mm)
    rising = (duct.x2_mm - duct.x1_mm) * (duct.y2_mm - duct.y1_mm) < 0
    return [
        Line(ends, "tray", 2 * _CENTRE_LINE_MM, dashed=True),
        *(Rect(at[0] - half, at[1] - half, 2 * half, 2 * half, "tray", None, half) for at in ends),
        Text(x, y - 2 * NAME_MM, words, NAME_MM, "text", "middle")
        if flat
        else Text(x + NAME_MM, y + (NAME_MM if rising else -NAME_MM), words, NAME_MM, "text"),
    ]


def floor_bounds(design: Design, trays: list[Tray] | None = None) -> Box:
    """Return the box around everything on the floor, including the aisles.

    An empty floor counts as a small room around the origin.
    """
    reach = OPEN_AISLE_MM
    boxes = [tray_box(tray) for tray in (all_trays(design) if trays is None else trays)]
    boxes += map(box_of, design.obstacles.values())
    boxes += (
        box_of(hall)._replace(top=hall.top_mm - 2 * HALL_NAME_MM) for hall in design.halls.values()
    )
    for rack in standing_on_floor(design):
        left, top, right, bottom = footprint(design, rack)
        boxes.append(Box(left - reach, top - reach, right + reach, bottom + reach))
    boxes += map(markup_box, design.notes.values())
    boxes += map(markup_box, design.dimensions.values())
    return around(boxes) if boxes else Box(-3000, -2000, 3000, 2000)


def clear_stretches(run: Box, crossing: list[Box]) -> list[tuple[int, int]]:
    """Return the start and end of each part of a run along x that no box lies over."""
    x1, y1, x2, y2 = run
    over = sorted(
        (a, z) for a, top, z, low in crossing if top < y2 and y1 < low and a < x2 and x1 < z
    )
    stretches, start = [], run.left
    for left, right in [*over, (run.right, run.right)]:
        if left > start:
            stretches.append((start, left))
        start = max(start, right)
    return stretches


def rect_of(box: Box) -> Rect:
    return Rect(box.left, box.top, box.right - box.left, box.bottom - box.top)
