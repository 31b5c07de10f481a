"""The bill's totals, as the workbook and the drawing set both give them."""

from fabricdesigner.analysis.result import Cost
from fabricdesigner.documents.handover import Handover
from fabricdesigner.model.blueprint import NETWORK_NAMES


def money(amount: float | None) -> str:
    return "" if amount is None else f"{amount:,.2f}"


def cost_lines(handover: Handover) -> list[tuple[str, Cost]]:
    """Each network and then the whole; for a scope, only its own total."""
    bill = handover.bill
    total = Cost(
        amount=round(sum(line.total or 0 for line in bill), 2),
        estimated_lines=sum(line.estimate for line in bill),
        unpriced_lines=sum(line.unit_price is None for line in bill),
    )
    if not handover.whole:
        return [("Total of this scope", total)]
    networks = [
        (f"{NETWORK_NAMES.get(name, name).capitalize()} network" if name else "In no network", cost)
        for name, cost in handover.analysis.costs.items()
    ]
    return [*networks, ("Total", total)]
