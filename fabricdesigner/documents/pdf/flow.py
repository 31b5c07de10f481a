"""Tables that run on from column to column and from sheet to sheet."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from fabricdesigner.documents.pdf.sheet import BODY, Draw, footnotes, heading
from fabricdesigner.documents.pdf.surface import Surface
from fabricdesigner.documents.pdf.tables import Column, table
from fabricdesigner.drawing.shapes import Rect, Text

_CAPTION_MM = 7
_GAP_MM = 5


class Block(NamedTuple):
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    across: int = 1  # tables side by side
    ruled_by: int | None = None
    pitch: float = 4.4
    links: Sequence[str] = ()  # the sheet that each row leads to


class _Piece(NamedTuple):
    block: Block
    top: float
    rows: range


def flow(
    title: str, about: str, blocks: Sequence[Block], notes: Sequence[str] = (), taken: float = 0
) -> list[Draw]:
    """The first sheet keeps `taken` millimetres free under its heading."""
    pages: list[list[_Piece]] = [[]]
    top = BODY.y + taken
    for block in blocks:
        done = 0
        while done < len(block.rows):
            top += _CAPTION_MM * bool(block.caption)
            lines = int((BODY.y + BODY.height - top) / block.pitch) - 1
            if lines < min(3, len(block.rows) - done):
                pages.append([])
                top = BODY.y
                continue
            rows = range(done, min(done + lines * block.across, len(block.rows)))
            pages[-1].append(_Piece(block, top, rows))
            done, top = rows.stop, top + (ceil(len(rows) / block.across) + 1) * block.pitch + 3
    return [partial(_draw, title=title, about=about, notes=notes, pieces=one) for one in pages]


def table_width(across: int) -> float:
    return (BODY.width + _GAP_MM) / across - _GAP_MM


def _draw(pen: Surface, title: str, about: str, notes: Sequence[str], pieces: list[_Piece]) -> None:
    pen.paint([*heading(title, about), *footnotes(notes)])
    for block, top, rows in pieces:
        caption = block.caption + ", continued" * bool(rows.start and block.caption)
        pen.paint([Text(BODY.x, top - 3.2, caption, 3.6, "text", "start", BODY.width, True)])
        lines, pitch = ceil(len(rows) / block.across), block.pitch
        width = table_width(block.across)
        for nth, first in enumerate(rows[::lines]):
            area = Rect(BODY.x + nth * (width + _GAP_MM), top, width, 0)
            some = slice(first, min(first + lines, rows.stop))
            pen.paint(table(area, block.columns, block.rows[some], pitch, block.ruled_by))
            for line, target in enumerate(block.links[some], 1):
                pen.link(area._replace(y=top + line * pitch, height=pitch), target)
