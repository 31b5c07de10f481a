"""Putting the order together: its summary, the suppliers' sheets, exclusions and kit lists."""

from pathlib import Path

from openpyxl import Workbook
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.analysis.bill.terms import ANY_SUPPLIER
from fabricdesigner.analysis.result import BillLine
from fabricdesigner.basics.progress import Progress, shares
from fabricdesigner.basics.table import Column
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.order.kits import KIT_LISTS, NO_RACK, SPARES, kit_rows
from fabricdesigner.documents.order.page import OrderPage
from fabricdesigner.documents.order.phases import OrderPhase, order_phases
from fabricdesigner.documents.order.summary import phase_rows, summary_columns, summary_row
from fabricdesigner.documents.order.suppliers import (
    SupplierOrder,
    document_title,
    supplier_orders,
    write_heading,
    write_supplier_sheet,
)
from fabricdesigner.documents.workbook.streaming import streamed_workbook
from fabricdesigner.documents.workbook.styles import set_up_page
from fabricdesigner.documents.workbook.tables import write_table

_MOST_PAGE_BREAKS = 1026  # on a sheet that Excel opens


def write_order(handover: Handover, path: Path, progress: Progress) -> None:
    """Write the order, or without prices the request for quotation. Neither holds the design."""
    phasing, listing = shares(progress, [1, 1])
    phasing(0, "Working out the phases")
    phases = order_phases(handover)
    orders = supplier_orders(phases, handover.options.supplier)
    lines = handover.analysis.bill
    if handover.options.supplier:
        lines = [line for order in orders if order.phase is phases[0] for line in order.lines]
    with streamed_workbook(handover.stamp, path) as book:
        _write_summary(_new_sheet(book, handover, "Summary"), handover, phases, orders)
        for order in orders:
            write_supplier_sheet(_new_sheet(book, handover, order.sheet), handover, order)
        _write_exclusions(_new_sheet(book, handover, "Exclusions"), handover)
        listing(0, "Listing the kits")
        _write_kits(_new_sheet(book, handover, KIT_LISTS.title), handover, lines, listing)


def _new_sheet(book: Workbook, handover: Handover, title: str) -> Worksheet:
    sheet: Worksheet = book.create_sheet(title)
    stamp = handover.stamp._replace(
        scope="Kit list" if title == KIT_LISTS.title else document_title(handover),
        draft="DRAFT" * bool(handover.stamp.draft),
    )
    set_up_page(sheet, stamp, title not in ("Summary", "Exclusions"), handover.options.paper)
    return sheet


def _write_summary(
    sheet: Worksheet, handover: Handover, phases: list[OrderPhase], orders: list[SupplierOrder]
) -> None:
    page = OrderPage(sheet, summary_columns(handover))
    write_heading(page, handover, document_title(handover))
    for phase in phases:
        page.gap()
        if phase.title:
            page.text(phase.title, 12, bold=True)
        page.headers()
        *rows, total = phase_rows(handover, phase, orders)
        for row in rows:
            page.row(row)
        page.row(total, "total")
    if len(phases) > 1 and handover.prices:
        page.gap()
        lines = [line for order in orders for line in order.lines]
        page.row(summary_row(handover, "Both phases", lines), "total")
    page.gap()
    for note in _summary_notes(handover, phases, orders):
        page.text(note)


def _summary_notes(
    handover: Handover, phases: list[OrderPhase], orders: list[SupplierOrder]
) -> list[str]:
    notes = ["Quantities to order include spares. The Exclusions sheet says what is not ordered."]
    if handover.prices:
        notes.append("Totals are net of discounts. They leave out unpriced lines, tax and freight.")
        if any(line.estimate for order in orders for line in order.lines):
            notes.append("An estimated price is no supplier's offer. Get a quote before you order.")
    if not handover.options.supplier:
        if any(order.supplier == ANY_SUPPLIER for order in orders):
            notes.append(f"“{ANY_SUPPLIER}” has the lines for which none has been chosen yet.")
        notes += [note for phase in phases for note in phase.notes]
    what = "phase 1" if len(phases) > 1 else "the order"
    return [
        *notes,
        f"The kit lists share {what} out among the racks. Each cable is listed once, in the "
        f"rack of its end A. What belongs to no one rack comes last, as {NO_RACK} and {SPARES}.",
    ]


def _write_exclusions(sheet: Worksheet, handover: Handover) -> None:
    page = OrderPage(
        sheet, [Column("No.", "number", least_width=7), Column("Not in this order", least_width=92)]
    )
    write_heading(page, handover, "Exclusions")
    page.gap()
    page.headers()
    sheet.print_title_rows = f"{page.rows}:{page.rows}"
    sentences = list(handover.analysis.exclusions)
    if handover.options.supplier:
        sentences.insert(0, "Whatever is ordered from other suppliers.")
    else:
        sentences += [
            f"The customer supplies {x.quantity + x.spares:,} {x.part}: {x.description}."
            for x in handover.analysis.bill
            if not x.to_order
        ]
    for row in enumerate(sentences, 1):
        page.row(row)


def _write_kits(
    sheet: Worksheet, handover: Handover, lines: list[BillLine], progress: Progress
) -> None:
    """Write all kit lists on one sheet, so that it can be filtered, with a page for each rack."""
    rows = list(kit_rows(handover, lines))
    starts = [at for at in range(1, len(rows)) if rows[at][0] != rows[at - 1][0]]
    for at in starts[:_MOST_PAGE_BREAKS]:
        sheet.row_breaks.append(Break(id=at + 1))
    write_table(sheet, KIT_LISTS, rows, progress, handover.options.paper)
