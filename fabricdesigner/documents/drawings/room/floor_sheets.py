"""The floor plan. A hall too large for its racks' names gets an overview and then its parts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.words import kilowatts, listed, metres, number
from fabricdesigner.documents.drawings.drafting import usual_scales
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, printed_names, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport, centred, legible
from fabricdesigner.documents.drawings.sheet import (
    BORDER,
    FLOOR_NUMBER,
    PAD_MM,
    TITLE_BLOCK,
    Draw,
    DrawingSheet,
    outline,
    rack_number,
)
from fabricdesigner.documents.drawings.tables import ROLE_NAMES, legend
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing import floor
from fabricdesigner.drawing.cropping import cropped
from fabricdesigner.drawing.floor_plan.aisles import aisle_plan
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.floor_plan.plan import position_print
from fabricdesigner.drawing.floor_plan.racks import (
    BAR_KEY,
    RACK_KEY,
    rack_body,
    rack_ink,
    rack_loads,
)
from fabricdesigner.drawing.floor_plan.trays import TrayPainter
from fabricdesigner.drawing.inks import role_ink
from fabricdesigner.drawing.markup import markup_plan
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import Box, around, empty_positions, footprint
from fabricdesigner.model.trays import all_trays

SECTION = "Floor plan"
_PLAN = Rect(25, 20, 381, 231)
_NAMED_SCALES = (100, 75, 50)  # at which names can be read, the smallest drawing first
_WRAPPED_SCALES = (*_NAMED_SCALES, 40, 25)
_LARGEST_NAME_MM = 5  # on paper
_LEAST_TILE_MM = 4  # on paper
_COLOUR_NOTE = "A rack has the colour of what fills most of it."
_KEY_MM = 26  # on paper, under a picture of the floor
_PART_MARGIN_MM = 1200  # of floor, around the racks of a part


def floor_sheets(handover: Handover) -> list[DrawingSheet]:
    design = handover.design
    kind = _FloorSheetsAsIssued if handover.racks_by_name else _FloorSheets
    plan = kind(design, handover.analysis, handover.options.feet)
    whole = floor.rect_of(floor.floor_bounds(design))
    needed = max(whole.width / _PLAN.width, whole.height / _PLAN.height)
    scale, named = next(scale for scale in usual_scales() if scale >= needed), plan.named_scale()
    racks, view = list(design.racks.values()), centred(whole, _PLAN, scale)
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
            draw = partial(plan.draw, view=centred(areas[key], _PLAN, named), racks=racks)
            sheets.append(DrawingSheet(key, SECTION, f"Floor plan: part {key}", named, draw))
    draw = partial(plan.draw_overview, view=view, parts=areas)
    return [DrawingSheet(FLOOR_NUMBER, SECTION, "Floor plan: overview", scale, draw), *sheets]


def floor_picture(design: Design, analysis: Analysis, feet: bool, area: Rect) -> tuple[Draw, bool]:
    """Return what draws the whole floor and its key in an area, and whether it names the racks."""
    plan, whole = _FloorSheets(design, analysis, feet), floor.rect_of(floor.floor_bounds(design))
    scale = max(whole.width / area.width, whole.height / (area.height - _KEY_MM), 20)
    is_named = plan.name_at(scale)
    return partial(plan.draw_in, area=area, whole=whole, scale=scale, is_named=is_named), is_named


def racks_extent(design: Design, racks: list[Rack]) -> Rect:
    """Return the rectangle of floor around these racks."""
    return floor.rect_of(around(footprint(design, rack) for rack in racks))


class _FloorSheets:
    def __init__(self, design: Design, analysis: Analysis, feet: bool) -> None:
        self._design, self._analysis, self._feet = design, analysis, feet
        self._aisles, self._room = aisle_plan(design), floor.room_plan(design, worded=False)
        self._racks = {rack.id: self._body(rack) for rack in design.racks.values()}
        self._name(FloorNames(design, SMALL_MM, by_rows=False))

    def _body(self, rack: Rack) -> list[Shape]:
        return rack_body(self._design, rack)

    def _name(self, names: FloorNames) -> None:
        self._names, painter, trays = names, TrayPainter(names), all_trays(self._design)
        self._trays = [*painter.crossings(trays), *painter.plan(trays)]

    def _is_legible(self, names: FloorNames, scale: float) -> bool:
        named: list[Rack | Position] = [*self._design.racks.values()]
        named += empty_positions(self._design)
        texts = (text for one in named for text in names.of(one, text_width))
        return all(text.size >= SMALL_MM * scale - 1e-6 for text in texts)

    def fits_one_sheet(self, scale: float) -> bool:
        """Tell whether all names can be read at this scale, and if so, write them for it.

        What a row's long names share is then written once, in front of the row.
        """
        # A room of positions is kept on one sheet even if little but the names can be read.
        is_worth_it = scale <= _NAMED_SCALES[0] or bool(self._design.positions)
        return is_worth_it and self.name_at(scale)

    def name_at(self, scale: float) -> bool:
        """Write the names for this scale if they can all be read there, and tell whether."""
        names = FloorNames(self._design, SMALL_MM * scale)
        if fits := self._is_legible(names, scale):
            self._name(names)
        return fits

    def named_scale(self) -> int:
        """Return the smallest usual scale at which whole names can be read."""
        fitting = (scale for scale in _WRAPPED_SCALES if self._is_legible(self._names, scale))
        return next(fitting, _WRAPPED_SCALES[-1])

    def draw(self, pen: Surface, view: Viewport, racks: list[Rack]) -> None:
        """Draw the plan, and name these racks.

        Racks of other parts get no name, because the edge of the plan might cut it.
        """
        self._draw_plan(pen, view)
        aisles = [_at_most(s, 3.5, view) for s in self._aisles if isinstance(s, Text)]
        pen.paint(_within(aisles, view, 20), view)
        self._write_racks(pen, view, racks)
        for rack in racks:
            pen.link(view.box(racks_extent(self._design, [rack])), rack_number(rack.id))
        self._draw_markup(pen, view)
        if not racks:
            x, y = _PLAN.centre[0], _PLAN.y + 12
            pen.paint([Text(x, y, "This design has no racks.", 5, "text.soft", "middle")])

    def draw_in(self, pen: Surface, area: Rect, whole: Rect, scale: float, is_named: bool) -> None:
        """Draw the whole floor at the top of an area, with no rulers, and its key under it."""
        plan = area._replace(height=whole.height / scale)
        view = centred(whole, plan, scale)
        racks = (shape for shapes in self._racks.values() for shape in shapes)
        shapes = [*self._aisles, *self._room, *racks, *self._trays]
        pen.paint((one for one in shapes if not isinstance(one, Text)), view)
        named = (*self._room, *self._trays, *self._aisles * is_named)
        pen.paint(legible((one for one in named if isinstance(one, Text)), scale), view)
        if is_named:
            self._write_racks(pen, view, list(self._design.racks.values()))
        self._draw_markup(pen, view)
        y, right = plan.y + plan.height + 3, area.x + area.width
        pen.paint(legend(area._replace(y=y), self._key()))
        pen.paint(scale_bar(area.x + 1, y + 15, scale))
        for nth, words in enumerate([_COLOUR_NOTE + " North is up.", *self._notes() * is_named]):
            pen.paint([Text(right, y + 16 + 4 * nth, words, SMALL_MM, "text.soft", "end")])

    def _write_racks(self, pen: Surface, view: Viewport, racks: list[Rack]) -> None:
        """Write on these racks, and on the empty positions that the sheet shows whole."""
        design, seen, least = self._design, _seen(view), SMALL_MM * view.scale
        inside = Box(*map(round, (seen.x, seen.y, seen.x + seen.width, seen.y + seen.height)))
        shapes: list[Shape] = [*self._names.labels]
        loads: list[Shape] = []
        for rack in racks:
            shapes += self._names.of(rack, text_width)
            loads += rack_loads(design, rack, self._analysis.racks[rack.id], least, text_width)
        for one in empty_positions(design):
            if inside.holds(footprint(design, one)):
                shapes += [*self._names.of(one, text_width), *position_print(design, one, least)]
        most = _LARGEST_NAME_MM * view.scale
        shapes, loads = (
            [s._replace(size=min(s.size, most)) if isinstance(s, Text) else s for s in some]
            for some in (shapes, loads)
        )
        pen.paint(shapes, view)
        with pen.for_information(clouded=False):
            pen.paint(loads, view)

    def draw_overview(self, pen: Surface, view: Viewport, parts: dict[str, Rect]) -> None:
        """Draw the whole floor, with a box and a link for each part's sheet."""
        self._draw_plan(pen, view)
        self._draw_markup(pen, view)
        for key, part in parts.items():
            box = view.box(part)
            box = Rect(box.x - 0.6, box.y - 0.6, box.width + 1.2, box.height + 1.2)
            x, y = box.centre
            if box.width < 40 or box.height < 14:
                x, y = min(max(x, _PLAN.x + 11), _PLAN.x + _PLAN.width - 11), box.y + box.height + 5
            tag = Rect(x - 11, y - 3.5, 22, 7, "paper", "outline")
            name = Text(x, y, key, 4, "text", "middle", 20, bold=True)
            pen.paint([outline(box, 0.4, dashed=True), tag, name])
            pen.link(tag, key)

    def _draw_markup(self, pen: Surface, view: Viewport) -> None:
        shapes = markup_plan(self._design, self._feet, SMALL_MM * view.scale, _seen(view))
        if shapes:  # painting nothing would still change the digest of an issued sheet
            pen.paint(shapes, view)

    def _draw_plan(self, pen: Surface, view: Viewport) -> None:
        racks = (shape for shapes in self._racks.values() for shape in shapes)
        tile, seen = self._design.floor.tile_mm, _seen(view)
        tiles = floor.tile_grid(seen, tile) if tile / view.scale >= _LEAST_TILE_MM else []
        shapes = [*tiles, *self._aisles, *self._room, *racks, *self._trays]
        pen.paint(cropped((s for s in shapes if not isinstance(s, Text)), seen), view)
        words = legible((s for s in (*self._room, *self._trays) if isinstance(s, Text)), view.scale)
        pen.paint(_within(words, view, 0), view)
        with pen.for_information(clouded=False):
            pen.paint([*_rulers(view), *self._legend(view.scale)])

    def _rack_key(self) -> list[tuple[Ink, str]]:
        racks = self._design.racks.values()
        inks = {rack_ink(self._design, rack) for rack in racks}
        inks |= {"existing" for rack in racks if rack.existing}
        key = [(ink, name) for ink, name in RACK_KEY.items() if ink in inks]
        key = [(ink, name if name[1].isupper() else name.lower()) for ink, name in key]
        key = [(ink, name.removesuffix("s")) for ink, name in key]
        return key + [(ink, f"bar: {name.lower()}") for ink, name in BAR_KEY.items() if racks]

    def _notes(self) -> list[str]:
        row = "A name begins with the bold words in front of its row."
        bars = "A full bar is the rack's power limit, or its height."
        return [f"{bars} {row}" if self._names.labels else bars]

    def _tray_notes(self) -> list[str]:
        words = "Over a row, a tray is drawn along the middle. The tray plan has its true place."
        return [words] if self._trays and self._racks else []

    def _key(self) -> list[tuple[Ink, str]]:
        design, entries = self._design, self._rack_key()
        entries += [(kind, kind) for kind in sorted({o.kind for o in design.obstacles.values()})]
        listed_inks = {ink for ink, _ in entries}
        # With their counts, every sheet of the floor would change whenever one of them does.
        room = ((ink, name.rpartition(" (")[0].lower()) for ink, name in floor.room_key(design))
        entries += [(ink, name) for ink, name in room if ink not in listed_inks]
        entries.append(("rack.front", "front of a rack"))
        entries += [(f"aisle.{kind}", f"{kind} aisle") for kind in ("cold", "hot")]
        if heights := sorted({tray.height_mm for tray in all_trays(design)}):
            above = listed(list(map(metres, heights)), 3)
            entries.append(("tray", f"tray, {above} above the floor"))
        return entries

    def _legend(self, scale: float) -> list[Shape]:
        x, y = BORDER.x + PAD_MM, TITLE_BLOCK.y
        note = f"{_COLOUR_NOTE} Rulers are in metres. North is up."
        return [
            Line(((BORDER.x, y), (TITLE_BLOCK.x, y)), "outline", 0.25),
            *legend(Rect(x, y + 3, TITLE_BLOCK.x - x - PAD_MM, 0), self._key()),
            *scale_bar(x + 1, y + 22, scale),
            *(
                Text(TITLE_BLOCK.x - PAD_MM, y + 27 - 4 * nth, words, SMALL_MM, "text.soft", "end")
                for nth, words in enumerate([note, *self._notes(), *self._tray_notes()])
            ),
        ]


