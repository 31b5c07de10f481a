"""A finished page, which any painter can paint and which can cross between processes."""

from typing import NamedTuple

from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text

HAIRLINE_MM = 0.13
BASELINE = 0.36  # below the middle of the line, in font heights
BEFORE = {"start": 0, "middle": 0.5, "end": 1}  # the share of a text that lies before its x


class Picture(NamedTuple):
    """A page for any painter: millimetres of paper, and texts that already fit."""

    width: float
    height: float
    rects: list[tuple[int, Rect]]  # each after its place in the order of painting
    lines: list[tuple[int, Line]]
    texts: list[tuple[int, Text]]
    images: list[tuple[str, Rect]]

    def shapes(self) -> list[Shape]:
        numbered: list[tuple[int, Shape]] = [*self.rects, *self.lines, *self.texts]
        return [shape for _, shape in sorted(numbered, key=lambda pair: pair[0])]
