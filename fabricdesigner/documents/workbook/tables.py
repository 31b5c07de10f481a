"""A table's sheet: its header, widths, page set-up and rows.

A style on every cell makes openpyxl take three times as long, so a long table goes without, and
has the sheet's own grid instead.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Literal

from openpyxl.cell import Cell
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.documents.progress import Progress, reporting, silent
from fabricdesigner.documents.workbook.looks import ISO_PAPER, fill, font, rule
from fabricdesigner.documents.workbook.measures import (
    PAGE_WIDTH,
    WIDEST,
    column_widths,
    wrapped_lines,
)
from fabricdesigner.exchange.cells import TEXT_FORMAT, Value, cell, is_plain
from fabricdesigner.exchange.sheets import Column, Kind, Row, Sheet

MOST_STYLED_ROWS = 1500
_KINDS: dict[Kind, tuple[str, Literal["left", "center", "right"]]] = {
    "text": (TEXT_FORMAT, "left"),
    "prose": ("General", "left"),  # Excel shows long text as ### under the text format
    "index": ("General", "center"),
    "count": ("#,##0", "right"),
    "number": ("General", "right"),
    "metres": ("0.00", "right"),
    "tenths": ("#,##0.0", "right"),
    "money": ("#,##0.00", "right"),
    "percent": ("0.0%", "right"),
}
_PAD = "_)_)"  # in a number format: keeps figures off the rule to their right
_LINE_PT, _TALLEST_PT = 13, 409
_HEADER_PT = 42


def write_table(
    page: Worksheet,
    sheet: Sheet,
    rows: list[Row],
    progress: Progress = silent,
    paper: tuple[int, int] = ISO_PAPER,
) -> None:
    """To an empty page of a streamed workbook."""
    styled = len(rows) <= MOST_STYLED_ROWS
    values = list(map(set, zip(*rows, strict=True))) or [set() for _ in sheet.columns]
    widths = column_widths(sheet.columns, values, wrap=styled)
    _set_up(page, sheet, widths, len(rows), paper)
    page.sheet_view.showGridLines = page.print_options.gridLines = not styled
    page.append([_header(page, column) for column in sheet.columns])
    made = _styled(page, sheet.columns, widths, rows) if styled else _bare(page, values, rows)
    for row in reporting(made, len(rows), progress, f"Writing: {sheet.name}"):
        page.append(tuple(row))


def _set_up(
    page: Worksheet, sheet: Sheet, widths: list[float], rows: int, paper: tuple[int, int]
) -> None:
    letters = [get_column_letter(nth) for nth in range(1, len(sheet.columns) + 1)]
    for letter, width in zip(letters, widths, strict=True):
        page.column_dimensions[letter].width = width
    printed = [column.printed for column in sheet.columns]
    page.page_setup.paperSize = paper[sum(compress(widths, printed)) > PAGE_WIDTH]
    if not all(printed):
        page.print_area = f"A1:{letters[sum(printed) - 1]}{rows + 1}"
    page.row_dimensions[1].height = _HEADER_PT
    page.freeze_panes = "B2"
    page.print_title_rows = "1:1"
    extent = page.auto_filter.ref = f"A1:{letters[-1]}{rows + 1}"
    # Streaming readers need to be told the size, which a streamed sheet does not work out.
    page.calculate_dimension = lambda: extent  # type: ignore[method-assign]
    if sheet.ruled_by and rows:
        # As a condition, the rules follow the rows when the user sorts them.
        by = letters[[column.header for column in sheet.columns].index(sheet.ruled_by)]
        ruled = DifferentialStyle(border=Border(bottom=rule("outline")))
        condition = Rule("expression", dxf=ruled, formula=[f"${by}2<>${by}3"])
        page.conditional_formatting.add(f"A2:{letters[-1]}{rows + 1}", condition)


def _dressed(page: Worksheet, column: Column, value: Value, wraps: bool, under: str) -> Cell:
    number_format, side = _KINDS[column.kind]
    made = cell(page, value)
    made.font, made.number_format = font(), number_format + _PAD * (side == "right")
    made.border = Border(
        left=rule("panel.line") if column.starts_group else None, bottom=rule(under)
    )
    indent = int(side == "left" and column.starts_group)
    made.alignment = Alignment(side, "top", wrap_text=wraps, indent=indent)
    return made


def _header(page: Worksheet, column: Column) -> Cell:
    """At the top of a tall row, it stays clear of its filter button."""
    header = _dressed(page, column, column.header, True, "outline")
    header.font, header.fill = font(bold=True), fill("rack.frame")
    header.number_format = TEXT_FORMAT + _PAD * (_KINDS[column.kind][1] == "right")
    return header


def _styled(
    page: Worksheet, columns: Sequence[Column], widths: list[float], rows: list[Row]
) -> Iterator[Sequence[Value | Cell]]:
    wraps = [one.kind == "prose" or w >= WIDEST for one, w in zip(columns, widths, strict=True)]
    # Values repeat down a column, and a streamed cell can be written again and again.
    known: list[dict[Value, Cell]] = [{} for _ in columns]
    models = [_dressed(page, one, None, w, "rule") for one, w in zip(columns, wraps, strict=True)]
    for nth, row in enumerate(rows, 2):
        for value, cells, model in zip(row, known, models, strict=True):
            if value not in cells:
                cells[value] = cell(page, None if value == "" else value, like=model)
        lines = [
            wrapped_lines(str(row[at]), widths[at] - 1.5 * columns[at].starts_group)
            for at in compress(range(len(row)), wraps)
        ]
        if max(lines, default=1) > 1:
            page.row_dimensions[nth].height = min(max(lines) * _LINE_PT + 2, _TALLEST_PT)
        yield [cells[value] for value, cells in zip(row, known, strict=True)]


def _bare(
    page: Worksheet, values: list[set[Value]], rows: list[Row]
) -> Iterator[Sequence[Value | Cell]]:
    awkward = {value for column in values for value in column if not is_plain(value)}
    for row in rows:
        if awkward and not awkward.isdisjoint(row):
            yield [cell(page, value) for value in row]
        else:
            yield row
