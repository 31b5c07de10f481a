"""The base classes of gestures."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.ui.canvas.painting.overlay import Overlay
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.widgets import theme


class Gesture:
    """One mouse drag. It is moved and painted, and then finished or cancelled.

    Nothing changes before `finish`, so cancelling needs no code.
    """

    cursor = Qt.CursorShape.ClosedHandCursor
    scrolls = False  # whether the view follows the pointer past its edge
    clears_view = False  # whether the selection's links would be in its way
    holds_view = True  # whether the view stays as it is when the edit is made
    hint = ""  # beside the pointer: what would happen
    refusal = ""  # or why it cannot
    forecast = ""  # the cables that would change, once they have been solved

    def move(self, at: QPointF) -> None:
        raise NotImplementedError

    def outcome(self) -> tuple[Design, Collection[int]] | None:
        """Return the design as it would be, and the devices whose cables could change."""
        return None

    def finish(self) -> None:
        """Act on the release of the button."""

    def paint(self, overlay: Overlay) -> None:
        """Paint the preview."""


class PickPoint(Gesture):
    """Passes on the point at which the button is released, in whole units of the scene."""

    def __init__(self, take: Callable[[tuple[int, int]], None], at: QPointF) -> None:
        self._take, self._at = take, at

    def move(self, at: QPointF) -> None:
        self._at = at

    def finish(self) -> None:
        self._take((round(self._at.x()), round(self._at.y())))


class EditGesture(Gesture):
    """A gesture that edits the design, and shows beforehand where things will go.

    If the edit is not possible, the preview is red and gives the reason.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.landing: list[QRectF] = []  # where the dragged things would go
        self.guides: list[QLineF] = []

    def preview(self, at: QPointF) -> str:
        """Set `landing` for a pointer position and return the hint, or raise a FabricError."""
        raise NotImplementedError

    def apply(self) -> None:
        """Make the edit that was last previewed, or raise a FabricError."""
        raise NotImplementedError

    def move(self, at: QPointF) -> None:
        self.landing, self.guides = [], []
        try:
            self.hint, self.refusal = self.preview(at), ""
        except FabricError as error:
            self.hint, self.refusal = "", str(error)

    def finish(self) -> None:
        if self.refusal:
            self.document.refused.emit(self.refusal)
        elif self.hint:
            try:
                self.apply()
            except FabricError as error:
                self.document.refused.emit(str(error))

    def commit(self, label: str, design: Design, *select: Ref) -> None:
        """Make a design the next undo step, and select what the edit made."""
        self.document.commit(label, design)
        self.document.select(select)

    @property
    def colour(self) -> str:
        return theme.current().error if self.refusal else theme.current().good

    def paint(self, overlay: Overlay) -> None:
        overlay.guides(self.guides)
        overlay.boxes(self.landing, self.colour, opacity=90)
