"""Placing and moving racks."""

from PySide6.QtCore import QPointF, QRectF

from fabricdesigner.basics.words import metres
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits.racks import add_rack, check_floor_space, move_racks
from fabricdesigner.model.positions import Box, footprint_at
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.gesture import EditGesture
from fabricdesigner.ui.gestures.snapping import Spot, next_rack_spot, rack_spot

_MOST_CHECKED = 12  # of the racks being moved, on every frame; the edit itself checks them all


def floor_rect(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)


class PlaceRack(EditGesture):
    """From the palette onto the floor."""

    def __init__(self, document: Document, model: RackType) -> None:
        super().__init__(document)
        self.model = model
        self.spot: Spot = (0, 0, "north")

    def aim(self, at: QPointF) -> str:
        design = self.document.design
        self.spot = rack_spot(design, self.model, at.x(), at.y())
        box = footprint_at(self.model, *self.spot)
        self.landing = [floor_rect(box)]
        check_floor_space(design, box)
        return f"{self.model.name} at {metres(self.spot[0])}, {metres(self.spot[1])}"

    def land(self) -> None:
        document, key = self.document, self.model.key
        new = Ref("rack", document.design.next_id)
        if document.edit("Add rack", lambda d: add_rack(d, document.catalog, key, *self.spot)):
            document.select([new])


class AppendRack(PlaceRack):
    """From the palette onto a view that does not show the floor."""

    def aim(self, at: QPointF) -> str:
        self.spot = next_rack_spot(self.document.design, self.model)
        return f"{self.model.name}, in the next free place on the floor"


class MoveRacks(EditGesture):
    """The held rack snaps, and the other selected racks keep their distance from it."""

    scrolls = True

    def __init__(self, document: Document, held: int, at: QPointF) -> None:
        super().__init__(document)
        self._held = document.design.racks[held]
        self._moved = dict.fromkeys([held, *document.selected_ids("rack")])
        self._grip = at - QPointF(self._held.x_mm, self._held.y_mm)
        self._centres: dict[int, tuple[int, int]] = {}

    def aim(self, at: QPointF) -> str:
        design, held, to = self.document.design, self._held, at - self._grip
        model = design.rack_type(held.id)
        x, y, _ = rack_spot(design, model, to.x(), to.y(), held.facing, self._moved)
        racks = [design.racks[rack] for rack in self._moved]
        self._centres = {r.id: (r.x_mm + x - held.x_mm, r.y_mm + y - held.y_mm) for r in racks}
        boxes = [
            footprint_at(design.rack_type(r.id), *self._centres[r.id], r.facing) for r in racks
        ]
        self.landing = [floor_rect(box) for box in boxes]
        for box in boxes[:_MOST_CHECKED]:
            check_floor_space(design, box, self._moved)
        return f"{held.name} to {metres(x)}, {metres(y)}"

    def land(self) -> None:
        label = "Move racks" if len(self._centres) > 1 else f"Move {self._held.name}"
        self.document.edit(label, lambda design: move_racks(design, self._centres))
