"""Painting the site's drawing under the floor.

A worker renders the whole page once, and then the part in view whenever the view has moved. Until
that arrives, the earlier pictures are stretched.
"""

from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QRegion, QTransform

from fabricdesigner.drawing.shapes import Text
from fabricdesigner.model.edits.underlay import underlay_box
from fabricdesigner.model.objects.annotations import SiteDrawing, Underlay
from fabricdesigner.ui.canvas.gestures.racks import floor_rect
from fabricdesigner.ui.canvas.painting.layers import Layer
from fabricdesigner.ui.canvas.painting.picture import Picture
from fabricdesigner.ui.canvas.views.floor import FloorView
from fabricdesigner.ui.features.tracing.jobs import GreyPixels, render_part
from fabricdesigner.ui.job_runner import Jobs
from fabricdesigner.ui.widgets import theme

_WHOLE_PX = 1600
_STILL_MS = 60
_NOT_SCALED = "Not to scale yet: choose Room > Site drawing > Scale by two points"


def page_to_floor(underlay: Underlay) -> QTransform:
    """Return the transform from the page's points to the floor's millimetres."""
    placed = QTransform.fromTranslate(underlay.x_mm, underlay.y_mm)
    placed.rotate(90 * underlay.quarter_turns).scale(underlay.mm_per_point, underlay.mm_per_point)
    return placed.translate(-underlay.drawing.width / 2, -underlay.drawing.height / 2)


def inked(pixels: GreyPixels) -> QImage:
    """Return a picture in the theme's ink, which is clear where the paper was white."""
    width, height, data = pixels
    image = QImage(data, width, height, width, QImage.Format.Format_Indexed8)
    ink = QColor(theme.current().inks["underlay"]).rgb() & 0xFFFFFF
    # Greys are strengthened, because a thin line turns grey when an image is made smaller.
    strengths = (round(255 * (1 - grey / 255) ** 0.7) for grey in range(256))
    image.setColorTable([strength << 24 | ink for strength in strengths])
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class _PagePart(NamedTuple):
    to_pixels: QTransform  # from the page's points
    size: QSize


class _RenderedPart:
    def __init__(self, part: _PagePart, pixels: GreyPixels) -> None:
        self.part, self._pixels = part, pixels
        self._theme, self._image = theme.current(), inked(pixels)

    def image(self) -> QImage:
        if self._theme is not theme.current():
            self._theme, self._image = theme.current(), inked(self._pixels)
        return self._image


class UnderlayLayer(Layer):
    def __init__(self, view: FloorView, jobs: Jobs) -> None:
        super().__init__()
        self._view, self._jobs = view, jobs
        self._drawing: SiteDrawing | None = None
        self._whole: _RenderedPart | None = None
        self._near: _RenderedPart | None = None
        self._damaged = False
        self._still = QTimer(view, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._render_next)

    @property
    def sharp(self) -> bool:
        """Whether nothing more is to be rendered for the view as it is."""
        return self._wanted() is None

    def _shown(self) -> Underlay | None:
        """Return the underlay if it shows, and forget the pictures of any earlier drawing."""
        underlay = self._view.document.design.underlay
        drawing = underlay.drawing if underlay else None
        if drawing != self._drawing:
            self._whole, self._near, self._damaged = None, None, False
        self._drawing = drawing
        return None if underlay is None or underlay.hidden else underlay

    def _wanted(self) -> _PagePart | None:
        if (underlay := self._shown()) is None or self._damaged:
            return None
        if self._whole is None:
            sides = underlay.drawing.width, underlay.drawing.height
            scale = _WHOLE_PX / max(sides)
            size = QSize(*(ceil(side * scale) for side in sides))
            return _PagePart(QTransform.fromScale(scale, scale), size)
        ratio = self._view.devicePixelRatioF()
        to_view = page_to_floor(underlay) * self._view.viewportTransform()
        size = self._view.viewport().size() * ratio
        part = _PagePart(to_view * QTransform.fromScale(ratio, ratio), size)
        return None if size.isEmpty() or (self._near and self._near.part == part) else part

    def _render_next(self) -> None:
        if self._jobs.busy or (part := self._wanted()) is None or self._drawing is None:
            return
        to, (width, height) = part.to_pixels, (part.size.width(), part.size.height())
        matrix, pdf = (to.m11(), to.m12(), to.m21(), to.m22(), to.dx(), to.dy()), self._drawing.pdf
        job = self._jobs.refresh("Drawing", render_part, pdf, matrix, width, height)
        job.done.connect(partial(self._take, self._drawing, part))
        job.failed.connect(partial(self._give_up, self._drawing))
        job.ended.connect(self._render_next)

    def _take(self, drawing: SiteDrawing, part: _PagePart, pixels: GreyPixels) -> None:
        if drawing != self._drawing:
            return
        if self._whole is None:
            self._whole = _RenderedPart(part, pixels)
        else:
            self._near = _RenderedPart(part, pixels)
        self._view.backdrop.invalidate()

    def _give_up(self, drawing: SiteDrawing, why: str) -> None:
        if drawing == self._drawing:
            self._damaged = True
            self._view.document.refused.emit(f"cannot show the drawing {drawing.name}: {why}")

    def draw(self, painter: QPainter, scale: float, seen: QRectF) -> None:
        if (underlay := self._shown()) is None:
            return
        self._still.start()
        box = floor_rect(underlay_box(underlay))
        if not underlay.scaled:
            size = 13 / scale
            words = Text(box.left(), box.bottom() + 0.6 * size, _NOT_SCALED, size, "alert")
            Picture([words]).paint(painter, scale, seen)
        to_view = page_to_floor(underlay) * painter.transform()
        # The sharp part is painted first, and the whole page only where that does not reach.
        left = QRegion(painter.transform().mapRect(box & seen).toAlignedRect())
        for one in filter(None, (self._near, self._whole)):
            placed = one.part.to_pixels.inverted()[0] * to_view
            painter.save()
            painter.resetTransform()
            painter.setClipRegion(left & painter.clipRegion())
            painter.setTransform(placed)
            painter.setOpacity(underlay.opacity / 100)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(0, 0, one.image())
            painter.restore()
            left -= QRegion(placed.mapRect(QRectF(one.image().rect())).toRect())
