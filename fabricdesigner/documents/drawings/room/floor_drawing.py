"""Draws the floor plan on a sheet, with its racks, words and key."""

from collections.abc import Iterable

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.words import listed, metres
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport, centred, legible
from fabricdesigner.documents.drawings.room.scale_marks import rulers, scale_bar
from fabricdesigner.documents.drawings.sheet import (
    BORDER,
    PAD_MM,
    TITLE_BLOCK,
    outline,
    rack_number,
)
from fabricdesigner.documents.drawings.tables import legend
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
from fabricdesigner.drawing.markup import markup_plan
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import Box, around, empty_positions, footprint
from fabricdesigner.model.trays import all_trays

PLAN = Rect(25, 20, 381, 231)
NAMED_SCALES = (100, 75, 50)  # at which names can be read, the smallest drawing first
_WRAPPED_SCALES = (*NAMED_SCALES, 40, 25)
_LARGEST_NAME_MM = 5  # on paper
_LEAST_TILE_MM = 4  # on paper
_COLOUR_NOTE = "A rack has the colour of what fills most of it."


def racks_extent(design: Design, racks: list[Rack]) -> Rect:
    """Return the rectangle of floor around these racks."""
    return floor.rect_of(around(footprint(design, rack) for rack in racks))


class FloorDrawing:
    """The shapes of one floor, which each of its sheets draws a part of."""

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
        is_worth_it = scale <= NAMED_SCALES[0] or bool(self._design.positions)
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
        aisles = [at_most(s, 3.5, view) for s in self._aisles if isinstance(s, Text)]
        pen.paint(_within(aisles, view, 20), view)
        self._write_racks(pen, view, racks)
        for rack in racks:
            pen.link(view.box(racks_extent(self._design, [rack])), rack_number(rack.id))
        self._draw_markup(pen, view)
        if not racks:
            x, y = PLAN.centre[0], PLAN.y + 12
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
                x, y = min(max(x, PLAN.x + 11), PLAN.x + PLAN.width - 11), box.y + box.height + 5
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
            pen.paint([*rulers(PLAN, view), *self._legend(view.scale)])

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


def _seen(view: Viewport) -> Rect:
    """Return the part of the floor that a sheet shows."""
    on_paper = Rect(PLAN.x - view.x, PLAN.y - view.y, PLAN.width, PLAN.height)
    return Viewport(scale=1 / view.scale).box(on_paper)


def at_most(text: Text, paper_mm: float, view: Viewport) -> Text:
    """Return the text at a size that can be read, and at most `paper_mm` high on paper."""
    return text._replace(size=min(max(text.size / view.scale, SMALL_MM), paper_mm) * view.scale)


def _within(shapes: Iterable[Shape], view: Viewport, margin: float) -> list[Shape]:
    """Return the texts that the edge of the plan does not cut."""
    kept: list[Shape] = []
    for shape in shapes:
        if isinstance(text := view.shape(shape), Text):
            reach = text_width(text.text, text.size, text.bold) * (text.anchor == "start")
            across = PLAN.x + margin <= text.x <= PLAN.x + PLAN.width - max(margin, reach)
            if across and PLAN.y + 1.5 <= text.y <= PLAN.y + PLAN.height - 1.5:
                kept.append(shape)
    return kept
