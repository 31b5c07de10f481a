"""Tables and legends, as shapes."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fabricdesigner.documents.pdf.lettering import SMALL_MM, distinct, text_width
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text

ROW_MM = 4.8
TIGHT_ROW_MM = 3.3
_TEXT_MM = 2.7
_GUTTER_MM = 3
_NARROWEST_MM = 22

ROLE_NAMES = {
    "node": "GPU node",
    "leaf": "leaf",
    "spine": "spine",
    "core": "core",
    "manager": "fabric manager",
    "storage": "storage",
    "service": "management server",
    "pdu": "power",
    "other": "other",
}


class Column(NamedTuple):
    header: str
    anchor: Literal["start", "end"] = "start"
    gives_way: int = 0  # where the table is too wide, the highest is narrowed first; 0 never is
    is_name: bool = False


def table(
    area: Rect, columns: Sequence[Column], rows: Sequence[Sequence[str]], pitch: float = ROW_MM
) -> list[Shape]:
    """A header and a line for each row, from the top of `area` and as wide as it is."""
    size = _TEXT_MM if pitch > 4 else SMALL_MM
    if sum(_wanted(columns, rows, size)) + _GUTTER_MM * len(columns) > area.width:
        size = SMALL_MM
    widths = _widths(columns, rows, size, area.width)
    shapes: list[Shape] = [Rect(area.x, area.y, area.width, pitch, "band")]
    for nth in range(len(rows) + 1):
        y = area.y + (nth + 1) * pitch
        shapes.append(Line(((area.x, y), (area.x + area.width, y)), "rule" if nth else "outline"))
    left = area.x + _GUTTER_MM / 2
    for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
        x = left + width if column.anchor == "end" else left
        texts = [row[at] for row in rows]
        if column.is_name:
            texts = list(map(distinct(texts, SMALL_MM, width).__getitem__, texts))
        shapes += [
            Text(x, area.y + (nth + 0.5) * pitch, text, size, "text", column.anchor, width, not nth)
            for nth, text in enumerate([column.header, *texts])
        ]
        left += width + _GUTTER_MM
    return shapes


def _wanted(columns: Sequence[Column], rows: Sequence[Sequence[str]], size: float) -> list[float]:
    return [
        max(
            [
                text_width(column.header, size, bold=True),
                *(text_width(row[at], size) for row in rows),
            ]
        )
        for at, column in enumerate(columns)
    ]


def _widths(
    columns: Sequence[Column], rows: Sequence[Sequence[str]], size: float, total: float
) -> list[float]:
    widths = _wanted(columns, rows, size)
    spare = total - sum(widths) - _GUTTER_MM * len(columns)
    yielding = [at for at, column in enumerate(columns) if column.gives_way]
    for at in sorted(yielding, key=lambda at: -columns[at].gives_way):
        cut = max(min(-spare, widths[at] - _NARROWEST_MM), 0)
        widths[at] -= cut
        spare += cut
    return [width + spare / len(widths) for width in widths]


def legend(area: Rect, entries: Sequence[tuple[Ink, str]]) -> list[Shape]:
    """Swatches with their meanings, in as many lines as they need."""
    shapes: list[Shape] = []
    x, y = area.x, area.y + 2
    for ink, meaning in entries:
        width = 6.5 + text_width(meaning, SMALL_MM)
        if x + width > area.x + area.width:
            x, y = area.x, y + 4.4
        shapes += [
            Rect(x, y - 1.4, 5, 2.8, ink, "outline"),
            Text(x + 6.5, y, meaning, SMALL_MM, "text"),
        ]
        x += width + 4.5
    return shapes
