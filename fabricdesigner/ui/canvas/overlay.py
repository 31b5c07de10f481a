"""What lies over a view: selection marks and gestures. Lines keep their width at every zoom."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from fabricdesigner.drawing.shapes import Ink
from fabricdesigner.ui import theme
from fabricdesigner.ui.canvas.lettering import font

_FEW_LINES = 400  # beyond this, wide pens are too slow
_CURVE_STEPS = 14
_BADGE_PX = 340


class Marks(NamedTuple):
    """How a view shows the selection."""

    boxes: list[QRectF]
    lines: dict[Ink, list[QLineF]]

    def add_line(self, points: Sequence[QPointF], ink: Ink) -> None:
        self.lines.setdefault(ink, []).extend(segments(points))


def segments(points: Sequence[QPointF]) -> list[QLineF]:
    return [QLineF(start, end) for start, end in pairwise(points)]


def hanging(start: QPointF, end: QPointF) -> list[QPointF]:
    """A cable that sags between two ports."""
    sag = QPointF(0.12 * abs(end.y() - start.y()), 20 + 0.08 * abs(end.x() - start.x()))
    steps = (nth / _CURVE_STEPS for nth in range(_CURVE_STEPS + 1))
    return [start * (1 - t) + end * t + sag * (4 * t * (1 - t)) for t in steps]


class Overlay:
    def __init__(self, painter: QPainter, room: QRectF) -> None:
        self._painter = painter
        self._room = room
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def boxes(self, boxes: Sequence[QRectF], colour: str, opacity: int = 45) -> None:
        wash = QColor(colour)
        wash.setAlpha(opacity)
        self._painter.setBrush(wash)
        self._pen(colour, len(boxes) * 4)
        self._painter.drawRects(list(boxes))

    def lines(self, lines: Sequence[QLineF], colour: str, among: int = 0) -> None:
        self._pen(colour, among or len(lines))
        self._painter.drawLines(list(lines))

    def marks(self, marks: Marks) -> None:
        colours = theme.current()
        total = sum(map(len, marks.lines.values()))
        if total <= _FEW_LINES:
            # A pale edge keeps a line clear of a tray or a faceplate of its own colour.
            self._pen(colours.canvas, total, width=4.5)
            self._painter.drawLines([line for lines in marks.lines.values() for line in lines])
        for ink, lines in marks.lines.items():
            self.lines(lines, colours.inks[ink], total)
        self.boxes(marks.boxes, colours.accent)

    def dots(self, points: Sequence[QPointF], colour: str, radius: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(colour))
        for point in points:
            self._painter.drawEllipse(point, radius, radius)

    def badge(self, text: str, at: QPointF, refusal: bool) -> None:
        """A few words beside the pointer, kept inside the view."""
        painter, colours, wrap = self._painter, theme.current(), Qt.TextFlag.TextWordWrap
        near = painter.transform().map(at)
        box = QFontMetricsF(font(12)).boundingRect(QRectF(0, 0, _BADGE_PX, 400), wrap, text)
        box.adjust(-8, -5, 8, 5)
        below = near.y() + 26
        box.moveTo(
            max(4, min(near.x() + 18, self._room.right() - box.width() - 4)),
            max(4, below)
            if below + box.height() < self._room.bottom()
            else below - 52 - box.height(),
        )
        painter.save()
        painter.resetTransform()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.error if refusal else colours.text))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(colours.on_accent if refusal else colours.panel))
        painter.setFont(font(12))
        painter.drawText(box.adjusted(8, 5, -7, 0), wrap, text)
        painter.restore()

    def notice(self, title: str, text: str) -> None:
        """What to do next, in the middle of a view with nothing to show."""
        painter, flags = self._painter, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.save()
        painter.resetTransform()
        painter.setPen(QColor(theme.current().muted))
        box = QRectF(self._room.center().x() - 190, self._room.center().y() - 36, 380, 120)
        painter.setFont(font(16, True))
        painter.drawText(box, flags, title)
        painter.setFont(font(13))
        painter.drawText(box.translated(0, 30), flags, text)
        painter.restore()

    def _pen(self, colour: str, lines: int, width: float = 2) -> None:
        pen = QPen(QColor(colour), width if lines <= _FEW_LINES else 0)
        pen.setCosmetic(True)
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        self._painter.setPen(pen)
