"""Tables that run on from column to column and from sheet to sheet."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from fabricdesigner.basics.table import Table, cell_text
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.sheet import BODY, Draw, footnotes, heading
from fabricdesigner.documents.drawings.tables import largest_letters, least_width, table
from fabricdesigner.drawing.shapes import Rect, Text

_CAPTION_MM = 7
_GAP_MM = 5
_LARGE_ROW_MM = 6.1
_ROOMY_ROWS_MM = (5.8, 5.2, 4.6)


class FlowedTable(NamedTuple):
    """A table and its layout on the sheets."""

    table: Table
    across: int = 1  # how many parts of it stand side by side
    pitch: float = 4.4  # the height of a row, in millimetres
    links: Sequence[str] = ()  # the sheet that each row leads to
    size: float = 0  # of its letters, where the usual size for its pitch is not wanted
    widths: Sequence[float] = ()  # of the parts that stand side by side, where they are not alike


class _TablePart(NamedTuple):
    block: FlowedTable
    top: float
    first: int  # the place of its first row in the whole table
    rows: list[list[str]]


def flow(
    title: str,
    about: str,
    blocks: Sequence[FlowedTable],
    notes: Sequence[str] = (),
    taken: float = 0,
) -> list[Draw]:
    """Lay tables out one under another, and return a function that draws each page.

    Every page has the heading and the notes. The first keeps `taken` millimetres free under its
    heading.
    """
    pages: list[list[_TablePart]] = [[]]
    top = BODY.y + taken
    for block in blocks:
        done, texts = 0, [list(map(cell_text, row)) for row in block.table.rows]
        while done < len(texts):
            top += _CAPTION_MM * bool(block.table.title)
            lines = int((BODY.y + BODY.height - top) / block.pitch) - 1
            if lines < min(3, len(texts) - done):
                pages.append([])
                top = BODY.y
                continue
            rows = texts[done : done + lines * block.across]
            pages[-1].append(_TablePart(block, top, done, rows))
            done += len(rows)
            top = top + (ceil(len(rows) / block.across) + 1) * block.pitch + 3
    return [partial(_draw, title=title, about=about, notes=notes, parts=one) for one in pages]


def tables_height(blocks: Sequence[FlowedTable]) -> float:
    """Return the paper that some tables take, one under another."""
    counts = ((len(list(block.table.rows)), block) for block in blocks)
    return sum(
        _CAPTION_MM * bool(block.table.title) + (ceil(rows / block.across) + 1) * block.pitch + 3
        for rows, block in counts
        if rows
    )


def enlarged(blocks: Sequence[FlowedTable], room: float) -> Sequence[FlowedTable]:
    """Return the tables in large letters, if they then fit in this height."""
    larger = [block._replace(pitch=_LARGE_ROW_MM) for block in blocks]
    return larger if tables_height(larger) <= room else blocks


def filling_sheet(blocks: Sequence[FlowedTable]) -> list[FlowedTable]:
    """Return the tables in the largest letters with which they fit on one sheet, if any do."""
    for pitch in _ROOMY_ROWS_MM:
        larger = [one._replace(pitch=pitch) for one in blocks]
        if tables_height(larger) <= BODY.height:
            return [*map(_in_largest_letters, larger)]
    return [*map(_in_largest_letters, blocks)]


def _in_largest_letters(block: FlowedTable) -> FlowedTable:
    """Give a table one size of letters, at which each of its parts fits its width."""
    columns, rows = block.table.columns, [list(map(cell_text, row)) for row in block.table.rows]
    gutters = least_width(columns, (), 0)
    fitting = (table_width(block.across) - gutters) / (least_width(columns, rows, 1) - gutters)
    return block._replace(size=max(min(fitting - 0.01, largest_letters(block.pitch)), SMALL_MM))


def table_width(across: int) -> float:
    """Return the width of a table when `across` of them stand side by side."""
    return (BODY.width + _GAP_MM) / across - _GAP_MM


def _draw(
    pen: Surface, title: str, about: str, notes: Sequence[str], parts: list[_TablePart]
) -> None:
    pen.paint([*heading(title, about), *footnotes(notes)])
    for block, top, done, rows in parts:
        shown = block.table
        ruled_by = shown.headers.index(shown.ruled_by) if shown.ruled_by else None
        caption = f"{shown.title}, continued" if done and shown.title else shown.title
        pen.paint([Text(BODY.x, top - 3.2, caption, 3.6, "text", "start", BODY.width, True)])
        lines, pitch = ceil(len(rows) / block.across), block.pitch
        width = table_width(block.across)
        for nth, first in enumerate(range(0, len(rows), lines)):
            area = Rect(BODY.x + nth * (width + _GAP_MM), top, width, 0)
            if block.widths:
                left = BODY.x + sum(block.widths[:nth]) + nth * _GAP_MM
                area = Rect(left, top, block.widths[nth], 0)
            some = rows[first : first + lines]
            pen.paint(table(area, shown.columns, some, pitch, ruled_by, block.size))
            for line, target in enumerate(block.links[done + first :][: len(some)], 1):
                pen.link(area._replace(y=top + line * pitch, height=pitch), target)
