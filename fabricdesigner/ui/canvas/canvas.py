"""What every view shares: following the document, the selection, and running gestures."""

from functools import reduce

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QApplication, QToolTip

from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.design import Design, Link, Ref
from fabricdesigner.ui import theme
from fabricdesigner.ui.canvas.camera import Camera
from fabricdesigner.ui.canvas.overlay import Marks, Overlay
from fabricdesigner.ui.canvas.picture import colour
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.gestures.gesture import Gesture
from fabricdesigner.ui.gestures.looking import Pan, RubberBand
from fabricdesigner.ui.summaries import summary
from fabricdesigner.ui.widgets import sentence, tooltip

_EDGE_PX = 14  # a drag this near the edge scrolls the view
_MOST_MARKED_LINKS = 600
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class Canvas(Camera):
    """A view fills in the methods of the first section."""

    tip = ""  # for the status bar
    least_span = 1.0  # the narrowest stretch that seeking the selection zooms in to

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.gesture: Gesture | None = None
        self._shown: Design | None = None
        self._marks: Marks | None = None
        self._pointer = QPointF()
        self._pressed: tuple[QPointF, list[Ref]] | None = None
        self._adding = False  # Ctrl or Shift was held at the press
        self._space = self._finishing = False
        self._scroller = QTimer(self, interval=16)
        self._scroller.timeout.connect(self._scroll_at_edge)
        self.setMouseTracking(True)
        document.changed.connect(self._design_changed)
        document.loaded.connect(self._start_afresh)
        document.selected.connect(self._mark_again)
        document.solved.connect(self._mark_again)

    def rebuild(self, design: Design, before: Design | None) -> None:
        raise NotImplementedError

    def refs_at(self, at: QPointF) -> list[Ref]:
        """What a click there selects."""
        raise NotImplementedError

    def refs_within(self, box: QRectF) -> list[Ref]:
        raise NotImplementedError

    def mark(self, marks: Marks) -> None:
        """Add the selection to `marks`."""
        raise NotImplementedError

    def gesture_for(self, model: RackType | DeviceType) -> Gesture:
        """What dragging a model in from the palette does."""
        raise NotImplementedError

    def gesture_from(self, at: QPointF, refs: list[Ref]) -> Gesture | None:
        """What dragging from a point does, if anything but pan."""
        return None

    def emptiness(self) -> tuple[str, str] | None:
        """A title and a next step, while there is nothing to show."""
        return None

    def describe(self, at: QPointF) -> str:
        return summary(self.document, self.refs_at(at))

    def paint_notes(self, overlay: Overlay) -> None:
        """Paint whatever lies between the layers and the selection."""

    # Following the document

    def catch_up(self) -> None:
        """Hidden views wait until they are shown, so an edit costs one view's work."""
        design, before = self.document.design, self._shown
        if design is before:
            return
        self.rebuild(design, before)
        self._shown = design
        self._mark_again()
        if self.fitted and not self._finishing:
            self.fit()

    def start_over(self) -> None:
        """Rebuild, though the design is the same."""
        self._shown = None
        self.catch_up()

    def _design_changed(self) -> None:
        self.cancel_gesture()
        if self.isVisible():
            self.catch_up()

    def _start_afresh(self) -> None:
        self.fitted = True
        if self.isVisible():
            self.fit()

    def _mark_again(self) -> None:
        self._marks = None
        self.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
        super().showEvent(event)

    @property
    def marks(self) -> Marks:
        if self._marks is None:
            self._marks = Marks([], {})
            self.mark(self._marks)
        return self._marks

    def marked_links(self) -> list[Link]:
        """The selected links, and those of the selected devices while they are few."""
        design = self.document.design
        links = [design.links[link] for link in self.document.selected_ids("link")]
        devices = self.document.selected_ids("device")
        if len(devices) <= 8:
            links += [link for device in devices for link in design.device_links[device]]
        return links[:_MOST_MARKED_LINKS]

    def seek_selection(self) -> None:
        if self.marks.boxes:
            box = reduce(QRectF.united, self.marks.boxes)
            wider = max(self.least_span - box.width(), box.width() / 5) / 2
            higher = max(self.least_span / 2 - box.height(), box.height() / 5) / 2
            self.frame(box.adjusted(-wider, -higher, wider, higher))

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, colour(theme.current().canvas))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        overlay = Overlay(painter, QRectF(self.viewport().rect()))
        self.paint_notes(overlay)
        if not (self.gesture and self.gesture.clears_view):
            overlay.marks(self.marks)
        if gesture := self.gesture:
            gesture.paint(overlay)
            if words := gesture.refusal or gesture.hint:
                overlay.badge(sentence(words), self.to_scene(self._pointer), bool(gesture.refusal))
        elif empty := self.emptiness():
            overlay.notice(*empty)

    # Gestures

    def begin(self, gesture: Gesture) -> None:
        self.gesture = gesture
        self.viewport().setCursor(gesture.cursor)
        if gesture.scrolls:
            self._scroller.start()

    def drag_to(self, pixel: QPointF) -> None:
        self._pointer = pixel
        if self.gesture:
            self.gesture.move(self.to_scene(pixel))
            self.viewport().update()

    def finish_gesture(self) -> None:
        gesture = self.gesture
        self.cancel_gesture()
        if gesture:
            # The view holds still, so that what was dropped stays under the pointer.
            self._finishing = True
            try:
                gesture.finish()
            finally:
                self._finishing = False

    def cancel_gesture(self) -> None:
        self.gesture = self._pressed = None
        self._scroller.stop()
        self.viewport().unsetCursor()
        self.viewport().update()

    def _scroll_at_edge(self) -> None:
        inner = QRectF(self.viewport().rect()).adjusted(_EDGE_PX, _EDGE_PX, -_EDGE_PX, -_EDGE_PX)
        x, y = self._pointer.x(), self._pointer.y()
        beyond = QPointF(
            min(max(x, inner.left()), inner.right()) - x,
            min(max(y, inner.top()), inner.bottom()) - y,
        )
        if not beyond.isNull():
            self.pan_by(beyond * min(0.5, 24 / beyond.manhattanLength()))
            self.drag_to(self._pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.cancel_gesture()
            return
        at = self.to_scene(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self._space:
            self.begin(Pan(self, at))
            return
        refs, selection = self.refs_at(at), self.document.selection
        self._adding = bool(event.modifiers() & _ADDING)
        if not self._adding and not selection.issuperset(refs):
            self.document.select(refs)
        self._pressed = (event.position(), refs)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self.gesture:
            start, refs = self._pressed
            if (event.position() - start).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            at = self.to_scene(start)
            if self._adding:
                self.begin(RubberBand(self.document, at, self.refs_within))
            else:
                self.begin(self.gesture_from(at, refs) or Pan(self, at))
        self.drag_to(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.finish_gesture()
        elif self._pressed:
            refs, self._pressed = frozenset(self._pressed[1]), None
            self.document.select(self.document.selection ^ refs if self._adding else refs)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        refs = self.refs_at(self.to_scene(event.position()))
        if refs and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.document.select(refs)
            self.open_selection()
        else:
            self.mousePressEvent(event)

    def open_selection(self) -> None:
        self.seek_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows: dict[int, tuple[int, int]] = {
            Qt.Key.Key_Left: (60, 0),
            Qt.Key.Key_Right: (-60, 0),
            Qt.Key.Key_Up: (0, 60),
            Qt.Key.Key_Down: (0, -60),
        }
        if event.key() == Qt.Key.Key_Escape:
            if not self.gesture:
                self.document.select(())
            self.cancel_gesture()
        elif event.key() == Qt.Key.Key_Space:
            self._space = True
        elif event.key() in arrows:
            self.pan_by(QPointF(*arrows[event.key()]))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space = False

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._space = False  # its release may go to another window
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            words = "" if self.gesture else self.describe(self.to_scene(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        return super().viewportEvent(event)
