"""The front or rear of a device model. Cages are to scale; all else is a sketch by kind."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import ceil

from fabricdesigner.catalog.devices import UNIT_MM, Cage, DeviceType, Face
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, overlap

PANEL_MM = 482.6  # 19 inches, across the ears
STRIP_MM = 32  # a 0U item, as drawn
_STRIP_LENGTH_MM = 1600
_EDGE_MM = 5
_GAP_MM = 3
_SUPPLY_MM = 42
_LEAST_SUPPLY_MM = 20

Fitting = list[Shape]  # a fan, a supply, a drive or a vent
Sketcher = Callable[[Rect], Fitting]


def panel_size(model: DeviceType) -> tuple[float, float]:
    """Return the width and height of a faceplate, including its ears."""
    if model.is_vertical:
        return STRIP_MM, _STRIP_LENGTH_MM
    width = PANEL_MM / 2 if model.is_half_width else max(PANEL_MM, model.width_mm)
    return width, model.height_u * UNIT_MM


def cage_rect(model: DeviceType, cage: Cage) -> Rect:
    """Return where a cage is on its faceplate."""
    if model.is_vertical:
        # In a column from the foot, which is where lengths are measured to.
        nth = list(model.cages).index(cage.name)
        y = _STRIP_LENGTH_MM - UNIT_MM - nth * (cage.height_mm + 2 * _GAP_MM)
        return Rect((STRIP_MM - cage.width_mm) / 2, y, cage.width_mm, cage.height_mm)
    return Rect(_ear_mm(model) + cage.x_mm, cage.y_mm, cage.width_mm, cage.height_mm)


def ears(model: DeviceType, fill: Ink) -> list[Shape]:
    """Draw the two mounting ears, if the model has any."""
    width, height = panel_size(model)
    ear = _ear_mm(model)
    return [Rect(x, 0, ear, height, fill, "outline") for x in (0, width - ear) if ear]


@lru_cache(maxsize=256)
def faceplate(model: DeviceType, side: Face) -> tuple[Shape, ...]:
    """Draw a model's own front or rear. The origin is the top left of the left ear."""
    width, height = panel_size(model)
    body = Rect(_ear_mm(model), 0, width - 2 * _ear_mm(model), height, "panel", "outline")
    cages = [cage_rect(model, cage) for cage in model.cages.values() if cage.bank.face == side]
    inside = Rect(
        body.x + _EDGE_MM, _EDGE_MM, body.width - 2 * _EDGE_MM, body.height - 2 * _EDGE_MM
    )
    shapes = [*ears(model, "panel.part"), body]
    if side == "front":
        shapes += _slots(model)
    if side == "front" and model.kind == "cable-manager" and not model.is_vertical:
        shapes += _duct(inside)
    for box, fitting in _fittings(model, side, inside):
        # Room is kept around cages for plugs and their pull tabs.
        if not any(overlap(box, cage, margin=_EDGE_MM) for cage in cages):
            shapes += fitting
    shapes += [cage._replace(fill="cage", stroke="cage.edge") for cage in cages]
    return tuple(shapes)


def slot_rects(model: DeviceType) -> dict[str, Rect]:
    """Return where each slot of a chassis is on its faceplate."""
    slots, x = model.slots, _ear_mm(model) + 1
    if slots is None:
        return {}
    return {
        name: Rect(x, slots.y_mm + nth * slots.pitch_mm + 1, model.width_mm - 2, slots.pitch_mm - 2)
        for nth, name in enumerate(slots.names)
    }


def _slots(model: DeviceType) -> Iterator[Shape]:
    """Draw each line card, and the blank outline of each empty slot."""
    for name, box in slot_rects(model).items():
        fill: Ink = "panel.part" if name in model.filled_slots else "panel"
        yield box._replace(fill=fill, stroke="panel.line")


def _duct(area: Rect) -> Iterator[Shape]:
    """Draw the open side of a cable manager: cables that run across, behind a row of rings."""
    yield area._replace(fill="rack.inside", stroke="panel.line")
    for nth in (1, 2, 3):
        y = area.y + area.height * nth / 4
        yield Line(((area.x, y), (area.x + area.width, y)), "text.soft", 2)
    for box in _grid(area, 5, 1):
        yield Rect(box.centre[0] - 7, area.y - 2, 14, area.height + 4, "outline", None, 5)


