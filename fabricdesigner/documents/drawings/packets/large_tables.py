"""Tables in lettering that is at least 8 pt on every paper. A text that is too long wraps."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from fabricdesigner.basics.table import Column
from fabricdesigner.documents.drawings.painting.lettering import CREW_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.painting.text_layout import cell_lines
from fabricdesigner.documents.drawings.sheet import BODY, PAD_MM, TITLE_BLOCK, Draw, heading
from fabricdesigner.drawing.shapes import Anchor, Line, Rect, Shape, Text, text_from

_LINE_MM, _PAD_MM = 4.9, 0.9  # a row is as tall as its lines, and the padding
_GUTTER_MM, _GAP_MM, _CAPTION_MM = 3, 6, 8
_KEPT_WITH_HEADING = 3  # rows


Cells = Sequence[str]


class RowGroup(NamedTuple):
    """Rows under a heading, which is repeated where they run on. They need not have one."""

    rows: Sequence[Cells]
    heading: str = ""
    about: str = ""  # after the heading, in plain letters


class LargeTable(NamedTuple):
    """A table for a crew. A column that is empty in every row is left out."""

    title: str
    columns: Sequence[Column]
    groups: Sequence[RowGroup]
    most_across: int = 1  # how many parts of it may stand side by side, if no cell then wraps


class _ColumnPlace(NamedTuple):
    at: int  # which of a row's cells it shows
    column: Column
    x: float
    width: float
    wraps: bool


class _TableStrip(NamedTuple):
    """A part of a table under one header row: its groups or pieces of them."""

    caption: str
    area: Rect
    places: list[_ColumnPlace]
    groups: list[RowGroup]


def large_flow(
    title: str, about: str, tables: Sequence[LargeTable], notes: Sequence[str]
) -> list[Draw]:
    """Lay tables out one under another, and return a function that draws each page."""
    pages: list[list[_TableStrip]] = [[]]
    top, bottom = BODY.y + 1, BODY.y + BODY.height
    for table in tables:
        left = [group for group in table.groups if group.rows]
        across, width, places = _layout(table) if left else (1, 0, [])
        caption = table.title
        while left:
            if pages[-1] and bottom - top < 8 * _LINE_MM:
                pages.append([])
                top = BODY.y + 1
            top += _CAPTION_MM * bool(caption)
            room = bottom - top - _height(1)
            if across > 1:
                room = _balanced(left, places, width, across, room)
            for nth in range(across):
                taken, used = _take(left, places, width, room)
                if taken:
                    area = Rect(BODY.x + nth * (width + _GAP_MM), top, width, 0)
                    pages[-1].append(_TableStrip(caption * (not nth), area, places, taken))
            top = bottom if left else top + _height(1) + (room if across > 1 else used) + 2
            caption = table.title and f"{table.title}, continued"
    return [partial(_draw, title=title, about=about, notes=notes, strips=one) for one in pages]


def _layout(table: LargeTable) -> tuple[int, float, list[_ColumnPlace]]:
    """Return how many parts of a table stand side by side, their width and their columns."""
    rows = [row for group in table.groups for row in group.rows]
    wanted, least = {}, {}
    for at, (column, cells) in enumerate(zip(table.columns, zip(*rows, strict=True), strict=True)):
        if widest := max(text_width(text, CREW_MM) for text in set(cells)):
            least[at] = text_width(column.header, CREW_MM, bold=True)
            wanted[at] = max(widest, least[at])
    gutters = _GUTTER_MM * len(wanted)
    fitting = int((BODY.width + _GAP_MM) / (sum(wanted.values()) + gutters + _GAP_MM))
    across = min(max(fitting, 1), table.most_across)
    total = (BODY.width + _GAP_MM) / across - _GAP_MM
    # Where there is too little room, the widest columns wrap, so that short IDs stay on one line.
    widths, room = {}, total - gutters
    for done, at in enumerate(sorted(wanted, key=lambda at: wanted[at] - least[at])):
        rest = sum(least[other] for other in wanted if other not in widths)
        widths[at] = min(wanted[at], least[at] + (room - rest) / (len(wanted) - done))
        room -= widths[at]
    places, x = [], _GUTTER_MM / 2
    for at in wanted:
        width = widths[at] + room / len(wanted)
        places.append(_ColumnPlace(at, table.columns[at], x, widths[at], widths[at] < wanted[at]))
        x += width + _GUTTER_MM
    return across, total, places


def _height(lines: int) -> float:
    return lines * _LINE_MM + _PAD_MM


def _row_height(row: Cells, wrapping: list[_ColumnPlace]) -> float:
    return _height(
        max([len(cell_lines(row[one.at], one.width, CREW_MM)) for one in wrapping], default=1)
    )


def _take(
    left: list[RowGroup], places: list[_ColumnPlace], width: float, room: float
) -> tuple[list[RowGroup], float]:
    """Move the rows that fit into `room` out of `left`, and return them and their height."""
    wrapping = [place for place in places if place.wraps]
    taken: list[RowGroup] = []
    used = 0.0
    while left:
        group, count = left[0], 0
        height = used + _heading_height(group, width)
        for row in group.rows:
            tall = _row_height(row, wrapping) if wrapping else _LINE_MM + _PAD_MM
            if height + tall > room + 1e-6 and (count or taken):
                break
            height, count = height + tall, count + 1
        if taken and count < min(_KEPT_WITH_HEADING, len(group.rows)):
            break
        taken.append(group._replace(rows=group.rows[:count]))
        used = height
        if count < len(group.rows):
            about = group.about.removeprefix("continued · ")
            left[0] = RowGroup(group.rows[count:], group.heading, f"continued · {about}")
            break
        del left[0]
    return taken, used


def _balanced(
    left: list[RowGroup], places: list[_ColumnPlace], width: float, across: int, most: float
) -> float:
    """Return the least height at which the rows fill `across` parts, or `most` if they run on."""
    lines = 0
    for group in left:
        lines += len(group.rows) + bool(group.heading)
        if lines * _height(1) > most * across:
            return most
    room = -(-lines // across) * _height(1)
    while room < most:
        rest = list(left)
        for _ in range(across):
            _take(rest, places, width, room)
        if not rest:
            return room
        room += _height(1)
    return most


def _heading_texts(group: RowGroup, width: float) -> list[tuple[float, int, str, bool]]:
    """Return the x, line, text and boldness of each piece of a group's heading."""
    room = width - _GUTTER_MM
    lines = cell_lines(group.heading, room, CREW_MM, bold=True)
    texts = [(0.0, nth, line, True) for nth, line in enumerate(lines)]
    x = text_width(lines[-1], CREW_MM, bold=True) + 2 * _GUTTER_MM
    if not group.about or x + text_width(group.about, CREW_MM) <= room:
        return [*texts, (x, len(lines) - 1, group.about, False)]
    below = enumerate(cell_lines(group.about, room, CREW_MM), len(lines))
    return texts + [(0.0, nth, line, False) for nth, line in below]


