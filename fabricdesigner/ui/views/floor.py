"""The Floor view: racks, aisles and trays from above."""

from math import ceil, floor

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Signal
from PySide6.QtGui import QPainter, QPen

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.drawing.floor import aisle_plan, floor_bounds, rack_plan, tray_plan
from fabricdesigner.drawing.inks import medium_ink
from fabricdesigner.drawing.shapes import Shape
from fabricdesigner.model.design import Design, Mount, Ref
from fabricdesigner.model.positions import footprint
from fabricdesigner.ui import theme
from fabricdesigner.ui.canvas.canvas import Canvas
from fabricdesigner.ui.canvas.layers import Layer, Tile, Tiles
from fabricdesigner.ui.canvas.overlay import Marks, Overlay
from fabricdesigner.ui.canvas.picture import Picture, colour
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.devices import NO_RACK, PlaceDevice
from fabricdesigner.ui.gestures.gesture import Gesture
from fabricdesigner.ui.gestures.racks import MoveRacks, PlaceRack, floor_rect
from fabricdesigner.ui.gestures.snapping import first_mount

_TILE_MM = 600
_LEAST_TILE_PX = 12
_SMALLEST_ROOM = QRectF(-5000, -3000, 10_000, 6000)


class FloorView(Canvas):
    tip = "Drag racks to move them · double-click one to open it · Shift-drag selects several"
    least_span = 12_000
    most_scale = 0.6
    opened = Signal()  # the selection should be shown as elevations

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._design = document.design
        self._boxes: dict[int, QRectF] = {}
        self._bounds = _SMALLEST_ROOM
        self._faulty: set[int] | None = None
        self._aisles, self._racks, self._trays = Layer(), Tiles(self._shapes), Layer()
        self.add_layers(self._aisles, self._racks, self._trays)
        document.solved.connect(self._forget_faults)

    def rebuild(self, design: Design, before: Design | None) -> None:
        self._design = design
        self._boxes = {k: floor_rect(footprint(design, rack)) for k, rack in design.racks.items()}
        self._racks.arrange(
            {
                k: Tile(box, (design.racks[k], design.rack_devices[k]))
                for k, box in self._boxes.items()
            }
        )
        plan = (design.racks, design.trays, design.catalog)
        if before is None or plan != (before.racks, before.trays, before.catalog):
            self._aisles.picture = Picture(aisle_plan(design))
            self._trays.picture = Picture(tray_plan(design))
            used = floor_rect(floor_bounds(design))
            self._bounds = used.united(_SMALLEST_ROOM.translated(used.center()))

    def _shapes(self, rack: int, detail: int) -> list[Shape]:
        return rack_plan(self._design, self._design.racks[rack])

    def bounds(self) -> QRectF:
        return self._bounds

    def emptiness(self) -> tuple[str, str] | None:
        if self._boxes:
            return None
        return (
            "An empty floor",
            "Drag racks here from the palette, drop GPU nodes and switches on them, "
            "then press Wire.",
        )

    def refs_at(self, at: QPointF) -> list[Ref]:
        # However far out the view is zoomed, a rack can still be picked up.
        reach = 3 / self.zoom
        near = self.refs_within(QRectF(at.x() - reach, at.y() - reach, 2 * reach, 2 * reach))
        return ([ref for ref in near if self._boxes[ref.id].contains(at)] or near)[:1]

    def refs_within(self, box: QRectF) -> list[Ref]:
        return [Ref("rack", rack) for rack, its in self._boxes.items() if box.intersects(its)]

    def mark(self, marks: Marks) -> None:
        design, figures = self._design, self.document.figures
        marks.boxes.extend(self._boxes[rack] for rack in _racks_of(design, self.document.selection))
        if figures is None or self.document.stale:
            return
        results = (figures.analysis.link(link.id) for link in self.marked_links())
        runs = {(r.route, r.part.medium if r.part else None) for r in results if r and r.route}
        for route, medium in runs:
            marks.add_line([QPointF(*point) for point in route.points], medium_ink(medium))

    def _forget_faults(self) -> None:
        self._faulty = None

    def paint_notes(self, overlay: Overlay) -> None:
        """A red dot on each rack that an error names, or that holds a device which one names."""
        if self._faulty is None:
            figures = self.document.figures
            errors = figures.analysis.errors if figures else []
            named = frozenset(ref for one in errors for ref in one.refs if ref.kind != "link")
            self._faulty = _racks_of(figures.design, named) if figures else set()
        corners = (self._boxes[rack].bottomRight() for rack in self._faulty if rack in self._boxes)
        overlay.dots([corner - QPointF(170, 210) for corner in corners], theme.current().error, 90)

    def gesture_from(self, at: QPointF, refs: list[Ref]) -> Gesture | None:
        return MoveRacks(self.document, refs[0].id, at) if refs else None

    def gesture_for(self, model: RackType | DeviceType) -> Gesture:
        if isinstance(model, RackType):
            return PlaceRack(self.document, model)
        return PlaceDevice(self.document, model, self._find_mount)

    def _find_mount(self, at: QPointF, model: DeviceType) -> tuple[Mount, list[QRectF]]:
        for rack in self.refs_at(at):
            return first_mount(self._design, rack.id, model), [self._boxes[rack.id]]
        raise FabricError(NO_RACK)

    def open_selection(self) -> None:
        self.opened.emit()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        step = _TILE_MM
        while step * self.zoom < _LEAST_TILE_PX:
            step *= 5
        left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
        xs, ys = (
            range(ceil(a / step), floor(b / step) + 1) for a, b in ((left, right), (top, bottom))
        )
        painter.setPen(QPen(colour(theme.current().grid), 0))
        painter.drawLines(
            [QLineF(x * step, top, x * step, bottom) for x in xs]
            + [QLineF(left, y * step, right, y * step) for y in ys]
        )


def _racks_of(design: Design, refs: frozenset[Ref]) -> set[int]:
    links = [design.links[ref.id] for ref in refs if ref.kind == "link"]
    devices = {ref.id for ref in refs if ref.kind == "device"}
    devices.update(end.device for link in links for end in (link.a, link.z))
    mounts = (design.devices[device].mount for device in devices)
    return {ref.id for ref in refs if ref.kind == "rack"} | {m.rack for m in mounts if m}
