"""Dragging a link from port to port."""

from PySide6.QtCore import QPointF, Qt

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.model.design import Design, Link, Ref
from fabricdesigner.model.edits.links import Spot, connect, plan_link
from fabricdesigner.ui import theme
from fabricdesigner.ui.canvas.overlay import Overlay, hanging, segments
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.gesture import EditGesture
from fabricdesigner.ui.summaries import ends
from fabricdesigner.ui.views.rack_wall import RackWall


class DrawLink(EditGesture):
    """Dropped on a device but on none of its ports, it takes the first one that fits."""

    cursor = Qt.CursorShape.CrossCursor
    scrolls = True
    clears_view = True

    def __init__(self, document: Document, wall: RackWall, start: Spot, at: QPointF) -> None:
        super().__init__(document)
        self._wall = wall
        self._start = start
        self._end: Spot | None = None
        self._anchor = self._tip = at
        self._first_fits: dict[int, Spot | FabricError] = {}

    def aim(self, at: QPointF) -> str:
        design, wall = self.document.design, self._wall
        self._tip, self._end = at, None
        device = wall.device_at(at)
        spot = wall.spot_at(at)
        if device is None or (device.id == self._start.device and spot is None):
            return "Drop on a port, or on a device for its first free port"
        if spot is None:
            self.landing = wall.device_boxes(device)
            spot = self._first_fit(design, device.id)
        else:
            self.landing = [wall.cage_box(spot.device, spot.cage)]
        link = plan_link(design, self._start, spot)
        self._end = spot
        self._show(link)
        return f"{ends(design, link)}, {link.gbps}G"

    def _show(self, link: Link) -> None:
        near, far = sorted(
            (link.a, link.z), key=lambda end: (end.device, end.cage) != self._start[:2]
        )
        self.landing = [self._wall.port_box(end, link.gbps) for end in (near, far)]
        self._anchor, self._tip = (box.center() for box in self.landing)

    def _first_fit(self, design: Design, device: int) -> Spot:
        if device not in self._first_fits:
            self._first_fits[device] = self._search(design, device)
        found = self._first_fits[device]
        if isinstance(found, FabricError):
            raise FabricError(found.cause)
        return found

    def _search(self, design: Design, device: int) -> Spot | FabricError:
        refusals = []
        for cage in design.device_type(device).cages:
            try:
                plan_link(design, self._start, Spot(device, cage))
            except FabricError as error:
                refusals.append(error)
            else:
                return Spot(device, cage)
        why = f"; {refusals[0]}" if refusals else ""
        return FabricError(f"no free port of {design.devices[device].name} fits{why}")

    def land(self) -> None:
        new, end = Ref("link", self.document.design.next_link_id), self._end
        if end and self.document.edit("Add link", lambda d: connect(d, self._start, end)):
            self.document.select([new])

    def paint(self, overlay: Overlay) -> None:
        colour = self.colour if self._end or self.refusal else theme.current().accent
        overlay.lines(segments(hanging(self._anchor, self._tip)), colour)
        super().paint(overlay)