class _FloorSheetsAsIssued(_FloorSheets):
    """The floor as release 0.1.0 drew it, for a design that is still as that release issued it."""

    def _body(self, rack: Rack) -> list[Shape]:
        return floor.rack_plan(self._design, rack)

    def _name(self, names: FloorNames) -> None:
        self._names, self._trays = names, floor.tray_plan(self._design)

    def fits_one_sheet(self, scale: float) -> bool:
        return False

    def named_scale(self) -> int:
        names = [s for shapes in self._racks.values() for s in shapes if isinstance(s, Text)]
        most = min(((s.max_width or 0) / text_width(s.text, SMALL_MM) for s in names), default=0)
        return next((scale for scale in _NAMED_SCALES if scale <= most), _NAMED_SCALES[-1])

    def _write_racks(self, pen: Surface, view: Viewport, racks: list[Rack]) -> None:
        names = [s for rack in racks for s in self._racks[rack.id] if isinstance(s, Text)]
        room = min((name.max_width or 0 for name in names), default=0) / view.scale
        short = printed_names((name.text for name in names), SMALL_MM, room)
        for rack, name in zip(racks, names, strict=True):
            pen.paint([_at_most(name._replace(text=short[name.text]), 5, view)], view)
            if text_width("00.0 kW", SMALL_MM) <= room:
                power_w, body = self._analysis.racks[rack.id].power_w, self._racks[rack.id][0]
                pen.paint(_power(rack, power_w, body, name, view))

    def _rack_key(self) -> list[tuple[Ink, str]]:
        design = self._design
        coloured = [rack for rack in design.racks.values() if not floor.is_plain_cabinet(rack)]
        roles = {floor.rack_role(design, rack) for rack in coloured}
        entries = [
            (role_ink(role), name if role == "cdu" else f"{name} rack")
            for role, name in ROLE_NAMES.items()
            if role in roles
        ]
        entries += [("rack.empty", "empty rack")] * (None in roles)
        return entries + [("existing", "existing rack")] * (len(coloured) < len(design.racks))

    def _notes(self) -> list[str]:
        return []

    def _tray_notes(self) -> list[str]:
        return []


