"""A table's sheet: its header, widths and cell styles, and its rows as the file stores them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.documents.workbook.looks import A3, fill, font, rule
from fabricdesigner.documents.workbook.measures import (
    PAGE_WIDTH,
    WIDEST,
    column_widths,
    wrapped_lines,
)
from fabricdesigner.exchange.cells import TEXT_FORMAT, Value, cell, cell_xml
from fabricdesigner.exchange.sheets import Kind, Row, Sheet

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
_PAD = "_)_)"  # in a number format: keeps figures off the rule to their right
_LINE_PT, _TALLEST_PT = 13, 409


class Table(NamedTuple):
    rows: list[Row]
    styles: list[int]  # of each column's cells
    wrapping: list[tuple[int, float]]  # each column that wraps, and its width
    extent: str  # such as A1:F20


def lay_out(page: Worksheet, sheet: Sheet, rows: list[Row]) -> Table:
    """Give the page everything but its rows."""
    letters = [get_column_letter(nth) for nth in range(1, len(sheet.columns) + 1)]
    widths = column_widths(sheet.columns, rows)
    for letter, width in zip(letters, widths, strict=True):
        page.column_dimensions[letter].width = width
    if sum(widths) > PAGE_WIDTH:
        page.page_setup.paperSize = A3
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
    headers, styles, wrapping = [], [], []
    for nth, (column, width) in enumerate(zip(sheet.columns, widths, strict=True)):
        number_format, side = _KINDS[column.kind]
        edge = rule("panel.line") if column.starts_group else None
        indent = int(side == "left" and column.starts_group)
        header, body = cell(page, column.header), cell(page, None)
        header.font, header.fill = font(bold=True), fill("rack.frame")
        header.border = Border(left=edge, bottom=rule("outline"))
        # At the top, a header stays clear of its filter button.
        header.alignment = Alignment(side, "top", indent=indent)
        header.number_format = TEXT_FORMAT + _PAD * (side == "right")
        wraps = column.kind == "prose" or width >= WIDEST
        if wraps:
            wrapping.append((nth, width - indent))
        body.font, body.number_format = font(), number_format + _PAD * (side == "right")
        body.border = Border(left=edge, bottom=rule("rule"))
        body.alignment = Alignment(side, "top", wrap_text=wraps, indent=indent)
        headers.append(header)
        styles.append(body.style_id)
    page.append(headers)
    return Table(rows, styles, wrapping, extent)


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
        lines = max([1] + [wrapped_lines(str(row[c]), width) for c, width in table.wrapping])
        height = (
            f' ht="{min(lines * _LINE_PT + 2, _TALLEST_PT)}" customHeight="1"' if lines > 1 else ""
        )
        yield f'<row r="{at}"{height}>{"".join(cells)}</row>'


class _Cells(dict[Value, str]):
    def __init__(self, style: int) -> None:
        self._style = style

    def __missing__(self, value: Value) -> str:
        self[value] = xml = cell_xml(value, self._style)
        return xml
