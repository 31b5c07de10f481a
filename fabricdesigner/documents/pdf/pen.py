"""Painting shapes on a PDF page."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from reportlab.lib.colors import Color, HexColor
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from fabricdesigner.documents.pdf.lettering import fitted, font_name, printable, text_width
from fabricdesigner.drawing.inks import LIGHT
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text

_HAIRLINE_MM = 0.13
_BASELINE = 0.36  # below the middle of the line, in font heights
_FORM_REACH = 2000  # in points: a form clips whatever lies outside its box


class View(NamedTuple):
    """Where on the sheet a drawing's origin is, and how many times smaller it is drawn."""

    x: float = 0
    y: float = 0
    scale: float = 1

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x / self.scale, self.y + y / self.scale

    def box(self, rect: Rect) -> Rect:
        x, y = self.at(rect.x, rect.y)
        return rect._replace(
            x=x, y=y, width=rect.width / self.scale, height=rect.height / self.scale
        )


SHEET = View()


class Pen:
    def __init__(self, canvas: Canvas, height_mm: float) -> None:
        self._canvas = canvas
        self._height = height_mm
        self._forms: dict[Hashable, str] = {}

    def paint(self, shapes: Iterable[Shape], view: View = SHEET) -> None:
        canvas = self._canvas
        fill: Ink | None = None
        stroke: tuple[Ink, float] | None = None
        for shape in shapes:
            ink = shape.ink if isinstance(shape, Text) else getattr(shape, "fill", None)
            if ink and ink != fill:
                canvas.setFillColor(_colour(fill := ink))
            if isinstance(shape, Text):
                self._text(shape, view)
                continue
            width = shape.width / view.scale if isinstance(shape, Line) else 0
            if shape.stroke and (shape.stroke, width) != stroke:
                stroke = (shape.stroke, width)
                canvas.setStrokeColor(_colour(shape.stroke))
                canvas.setLineWidth(max(width, _HAIRLINE_MM) * mm)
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

    @contextmanager
    def clipped(self, area: Rect) -> Iterator[None]:
        self._canvas.saveState()
        path = self._canvas.beginPath()
        path.rect(*self._on_page(area, SHEET))
        self._canvas.clipPath(path, stroke=0)
        yield
        self._canvas.restoreState()

    def link(self, area: Rect, sheet_key: str) -> None:
        x, y, width, height = self._on_page(area, SHEET)
        self._canvas.linkRect("", sheet_key, (x, y, x + width, y + height), thickness=0)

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

    def _text(self, shape: Text, view: View) -> None:
        text, size = shape.text, shape.size / view.scale
        if shape.max_width is not None:
            text, size = fitted(text, size, shape.max_width / view.scale, shape.bold)
        if not text:
            return
        share = {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
        back, down = text_width(text, size, shape.bold) * share * mm, _BASELINE * size * mm
        x, y = self._point(shape.x, shape.y, view)
        line = self._canvas.beginText(x - back, y - down)
        if shape.turned:
            line.setTextTransform(0, 1, -1, 0, x + down, y - back)
        line.setFont(font_name(shape.bold), size * mm)
        line.textOut(printable(text))
        self._canvas.drawText(line)


@cache
def _colour(ink: Ink) -> Color:
    return HexColor(LIGHT[ink])