def _power(rack: Rack, power_w: int, body: Shape, name: Text, view: Viewport) -> list[Shape]:
    """Write a power opposite a rack's name, on a patch of the body's colour that hides any tray."""
    x, y = view.at(2 * rack.x_mm - name.x, 2 * rack.y_mm - name.y)
    room = (name.max_width or 0) / view.scale
    wide, high = (4, room) if name.turned else (room, 4)
    assert isinstance(body, Rect)
    return [
        Rect(x - wide / 2, y - high / 2, wide, high, body.fill),
        name._replace(x=x, y=y, text=kilowatts(power_w), size=SMALL_MM, max_width=room),
    ]


def _seen(view: Viewport) -> Rect:
    """Return the part of the floor that a sheet shows."""
    on_paper = Rect(_PLAN.x - view.x, _PLAN.y - view.y, _PLAN.width, _PLAN.height)
    return Viewport(scale=1 / view.scale).box(on_paper)


def _at_most(text: Text, paper_mm: float, view: Viewport) -> Text:
    """Return the text at a size that can be read, and at most `paper_mm` high on paper."""
    return text._replace(size=min(max(text.size / view.scale, SMALL_MM), paper_mm) * view.scale)


def _within(shapes: Iterable[Shape], view: Viewport, margin: float) -> list[Shape]:
    """Return the texts that the edge of the plan does not cut."""
    kept: list[Shape] = []
    for shape in shapes:
        if isinstance(text := view.shape(shape), Text):
            reach = text_width(text.text, text.size, text.bold) * (text.anchor == "start")
            across = _PLAN.x + margin <= text.x <= _PLAN.x + _PLAN.width - max(margin, reach)
            if across and _PLAN.y + 1.5 <= text.y <= _PLAN.y + _PLAN.height - 1.5:
                kept.append(shape)
    return kept


