"""The dialog that imports a supplier's price list."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from fabricdesigner.basics.errors import FabricError, at_place
from fabricdesigner.basics.words import counted, listed, number
from fabricdesigner.exchange.tables.mapping import ColumnMapping
from fabricdesigner.exchange.tables.price_list import PRICE_LIST, PriceList, read_price_list
from fabricdesigner.model.edits.pricing import PriceImport, import_prices
from fabricdesigner.ui.forms.table_dialog import TableDialog, currency_row
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.text import parsing
from fabricdesigner.ui.widgets.tables import RowTable, TableColumn

_ABOUT = "The bill takes this currency. The rate converts the prices that the list lacks."


class PriceListDialog(TableDialog):
    """Shows what a price list matches before it is imported, and asks for currency and rate."""

    def __init__(self, frame: Frame, path: Path) -> None:
        title = "Import a price list"
        super().__init__(frame.window, title, "Import", PRICE_LIST, frame.jobs, [path])
        self._document = frame.document
        self._list = PriceList("", {}, {})
        self._unknown: set[str] = set()
        self.currency, self.rate = QLineEdit(), QLineEdit()
        terms = currency_row(self.currency, self.rate, _ABOUT, self.check)
        self.begin(RowTable("Prices found", self._columns()), terms)

    def _columns(self) -> list[TableColumn[str]]:
        def price(part: str) -> str:
            return number(self._list.prices[part], 4) if part in self._list.prices else ""

        def discount(part: str) -> float:
            return 100 * self._list.discounts.get(part, 0)

        def remark(part: str) -> str:
            return "not in the catalog, and left out" * (part in self._unknown)

        return [
            TableColumn("Part", 300, str),
            TableColumn("Price", 120, price, lambda part: self._list.prices.get(part, 0)),
            TableColumn("Discount %", 100, lambda part: number(discount(part)), discount),
            TableColumn("Remark", 0, remark),
        ]

    def start_reading(self, mapping: ColumnMapping | None) -> Job:
        return self.run(read_price_list, self.paths[0], mapping)

    def present(self, result: PriceList) -> None:
        old = self._document.design.pricing
        if result.currency != self._list.currency or not self.currency.text():
            self.currency.setText(result.currency or old.currency)
            self.rate.setText(f"{old.per_usd:.12g}" * (self.currency.text() == old.currency))
        self._list = result
        parts = list(result.prices | result.discounts)
        self.preview.rows.show(parts)
        self.summary.setText(f"The list names {counted(len(parts), 'part')}.")
        unstated = [] if result.currency else ["The list states no currency; check the one below."]
        self.show_notes([*unstated, *result.notes])

    def _imported(self) -> PriceImport:
        with at_place("Rate"):
            rate = parsing.amount(self.rate.text()) if self.rate.text().strip() else None
            if rate is not None and rate <= 0:
                raise FabricError("must be above 0")
        design, catalog = self._document.design, self._document.catalog
        prices, discounts = self._list.prices, self._list.discounts
        currency = self.currency.text().strip().upper()
        return import_prices(design, catalog, prices, discounts, currency, rate)

    def validate(self) -> None:
        _, matched, unknown = self._imported()
        self._unknown = set(unknown)
        self.preview.viewport().update()
        left = f" Not in the catalog, and left out: {listed(unknown, 8)}." * bool(unknown)
        self.summary.setText(f"The list prices {counted(matched, 'part')}.{left}")

    def carry_out(self) -> bool:
        self._document.commit("Import prices", self._imported().design)
        self._document.command_requested.emit("table_bill")
        return True
