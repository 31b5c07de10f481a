"""A table's sheet: its header, widths and cell styles, and its rows as the file stores them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.documents.workbook.looks import fill, font, rule
from fabricdesigner.exchange.cells import TEXT_FORMAT, Value, cell, cell_xml
from fabricdesigner.exchange.sheets import Column, Kind, Row, Sheet

_KINDS: dict[Kind, tuple[str, Literal["left", "center", "right"]]] = {
    "text": (TEXT_FORMAT, "left"),
    "prose": ("General", "left"),  # Excel shows long text as ### under the text format
    "index": ("General", "center"),
    "count": ("#,##0", "right"),
    "number": ("General", "right"),
    "metres": ("0.00", "right"),
    "tenths": ("#,##0.0", "right"),
    "money": ('"$"#,##0.00', "right"),
}
_PAGE_WIDTH = 175  # in characters: what prints on landscape A4 at a size that is easy to read
_PROSE_WIDTHS = (34, 80)
_TEXT_WIDTH = 70


class Table(NamedTuple):
    rows: list[Row]
    styles: list[int]  # of each column's cells
    extent: str  # such as A1:F20


def lay_out(page: Worksheet, sheet: Sheet, rows: list[Row]) -> Table:
    """Give the page everything but its rows."""
    letters = [get_column_letter(nth) for nth in range(1, len(sheet.columns) + 1)]
    widths = _widths(sheet.columns, rows)
    for letter, width in zip(letters, widths, strict=True):
        page.column_dimensions[letter].width = width
    page.row_dimensions[1].height = 30
    page.freeze_panes = "B2"
    page.print_title_rows = "1:1"
    extent = page.auto_filter.ref = f"A1:{letters[-1]}{len(rows) + 1}"
    if sheet.ruled_by and rows:
        # As a condition, the rules follow the rows when the user sorts them.
        by = letters[[column.header for column in sheet.columns].index(sheet.ruled_by)]
        ruled = DifferentialStyle(border=Border(bottom=rule("outline")))
        condition = Rule("expression", dxf=ruled, formula=[f"${by}2<>${by}3"])
        page.conditional_formatting.add(f"A2:{letters[-1]}{len(rows) + 1}", condition)
    headers, styles = [], []
    for column, width in zip(sheet.columns, widths, strict=True):
        number_format, side = _KINDS[column.kind]
        edge = rule("panel.line") if column.starts_group else None
        indent = int(side == "left" and column.starts_group)
        header, body = cell(page, column.header), cell(page, None)
        header.font, header.fill = font(bold=True), fill("rack.frame")
        header.border = Border(left=edge, bottom=rule("outline"))
        # At the top, a header stays clear of its filter button.
        header.alignment = Alignment(
            side, "top", wrap_text=True, indent=max(indent, int(side == "right"))
        )
        wraps = column.kind == "prose" or width >= _TEXT_WIDTH
        body.font, body.number_format = font(), number_format + "_)_)" * (side == "right")
        body.border = Border(left=edge, bottom=rule("rule"))
        body.alignment = Alignment(side, "top", wrap_text=wraps, indent=indent)
        headers.append(header)
        styles.append(body.style_id)
    page.append(headers)
    return Table(rows, styles, extent)


def rows_xml(table: Table) -> Iterator[str]:
    """Values repeat down a column, so each is turned into XML once."""
    columns = [
        (f'<c r="{get_column_letter(nth)}', _Cells(style))
        for nth, style in enumerate(table.styles, 1)
    ]
    for nth, row in enumerate(table.rows, 2):
        at = str(nth)
        cells = [
            f'{start}{at}"{known[value]}'
            for (start, known), value in zip(columns, row, strict=True)
        ]
        yield f'<row r="{at}">{"".join(cells)}</row>'


class _Cells(dict[Value, str]):
    def __init__(self, style: int) -> None:
        self._style = style

    def __missing__(self, value: Value) -> str:
        self[value] = xml = cell_xml(value, self._style)
        return xml


def _widths(columns: tuple[Column, ...], rows: list[Row]) -> list[float]:
    """As wide as the widest cell; prose wraps, and shares what is left of the page."""
    wanted = []
    for nth, column in enumerate(columns):
        values = {row[nth] for row in rows} - {None}
        header = len(column.header) + (2 if _KINDS[column.kind][1] == "right" else 1)
        wanted.append(max(_width(values, column.kind), header, 5) + column.starts_group)
    prose = [nth for nth, column in enumerate(columns) if column.kind == "prose"]
    widths = [0 if nth in prose else min(width, _TEXT_WIDTH) for nth, width in enumerate(wanted)]
    least, most = _PROSE_WIDTHS
    for done, nth in enumerate(sorted(prose, key=wanted.__getitem__)):
        share = (_PAGE_WIDTH - sum(widths)) / (len(prose) - done)
        widths[nth] = min(max(wanted[nth], 12), max(share, least), most)
    return widths


def _width(values: set[Value], kind: Kind) -> float:
    """In the workbook's measure, the width of a digit."""
    if _KINDS[kind][1] == "right":
        places = 0 if kind == "count" else 1 if kind in ("number", "tenths") else 2
        return max((len(f"{value:,.{places}f}") for value in values), default=0) + 4
    longest = sorted(map(str, values), key=len)[-50:]
    return max((sum(map(_letter_width, text)) for text in longest), default=0) + 1.5


def _letter_width(letter: str) -> float:
    if letter >= "\u2e80":  # East Asian
        return 2
    return (
        1.5
        if letter in "MWmw"
        else 1.1
        if letter.isupper()
        else 0.5
        if letter in " .,:;il"
        else 0.92
    )
