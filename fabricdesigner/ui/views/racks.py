"""The Racks view: elevations, down to the cages."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.devices import DeviceType, Face
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.drawing.elevation import cabinet_box, elevation
from fabricdesigner.drawing.inks import network_ink, rail_ink
from fabricdesigner.drawing.shapes import Rect, Shape, Text, moved
from fabricdesigner.model.design import Design, Link, Mount, Ref
from fabricdesigner.model.edits.links import Spot
from fabricdesigner.model.ports import cage_links, link_network, link_rail
from fabricdesigner.ui.canvas.canvas import Canvas
from fabricdesigner.ui.canvas.layers import Tile, Tiles
from fabricdesigner.ui.canvas.overlay import Marks, hanging
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.devices import NO_RACK, MoveDevices, PlaceDevice
from fabricdesigner.ui.gestures.gesture import Gesture
from fabricdesigner.ui.gestures.links import DrawLink
from fabricdesigner.ui.gestures.racks import AppendRack
from fabricdesigner.ui.gestures.snapping import nearest_mount
from fabricdesigner.ui.views.rack_wall import RackWall, Sheet

_NAMES_SCALE = 0.085
_FACEPLATES_SCALE = 0.26
_PORTS_SCALE = 0.35  # from here a cage is large enough to aim at


def _softened(rect: Rect) -> Rect:
    return rect._replace(stroke="panel.line" if rect.stroke == "outline" else None)


class RacksView(Canvas):
    tip = "Drag equipment into a rack · zoom in and drag from port to port to link"
    least_span = 1500

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.wall = RackWall(document.design, ("rear",))
        self._tiles = Tiles(self._shapes, (_NAMES_SCALE, _FACEPLATES_SCALE))
        self.add_layers(self._tiles)

    def show_faces(self, faces: Sequence[Face]) -> None:
        """The rack in the middle of the view stays there."""
        before, sheet = self.wall, self.wall.sheet_at(self.centre)
        self.wall = RackWall(before.design, faces)
        self.start_over()
        if sheet and not self.fitted:
            now = self.wall.sheets.get(sheet) or self.wall.sheets[sheet[0], faces[0]]
            self.look(self.centre + now.topLeft() - before.sheets[sheet].topLeft(), self.zoom)

    def rebuild(self, design: Design, before: Design | None) -> None:
        self.wall = RackWall(design, self.wall.faces)
        looks = {
            rack.id: (rack.name, rack.model, design.rack_devices[rack.id], design.catalog)
            for rack in design.racks.values()
        }
        self._tiles.arrange({at: Tile(box, looks[at[0]]) for at, box in self.wall.sheets.items()})

    def _shapes(self, sheet: Sheet, detail: int) -> list[Shape]:
        box = self.wall.sheets[sheet]
        design = self.wall.design
        shapes = elevation(design, *sheet, detail)
        if detail == 0:
            # From this far away, only a name much larger than the printed one can be read.
            shapes = [_softened(shape) for shape in shapes if isinstance(shape, Rect)]
            name, width = design.racks[sheet[0]].name, cabinet_box(design, sheet[0]).width
            shapes.append(Text(width / 2, -20, name, 230, "text", "middle", width + 200))
        return moved(shapes, box.x(), box.y())

    def bounds(self) -> QRectF:
        return self.wall.bounds if self.wall.sheets else QRectF(0, 0, 4000, 2400)

    def emptiness(self) -> tuple[str, str] | None:
        if self.wall.sheets:
            return None
        return "No racks yet", "Drag a rack here from the palette, then fill it with equipment."

    def _port_at(self, at: QPointF) -> tuple[Spot | None, Link | None]:
        spot = self.wall.spot_at(at) if self.zoom >= _PORTS_SCALE else None
        used = cage_links(self.wall.design, spot.device).get(spot.cage, []) if spot else []
        links = (link for end, link in used if self.wall.port_box(end, link.gbps).contains(at))
        return spot, next(links, None)

    def refs_at(self, at: QPointF) -> list[Ref]:
        if link := self._port_at(at)[1]:
            return [Ref("link", link.id)]
        if device := self.wall.device_at(at):
            return [Ref("device", device.id)]
        sheet = self.wall.sheet_at(at)
        beside = sheet and at.x() > self.wall.rack_boxes(sheet[0])[self._side(sheet)].right()
        return [Ref("rack", sheet[0])] if sheet and not beside else []

    def _side(self, sheet: Sheet) -> int:
        return self.wall.faces.index(sheet[1])

    def refs_within(self, box: QRectF) -> list[Ref]:
        racks = {rack for (rack, _), sheet in self.wall.sheets.items() if box.intersects(sheet)}
        return [
            Ref("device", device.id)
            for rack in racks
            for device in self.wall.design.rack_devices[rack]
            if any(map(box.intersects, self.wall.device_boxes(device)))
        ]

    def describe(self, at: QPointF) -> str:
        spot, link = self._port_at(at)
        if spot is None or link:
            return super().describe(at)
        device = self.wall.design.devices[spot.device]
        return f"{device.name} cage {spot.cage}\nFree: drag to another port to link them"

    def mark(self, marks: Marks) -> None:
        design, wall = self.wall.design, self.wall
        for rack in self.document.selected_ids("rack"):
            marks.boxes.extend(wall.rack_boxes(rack))
        for device in self.document.selected_ids("device"):
            marks.boxes.extend(wall.device_boxes(design.devices[device]))
        for link in self.marked_links():
            mounted = [end for end in (link.a, link.z) if design.devices[end.device].mount]
            ports = [wall.port_box(end, link.gbps) for end in mounted]
            if Ref("link", link.id) in self.document.selection:
                marks.boxes.extend(ports)
            if len(ports) == 2:
                rail = link_rail(design, link)
                ink = rail_ink(rail) if rail else network_ink(link_network(design, link)[0])
                marks.add_line(hanging(ports[0].center(), ports[1].center()), ink)

    def gesture_from(self, at: QPointF, refs: list[Ref]) -> Gesture | None:
        if spot := self._port_at(at)[0]:
            return DrawLink(self.document, self.wall, spot, at)
        if refs and refs[0].kind == "device":
            return MoveDevices(self.document, self.wall, refs[0].id, at)
        return None

    def gesture_for(self, model: RackType | DeviceType) -> Gesture:
        if isinstance(model, RackType):
            return AppendRack(self.document, model)
        return PlaceDevice(self.document, model, self._find_mount)

    def _find_mount(self, at: QPointF, model: DeviceType) -> tuple[Mount, list[QRectF]]:
        wanted = self.wall.mount_at(at, model)
        if wanted is None:
            raise FabricError(NO_RACK)
        mount = nearest_mount(self.wall.design, wanted, model)
        return mount, self.wall.mount_boxes(mount, model)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not self.gesture:
            spot, link = self._port_at(self.to_scene(event.position()))
            cursors = Qt.CursorShape
            self.viewport().setCursor(
                cursors.CrossCursor if spot and not link else cursors.ArrowCursor
            )
