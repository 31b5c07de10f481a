"""The Floor view: the room, racks, aisles and trays from above."""

from collections.abc import Collection, Sequence
from math import dist

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from fabricdesigner.analysis.cabling.length_pieces import length_pieces
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, number
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.drawing import floor as plans
from fabricdesigner.drawing.floor_plan import racks as rack_tops
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.floor_plan.trays import TrayPainter
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.arrange import (
    FLOOR_KINDS,
    MARKUP_KINDS,
    shift,
    tray_ends,
    with_row_trays,
)
from fabricdesigner.model.edits.underlay import underlay_box
from fabricdesigner.model.objects.equipment import FITTINGS, Mount
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.objects.links import Link
from fabricdesigner.model.trays import nearest_point
from fabricdesigner.routing.route import NONE
from fabricdesigner.ui.canvas.gestures.assemblies import Model, PlaceRackGroup, RackGroup
from fabricdesigner.ui.canvas.gestures.devices import NO_RACK, PlaceDevice
from fabricdesigner.ui.canvas.gestures.gesture import Gesture
from fabricdesigner.ui.canvas.gestures.markup import ReshapeDimension
from fabricdesigner.ui.canvas.gestures.racks import MoveOnFloor, PlaceRack, floor_rect, rect_of
from fabricdesigner.ui.canvas.gestures.room import Handle, MoveTrayEnd, ResizeArea
from fabricdesigner.ui.canvas.gestures.snapping import GRID_MM, first_mount
from fabricdesigner.ui.canvas.painting.layers import CachedLayer, Layer, LayerItem
from fabricdesigner.ui.canvas.painting.markup_layer import MarkupLayer
from fabricdesigner.ui.canvas.painting.overlay import Marks, Overlay
from fabricdesigner.ui.canvas.painting.picture import Picture
from fabricdesigner.ui.canvas.painting.scale_bar import scale_bar
from fabricdesigner.ui.canvas.viewport.legend import Entry
from fabricdesigner.ui.canvas.views import floor_pictures
from fabricdesigner.ui.canvas.views.canvas import Canvas
from fabricdesigner.ui.canvas.views.floor_key import FloorKey
from fabricdesigner.ui.canvas.views.floor_loads import LEAST_SCALE, FloorLoads
from fabricdesigner.ui.canvas.views.floor_marks import RowLabel, racks_of, route_steps, row_labels
from fabricdesigner.ui.canvas.views.floor_picking import ROOM_KINDS, FloorObjects, square
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.text import units
from fabricdesigner.ui.text.summaries import named
from fabricdesigner.ui.widgets import theme

_LEAST_TILE_PX = 12
_LEAST_NAME_PX = 5  # from further away, rows are named in place of racks
_SMALLEST_ROOM = QRectF(-5000, -3000, 10_000, 6000)  # which leaves space to drop racks in
_SMALLEST_WIRED = QRectF(-3000, -2200, 6000, 4400)


