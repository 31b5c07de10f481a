"""The rulers round a plan of the floor, and the scale bar under it."""

import math
from collections.abc import Iterator
from itertools import count

from fabricdesigner.basics.words import metres, number
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM
from fabricdesigner.documents.drawings.painting.surface import Viewport
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text


def _round_step(least_mm: float) -> int:
    """Return the first of 100, 200, 500, 1000 and so on that is at least `least_mm`."""
    steps = (step * 10**power for power in count(2) for step in (1, 2, 5))
    return int(next(step for step in steps if step >= least_mm))


def rulers(plan: Rect, view: Viewport) -> list[Shape]:
    """Draw a frame round a plan, with metres marked along its top and its left."""
    step = _round_step(16 * view.scale)

    def marks(start: float, length: float, origin: float) -> Iterator[tuple[float, str]]:
        first = (start + 3 - origin) * view.scale / step
        last = (start + length - 3 - origin) * view.scale / step
        for nth in range(math.ceil(first), math.floor(last) + 1):
            yield origin + nth * step / view.scale, number(nth * step / 1000)

    shapes: list[Shape] = [plan._replace(stroke="rule")]
    for x, label in marks(plan.x, plan.width, view.x):
        shapes.append(Line(((x, plan.y - 1.5), (x, plan.y)), "outline"))
        shapes.append(Text(x, plan.y - 3.8, label, SMALL_MM, "text.soft", "middle"))
    for y, label in marks(plan.y, plan.height, view.y):
        shapes.append(Line(((plan.x - 1.5, y), (plan.x, y)), "outline"))
        shapes.append(Text(plan.x - 2.5, y, label, SMALL_MM, "text.soft", "end"))
    return shapes


def scale_bar(x: float, y: float, scale: float) -> list[Shape]:
    """Draw a bar of five equal steps, with its left end at a point of the sheet."""
    step = _round_step(8 * scale)
    wide = step / scale
    shapes: list[Shape] = [
        Rect(x + nth * wide, y, wide, 2, "paper" if nth % 2 else "outline", "outline")
        for nth in range(5)
    ]
    for nth in range(6):
        label = metres(nth * step) if nth == 5 else number(nth * step / 1000)
        shapes.append(Text(x + nth * wide, y + 5, label, SMALL_MM, "text", "middle"))
    return shapes
