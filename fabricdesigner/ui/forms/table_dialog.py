"""The base class of the dialogs that read a table: a preview, notes, and the columns to correct."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout, QLineEdit, QPlainTextEdit, QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import listed
from fabricdesigner.exchange.tables.grids import Grid
from fabricdesigner.exchange.tables.layout import SheetLayout, TableKind
from fabricdesigner.exchange.tables.mapping import (
    ColumnMapping,
    layout_of,
    mapping_of,
    read_mapping,
    save_mapping,
)
from fabricdesigner.exchange.tables.previews import blank_layout, sheet_tops
from fabricdesigner.ui.forms.dialog import Dialog
from fabricdesigner.ui.forms.mapping_form import MappingForm
from fabricdesigner.ui.job_runner import Job, Jobs
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import Choice, button, column, label, row
from fabricdesigner.ui.widgets.tables import RowTable

_NOTES_PX = 96


class TableDialog(Dialog):
    """Reads files as one kind of table, and again whenever the user changes the columns.

    A subclass gives `start_reading`, `present` and `carry_out`, and ends its `__init__` with
    `begin`.
    """

    def __init__(
        self, parent: QWidget, title: str, verb: str, kind: TableKind, jobs: Jobs, paths: list[Path]
    ) -> None:
        super().__init__(parent, title, verb)
        self._kind, self.jobs, self.paths = kind, jobs, paths
        self.mapping: ColumnMapping | None = None  # of the latest reading
        self._job: Job | None = None
        self._was_read = False
        self._grids: list[Grid] = []
        self._layouts: list[SheetLayout | None] = []
        self.sheet, self.form = Choice({}, letters=20), MappingForm(kind)
        self.sheet.setAccessibleName("Sheet")
        self.sheet.activated.connect(self._change_sheet)
        self._only_this_sheet = False
        self.form.changed.connect(self._apply_mapping)
        self.load_button = button("Load mapping…", self._load_mapping)
        self.save_button = button("Save mapping…", self._save_mapping)
        self.summary, self.notes = label(wrap=True), QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName("Notes and mistakes")
        self.finished.connect(self._cancel_reading)

    def begin(
        self, preview: RowTable[Any], below: QLayout | None = None, tops: Job | None = None
    ) -> None:
        """Lay out the dialog and start reading. `tops` is a job that returns the sheets to map."""
        self.preview = preview
        names = label(listed([path.name for path in self.paths], 3))
        top = row(names, self.sheet, None, self.load_button, self.save_button)
        parts = top, self.form, self.summary, preview, self.notes
        body = column(*parts, margin=12, gap=10, grow=preview)
        if below:
            body.addLayout(below)
        self.set_body(body)
        self.resize(980, 680)
        self._offer_sheets([])
        self.show_notes([])
        job = tops or self.jobs.run("Reading", sheet_tops, self.paths[0], quiet=True)
        job.done.connect(self._offer_sheets)
        self.finished.connect(lambda: job.cancel())
        self.read(None)

    def start_reading(self, mapping: ColumnMapping | None) -> Job:
        """Start the job that reads the files, usually with `run`."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        """Show what the job returned, in `preview`, `summary` and with `show_notes`."""
        raise NotImplementedError

    def run(self, function: Callable[..., object], *arguments: object) -> Job:
        return self.jobs.run("Reading", function, *arguments, quiet=True)

    def check(self) -> None:
        if self._was_read:
            super().check()

    def read(self, mapping: ColumnMapping | None) -> None:
        """Read the files again, and show the result."""
        self._cancel_reading()
        self.mapping = mapping
        self.problem.clear()
        self.summary.setText("Reading…")
        self._job = self.start_reading(mapping)
        self._job.done.connect(self._show)
        self._job.failed.connect(self._show_mistakes)

    def show_notes(self, lines: Sequence[str], alone: bool = False) -> None:
        """Show notes under the preview, or in its place if `alone`."""
        self.preview.setVisible(not alone)
        self.notes.setMaximumHeight(self.maximumHeight() if alone else _NOTES_PX)
        self.notes.setPlainText("\n".join(lines))
        self.notes.setVisible(bool(lines))

    def _cancel_reading(self) -> None:
        self._was_read = False
        self.go.setEnabled(False)
        if self._job:
            self._job.cancel()

    def _show(self, result: object) -> None:
        self._was_read = True
        self.preview.rows.show([])
        self.present(result)
        self.check()

    def _show_mistakes(self, why: str) -> None:
        self.preview.rows.show([])
        self.summary.setText("Nothing was read.")
        self.show_notes([why], alone=True)
        self.show_problem(FabricError("this cannot be read yet; the reasons are above"))

    def _offer_sheets(self, grids: list[Grid]) -> None:
        self._grids = grids
        self.sheet.addItems([grid.sheet or f"File {n}" for n, grid in enumerate(grids, 1)])
        self.sheet.setVisible(len(grids) > 1)
        for part in (self.form, self.load_button, self.save_button):
            part.setVisible(bool(grids))
        if grids:
            self._find_layouts(None)
            if self.form.questions:
                self._apply_mapping()

    def _find_layouts(self, mapping: ColumnMapping | None) -> None:
        """Find each sheet's layout, and show the first with a question, or else with a table."""
        self._layouts = [layout_of(self._kind, grid, mapping) for grid in self._grids]
        ranks = [(bool(one and one.questions), bool(one)) for one in self._layouts]
        self.sheet.setCurrentIndex(ranks.index(max(ranks)))
        self._show_layout()

    def _show_layout(self) -> None:
        grid = self._grids[at := self.sheet.currentIndex()]
        self.form.present(grid, self._layouts[at] or blank_layout(grid))

    def _change_sheet(self) -> None:
        self._only_this_sheet = True
        self._show_layout()
        self._apply_mapping()

    def _chosen_mapping(self) -> ColumnMapping:
        """Return the mapping in the form. The error says what the user has still to choose."""
        layout, grid = self.form.chosen(), self._grids[self.sheet.currentIndex()]
        if layout.questions:
            raise FabricError("Answer each question above, and the preview appears here.")
        if missing := self._kind.missing(layout.columns):
            titles = [" or ".join(self._kind.titles[key] for key in group) for group in missing]
            raise FabricError(f"Choose the column for {listed(titles)}.")
        mapping = mapping_of(layout, grid)
        # A mapping by column letters would match every sheet, so it is limited to this one.
        by_letter = mapping.header_row >= 0 and len(self._grids) > 1
        return replace(mapping, sheet=grid.sheet) if self._only_this_sheet or by_letter else mapping

    def _apply_mapping(self) -> None:
        try:
            self.read(self._chosen_mapping())
        except FabricError as error:
            self._cancel_reading()
            self._show_mistakes(str(error))

    def _load_mapping(self) -> None:
        if not (path := prompts.file_to_open(self, self.paths[0].parent, "Mapping (*.toml)")):
            return
        with prompts.showing_errors(self, "Cannot load the mapping"):
            mapping = read_mapping(path, self._kind)
            self._only_this_sheet = bool(mapping.sheet)
            self._find_layouts(mapping)
            self.read(mapping)

    def _save_mapping(self) -> None:
        suggested = self.paths[0].with_name(f"{self.paths[0].stem}-mapping.toml")
        with prompts.showing_errors(self, "Cannot save the mapping"):
            mapping = self._chosen_mapping()
            if path := prompts.file_to_write(self, "Save mapping", suggested, "Mapping"):
                save_mapping(mapping, path)


def currency_row(
    currency: QLineEdit, rate: QLineEdit, about: str, edited: Callable[[], object]
) -> QLayout:
    """Lay out the fields for the currency and the rate of a table of prices."""
    terms = row()
    for name, field in (("Currency", currency), ("Rate: a US dollar is", rate)):
        field.setAccessibleName(name)
        field.setFixedWidth(80)
        field.textEdited.connect(edited)
        terms.addWidget(label(name))
        terms.addWidget(field)
    terms.addWidget(label(about, "muted", wrap=True), 1)
    return terms
