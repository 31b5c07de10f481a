"""The bill of materials, where prices and discounts can be typed over."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent

from fabricdesigner.analysis.bill.terms import set_lead_time, set_supplier
from fabricdesigner.analysis.result import Analysis, BillLine
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import listed, number, plural
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.pricing import set_list_price, set_pricing
from fabricdesigner.ui.panels.bill_bar import BillBar
from fabricdesigner.ui.panels.edit_table import EditTable
from fabricdesigner.ui.properties.property import flag_text
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.text import parsing
from fabricdesigner.ui.text.money import money, price_caveat, without_sign
from fabricdesigner.ui.widgets.basic import Choice, Panel, button, column, label, row, tooltip
from fabricdesigner.ui.widgets.tables import TableColumn

_DESCRIPTION, _DESCRIPTION_PX = 1, 160  # its column, and its least width
_HIDDEN = {  # by each choice of columns
    "Prices": ("Customer supplies", "Order code", "To order", "Supplier", "Lead weeks"),
    "Ordering": ("Quantity", "Spares", "List price", "Discount", "Total", "Caution"),
    "All columns": (),
}
_SUPPLIED = "customer-supplied"


class BillPanel(Panel):
    """The Bill tab: a row for each part, with the total under it."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._currency = ""
        self.table = EditTable[BillLine]("Bill", self._columns(), document, "Part")
        self.table.empty = "The bill fills as you add equipment."
        self.total = label(style="heading")
        self.note = label(style="muted", wrap=True)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.pricing_button = button("Pricing…", lambda: document.command_requested.emit("pricing"))
        self.import_button = button(
            "Import prices…", lambda: document.command_requested.emit("price_list")
        )
        self.bar = bar = BillBar(document, self.table, self._show, self.note)
        self.columns = Choice({name: name for name in _HIDDEN}, 9)
        self.columns.setAccessibleName("Columns")
        self.columns.currentIndexChanged.connect(lambda _: self._show_columns())
        self.table.setWordWrap(True)
        self.table.verticalHeader().setMinimumSectionSize(
            self.table.verticalHeader().defaultSectionSize()
        )
        self._refit = QTimer(self, singleShot=True)
        self._refit.timeout.connect(self._fit_rows)
        self.table.viewport().installEventFilter(self)
        self.table.horizontalHeader().sortIndicatorChanged.connect(lambda *_: self._refit.start())
        self.table.horizontalHeader().sectionResized.connect(self._column_resized)
        self._show_columns()
        foot = row(
            column(self.total, row(bar.category, self.columns), gap=2),
            explanation := column(self.note, bar, gap=0),
            column(bar.exclusions_button, self.import_button, gap=2),
            column(bar.rules_button, self.pricing_button, gap=2),
            margin=3,
            grow=explanation,
        )
        self.setLayout(column(self.table, foot, gap=0, grow=self.table))
        document.solved.connect(self._show)

    def _columns(self) -> list[TableColumn[BillLine]]:
        def amount(title: str, width: int, field: str) -> TableColumn[BillLine]:
            read: Callable[[BillLine], float | None] = attrgetter(field)

            def text(line: BillLine) -> str:
                value = read(line)
                return "" if value is None else money(value, self._currency, cents=True)

            change = _for_each(_set_price) if title == "List price" else None
            return TableColumn(title, width, text, lambda line: read(line) or 0, change=change)

        return [
            TableColumn("Part", 170, lambda line: line.part, tip=_tooltip, is_name=True),
            TableColumn(
                "Description", _DESCRIPTION_PX, lambda line: line.description, tip=_tooltip
            ),
            TableColumn("Quantity", 66, lambda line: f"{line.quantity:,}", lambda a: a.quantity),
            TableColumn("Spares", 54, lambda line: f"{line.spares:,}", lambda a: a.spares),
            amount("List price", 76, "list_price"),
            TableColumn(
                "Discount",
                66,
                lambda line: f"{number(100 * line.discount)}%" if line.discount else "",
                lambda line: line.discount,
                change=_for_each(_set_discount),
            ),
            amount("Total", 96, "total"),
            TableColumn("Caution", 190, _cautions, tip=_tooltip),
            TableColumn(
                "Customer supplies",
                124,
                lambda line: flag_text(_SUPPLIED in line.marks),
                change=_for_each(_set_supplied),
            ),
            TableColumn("Order code", 150, lambda line: line.order_code, is_name=True),
            TableColumn("To order", 66, lambda a: f"{a.to_order:,}", lambda a: a.to_order),
            TableColumn("Supplier", 110, lambda line: line.supplier, change=_set_suppliers),
            TableColumn(
                "Lead weeks",
                84,
                lambda line: "" if line.lead_weeks is None else number(line.lead_weeks),
                lambda line: line.lead_weeks or 0,
                change=_set_lead_times,
            ),
        ]

    def _show_columns(self) -> None:
        hidden = _HIDDEN[self.columns.currentData()]
        for nth, one in enumerate(self.table.rows.columns):
            self.table.setColumnHidden(nth, one.title in hidden)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Give the description the width that is left, and each row the height for its words."""
        table = self.table
        others = table.horizontalHeader().length() - table.columnWidth(_DESCRIPTION)
        table.setColumnWidth(_DESCRIPTION, max(table.viewport().width() - others, _DESCRIPTION_PX))
        for nth in range(len(table.rows.rows)):
            table.setRowHeight(nth, table.sizeHintForRow(nth) + 5)

    def _column_resized(self, nth: int) -> None:
        if nth != _DESCRIPTION:
            self._refit.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width():
            self._refit.start()
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        figures = self._document.figures
        self._currency = figures.design.pricing.currency if figures else ""
        self.table.rows.show(self.bar.lines())
        self._fit_rows()
        self.bar.explain()
        self.total.setText(money(figures.analysis.totals.cost, self._currency) if figures else "")
        self.note.setText(self._costs_by_network(figures.analysis) if figures else "")
        costs = figures.analysis.costs if figures else {}
        details = (
            f"{_network(name)}: {price_caveat(cost) or 'all priced'}"
            for name, cost in costs.items()
        )
        self.note.setToolTip(tooltip("\n".join(details)))

    def _costs_by_network(self, analysis: Analysis) -> str:
        if not analysis.bill:
            return ""
        shares = [
            f"{_network(name)} {money(cost.amount, self._currency)}"
            if cost.amount or not cost.unpriced_lines
            else f"{_network(name)} unpriced"
            for name, cost in analysis.costs.items()
        ]
        kinds = dict.fromkeys(one.kind for one in analysis.bill if one.unit_price is None)
        names = listed(["other items" if kind == "other" else plural(kind) for kind in kinds], 6)
        caveat = price_caveat(analysis.totals) + f" ({names})" * bool(kinds)
        if not any(analysis.costs):  # no network yet, so there are no shares to list
            return f"The total includes spares. {caveat}"
        return f"With spares: {', '.join(shares)}. {caveat}"


def _network(name: str) -> str:
    return NETWORK_NAMES.get(name, name or "the rest")


def _cautions(line: BillLine) -> str:
    price = ["unpriced"] if line.unit_price is None else ["estimate"] * line.estimate
    price += ["stand-in"] * line.stand_in
    return "; ".join((*price, *line.marks))


def _tooltip(line: BillLine) -> str:
    notes = (f"Counted from: {line.counted_from}", f"Source: {line.source}", _cautions(line))
    return "\n".join(filter(None, (line.part, line.description, *notes)))


def _for_each(
    write: Callable[[Design, BillLine, str], Design],
) -> Callable[[Design, Sequence[tuple[BillLine, str]]], Design]:
    """Turn a function that sets one line into one that sets every edited cell of a column."""

    def change(design: Design, cells: Sequence[tuple[BillLine, str]]) -> Design:
        for line, text in cells:
            if not line.key:
                raise FabricError(f"“{line.part}” is a free line; change it under Pricing")
            design = write(design, line, text.strip())
        return design

    return change


def _set_price(design: Design, line: BillLine, text: str) -> Design:
    """Set a part's list price. Empty text returns to the price of its family or kind."""
    price = parsing.amount(without_sign(text, design.pricing.currency)) if text else None
    return set_list_price(design, line.part, price)