def _ear_mm(model: DeviceType) -> float:
    return 0 if model.is_vertical else (panel_size(model)[0] - model.width_mm) / 2


def _fittings(model: DeviceType, side: Face, area: Rect) -> Iterator[tuple[Rect, Fitting]]:
    """Yield the box and the shapes of each fan, supply, drive and vent on one side."""
    units = max(int(model.height_u), 1)
    if model.is_vertical or model.kind in ("panel", "cdu", "cable-manager"):
        return
    if model.liquid_share == 1 and model.airflow == "none":
        return  # it has no fans or vents
    bays: list[tuple[Rect, Sketcher]]
    if model.kind == "other" or (side == "rear" and (model.built_in or model.kind == "pdu")):
        # These have no supplies of their own to show.
        bays = [(box, _vent) for box in _grid(area, 6, units)]
    elif model.outlets:
        count = model.outlets.c19 + model.outlets.c13
        boxes = _grid(area._replace(width=area.width - 40), ceil(count / units), units)
        bays = [(box, _outlet) for box in boxes[:count]]
    elif model.kind == "pdu":
        bays = [(box, _supply) for box in _grid(area._replace(width=area.width - 40), 6, units)]
    elif model.kind == "switch":
        bays = _switch_bays(model, area, units) if side == "rear" else []  # the front is all cages
    elif units >= 4:
        bays = _tall_server_bays(model, side, area)
    else:
        bays = _small_server_bays(model, side, area, units)
    for box, draw in bays:
        if box.width > 12 and box.height > 12:
            yield box, [box._replace(fill="panel.part", stroke="panel.line"), *draw(box)]