def _heading_height(group: RowGroup, width: float) -> float:
    return _height(_heading_texts(group, width)[-1][1] + 1) if group.heading else 0


def _draw(
    pen: Surface, title: str, about: str, notes: Sequence[str], strips: list[_TableStrip]
) -> None:
    shapes = [*heading(title), Text(BODY.x, 25, about, CREW_MM, "text")]
    room = TITLE_BLOCK.x - BODY.x - PAD_MM
    lines = [line for note in notes for line in cell_lines(note, room, CREW_MM)]
    for nth, line in enumerate(lines):
        shapes.append(Text(BODY.x, TITLE_BLOCK.y + 3 + 5.2 * nth, line, CREW_MM, "text"))
    pen.paint(shapes)
    for strip in strips:
        pen.paint(_strip_shapes(strip))


def _strip_shapes(strip: _TableStrip) -> Iterator[Shape]:
    """Draw a part of a table. Its texts come last and together, which paints fastest."""
    (left, y, width, *_), middle = strip.area, (_LINE_MM + _PAD_MM) / 2
    texts = [Text(left, y - 3.6, strip.caption, 5, "text", bold=True)]
    spots: list[tuple[int, float, Anchor, float]] = [
        (at, left + x + room, "end", room * wraps)
        if column.is_figure
        else (at, left + x, "start", room * wraps)
        for at, column, x, room, wraps in strip.places
    ]
    for place, (_, x, anchor, _) in zip(strip.places, spots, strict=True):
        texts.append(Text(x, y + middle, place.column.header, CREW_MM, "text", anchor, bold=True))
    y += _height(1)
    styled = [(*spot, Text(0, 0, "", CREW_MM, "text", spot[2])[3:]) for spot in spots]
    for group in strip.groups:
        if tall := _heading_height(group, width):
            yield Rect(left, y, width, tall, "band")
            for x, nth, text, bold in _heading_texts(group, width):
                place_xy = left + _GUTTER_MM / 2 + x, y + middle + nth * _LINE_MM
                texts.append(Text(*place_xy, text, CREW_MM, "text", bold=bold))
        yield Line(((left, y), (left + width, y)), "outline")
        y = top = y + tall
        for row in group.rows:
            lines = 1
            for at, x, anchor, room, style in styled:
                if not room:
                    texts.append(text_from((x, y + middle, row[at], *style)))
                    continue
                for nth, line in enumerate(cell_lines(row[at], room, CREW_MM)):
                    down = middle + nth * _LINE_MM
                    texts.append(Text(x, y + down, line, CREW_MM, "text", anchor))
                    lines = max(lines, nth + 1)
            y += _height(lines)
            yield Line(((left, y), (left + width, y)), "rule")
        for place in strip.places:
            if place.column.starts_group:
                x = left + place.x - _GUTTER_MM / 2
                yield Line(((x, top), (x, y)), "outline")
    yield from texts