def _set_discount(design: Design, line: BillLine, text: str) -> Design:
    """Set a part's discount. Empty text returns to the discount of its family or kind."""
    discounts = {name: off for name, off in design.pricing.discounts.items() if name != line.part}
    if text:
        discounts[line.part] = parsing.amount(text.removesuffix("%")) / 100
    return set_pricing(design, replace(design.pricing, discounts=discounts))


def _set_supplied(design: Design, line: BillLine, text: str) -> Design:
    others = tuple(name for name in design.pricing.supplied if name != line.part)
    if not parsing.flag(text) and (line.kind in others or line.key in others):
        raise FabricError("the customer supplies all of this kind; change that under Pricing")
    supplied = others + (line.part,) * parsing.flag(text)
    return set_pricing(design, replace(design.pricing, supplied=supplied))


def _set_suppliers(design: Design, cells: Sequence[tuple[BillLine, str]]) -> Design:
    """Set the supplier of parts. Empty text returns to that of the category, or to the maker."""
    for line, text in cells:
        design = set_supplier(design, [line], line.part, text)
    return design


def _set_lead_times(design: Design, cells: Sequence[tuple[BillLine, str]]) -> Design:
    for line, text in cells:
        weeks = parsing.amount(text) if text.strip() else None
        design = set_lead_time(design, [line], line.part, weeks)
    return design
