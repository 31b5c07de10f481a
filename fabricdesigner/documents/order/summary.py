"""The order's table of suppliers and totals, for its first sheet and for the preview."""

from fabricdesigner.analysis.result import BillLine
from fabricdesigner.basics.table import Column, Row
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.order.phases import OrderPhase
from fabricdesigner.documents.order.suppliers import SupplierOrder, total_of


def summary_columns(handover: Handover) -> list[Column]:
    columns = [
        Column("Supplier", least_width=32 if handover.prices else 48),
        Column("Lines", "count", least_width=9),
    ]
    if not handover.prices:
        return [*columns, Column("Sheet", least_width=42)]
    return [
        *columns,
        Column(f"Total ({handover.design.pricing.currency})", "money", least_width=19),
        Column("Unpriced lines", "count", least_width=12),
        Column("Estimated lines", "count", least_width=12),
        Column("Longest lead time (weeks)", "number", least_width=15),
    ]


def summary_row(handover: Handover, title: str, lines: list[BillLine], sheet: str = "") -> Row:
    """Return the figures of some lines of the order."""
    if not handover.prices:
        return title, len(lines), sheet
    total, weeks = total_of(lines), [x.lead_weeks for x in lines if x.lead_weeks is not None]
    return (
        *(title, len(lines), "unpriced" if total is None else total),
        *(sum(x.unit_price is None for x in lines), sum(x.estimate for x in lines)),
        max(weeks, default=None),
    )


def phase_rows(handover: Handover, phase: OrderPhase, orders: list[SupplierOrder]) -> list[Row]:
    """Return a row for each supplier of a phase, and last the phase's total."""
    own = [order for order in orders if order.phase is phase]
    title = f"Total of phase {phase.number}" if phase.number else "Total"
    return [
        *(summary_row(handover, one.supplier, one.lines, one.sheet) for one in own),
        summary_row(handover, title, [line for one in own for line in one.lines]),
    ]
