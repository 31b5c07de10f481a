"""The dialog that reads a quote, with a preview of its rows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from fabricdesigner.basics.errors import FabricError, at_place
from fabricdesigner.basics.words import counted
from fabricdesigner.exchange.tables.mapping import ColumnMapping
from fabricdesigner.quotes.layout import QUOTE
from fabricdesigner.quotes.reading import Quote, QuotedRow, read_quote
from fabricdesigner.ui.forms.table_dialog import TableDialog, currency_row
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.text import parsing
from fabricdesigner.ui.widgets.tables import RowTable, TableColumn


def money_text(amount: float | None) -> str:
    return "" if amount is None else f"{amount:,.2f}"


_COLUMNS: list[TableColumn[QuotedRow]] = [
    TableColumn("Row", 90, lambda one: one.place, is_name=True),
    TableColumn("Part", 200, lambda one: ", ".join(one.names), is_name=True),
    TableColumn("Quantity", 80, lambda one: f"{one.quantity:,}", lambda one: one.quantity),
    TableColumn(
        "Net price", 100, lambda one: money_text(one.unit_price), lambda one: one.unit_price or 0
    ),
    TableColumn("Description", 0, lambda one: one.description),
]


class QuoteDialog(TableDialog):
    """Shows what was read from a quote, and asks for its currency and rate."""

    def __init__(self, frame: Frame, path: Path, take: Callable[[Quote], None]) -> None:
        super().__init__(frame.window, "Check a quote", "Check", QUOTE, frame.jobs, [path])
        self._pricing, self._take = frame.document.design.pricing, take
        self._quote = Quote(str(path), "", ())
        self.currency, self.rate = QLineEdit(), QLineEdit()
        about = f"The rate is for comparing and saving its prices in {self._pricing.currency}."
        terms = currency_row(self.currency, self.rate, about, self.check)
        self.begin(RowTable("Rows found", _COLUMNS), terms)

    def start_reading(self, mapping: ColumnMapping | None) -> Job:
        return self.run(read_quote, self.paths[0], mapping)

    def present(self, result: Quote) -> None:
        if result.currency != self._quote.currency or not self.currency.text():
            self.currency.setText(result.currency or self._pricing.currency)
        self._quote = result
        self.preview.rows.show(result.rows)
        self.summary.setText(f"The quote has {counted(len(result.rows), 'row')} of parts.")
        unstated = [] if result.currency else ["The quote states no currency; check the one below."]
        self.show_notes([*unstated, *result.notes])

    def _with_terms(self) -> Quote:
        currency = self.currency.text().strip().upper()
        if not (len(currency) == 3 and currency.isalpha()):
            raise FabricError(f"'{currency}' is not a currency; use a code such as EUR")
        self.rate.setEnabled(currency not in ("USD", self._pricing.currency))
        with at_place("Rate"):
            typed = self.rate.text().strip() if self.rate.isEnabled() else ""
            rate = parsing.amount(typed) if typed else None
            if rate is not None and rate <= 0:
                raise FabricError("must be above 0")
        return self._quote._replace(currency=currency, per_usd=rate)

    def validate(self) -> None:
        self._with_terms()

    def carry_out(self) -> bool:
        self._take(self._with_terms())
        return True
