"""The Topology view: tiers and rails."""

from math import hypot

from PySide6.QtCore import QPointF, QRectF

from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.drawing.topology import Bundle, Topology, joining, link_ink, topology
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.ui.canvas.canvas import Canvas
from fabricdesigner.ui.canvas.layers import Layer
from fabricdesigner.ui.canvas.overlay import Marks
from fabricdesigner.ui.canvas.picture import Picture, to_qt
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.devices import PlaceDevice
from fabricdesigner.ui.gestures.gesture import Gesture
from fabricdesigner.ui.gestures.racks import AppendRack

_REACH_PX = 4


class TopologyView(Canvas):
    tip = "Click a device to see its links, or a line to select the links that it stands for"
    least_span = 900

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._design = document.design
        self.chart = Topology({}, [], [], Rect(0, 0, 1, 1))
        self._crowded, self._sparse, self._devices = Layer(), Layer(), Layer()
        self.add_layers(self._crowded, self._sparse, self._devices)
        document.selected.connect(self._fade)

    def rebuild(self, design: Design, before: Design | None) -> None:
        self._design = design
        if before and before.devices is design.devices and before.links is design.links:
            return
        self.chart = topology(design)
        for layer, crowded in ((self._crowded, True), (self._sparse, False)):
            lines = (one.line for one in self.chart.bundles if one.crowded == crowded)
            layer.picture = Picture(lines, any_order=True)
        self._devices.picture = Picture(self.chart.shapes)
        self._fade()

    def _fade(self) -> None:
        """Many lines are painted faintly, and fainter still behind those that are selected."""
        marked = any(ref.kind in ("device", "link") for ref in self.document.selection)
        self._crowded.setOpacity(0.1 if marked else 0.34)
        self._sparse.setOpacity(0.3 if marked else 1)

    def bounds(self) -> QRectF:
        return to_qt(self.chart.bounds)

    def emptiness(self) -> tuple[str, str] | None:
        if self.chart.boxes:
            return None
        return "Nothing to connect yet", "Put GPU nodes and switches in racks, then press Wire."

    def refs_at(self, at: QPointF) -> list[Ref]:
        if devices := self.refs_within(QRectF(at.x(), at.y(), 0, 0)):
            return devices
        nearest = min(self.chart.bundles, key=lambda one: _distance(one, at), default=None)
        if nearest is None or _distance(nearest, at) * self.zoom > _REACH_PX:
            return []
        upper = set(nearest.upper)
        return [
            Ref("link", link.id)
            for device in nearest.lower
            for link in self._design.device_links[device]
            if link.a.device == device and link.z.device in upper
        ]

    def refs_within(self, box: QRectF) -> list[Ref]:
        left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
        return [
            Ref("device", device)
            for device, its in self.chart.boxes.items()
            if left - its.width <= its.x <= right and top - its.height <= its.y <= bottom
        ]

    def mark(self, marks: Marks) -> None:
        design, boxes, document = self._design, self.chart.boxes, self.document
        devices = set(document.selected_ids("device"))
        for rack in document.selected_ids("rack"):
            devices.update(device.id for device in design.rack_devices[rack])
        for link in (design.links[one] for one in document.selected_ids("link")):
            devices.update((link.a.device, link.z.device))
        marks.boxes.extend(to_qt(boxes[device]) for device in devices if device in boxes)
        for a, z in {(link.a.device, link.z.device) for link in self.marked_links()}:
            if a in boxes and z in boxes:
                points = [QPointF(*point) for point in joining(boxes[a], boxes[z])]
                marks.add_line(points, link_ink(design.devices[a], design.devices[z]))

    def gesture_for(self, model: RackType | DeviceType) -> Gesture:
        if isinstance(model, RackType):
            return AppendRack(self.document, model)
        return PlaceDevice(self.document, model)


def _distance(bundle: Bundle, at: QPointF) -> float:
    (x1, y1), (x2, y2) = bundle.line.points
    dx, dy, px, py = x2 - x1, y2 - y1, at.x() - x1, at.y() - y1
    along = min(max((px * dx + py * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return hypot(px - along * dx, py - along * dy)
