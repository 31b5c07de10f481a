"""The Topology view: the diagram of the networks, whose detail opens as the user zooms in."""

from collections import Counter
from collections.abc import Collection, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QResizeEvent

from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.drawing.diagram import painting, ribbons
from fabricdesigner.drawing.diagram.cells import box_cells, unit_tiles
from fabricdesigner.drawing.diagram.layout import topology_diagram
from fabricdesigner.drawing.diagram.notes import note_rect
from fabricdesigner.drawing.diagram.parts import DiagramBox, Ribbon, TopologyDiagram
from fabricdesigner.drawing.diagram.tally import TallyCache
from fabricdesigner.drawing.grouping import DeviceIds
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.drawing.topology import line_between
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.objects.links import Link, cable_label
from fabricdesigner.ui.canvas.gestures.assemblies import Model
from fabricdesigner.ui.canvas.gestures.gesture import Gesture
from fabricdesigner.ui.canvas.gestures.topology import (
    DragBox,
    DragTopologyNote,
    DropOnTopology,
    notes_at,
)
from fabricdesigner.ui.canvas.marks import cabled_alike
from fabricdesigner.ui.canvas.painting.layers import CachedLayer, Layer, LayerItem
from fabricdesigner.ui.canvas.painting.overlay import Marks, distance
from fabricdesigner.ui.canvas.painting.picture import Picture, to_qt
from fabricdesigner.ui.canvas.viewport.network_toggles import NetworkToggles
from fabricdesigner.ui.canvas.views.canvas import Canvas
from fabricdesigner.ui.state.document import Document

_REACH_PX = 4
# Each of these zooms opens more detail.
_ZOOMS = (0.42, 0.5, 0.58, 0.64, 0.72, 0.85, 1.15, 1.7, 2.5, 3.6, 5.2, 7.5, 11, 15)
_MOST_LABELLED = 32
_MOST_OPENED = 300  # beyond so many cables, one line stands for each pair of devices
_ALSO_DRAWN = ("catalog", "networks", "box_offsets", "topology_notes")  # beside devices and links


