"""What every sheet has: its paper, border and title block."""

from collections.abc import Callable
from typing import NamedTuple

from fabricdesigner.documents.pdf.lettering import SMALL_MM
from fabricdesigner.documents.pdf.pen import Pen
from fabricdesigner.documents.stamp import MAKER, Stamp
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text

PAPER_NAME, PAPER_MM = "A3", (420, 297)
BORDER = Rect(10, 10, 400, 277)
TITLE_BLOCK = Rect(244, 255, 166, 32)
PAD_MM = 4


class Sheet(NamedTuple):
    key: str  # for bookmarks and links; made from ids, since names may repeat
    section: str  # the bookmark that it is listed under
    title: str
    scale: float | None
    draw: Callable[[Pen], None]


def outline(box: Rect, width: float, ink: str = "outline", dashed: bool = False) -> Line:
    right, bottom = box.x + box.width, box.y + box.height
    corners = ((box.x, box.y), (right, box.y), (right, bottom), (box.x, bottom), (box.x, box.y))
    return Line(corners, ink, width, dashed)


def frame(stamp: Stamp) -> list[Shape]:
    """The border, and all of the title block that is the same on every sheet."""
    x, y = TITLE_BLOCK.x, TITLE_BLOCK.y
    shapes = [
        *_field(Rect(x, y, 166, 12), "Design", stamp.title, 4.2, bold=True),
        *_field(Rect(x, y + 22, 34, 10), "Revision", stamp.revision),
        *_field(Rect(x + 34, y + 22, 32, 10), "Date", stamp.date),
        *_field(Rect(x + 66, y + 22, 60, 10), "Made with", MAKER),
        outline(TITLE_BLOCK, 0.5),
        outline(BORDER, 0.5),
    ]
    if stamp.draft:
        # In the margin, where it can hide nothing.
        box = Rect(BORDER.x + BORDER.width - 166, 3.5, 166, 6.5, "alert")
        middle = box.x + box.width / 2
        shapes += [box, Text(middle, 6.75, stamp.draft, 4.2, "text.reversed", "middle", bold=True)]
    return shapes


def sheet_fields(sheet: Sheet, page: int, pages: int) -> list[Shape]:
    x, y = TITLE_BLOCK.x, TITLE_BLOCK.y
    scale = f"1:{sheet.scale:,g} on {PAPER_NAME}" if sheet.scale else "none"
    return [
        *_field(Rect(x, y + 12, 126, 10), "Drawing", sheet.title, 3.6, bold=True),
        *_field(Rect(x + 126, y + 12, 40, 10), "Scale", scale),
        *_field(Rect(x + 126, y + 22, 40, 10), "Page", f"{page} of {pages}", bold=True),
    ]


def _field(box: Rect, label: str, value: str, size: float = 3.2, bold: bool = False) -> list[Shape]:
    return [
        box._replace(stroke="outline"),
        Text(box.x + 2, box.y + 2.4, label, SMALL_MM, "text.soft"),
        Text(
            box.x + 2,
            box.y + box.height / 2 + 1.8,
            value,
            size,
            "text",
            "start",
            box.width - 4,
            bold,
        ),
    ]
