"""The bill of materials, where prices can be typed over."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from fabricdesigner.analysis.result import BillLine
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.general import set_price
from fabricdesigner.ui import typed
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.panels.metrics import cost_caveat
from fabricdesigner.ui.panels.page import dollars
from fabricdesigner.ui.tables import Column, Table
from fabricdesigner.ui.widgets import Panel, column, label, row

_HINT = "Double-click a unit price to change it"


def _money(amount: float | None) -> str:
    return "" if amount is None else dollars(amount, cents=True)


def _cautions(line: BillLine) -> str:
    price = ["unpriced"] if line.unit_price_usd is None else ["estimate"] * line.estimate
    return "; ".join((*price, *line.marks))


def _about(line: BillLine) -> str:
    return "\n".join(filter(None, (line.description, f"Source: {line.source}", _cautions(line))))


class Bill(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.table = Table[BillLine](
            "Bill",
            [
                Column("Part", 140, lambda line: line.part, tip=_about),
                Column("Description", 0, lambda line: line.description, tip=_about),
                Column("Quantity", 68, lambda line: f"{line.quantity:,}", lambda a: a.quantity),
                Column("Spares", 56, lambda line: f"{line.spares:,}", lambda a: a.spares),
                Column(
                    "Unit price",
                    78,
                    lambda line: _money(line.unit_price_usd),
                    lambda line: line.unit_price_usd or 0,
                    write=self._set_price,
                ),
                Column("Total", 100, lambda a: _money(a.total_usd), lambda a: a.total_usd or 0),
                Column("Caution", 0, _cautions, tip=_about),
            ],
        )
        triggers = QTableView.EditTrigger
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.AnyKeyPressed)
        self.total = label()
        self.total.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.note = label(_HINT, "muted", wrap=True)
        foot = row(self.note, self.total, margin=6, gap=16)
        foot.setStretch(0, 1)
        self.setLayout(column(self.table, foot, gap=0))
        self.table.selectionModel().selectionChanged.connect(self._show_note)
        document.solved.connect(self._show)

    def _show(self) -> None:
        analysis = self._document.figures.analysis if self._document.figures else None
        self.table.rows.show(analysis.bill if analysis else [])
        self._show_note()
        caveat = cost_caveat(analysis.totals) if analysis else ""
        total = f"{dollars(analysis.totals.cost_usd)} with spares" if analysis else ""
        self.total.setText(f"{total}\n{caveat}" if caveat else total)

    def _show_note(self) -> None:
        chosen = self.table.chosen()
        self.note.setText(_about(chosen[0]).replace("\n", " · ") if len(chosen) == 1 else _HINT)

    def _set_price(self, line: BillLine, text: str) -> None:
        """An empty field returns to the catalog's price."""

        def change(design: Design) -> Design:
            return set_price(design, line.part, typed.amount(text) if text.strip() else None)

        self._document.edit(f"Change the price of {line.part}", change)
