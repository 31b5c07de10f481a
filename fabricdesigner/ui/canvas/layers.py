"""Graphics items. Each is a whole dense layer, since every item costs a call into Python."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from fabricdesigner.drawing.shapes import Shape
from fabricdesigner.model.design import FLOOR_REACH_MM
from fabricdesigner.ui.canvas.picture import Picture

WORLD = QRectF(-FLOOR_REACH_MM, -FLOOR_REACH_MM, 2 * FLOOR_REACH_MM, 2 * FLOOR_REACH_MM)
_MANY_TILES = 80

Key = TypeVar("Key", bound=Hashable)


class Layer(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.picture = Picture()

    def boundingRect(self) -> QRectF:
        return WORLD

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self.draw(painter, painter.transform().m11(), option.exposedRect)

    def draw(self, painter: QPainter, scale: float, seen: QRectF) -> None:
        self.picture.paint(painter, scale, seen)


class Tile(NamedTuple):
    box: QRectF
    looks: object  # while this stays equal, so does the tile's plainest picture


class Tiles(Layer, Generic[Key]):
    """Racks. Each is drawn when first seen at a level of detail, and kept until it changes."""

    def __init__(
        self, shapes: Callable[[Key, int], Iterable[Shape]], details: Sequence[float] = ()
    ) -> None:
        """`details` holds the scales at which levels 1 and up begin."""
        super().__init__()
        self._shapes = shapes
        self._details = details
        self._tiles: dict[Key, Tile] = {}
        self._pictures: dict[tuple[Key, int], Picture] = {}
        self._overview: Picture | None = None

    def arrange(self, tiles: dict[Key, Tile]) -> None:
        kept = {key for key, tile in tiles.items() if self._tiles.get(key) == tile}
        if not len(kept) == len(tiles) == len(self._tiles):
            self._overview = None
        self._pictures = {k: one for k, one in self._pictures.items() if k[0] in kept and not k[1]}
        self._tiles = tiles

    def detail(self, scale: float) -> int:
        return sum(scale >= least for least in self._details)

    def draw(self, painter: QPainter, scale: float, seen: QRectF) -> None:
        detail = self.detail(scale)
        visible = [key for key, tile in self._tiles.items() if seen.intersects(tile.box)]
        if detail == 0 and len(visible) > max(_MANY_TILES, len(self._tiles) / 8):
            if self._overview is None:
                self._overview = Picture.joined(self._picture(key, 0) for key in self._tiles)
            self._overview.paint(painter, scale, seen)
            return
        for key in visible:
            self._picture(key, detail).paint(painter, scale, seen)

    def _picture(self, key: Key, detail: int) -> Picture:
        if (key, detail) not in self._pictures:
            self._pictures[key, detail] = Picture(self._shapes(key, detail))
        return self._pictures[key, detail]
