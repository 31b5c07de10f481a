"""Text on the canvas. It is set in whole pixels, where Qt's glyph cache serves every zoom."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fabricdesigner.drawing.shapes import Text
from fabricdesigner.ui import theme

_LEAST_PX = 5
_MEASURE_PX = 100
_MOST_SHRINK = 0.6
_BASELINE = 0.36  # below the middle of the line, as a share of the font's height
_BEFORE = {"start": 0, "middle": 0.5, "end": 1}


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont(theme.FONT)
    made.setPixelSize(pixels)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return made


@lru_cache(maxsize=20_000)
def fitted(text: str, bold: bool, room: float | None) -> tuple[str, float, float]:
    """The text, how far it shrinks, and its width; `room` and the width are in font heights."""
    metrics = QFontMetricsF(font(_MEASURE_PX, bold))
    width = metrics.horizontalAdvance(text) / _MEASURE_PX
    if room is None or width <= room:
        return text, 1, width
    if width * _MOST_SHRINK <= room:
        return text, room / width, width
    # Names that differ do so at their ends, so the middle gives way.
    most = room / _MOST_SHRINK * _MEASURE_PX
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, most)
    return text, _MOST_SHRINK, metrics.horizontalAdvance(text) / _MEASURE_PX


class Lettering:
    def __init__(self) -> None:
        self._by_size: dict[float, list[Text]] = {}

    def add(self, text: Text) -> None:
        self._by_size.setdefault(text.size, []).append(text)

    def extend(self, other: "Lettering") -> None:
        for size, texts in other._by_size.items():
            self._by_size.setdefault(size, []).extend(texts)

    def paint(self, painter: QPainter, scale: float, seen: QRectF) -> None:
        legible = [
            (size, all_) for size, all_ in self._by_size.items() if size * scale >= _LEAST_PX
        ]
        if not legible:
            return
        world = painter.transform()
        painter.resetTransform()
        origin, inks = (world.dx(), world.dy()), theme.current().inks
        look: tuple[int, bool, str] | None = None
        for size, texts in legible:
            left, top = seen.left() - 12 * size, seen.top() - 12 * size
            right, bottom = seen.right() + 12 * size, seen.bottom() + 12 * size
            for text in texts:
                if not (left < text.x < right and top < text.y < bottom):
                    continue
                room = None if text.max_width is None else text.max_width / size
                words, shrink, width = fitted(text.text, text.bold, room)
                pixels = int(size * shrink * scale + 0.2)
                if pixels < _LEAST_PX:
                    continue
                if look != (pixels, text.bold, text.ink):
                    look = (pixels, text.bold, text.ink)
                    painter.setFont(font(pixels, text.bold))
                    painter.setPen(QColor(inks[text.ink]))
                x, y = origin[0] + text.x * scale, origin[1] + text.y * scale
                along, down = -width * pixels * _BEFORE[text.anchor], pixels * _BASELINE
                if text.turned:
                    painter.rotate(-90)
                    painter.drawText(QPointF(along - y, x + down), words)
                    painter.resetTransform()
                else:
                    painter.drawText(QPointF(x + along, y + down), words)
        painter.setTransform(world)
