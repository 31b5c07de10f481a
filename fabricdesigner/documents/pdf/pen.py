"""Painting shapes on a PDF page."""

from collections.abc import Callable, Container, Hashable, Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import cast

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from fabricdesigner.documents.pdf.lettering import (
    fitted,
    font_name,
    font_runs,
    printable,
    text_width,
)
from fabricdesigner.documents.pdf.surface import SHEET, Surface, View
from fabricdesigner.documents.picture import BASELINE, BEFORE, HAIRLINE_MM
from fabricdesigner.documents.stamp import MAKER
from fabricdesigner.drawing.inks import LIGHT
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text

__all__ = ["SHEET", "Pen", "View", "new_canvas"]

_FORM_REACH = 2000  # in points: a form clips whatever lies outside its box

# Encoding pages as ASCII makes the file a quarter larger, and takes longer than drawing them.
rl_config.useA85 = 0


def new_canvas(path: Path, size_mm: tuple[float, float], title: str, subject: str) -> Canvas:
    # Naming the first font keeps Helvetica, which would not be embedded, out of the file.
    size, font = (size_mm[0] * mm, size_mm[1] * mm), font_name(bold=False)
    canvas = Canvas(str(path), size, initialFontName=font)  # type: ignore[arg-type]
    canvas.setTitle(printable(title))
    canvas.setSubject(printable(subject))
    canvas.setAuthor("")
    canvas.setCreator(MAKER)
    return canvas


class Pen(Surface):
    def __init__(
        self, canvas: Canvas, height_mm: float, linkable: Container[str] | None = None
    ) -> None:
        self._canvas = canvas
        self._height = height_mm
        self._linkable = linkable
        self._forms: dict[Hashable, str] = {}

    def paint(self, shapes: Iterable[Shape], view: View = SHEET) -> None:
        canvas = self._canvas
        fill: Ink | None = None
        stroke: tuple[Ink, float] | None = None
        for kind, alike in groupby(shapes, key=type):
            if kind is Text:
                self._texts(cast("Iterable[Text]", alike), view)
                fill = None
                continue
            for shape in cast("Iterable[Rect | Line]", alike):
                if isinstance(shape, Rect) and shape.fill and shape.fill != fill:
                    canvas.setFillColor(_colour(fill := shape.fill))
                width = shape.width / view.scale if isinstance(shape, Line) else 0
                if shape.stroke and (shape.stroke, width) != stroke:
                    stroke = (shape.stroke, width)
                    canvas.setStrokeColor(_colour(shape.stroke))
                    canvas.setLineWidth(max(width, HAIRLINE_MM) * mm)
                if isinstance(shape, Line):
                    self._line(shape, view)
                else:
                    self._rect(shape, view)

    def repeat(self, key: Hashable, shapes: Callable[[], Iterable[Shape]], view: View) -> None:
        """Paint shapes that recur. The file holds them once for each key and scale."""
        canvas = self._canvas
        name = self._forms.get((key, view.scale))
        if name is None:
            # A form's name must be plain, so it is only a number.
            name = self._forms[key, view.scale] = f"f{len(self._forms)}"
            canvas.beginForm(name, -_FORM_REACH, -_FORM_REACH, _FORM_REACH, _FORM_REACH)
            self.paint(shapes(), View(0, 0, view.scale))
            canvas.endForm()
        canvas.saveState()
        canvas.translate(view.x * mm, -view.y * mm)
        canvas.doForm(name)
        canvas.restoreState()

    def link(self, area: Rect, sheet_number: str) -> None:
        if self._linkable is None or sheet_number in self._linkable:
            x, y, width, height = self._on_page(area, SHEET)
            corners = (x, y, x + width, y + height)
            self._canvas.linkRect("", sheet_number, corners, relative=1, thickness=0)

    def image(self, path: str, area: Rect) -> None:
        box = self._on_page(area, SHEET)
        self._canvas.drawImage(path, *box, mask="auto", preserveAspectRatio=True)

    def _point(self, x: float, y: float, view: View) -> tuple[float, float]:
        return (view.x + x / view.scale) * mm, (self._height - view.y - y / view.scale) * mm

    def _on_page(self, rect: Rect, view: View) -> tuple[float, float, float, float]:
        x, y = self._point(rect.x, rect.y + rect.height, view)
        return x, y, rect.width / view.scale * mm, rect.height / view.scale * mm

    def _rect(self, rect: Rect, view: View) -> None:
        x, y, width, height = self._on_page(rect, view)
        stroke, fill = int(bool(rect.stroke)), int(bool(rect.fill))
        if rect.radius:
            radius = rect.radius / view.scale * mm
            self._canvas.roundRect(x, y, width, height, radius, stroke, fill)
        else:
            # Ports make this the commonest shape, and Canvas.rect is slow to format numbers.
            paint = ("n", "f", "S", "B")[2 * stroke + fill]
            self._canvas.addLiteral(f"{x:.2f} {y:.2f} {width:.2f} {height:.2f} re {paint}")

    def _line(self, line: Line, view: View) -> None:
        first, *rest = ("{:.2f} {:.2f}".format(*self._point(x, y, view)) for x, y in line.points)
        ending = "s" if line.points[0] == line.points[-1] else "S"
        path = f"{first} m {' l '.join(rest)} l {ending}"
        self._canvas.addLiteral(f"[5 3] 0 d {path} [] 0 d" if line.dashed else path)

    def _texts(self, shapes: Iterable[Text], view: View) -> None:
        """In one text object, since tables have thousands."""
        writing = self._canvas.beginText()
        ink, font = "", ("", 0.0)
        for shape in shapes:
            text, size = shape.text, shape.size / view.scale
            if text and shape.max_width is not None:
                text, size = fitted(text, size, shape.max_width / view.scale, shape.bold)
            if not text:
                continue
            if shape.ink != ink:
                writing.setFillColor(_colour(ink := shape.ink))
            share, down = BEFORE[shape.anchor], BASELINE * size * mm
            back = share and text_width(text, size, shape.bold) * share * mm
            x, y = self._point(shape.x, shape.y, view)
            if shape.turned:
                writing.setTextTransform(0, 1, -1, 0, x + down, y - back)
            else:
                writing.setTextOrigin(x - back, y - down)
            *first, last = font_runs(printable(text), shape.bold)
            for name, letters in (*first, last):
                if font != (name, size):
                    font = (name, size)
                    writing.setFont(name, size * mm)
                # Unlike textOut, textLine does not measure what it writes.
                (writing.textOut if first else writing.textLine)(letters)
        self._canvas.drawText(writing)


@cache
def _colour(ink: Ink) -> Color:
    return HexColor(LIGHT[ink])
