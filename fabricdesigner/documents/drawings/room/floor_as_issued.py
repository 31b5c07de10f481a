"""The floor plan as release 0.1.0 drew it."""

from fabricdesigner.basics.words import kilowatts
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, printed_names, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport
from fabricdesigner.documents.drawings.room.floor_drawing import NAMED_SCALES, FloorDrawing, at_most
from fabricdesigner.documents.drawings.tables import ROLE_NAMES
from fabricdesigner.drawing import floor
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.inks import role_ink
from fabricdesigner.drawing.shapes import Ink, Rect, Shape, Text
from fabricdesigner.model.objects.equipment import Rack

_LESSER_ROLES = {"pdu": 1, "cable-manager": 1, "other": 1}  # panels could give a rack its colour


class FloorDrawingAsIssued(FloorDrawing):
    """Draws the floor of a design that is still as release 0.1.0 issued it."""

    def _body(self, rack: Rack) -> list[Shape]:
        role = None if floor.is_plain_cabinet(rack) else self._role(rack)
        return floor.rack_plan(self._design, rack, role_ink(role) if role else None)

    def _role(self, rack: Rack) -> str | None:
        return floor.rack_role(self._design, rack, _LESSER_ROLES)

    def _name(self, names: FloorNames) -> None:
        self._names, self._trays = names, floor.tray_plan(self._design)

    def fits_one_sheet(self, scale: float) -> bool:
        return False

    def named_scale(self) -> int:
        names = [s for shapes in self._racks.values() for s in shapes if isinstance(s, Text)]
        most = min(((s.max_width or 0) / text_width(s.text, SMALL_MM) for s in names), default=0)
        return next((scale for scale in NAMED_SCALES if scale <= most), NAMED_SCALES[-1])

    def _write_racks(self, pen: Surface, view: Viewport, racks: list[Rack]) -> None:
        names = [s for rack in racks for s in self._racks[rack.id] if isinstance(s, Text)]
        room = min((name.max_width or 0 for name in names), default=0) / view.scale
        short = printed_names((name.text for name in names), SMALL_MM, room)
        for rack, name in zip(racks, names, strict=True):
            pen.paint([at_most(name._replace(text=short[name.text]), 5, view)], view)
            if text_width("00.0 kW", SMALL_MM) <= room:
                power_w, body = self._analysis.racks[rack.id].power_w, self._racks[rack.id][0]
                pen.paint(_power(rack, power_w, body, name, view))

    def _rack_key(self) -> list[tuple[Ink, str]]:
        design = self._design
        coloured = [rack for rack in design.racks.values() if not floor.is_plain_cabinet(rack)]
        roles = set(map(self._role, coloured))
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