def _parts(design: Design, whole: Rect, scale: int) -> list[list[Rack]]:
    """Divide the floor into equal parts that each fit a sheet, and return the racks of each."""
    wide, deep = (
        side / math.ceil(side / (room * scale - 2 * _PART_MARGIN_MM))
        for side, room in ((whole.width, _PLAN.width), (whole.height, _PLAN.height))
    )
    found: dict[tuple[float, float], list[Rack]] = defaultdict(list)
    for rack in design.racks.values():
        found[(rack.y_mm - whole.y) // deep, (rack.x_mm - whole.x) // wide].append(rack)
    return [found[place] for place in sorted(found)]


def _round_step(least_mm: float) -> int:
    """Return the first of 100, 200, 500, 1000 and so on that is at least `least_mm`."""
    steps = (step * 10**power for power in count(2) for step in (1, 2, 5))
    return int(next(step for step in steps if step >= least_mm))


def _rulers(view: Viewport) -> list[Shape]:
    step = _round_step(16 * view.scale)

    def marks(start: float, length: float, origin: float) -> Iterator[tuple[float, str]]:
        first = (start + 3 - origin) * view.scale / step
        last = (start + length - 3 - origin) * view.scale / step
        for nth in range(math.ceil(first), math.floor(last) + 1):
            yield origin + nth * step / view.scale, number(nth * step / 1000)

    shapes: list[Shape] = [_PLAN._replace(stroke="rule")]
    for x, label in marks(_PLAN.x, _PLAN.width, view.x):
        shapes.append(Line(((x, _PLAN.y - 1.5), (x, _PLAN.y)), "outline"))
        shapes.append(Text(x, _PLAN.y - 3.8, label, SMALL_MM, "text.soft", "middle"))
    for y, label in marks(_PLAN.y, _PLAN.height, view.y):
        shapes.append(Line(((_PLAN.x - 1.5, y), (_PLAN.x, y)), "outline"))
        shapes.append(Text(_PLAN.x - 2.5, y, label, SMALL_MM, "text.soft", "end"))
    return shapes


def scale_bar(x: float, y: float, scale: float) -> list[Shape]:
    step = _round_step(8 * scale)
    wide = step / scale
    shapes: list[Shape] = [
        Rect(x + nth * wide, y, wide, 2, "paper" if nth % 2 else "outline", "outline")
        for nth in range(5)
    ]
    for nth in range(6):
        label = metres(nth * step) if nth == 5 else number(nth * step / 1000)
        shapes.append(Text(x + nth * wide, y + 5, label, SMALL_MM, "text", "middle"))
    return shapes
