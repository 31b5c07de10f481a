"""The pages that an export would have, as pictures for the window to show or print."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from fabricdesigner.basics.notes import receiving_notes
from fabricdesigner.basics.table import CellValue, Column, cell_text
from fabricdesigner.basics.words import counted
from fabricdesigner.documents.column_sets import tables_for
from fabricdesigner.documents.drawings.drawing_set import sheet_picture, sheets_of
from fabricdesigner.documents.drawings.painting.lettering import text_width
from fabricdesigner.documents.drawings.painting.surface import PagePicture, Recorder
from fabricdesigner.documents.drawings.tables import ROW_MM, table
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.labels.pages import LabelPages
from fabricdesigner.documents.view_images import view_picture
from fabricdesigner.drawing.shapes import Rect, Shape, Text
from fabricdesigner.schedule.sheets.cabling import PULL_LIST

_FIRST_ROWS = 40
_ORDER_MM = 190, 130  # the least size of the order's summary
_ORDER_ROW_MM = 6


class PreviewPages(NamedTuple):
    titles: list[str]
    summary: str
    picture: Callable[[int], PagePicture]


def pages_of(handover: Handover, format: str | None, on_screen: bool) -> PreviewPages:
    """Return the pages of a format. For None, the hand-over set, they are its drawings."""
    if format in ("svg", "png"):
        title = handover.options.view.capitalize()
        return PreviewPages([title], "", lambda _: view_picture(handover))
    if format == "order":
        return _order_summary(handover)
    if format == "labels":
        labels = LabelPages(handover)
        titles = [f"Page {nth + 1}" for nth in range(labels.count)]
        summary = f"{counted(len(labels.labels), 'label')} on {counted(labels.count, 'page')}"
        return PreviewPages(titles, summary, partial(labels.picture, outlined=on_screen))
    cables = counted(len({leg.cable for leg in handover.legs}), "cable")
    summary = f"{cables}, {counted(len(handover.racks), 'rack')}"
    if format in ("xlsx", "csv", "viewer"):
        title = "The viewer's first cables" if format == "viewer" else "The pull list's first rows"
        return PreviewPages([title], summary, lambda _: _first_rows(handover))
    sheets = sheets_of(handover)
    titles = [f"{sheet.number}  {sheet.title}" for sheet in sheets]
    summary += f", {counted(len(sheets), 'page')}"
    return PreviewPages(titles, summary, partial(sheet_picture, handover, sheets))


def _first_rows(handover: Handover) -> PagePicture:
    sheet = tables_for(handover)[PULL_LIST.title]
    kept = [at for at, column in enumerate(sheet.columns) if column.printed]
    rows = [
        ["" if row[at] is None else str(row[at]) for at in kept]
        for row in islice(sheet.rows, _FIRST_ROWS)
    ]
    headers = [sheet.columns[at].header for at in kept]
    width = sum(
        max(text_width(text, 2.7, bold=True) for text in texts) + 3
        for texts in zip(headers, *rows, strict=True)
    )
    recorder = Recorder(width + 10, (_FIRST_ROWS + 1) * ROW_MM + 10)
    recorder.paint(table(Rect(5, 5, width, 0), [Column(header) for header in headers], rows))
    return recorder.picture


def _order_summary(handover: Handover) -> PreviewPages:
    """Return one page with the suppliers and totals of each phase."""
    # Imported here, as no other preview needs openpyxl.
    from fabricdesigner.documents.order.phases import order_phases
    from fabricdesigner.documents.order.summary import phase_rows, summary_columns
    from fabricdesigner.documents.order.suppliers import document_title, supplier_orders

    with receiving_notes(lambda _: None):  # the export gives them
        phases = order_phases(handover)
    orders, columns = supplier_orders(phases, handover.options.supplier), summary_columns(handover)
    (width, height), y = _ORDER_MM, 20.0
    shapes: list[Shape] = [Text(8, 12, document_title(handover), 5, "text", bold=True)]
    for phase in phases:
        if phase.title:
            shapes.append(Text(8, y + 2, phase.title, 3.4, "text", bold=True))
            y += _ORDER_ROW_MM
        rows = [
            [_order_cell(value, column) for value, column in zip(row, columns, strict=True)]
            for row in phase_rows(handover, phase, orders)
        ]
        shapes += table(Rect(8, y, width - 16, 0), columns, rows, _ORDER_ROW_MM, size=3)
        y += (len(rows) + 2) * _ORDER_ROW_MM
    recorder = Recorder(width, max(y, height))
    recorder.paint(shapes)
    suppliers = counted(len({order.supplier for order in orders}), "supplier")
    summary = f"{counted(sum(len(order.lines) for order in orders), 'line')}, {suppliers}"
    return PreviewPages(["Suppliers and totals"], summary, lambda _: recorder.picture)


def _order_cell(value: CellValue, column: Column) -> str:
    is_amount = column.kind == "money" and isinstance(value, int | float)
    return f"{value:,.2f}" if is_amount else cell_text(value)