class FloorView(Canvas):
    tip = "Drag racks to move them · double-click one to open it · Shift-drag selects several"
    least_span = 12_000
    most_scale = 0.6
    most_traced = 4000
    bars_scale = LEAST_SCALE
    legend_on_right = True  # a hall's name is at its top left
    opened = Signal()  # the selection should be shown as elevations
    markup_opened = Signal()  # the selected note or dimension should be edited

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._design = document.design
        self._objects = FloorObjects(self._design)
        self._row_names: list[RowLabel] | None = None
        self._key = FloorKey(document, self.refresh_legend)
        self._names, self._loads = FloorNames(self._design), FloorLoads(self._design)
        self._planned: object = None
        self._bounds = _SMALLEST_ROOM
        self._faulty: list[QPointF] | None = None  # where the error dots are
        self._room, self._racks = Layer(), CachedLayer(self._picture)
        self._trays, self._tray_inks, self._crossings = Layer(), Layer(), Layer()
        self._crossings.opacity = 0.25  # they lie over the racks' names
        self._aisles, self._markup = Layer(), MarkupLayer()
        self.layers = [self._aisles, self._room, self._racks, self._crossings, self._loads]
        self.layers += (self._trays, self._tray_inks, self._markup)
        document.solved.connect(self._show_figures)

    def put_under_room(self, layer: Layer) -> None:
        """Add a layer under all but the tints of the aisles, which would hide it."""
        self.layers.insert(self.layers.index(self._aisles) + 1, layer)

    @property
    def trays(self) -> list[Tray]:
        """All the trays, with the automatic ones."""
        return self._objects.trays

    def rebuild(self, design: Design, before: Design | None) -> None:
        self._design = design
        racks, held = design.racks, design.rack_devices
        room = design.trays, design.halls, design.obstacles, design.positions, design.floor
        markup = design.notes, design.dimensions, units.in_feet()
        plan = racks, room, design.catalog.racks, markup, design.underlay, bool(design.links)
        if plan != self._planned:
            self._planned = plan
            self._show_room(design)
        self._objects.design = design
        items = {
            key: LayerItem(box, (racks[key], held[key], self._names.starts.get(key)))
            for key, box in self._objects.racks.items()
        }
        self._racks.arrange(items, afresh=before is None)
        self._loads.show(design, self._objects.racks, self.document.figures)
        self._faulty = None
        self._key.show(design, bool(self.trays))
        if before is None:
            self._tray_inks.picture = floor_pictures.tray_colours(self._names, self.colouring)
            # From afar, trays would hide the colours of the racks under them.
            self._trays.opacity = 0.3 if self.colouring else 0.7

    def _show_room(self, design: Design) -> None:
        """Draw all that changes only when something on the floor does."""
        self._objects, self._names, self._row_names = FloorObjects(design), FloorNames(design), None
        pictures = floor_pictures.aisles_and_room(design, self._names, self.trays)
        self._aisles.picture, self._room.picture = pictures
        self._markup.show(design)
        painter = TrayPainter(self._names)
        self._trays.picture = Picture(painter.plan(self.trays))
        self._crossings.picture = Picture(painter.crossings(self.trays, "tray"))
        used = floor_rect(plans.floor_bounds(design, self.trays))
        if design.underlay and not design.underlay.hidden:
            used = used.united(floor_rect(underlay_box(design.underlay)))
        least = _SMALLEST_WIRED if design.links else _SMALLEST_ROOM
        self._bounds = used.united(least.translated(used.center()))

    def _picture(self, rack: int, detail: int) -> Picture:
        return floor_pictures.rack_top(self._design, self._names, rack, self.colouring)

    def legend_entries(self) -> list[Entry]:
        return self._key.entries(self.colouring is not None, self.shows_bars)

    def bounds(self) -> QRectF:
        return self._bounds

    def outlines(self) -> list[QRectF]:
        walls = [rect_of(self._design, Ref("obstacle", key)) for key in self._design.obstacles]
        return [*self._objects.racks.values(), *self._objects.positions.values(), *walls]

    def empty_notice(self) -> tuple[str, str] | None:
        if self._design.underlay or self._design.notes or self._design.dimensions:
            return None
        if self.outlines() or self.trays or self._design.halls:
            return None
        step = "Drag racks here from the palette, drop GPU nodes and switches on them, "
        return "An empty floor", step + "then press Wire."

    # What lies where

    def refs_at(self, at: QPointF) -> list[Ref]:
        return self._objects.refs_at(at, self.zoom, self.document.selection)

    def refs_within(self, box: QRectF) -> list[Ref]:
        return self._objects.refs_within(box)

    def trays_at(self, at: QPointF) -> list[Tray]:
        return self._objects.trays_at(at, self.zoom)

    def _handle_at(self, at: QPointF) -> Handle | None:
        return self._objects.handle_at(at, self.zoom, self.document.selection)

    def describe(self, at: QPointF) -> str:
        refs, trays = self.refs_at(at), self.trays_at(at)
        lines = [super().describe(at)] if refs and refs[0].kind != "tray" else []
        if trays and (not lines or (self.colouring and self.colouring.stretches)):
            lines.append(self._about(trays[0], at))
        return "\n".join(lines)

    def _about(self, tray: Tray, at: QPointF) -> str:
        kind = f"Duct, {units.length(tray.length_mm)}" if tray.length_mm else "Tray"
        text = f"{kind}, {tray.width_mm} × {tray.depth_mm} mm, {counted(tray.levels, 'level')}"
        point, figures = nearest_point(tray, round(at.x()), round(at.y())), self.document.figures
        for one in figures.analysis.stretches if figures else ():
            if one.tray == tray.id and (tray.length_mm or one.start <= point <= one.end):
                text += f"\nHere: {counted(one.cables, 'cable')}, {one.fill:.0%} full, "
                text += f"{number(one.kg_per_m, 1)} kg/m"
                break
        if tray.id < 0:
            text += "\nAutomatic: it follows the racks until you keep it (Room menu)"
        return text

    # Marks

    def boxes_of(self, refs: Collection[Ref]) -> list[QRectF]:
        design, boxes = self._design, list[QRectF]()
        for ref in refs:
            if ref.kind == "tray" and (duct := design.trays[ref.id]).length_mm:
                # A duct may run at a slant, so only its two ends are marked.
                boxes += [square(x, y, duct.width_mm) for x, y in tray_ends(duct)]
            elif ref.kind in (*ROOM_KINDS, *MARKUP_KINDS, "position"):
                boxes.append(rect_of(design, ref))
        return boxes + [self._objects.racks[rack] for rack in racks_of(design, refs)]

    def failed_boxes(self, refs: Collection[Ref]) -> list[QRectF]:
        """Return the racks in which nothing is left running. The others are only tinted."""
        failed, held = {ref.id for ref in refs}, self._design.rack_devices
        return [
            self._objects.racks[rack]
            for rack in racks_of(self._design, refs)
            if all(one.id in failed or one.role in FITTINGS for one in held[rack])
        ]

    def marked_links(self) -> list[Link]:
        """Return the usual links, and those of a rack if only one is selected."""
        racks, design = self.document.selected_ids("rack"), self._design
        held = design.rack_devices[racks[0]] if len(racks) == 1 else []
        links = [link for one in held for link in design.device_links[one.id]]
        return super().marked_links() + links

    def trace(self, marks: Marks, links: Sequence[Link]) -> None:
        figures = self.document.figures
        if not links or figures is None or self.document.stale:
            return
        design, analysis = figures
        drawn = route_steps(design, analysis, links, marks.ink)
        for ink, start, end in sorted(drawn):
            marks.add_line([QPointF(*start), QPointF(*end)], ink)
        if marks.ink:
            # A link within one rack has no route, so a highlight marks its rack instead.
            inside = [
                one.id for one in links if all(x.route == NONE for x in analysis.segments(one))
            ]
            boxes = self.boxes_of([Ref("link", key) for key in inside])
            marks.boxes.extend([box for box in boxes if box not in marks.boxes])
        elif len(links) == 1 and drawn:
            _, start, end = max(drawn, key=lambda step: dist(step[1], step[2]))
            pieces = length_pieces(figures.design, analysis, links[0].id)
            length = units.length(sum(piece.length_mm for piece in pieces))
            marks.labels.append(((QPointF(*start) + QPointF(*end)) / 2, length))

    def _show_figures(self) -> None:
        self._faulty = None
        self._loads.show(self._design, self._objects.racks, self.document.figures)
        if self.zoom >= LEAST_SCALE:
            self.backdrop.invalidate()

    def paint_notes(self, overlay: Overlay) -> None:
        """Paint the scale, the handles, a red dot on each rack with an error, and rows' names."""
        if self._faulty is None:
            figures = self.document.figures
            errors = figures.errors if figures else []
            refs = {ref for one in errors for ref in one.refs if ref.kind in ("rack", "device")}
            faulty, design = racks_of(figures.design, refs) if figures else set(), self._design
            racks = (design.racks[key] for key in faulty if key in design.racks)
            self._faulty = [QPointF(*rack_tops.dot_place(design, rack)) for rack in racks]
        overlay.dots(self._faulty, theme.current().error, max(rack_tops.DOT_MM, 2.5 / self.zoom))
        if plans.NAME_MM * self.zoom < _LEAST_NAME_PX:
            self._row_names = self._row_names or row_labels(self._design)
            overlay.labels([one.placed(self.zoom) for one in self._row_names])
        if not self.empty_notice():
            overlay.scale(*scale_bar(self.zoom, units.in_feet()))
        if not self.gesture:
            overlay.handles(list(self._objects.handles(self.document.selection).values()))

    def paint_layers(self, painter: QPainter, seen: QRectF) -> bool:
        step = self._design.floor.tile_mm
        while step * self.zoom < _LEAST_TILE_PX:
            step *= 5
        joints = plans.tile_grid(Rect(seen.x(), seen.y(), seen.width(), seen.height()), step)
        painter.setPen(QPen(theme.colour(theme.current().grid), 0))
        painter.drawLines([QLineF(*one.points[0], *one.points[1]) for one in joints])
        return super().paint_layers(painter, seen)

    # Gestures

    def cursor_at(self, at: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._handle_at(at) else super().cursor_at(at)

    def gesture_from(self, at: QPointF, refs: list[Ref]) -> Gesture | None:
        if handle := self._handle_at(at):
            if refs[0].kind == "dimension":
                return ReshapeDimension(self.document, refs[0], handle, self.zoom)
            resize = MoveTrayEnd if refs[0].kind == "tray" else ResizeArea
            return resize(self.document, refs[0], handle)
        return MoveOnFloor(self.document, refs[0], at) if refs else None

    def gesture_for(self, model: Model) -> Gesture:
        if isinstance(model, RackGroup):
            return PlaceRackGroup(self.document, model)
        if isinstance(model, RackType):
            return PlaceRack(self.document, model)
        return PlaceDevice(self.document, model, self._find_mount)

    def _find_mount(self, at: QPointF, model: DeviceType) -> tuple[Mount, list[QRectF]]:
        for rack in self._objects.racks_at(at, self.zoom):
            return first_mount(self._design, rack.id, model), [self._objects.racks[rack.id]]
        raise FabricError(NO_RACK)

    def nudge(self, dx: int, dy: int, far: bool) -> bool:
        refs = [ref for ref in self.document.selection if ref.kind in FLOOR_KINDS]
        step = self._design.floor.tile_mm if far else GRID_MM
        if refs:
            label = f"Move {named(self._design, refs)}"
            carried = with_row_trays(self._design, refs, dx * step, dy * step)
            self.document.edit(label, lambda design: shift(design, carried, dx * step, dy * step))
        return bool(refs)

    def open_selection(self) -> None:
        if all(ref.kind in MARKUP_KINDS for ref in self.document.selection):
            self.markup_opened.emit()
        elif all(ref.kind in (*ROOM_KINDS, "position") for ref in self.document.selection):
            self.seek_selection()
        else:
            self.opened.emit()
