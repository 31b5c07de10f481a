"""The panel that holds quotes against the bill, and checks them again as the design changes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from fabricdesigner.analysis.bill.terms import ANY_SUPPLIER
from fabricdesigner.basics.words import listed
from fabricdesigner.catalog.categories import CATEGORY_TITLES
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.quotes import choices
from fabricdesigner.quotes.check import check_quotes
from fabricdesigner.quotes.needs import scope_choices
from fabricdesigner.quotes.prices import AppliedPrices, apply_prices
from fabricdesigner.quotes.reading import Quote
from fabricdesigner.quotes.result import CheckedLine, QuoteCheck
from fabricdesigner.quotes.side_by_side import titles_of
from fabricdesigner.quotes.workbook import write_comparison
from fabricdesigner.ui.features.quotes.map_dialog import map_dialog
from fabricdesigner.ui.features.quotes.read_dialog import money_text
from fabricdesigner.ui.features.quotes.side_by_side import SideBySideDialog
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import Choice, button, column, label, row, sentence, set_text
from fabricdesigner.ui.widgets.tables import TWO_LINES_PX, RowTable, TableColumn

_WHOLE_BILL = {"": "The whole bill"}
_COLUMNS: list[TableColumn[CheckedLine]] = [
    TableColumn("Status", 88, lambda one: one.label),
    TableColumn(
        "Part",
        180,
        lambda one: one.part,
        tip=lambda one: f"{one.description}\n{listed(one.places)}",
    ),
    TableColumn("Needed", 62, lambda one: f"{one.needed:,}", lambda one: one.needed),
    TableColumn("Quoted", 62, lambda one: f"{one.quoted:,}", lambda one: one.quoted),
    TableColumn(
        "Unit price", 80, lambda one: money_text(one.shown_price), lambda one: one.shown_price or 0
    ),
    TableColumn("Remark", 0, lambda one: " ".join(one.errors) or one.remark or one.description),
]


def _menu_button(text: str, menu: QMenu) -> QPushButton:
    made = button(text, lambda: None)
    made.setMenu(menu)
    return made


class QuotesPanel(QWidget):
    def __init__(self, frame: Frame, choose_file: Callable[[], None]) -> None:
        super().__init__()
        self._frame, self._document = frame, frame.document
        self._quotes: list[Quote] = []
        self.checks: list[QuoteCheck] = []  # empty while they are out of date
        self._job: Job | None = None
        self.which, self.scope = Choice({}, 8), Choice(_WHOLE_BILL, 10)
        self.which.setAccessibleName("Quote")
        self.scope.setAccessibleName("Lines to look for")
        self.which.activated.connect(self._show)
        self.scope.activated.connect(self._check)
        self.summary = label(wrap=True)
        self.table = RowTable("Lines", _COLUMNS, wrap_px=TWO_LINES_PX)
        self.table.selectionModel().selectionChanged.connect(self._select)
        of_line, of_quote = QMenu(self), QMenu(self)
        self.map_line = of_line.addAction("Map to a part, or name as its equivalent…", self._map)
        self.keep_line = of_line.addAction("Keep as a free line", self._keep)
        self.reject_line = of_line.addAction("Reject", self._reject)
        self.forget_line = of_line.addAction("Forget the choice", self._forget)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions(of_line.actions())
        self.table.doubleClicked.connect(self.map_line.trigger)
        self.take_prices = of_quote.addAction("Take its prices", self._apply)
        self.save_workbook = of_quote.addAction("Save the comparison…", self._save)
        of_quote.addAction("Add another quote…", choose_file)
        self.remove_quote = of_quote.addAction("Remove", self._remove)
        menus = _menu_button("Quote", of_quote), _menu_button("Line", of_line)
        self.notes_button = button("Notes…", self._show_notes)
        self.compare_button = button("Side by side…", self._compare)
        buttons = *menus, self.notes_button, self.compare_button
        top = row(self.which, self.scope, *buttons, margin=6, grow=self.which)
        self.summary.setContentsMargins(8, 0, 8, 4)
        self.setLayout(column(top, self.summary, self.table, gap=0, grow=self.table))
        self._document.loaded.connect(self._clear)
        self._document.changed.connect(self._check)
        self._document.solved.connect(self._check)

    def add(self, quote: Quote) -> None:
        """Check one more quote. A file that is here already is replaced."""
        self._quotes = [*(one for one in self._quotes if one.file != quote.file), quote]
        self._offer_quotes()

    def _remove(self) -> None:
        del self._quotes[self.which.currentIndex()]
        self._offer_quotes()

    def _clear(self) -> None:
        self._quotes = []
        self._offer_quotes()

    def _offer_quotes(self) -> None:
        self.which.clear()
        self.which.addItems([Path(one.file).name for one in self._quotes])
        self.which.setCurrentIndex(len(self._quotes) - 1)
        self.table.rows.show([])
        self._check()

    def _check(self) -> None:
        if self._job:
            self._job.cancel()
        self.checks, self._job, document = [], None, self._document
        waiting = document.failure or "Checking…"
        set_text(self.summary, sentence(waiting) if self._quotes else "Add a quote to check it.")
        self._enable()
        if self._quotes and document.figures and not document.stale:
            design, analysis = document.figures
            scopes = scope_choices(analysis.bill)
            if self.scope.currentData() not in scopes:
                self.scope.choose("")
            self.scope.offer(_WHOLE_BILL | {word: _scope_label(word) for word in scopes})
            only = list(filter(None, [self.scope.currentData()]))
            given = design, analysis, document.catalog, self._quotes, only
            self._job = self._frame.jobs.refresh("Checking quotes", check_quotes, *given)
            self._job.done.connect(self._take)
            self._job.failed.connect(lambda why: set_text(self.summary, sentence(why), "error"))

    def _take(self, checks: list[QuoteCheck]) -> None:
        self.checks = checks
        for at, title in enumerate(titles_of(checks)):
            self.which.setItemText(at, title)
        self._show()

    @property
    def _shown(self) -> QuoteCheck:
        return self.checks[self.which.currentIndex()]

    def _show(self) -> None:
        if self.checks:
            check = self._shown
            self.table.clearSelection()
            self.table.rows.show(check.lines)
            text = f"{check.summary} Total {check.total:,.2f} {check.currency}."
            set_text(self.summary, text, "error" if check.errors else "warning" * check.differs)
            self.notes_button.setText(f"Notes ({len(check.notes)})…")
        self._enable()

    def _chosen(self) -> list[CheckedLine]:
        return self.table.chosen() if self.checks else []

    def _enable(self) -> None:
        chosen = self._chosen()
        self.map_line.setEnabled(len(chosen) == 1 and bool(chosen[0].undecided))
        self.keep_line.setEnabled(any(not one.needed for one in chosen))
        self.reject_line.setEnabled(any(one.undecided for one in chosen))
        self.forget_line.setEnabled(any(one.decided for one in chosen))
        self.notes_button.setEnabled(bool(self.checks and self._shown.notes))
        self.remove_quote.setEnabled(bool(self._quotes))
        for one in (self.compare_button, self.take_prices, self.save_workbook):
            one.setEnabled(bool(self.checks))

    def _select(self) -> None:
        """Select the links that the chosen lines' substitutes cannot serve."""
        self._enable()
        substitutes = (one for line in self._chosen() for one in line.substitutes)
        if refs := [Ref("link", key) for one in substitutes for key in one.links]:
            self._document.select(refs, seek=True)

    def _map(self) -> None:
        if not self.map_line.isEnabled():
            return
        line, figures = self._chosen()[0], self._document.figures
        assert figures
        lacking = {one.part for one in self._shown.lines if one.quoted < one.needed}
        bill = sorted(figures.analysis.bill, key=lambda one: one.part not in lacking)
        map_dialog(self, self._document, bill, line.undecided[0], line.suggested).open()

    def _choose(self, step: str, names: list[str], choose: Callable[[Design, str], Design]) -> None:
        def change(design: Design) -> Design:
            for name in names:
                design = choose(design, name)
            return design

        self._document.edit(step, change)

    def _keep(self) -> None:
        names, checks = [one.part for one in self._chosen() if not one.needed], [self._shown]
        self._choose("Keep a quote's line", names, lambda one, n: choices.keep_line(one, checks, n))

    def _reject(self) -> None:
        names = [name for one in self._chosen() for name in one.undecided]
        self._choose("Reject a quote's line", names, choices.reject_line)

    def _forget(self) -> None:
        names = list(dict.fromkeys(name for one in self._chosen() for name in one.decided))
        self._choose("Forget a quote's line", names, choices.forget_line)

    def _show_notes(self) -> None:
        prompts.show_notes(self, self.which.currentText(), self._shown.summary, self._shown.notes)

    def _compare(self) -> None:
        SideBySideDialog(self, self.checks, self._document.design.pricing.currency).open()

    def _apply(self) -> None:
        assert self._document.figures
        design, analysis = self._document.figures

        def commit(applied: AppliedPrices) -> None:
            if self._document.design is not design:
                self._document.refused.emit("The design has changed; take the prices again.")
                return
            self._document.commit("Take a quote's prices", applied.design)
            if len(applied.notes) > 1:
                prompts.show_notes(self, "Take its prices", applied.notes[0], applied.notes[1:])
            else:
                self._document.told.emit(applied.notes[0])

        job = self._frame.jobs.run("Taking the prices", apply_prices, design, analysis, self._shown)
        job.done.connect(commit)

    def _save(self) -> None:
        checks, design = self.checks, self._document.design
        suggested = suggested_path(self._document, ".xlsx").with_name("quotes-compared.xlsx")
        if path := prompts.file_to_write(self, "Save the comparison", suggested, "Workbook"):
            given = checks, design.name, design.pricing.currency, path
            job = self._frame.jobs.run("Saving the comparison", write_comparison, *given)
            job.done.connect(lambda _: self._document.tell_written(path))


def _scope_label(word: str) -> str:
    """Name a supplier or a category of the bill, as a choice of the lines to look for."""
    if word == ANY_SUPPLIER:
        return "Only lines with no supplier"
    title = next((title for key, title in CATEGORY_TITLES.items() if key == word), None)
    if title is None:
        return f"Only {word}"
    return f"Only {title if title[1].isupper() else title.lower()}"