class TopologyView(Canvas):
    tip = "Zoom in for detail · click a ribbon for its links · drag from box to box to link them"
    least_span = 500
    most_scale = 16.0
    link_asked = Signal(object)  # the LinkSides that a drag joined
    add_asked = Signal(str, object)  # the key of a dropped model, and its NewSwitchRole or None
    note_opened = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._design = document.design
        self.diagram = TopologyDiagram({}, [], [], [], {}, {}, Rect(0, 0, 1, 1))
        self.hidden: set[str] = set()  # the networks that are switched off
        self.cables: dict[int, QLineF] = {}  # the selection's, by link
        self._frames, self._labels = Layer(), Layer()
        self._ribbons = CachedLayer(self._ribbon_picture, [ribbons.OPENS_AT])
        self._boxes = CachedLayer(self._box_picture, _ZOOMS[1:])
        self.layers = [self._frames, self._ribbons, self._boxes, self._labels]
        self._known: TallyCache = {}
        self.toggles = NetworkToggles(self)
        self.toggles.toggled.connect(self.show_network)
        document.loaded.connect(self._forget)
        document.selected.connect(self._fade)
        self.markings.changed.connect(self._fade)

    def show_network(self, network: str, shown: bool) -> None:
        """Switch a network on or off, and fit what is left into the view."""
        self.hidden = self.hidden - {network} if shown else self.hidden | {network}
        self.start_over()
        self.fit()

    def _forget(self) -> None:
        self._known.clear()
        if self.hidden:
            self.hidden = set()
            self.start_over()

    def rebuild(self, design: Design, before: Design | None) -> None:
        drawn, self._design = self._design, design
        is_alike = all(getattr(design, name) is getattr(drawn, name) for name in _ALSO_DRAWN)
        if before and is_alike and cabled_alike(drawn, design):
            return
        diagram = topology_diagram(design, hidden=self.hidden, known=self._known)
        if self.hidden and self.hidden.issuperset(diagram.networks):  # the others were deleted
            self.hidden = set()
            diagram = topology_diagram(design, known=self._known)
        self.diagram = diagram
        frames = (shape for one in diagram.frames for shape in painting.frame_shapes(one))
        self._frames.picture = Picture(frames)
        self._labels.picture = Picture([*ribbons.label_shapes(diagram), *diagram.captions])
        bands = {(one.lower, one.upper): self._ribbon_item(one) for one in diagram.ribbons}
        self._ribbons.arrange(bands, afresh=before is None)
        boxes = {
            key: LayerItem(to_qt(box.rect), (box, [design.devices[one] for one in box.devices]))
            for key, box in diagram.boxes.items()
        }
        self._boxes.arrange(boxes, afresh=before is None)
        self.toggles.present(diagram.networks, self.hidden)
        self._place_toggles()
        self._fade()

    def _ribbon_item(self, ribbon: Ribbon) -> LayerItem:
        ends = self.diagram.boxes[ribbon.lower], self.diagram.boxes[ribbon.upper]
        links = self._design.links if ribbon.wired else None  # lines follow each link's ends
        stripes = ribbons.rail_stripes(self._design, self.diagram, ribbon)
        box = to_qt(ends[0].rect).united(to_qt(ends[1].rect))
        return LayerItem(box, (ribbon, ends, links, stripes))

    def _ribbon_picture(self, ends: tuple[str, str], detail: int) -> Picture:
        ribbon = next(one for one in self.diagram.ribbons if (one.lower, one.upper) == ends)
        inks = (self.colouring.links or None) if self.colouring else None
        zoom = ribbons.OPENS_AT * detail
        shapes = ribbons.ribbon_shapes(self._design, self.diagram, ribbon, zoom, inks)
        return Picture(shapes, any_order=not isinstance(next(iter(shapes), None), Rect))

    def _box_picture(self, key: str, detail: int) -> Picture:
        box, inks = self.diagram.boxes[key], self.colouring.devices if self.colouring else None
        return Picture(painting.box_shapes(self._design, box, _ZOOMS[detail], inks))

    def _place_toggles(self) -> None:
        height = self.toggles.sizeHint().height() * (not self.toggles.isHidden())
        if self.viewportMargins().bottom() != height:
            self.setViewportMargins(0, 0, 0, height)
        self.toggles.setGeometry(0, self.height() - height, self.width(), height)
        self.place_minimap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_toggles()

    def _fade(self) -> None:
        """Paint the ribbons faintly while something is marked, so that its links stand out."""
        marked = self.markings.highlights or self.document.has_selected("device", "link")
        if (opacity := 0.3 if marked else 1) != self._ribbons.opacity:
            self._ribbons.opacity = opacity
            self.backdrop.invalidate()

    def bounds(self) -> QRectF:
        return to_qt(self.diagram.bounds)

    def outlines(self) -> list[QRectF]:
        return [to_qt(box.rect) for box in self.diagram.boxes.values()]

    def empty_notice(self) -> tuple[str, str] | None:
        if self.diagram.boxes:
            return None
        return "Nothing to connect yet", "Drop GPU nodes and switches here, then press Wire."

    def box_at(self, at: QPointF) -> DiagramBox | None:
        boxes = reversed(self.diagram.boxes.values())
        return next((box for box in boxes if to_qt(box.rect).contains(at)), None)

    def _devices_at(self, box: DiagramBox, at: QPointF) -> DeviceIds:
        """Return the device or the folded unit at a point of a box, or else all its devices."""
        cells = dict(zip(box.devices, map(to_qt, box_cells(box)), strict=True))
        inside = tuple(key for key, cell in cells.items() if cell.contains(at))
        if self.markings.picking:
            return inside or (min(cells, key=lambda key: QLineF(cells[key].center(), at).length()),)
        if inside and painting.is_open(box, _ZOOMS[self._boxes.detail(self.zoom)]):
            return inside
        for tile in map(to_qt, unit_tiles(box) if box.units else ()):
            if tile.contains(at):
                return tuple(key for key, cell in cells.items() if tile.contains(cell.center()))
        return box.devices

    def refs_at(self, at: QPointF) -> list[Ref]:
        if notes := notes_at(self._design, at):
            return notes
        direct = {key: QLineF(*start, *end) for key, (start, end) in self.diagram.direct.items()}
        if not self.markings.picking and (links := _nearest(direct, at, 2 / self.zoom)):
            return links
        if box := self.box_at(at):
            return [Ref("device", key) for key in self._devices_at(box, at)]
        design, diagram, reach = self._design, self.diagram, _REACH_PX / self.zoom
        labelled = (one for one in diagram.ribbons if to_qt(ribbons.label_rect(one)).contains(at))
        if ribbon := next(labelled, None):
            return [Ref("link", link.id) for link in ribbons.ribbon_links(design, diagram, ribbon)]
        if near := _nearest(self.cables if self.marks.lines else {}, at, reach):
            return near
        lines: dict[int, QLineF] = {}
        for ribbon in diagram.ribbons:
            if not min(ribbon.start[1], ribbon.end[1]) - reach <= at.y():
                continue
            if not at.y() <= max(ribbon.start[1], ribbon.end[1]) + reach:
                continue
            if ribbons.is_wired(diagram, ribbon, self.zoom):
                wires = ribbons.ribbon_wires(design, diagram, ribbon)
                lines |= {link.id: QLineF(*start, *end) for link, start, end in wires}
            elif distance(
                QLineF(*ribbon.start, *ribbon.end), at
            ) <= ribbon.width / 2 + reach or any(
                abs(one.centre[0] - at.x()) <= one.width / 2 + reach
                for one in ribbons.rail_stripes(design, diagram, ribbon)
            ):
                return [Ref("link", x.id) for x in ribbons.ribbon_links(design, diagram, ribbon)]
        return _nearest(lines, at, reach)

    def refs_within(self, box: QRectF) -> list[Ref]:
        left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
        found = {
            device: None
            for one in self.diagram.boxes.values()
            for device, its in zip(one.devices, box_cells(one), strict=True)
            if left - its.width <= its.x <= right and top - its.height <= its.y <= bottom
        }
        return [Ref("device", device) for device in found]

    def boxes_of(self, refs: Collection[Ref]) -> list[QRectF]:
        design, devices = self._design, set[int]()
        for kind, key in refs:
            if kind == "device":
                devices.add(key)
            elif kind == "rack":
                devices.update(device.id for device in design.rack_devices[key])
            elif kind == "link":
                devices.update((design.links[key].a.device, design.links[key].z.device))
        boxes, cells = self.diagram.boxes.values(), self.diagram.cells
        whole = [one for one in boxes if len(one.devices) > 1 and devices.issuperset(one.devices)]
        devices.difference_update(*(box.devices for box in whole))
        found = [box.rect for box in whole] + [cells[key] for key in devices if key in cells]
        found += [note_rect(design.topology_notes[x.id]) for x in refs if x.kind == "topology note"]
        return [to_qt(box) for box in found]

    def _cells_of(self, links: Sequence[Link]) -> list[tuple[Link, Rect, Rect]]:
        """Return the links that are shown, with their devices' cells in their network's panel."""
        if not links:
            return []
        ends = {key for link in links for key in (link.a.device, link.z.device)}
        places: dict[int, dict[str, Rect]] = {key: {} for key in ends}  # by device, then by box
        for box in self.diagram.boxes.values():
            if not ends.isdisjoint(box.devices):
                for key, cell in zip(box.devices, box_cells(box), strict=True):
                    if key in ends:
                        places[key][box.key] = cell
        joined, found = {(one.lower, one.upper) for one in self.diagram.ribbons}, []
        for link in links:
            lower, upper = places[link.a.device], places[link.z.device]
            pairs = [(one, other) for one in lower for other in upper if (one, other) in joined]
            pairs += [(one, one) for one in lower if one in upper and self.diagram.boxes[one].note]
            if ribbons.forwards(self._design, link):
                pairs.sort(key=lambda pair: not self.diagram.boxes[pair[0]].level)
            if pairs and link.id not in self.diagram.direct:
                found.append((link, lower[pairs[0][0]], upper[pairs[0][1]]))
        return found

    def trace(self, marks: Marks, links: Sequence[Link]) -> None:
        """Add a line for each link. Links between the same two devices lie side by side."""
        design, figures = self._design, self.document.figures
        inks = self.colouring.links if self.colouring else {}
        if len(links) > _MOST_OPENED:
            links = list({(link.a.device, link.z.device): link for link in links}.values())
        totals = Counter((link.a.device, link.z.device) for link in links)
        seen, cables = Counter[tuple[int, int]](), {}
        for nth, (link, lower, upper) in enumerate(self._cells_of(links)):
            pair = link.a.device, link.z.device
            seen[pair] += 1
            along = (seen[pair] - 0.5) / totals[pair]
            start, end = (QPointF(*at) for at in line_between(lower, upper, (along, along)))
            marks.add_line([start, end], inks.get(link.id) or ribbons.link_ink(design, link))
            cables[link.id] = line = QLineF(start, end)
            chosen = Ref("link", link.id) in self.document.selection and not marks.ink
            result = figures.analysis.link(link.id) if figures and chosen else None
            if result and len(links) <= _MOST_LABELLED:
                at = line.pointAt(0.15 + 0.7 * (nth + 0.5) / len(links))
                marks.labels.append((at, cable_label(result.cable)))
        for link in (one for one in links if one.id in self.diagram.direct):
            start, end = (QPointF(*at) for at in self.diagram.direct[link.id])
            marks.add_line([start, end], inks.get(link.id) or ribbons.link_ink(design, link))
            cables[link.id] = QLineF(start, end)
        if not marks.ink:
            self.cables = cables

    def gesture_from(self, at: QPointF, refs: list[Ref]) -> Gesture | None:
        if notes := notes_at(self._design, at):
            return DragTopologyNote(self.document, notes[0].id, at)
        box = self.box_at(at)
        return DragBox(self, box, at, self.refs_at, self.link_asked.emit) if box else None

    def open_selection(self) -> None:
        if notes := self.document.selected_ids("topology note"):
            self.note_opened.emit(notes[0])
        else:
            super().open_selection()

    def gesture_for(self, model: Model) -> Gesture:
        if isinstance(model, DeviceType):
            return DropOnTopology(self.document, self.diagram, model, self.add_asked.emit)
        return super().gesture_for(model)


def _nearest(lines: dict[int, QLineF], at: QPointF, reach: float) -> list[Ref]:
    """Return the link whose line is nearest to a point, if it is within reach."""
    key = min(lines, key=lambda key: distance(lines[key], at), default=None)
    return [Ref("link", key)] if key is not None and distance(lines[key], at) <= reach else []
