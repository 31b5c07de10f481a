"""Tables and legends, as shapes."""

from collections.abc import Container, Sequence
from math import floor

from fabricdesigner.basics.table import Column
from fabricdesigner.documents.drawings.painting.lettering import (
    CREW_MM,
    SMALL_MM,
    printed_names,
    text_width,
    whole_name,
)
from fabricdesigner.drawing.inks import role_ink
from fabricdesigner.drawing.shapes import Anchor, Ink, Line, Rect, Shape, Text

ROW_MM = 4.8
TIGHT_ROW_MM = 3.3
_TEXT_MM, _LARGE_MM = 2.7, 3.6
_GUTTER_MM = 3
_LEADING = 1.33  # a row's height in letters' heights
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
    "cdu": "CDU",
    "panel": "patch panel",
    "cable-manager": "cable manager",
    "other": "other",
}


def table(
    area: Rect,
    columns: Sequence[Column],
    rows: Sequence[Sequence[str]],
    pitch: float = ROW_MM,
    ruled_by: int | None = None,
    size: float = 0,
) -> list[Shape]:
    """Draw a header and a line for each row, from the top of `area` and as wide as it is.

    `pitch` is the height of a line. A darker rule is drawn wherever the value in column `ruled_by`
    changes. The letters are `size` high, or as near to that as the width allows. By default they
    suit the pitch.
    """
    asked = size or (_LARGE_MM if pitch > 6 else _TEXT_MM if pitch > 4 else SMALL_MM)
    wanted = _wanted(columns, rows, asked)
    fitting = asked * (area.width - _GUTTER_MM * len(columns)) / (sum(wanted) or 1)
    if fitting < asked:
        size = max(floor(fitting * 10) / 10, SMALL_MM) if size else SMALL_MM
        wanted = [width * size / asked for width in wanted]
    else:
        size = asked
    widths = _widths(columns, wanted, area.width)
    shapes: list[Shape] = [Rect(area.x, area.y, area.width, pitch, "band")]
    for nth in range(len(rows) + 1):
        y = area.y + (nth + 1) * pitch
        dark = not nth
        if ruled_by is not None and 0 < nth < len(rows):
            dark = rows[nth - 1][ruled_by] != rows[nth][ruled_by]
        shapes.append(Line(((area.x, y), (area.x + area.width, y)), "outline" if dark else "rule"))
    left = area.x + _GUTTER_MM / 2
    for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
        x = left + width if column.is_figure else left
        anchor: Anchor = "end" if column.is_figure else "start"
        texts = [row[at] for row in rows]
        if column.is_name and width < wanted[at]:
            texts = list(map(printed_names(texts, SMALL_MM, width).__getitem__, texts))
        cells = [
            Text(x, area.y + (nth + 0.5) * pitch, text, size, "text", anchor, width, not nth)
            for nth, text in enumerate([column.header, *texts])
            if text
        ]
        if (column.is_name or not column.gives_way) and width < wanted[at]:
            cells = [line for cell in cells for line in whole_name(cell, pitch)]
        shapes += cells
        left += width + _GUTTER_MM
    return shapes


def largest_letters(pitch: float) -> float:
    """Return the height of the largest letters that rows of this pitch hold."""
    return max(min(floor(pitch / _LEADING * 10) / 10, CREW_MM), SMALL_MM)


def least_width(
    columns: Sequence[Column], rows: Sequence[Sequence[str]], size: float = SMALL_MM
) -> float:
    """Return the least width of a table at which no text is shortened."""
    return sum(_wanted(columns, rows, size)) + _GUTTER_MM * len(columns)


def _wanted(columns: Sequence[Column], rows: Sequence[Sequence[str]], size: float) -> list[float]:
    """Return the width of the widest text in each column, including its header."""
    widths = []
    for at, column in enumerate(columns):
        cells = [text_width(text, size) for text in {row[at] for row in rows}]
        widths.append(max([text_width(column.header, size, bold=True), *cells]))
    return widths


def _widths(columns: Sequence[Column], wanted: list[float], total: float) -> list[float]:
    """Narrow or widen the wanted column widths so that the table is `total` wide."""
    widths = list(wanted)
    spare = total - sum(widths) - _GUTTER_MM * len(columns)
    narrowable = [at for at, column in enumerate(columns) if column.gives_way]
    for at in sorted(narrowable, key=lambda at: -columns[at].gives_way):
        cut = max(min(-spare, widths[at] - _NARROWEST_MM), 0)
        widths[at] -= cut
        spare += cut
    if spare < 0:
        # Still too wide: the widest columns are narrowed first, so that short IDs stay whole.
        room = total - _GUTTER_MM * len(columns)
        for done, at in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
            widths[at] = min(widths[at], room / (len(widths) - done))
            room -= widths[at]
        return widths
    # Wide columns take more of what is left, so that a tick box stays near its line.
    return [width + spare * width / sum(widths) for width in widths]


def role_legend(left: float, roles: Container[str]) -> list[Shape]:
    """Draw the legend of these device roles, under a sheet's footnote."""
    entries = [(role_ink(role), name) for role, name in ROLE_NAMES.items() if role in roles]
    return legend(Rect(left, 264, 225, 0), entries)


def legend(area: Rect, entries: Sequence[tuple[Ink, str]]) -> list[Shape]:
    """Draw colour swatches with their meanings, in as many lines as they need."""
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