def _switch_bays(model: DeviceType, area: Rect, units: int) -> list[tuple[Rect, Sketcher]]:
    """Lay out a switch's rear: supplies in the corners, and fans between them."""
    corner = 0.19  # of the width
    bays: list[tuple[Rect, Sketcher]] = []
    for row in _grid(area, 1, max(units // 2, 1)):
        left, middle, right = _split(row, corner, 1 - corner)
        across = max(round(middle.width / (middle.height + 10)), 1)
        fans: list[tuple[Rect, Sketcher]] = [(box, _fan) for box in _grid(middle, across, 1)]
        bays += fans if model.supplies else [(left, _supply), *fans, (right, _supply)]
    return bays + (_in_corners(model, area, corner) if model.supplies else [])


def _tall_server_bays(model: DeviceType, side: Face, area: Rect) -> list[tuple[Rect, Sketcher]]:
    """Lay out a server of 4U or more: fans over drives in front, and vents over supplies behind."""
    foot_mm = 48
    upper = area._replace(height=area.height * 0.53)
    lower = area._replace(y=area.y + area.height - foot_mm, height=foot_mm)
    bays: list[tuple[Rect, Sketcher]]
    if side == "front":
        columns = max(round(upper.width / (upper.height / 2)), 1)
        bays = [(box, _fan) for box in _grid(upper, columns, 2)]
        return bays + [(box, _drive) for box in _grid(lower, 4, 2)]
    bays = [(box, _vent) for box in _grid(upper, 2, 1)]
    return bays + [(box, _supply) for box in _along_the_foot(model, area, lower)]


def _small_server_bays(
    model: DeviceType, side: Face, area: Rect, units: int
) -> list[tuple[Rect, Sketcher]]:
    """Lay out a smaller server or array: drives in front, and supplies in the rear corners."""
    if side == "front":
        across, rows = (12, 1) if model.kind == "storage" and units > 1 else (5, units)
        return [(box, _drive) for box in _grid(area, across, rows)]
    corner, foot_mm = 0.17, 34
    if model.supplies:
        return _in_corners(model, area, corner)
    row = area._replace(y=area.y + area.height - foot_mm, height=foot_mm) if units > 1 else area
    left, _, right = _split(row, corner, 1 - corner)
    return [(left, _supply), (right, _supply)]


def _supply_count(model: DeviceType) -> int:
    return model.supplies.count if model.supplies and model.supplies.inlet != "busbar" else 0


def _in_corners(model: DeviceType, area: Rect, share: float) -> list[tuple[Rect, Sketcher]]:
    """Stack half of a model's supplies up each side, in columns that take `share` of the width."""
    count = _supply_count(model)
    each = ceil(count / 2) or 1
    rows = min(each, max(int(area.height // _LEAST_SUPPLY_MM), 1))
    height = min(area.height, rows * _SUPPLY_MM)
    foot = area._replace(y=area.y + area.height - height, height=height)
    left, _, right = _split(foot, share, 1 - share)
    columns = ceil(each / rows)
    boxes = _grid(left, columns, rows)[-each:] + _grid(right, columns, rows)[::-1][:each]
    return [(box, _supply) for box in boxes[:count]]


def _along_the_foot(model: DeviceType, area: Rect, foot: Rect) -> list[Rect]:
    """Lay a server's supplies out under its rear cages. A model that does not say has six."""
    if not model.supplies:
        return _grid(foot, 6, 1)
    count, bottom = _supply_count(model), area.y + area.height
    cages = (cage for cage in model.cages.values() if cage.bank.face == "rear")
    clear = bottom - max((cage.y_mm + cage.height_mm + _EDGE_MM + 1 for cage in cages), default=0)
    rows = 2 if count > 8 and clear >= 2 * _LEAST_SUPPLY_MM else 1
    height = max(min(rows * _SUPPLY_MM, clear), _LEAST_SUPPLY_MM)
    foot = foot._replace(y=bottom - height, height=height)
    return _grid(foot, ceil(count / rows) or 1, rows)[:count]


def _grid(area: Rect, columns: int, rows: int) -> list[Rect]:
    wide, high = (area.width + _GAP_MM) / columns, (area.height + _GAP_MM) / rows
    return [
        Rect(area.x + column * wide, area.y + row * high, wide - _GAP_MM, high - _GAP_MM)
        for row in range(rows)
        for column in range(columns)
    ]


def _split(area: Rect, first: float, second: float) -> tuple[Rect, Rect, Rect]:
    """Cut an area into three columns, at two shares of its width."""
    one, two = area.width * first, area.width * second
    return (
        area._replace(width=one - _GAP_MM),
        area._replace(x=area.x + one, width=two - one),
        area._replace(x=area.x + two + _GAP_MM, width=area.width - two - _GAP_MM),
    )


def _ring(x: float, y: float, radius: float, fill: Ink) -> Rect:
    return Rect(x - radius, y - radius, 2 * radius, 2 * radius, fill, "panel.line", radius)


def _fan(box: Rect) -> Fitting:
    radius = min(box.width, box.height) * 0.43
    return [_ring(*box.centre, radius, "panel"), _ring(*box.centre, radius * 0.32, "panel.part")]


def _supply(box: Rect) -> Fitting:
    y = box.y + box.height / 2
    radius = min(box.width * 0.2, box.height * 0.36)
    inlet = Rect(box.x + box.width * 0.58, y - 7, box.width * 0.3, 14, "panel", "panel.line", 2)
    return [_ring(box.x + box.width * 0.28, y, radius, "panel"), inlet]


def _outlet(box: Rect) -> Fitting:
    x, y = box.centre
    return [Rect(x - box.width * 0.35, y - 7, box.width * 0.7, 14, "panel", "panel.line", 2)]


def _drive(box: Rect) -> Fitting:
    if box.height > box.width:
        y = box.y + box.height * 0.2
        return [Line(((box.x, y), (box.x + box.width, y)), "panel.line")]
    x = box.x + box.width * 0.82
    return [Line(((x, box.y), (x, box.y + box.height)), "panel.line")]


def _vent(box: Rect) -> Fitting:
    slats = max(int(box.height // 14), 2)
    heights = (box.y + box.height * nth / (slats + 1) for nth in range(1, slats + 1))
    return [Line(((box.x + 8, y), (box.x + box.width - 8, y)), "panel.line") for y in heights]
