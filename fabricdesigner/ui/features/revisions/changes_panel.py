"""The Revision changes panel. While visible, it follows the design and marks the canvas."""

from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget

from fabricdesigner.model.issued.digests import current_revision
from fabricdesigner.revisions.diff.result import (
    AddressChange,
    CableChange,
    CordChange,
    EquipmentChange,
    PartChange,
    RevisionChanges,
)
from fabricdesigner.ui.canvas.marks import markings
from fabricdesigner.ui.features.revisions import jobs
from fabricdesigner.ui.features.revisions.change_marks import ChangeLocator
from fabricdesigner.ui.features.revisions.progress import folder
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.state.document import Figures
from fabricdesigner.ui.state.export_choices import remembered_choices
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import Panel, button, column, label, row, sentence, set_text
from fabricdesigner.ui.widgets.tables import TWO_LINES_PX, RowTable, TableColumn

_OWNER = "revision"
# The lists of `RevisionChanges` that the panel shows, each in the table of the same name.
_LISTS = {
    "cables": "Cables",
    "equipment": "Equipment",
    "parts": "Parts",
    "cords": "Power cords",
    "addresses": "Addresses",
}
BaselineChoice = tuple[str | None, Path | None]  # a revision's letter, or a file


def _count(title: str, field: str) -> TableColumn[PartChange]:
    amount: Callable[[PartChange], int] = attrgetter(field)
    return TableColumn(title, 80, lambda one: f"{amount(one):,}" if amount(one) else "", amount)


_CABLES = [
    TableColumn[CableChange]("Action", 76, lambda one: one.action),
    TableColumn[CableChange]("Cable", 84, lambda one: one.cable),
    TableColumn[CableChange]("Work", 84, lambda one: one.work),
    TableColumn[CableChange]("Ends", 210, lambda one: one.ends),
    TableColumn[CableChange]("Change", 0, lambda one: one.detail or one.part),
]
_EQUIPMENT = [
    TableColumn[EquipmentChange]("Action", 96, lambda one: one.action),
    TableColumn[EquipmentChange]("Name", 160, lambda one: one.name),
    TableColumn[EquipmentChange]("Change", 0, lambda one: one.detail),
]
_CORDS = [
    TableColumn[CordChange]("Action", 76, lambda one: one.action),
    TableColumn[CordChange]("Device", 160, lambda one: one.device),
    TableColumn[CordChange]("Supply", 64, lambda one: str(one.supply)),
    TableColumn[CordChange]("Change", 0, lambda one: one.detail),
]
_ADDRESSES = [
    TableColumn[AddressChange]("Action", 76, lambda one: one.action),
    TableColumn[AddressChange]("Device", 160, lambda one: one.name),
    TableColumn[AddressChange]("What", 120, lambda one: one.what),
    TableColumn[AddressChange]("Change", 0, lambda one: one.detail),
]
_PARTS = [
    TableColumn[PartChange]("Part", 170, lambda one: one.part),
    _count("Buy", "buy"),
    _count("Reuse", "reused"),
    _count("Left over", "left_over"),
    TableColumn[PartChange]("Description", 0, lambda one: "; ".join((one.description, *one.marks))),
]


class ChangesPanel(Panel):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame, self._document = frame, frame.document
        self._job: Job | None = None
        self._file: Path | None = None
        self._baselines: list[BaselineChoice] = []
        self._compared: tuple[Figures, BaselineChoice] | None = None
        self._locator: ChangeLocator | None = None
        self.changes: RevisionChanges | None = None
        self.since, self.showing = QComboBox(), QComboBox()
        self.since.setAccessibleName("Compare with")
        self.showing.setAccessibleName("Show")
        for box in (self.since, self.showing):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.cables = RowTable("Changed cables", _CABLES, wrap_px=TWO_LINES_PX)
        self.equipment = RowTable("Changed equipment", _EQUIPMENT)
        self.parts = RowTable("Changed parts", _PARTS)
        self.addresses = RowTable("Changed addresses", _ADDRESSES)
        self.cords = RowTable("Changed power cords", _CORDS, wrap_px=TWO_LINES_PX)
        self._tables = QStackedWidget()
        for table in (self.cables, self.equipment, self.parts, self.cords, self.addresses):
            self._tables.addWidget(table)
            self.showing.addItem("")
        self.summary = label(wrap=True)
        self.workbook = button("Workbook…", self._save_workbook)
        self.pack = button("Change pack…", self.save_pack)
        self.workbook.setToolTip("Save these changes as a workbook")
        self.pack.setToolTip("Save the workbook with only the changed drawings and labels")
        top = row(label("Since"), self.since, self.showing, None, self.workbook, self.pack)
        self.setLayout(column(column(top, self.summary, margin=6), self._tables, gap=0))
        self.since.activated.connect(self._refresh)
        self.showing.currentIndexChanged.connect(self._tables.setCurrentIndex)
        self.cables.selectionModel().selectionChanged.connect(lambda: self._seek(self.cables))
        self.equipment.selectionModel().selectionChanged.connect(lambda: self._seek(self.equipment))
        self.cords.selectionModel().selectionChanged.connect(lambda: self._seek(self.cords))
        self._document.loaded.connect(self._reset)
        self._document.solved.connect(self._refresh)
        self._present(None, "")

    def since_revision(self) -> None:
        """Compare with the last revision, or the one before if nothing has changed since."""
        design, figures = self._document.design, self._document.figures
        letters = [one.letter for one in design.revisions.values()]
        current = current_revision(*figures) if figures else None
        if len(letters) > 1 and (self._document.stale or (current and not current.changed)):
            letters.pop()
        self._choose((letters[-1], None))

    def since_file(self, path: Path) -> None:
        self._file = path
        self._choose((None, path))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._compared = None
        markings(self._document).highlight(_OWNER)

    def _chosen(self) -> BaselineChoice | None:
        return self._baselines[self.since.currentIndex()] if self._baselines else None

    def _choose(self, since: BaselineChoice) -> None:
        self._compared = None
        self._list_baselines(since)
        self._refresh()

    def _list_baselines(self, chosen: BaselineChoice | None) -> None:
        offered: dict[BaselineChoice, str] = {
            (one.letter, None): f"Revision {one.letter}, {one.date}"
            for one in reversed(self._document.design.revisions.values())
        }
        if self._file:
            offered[None, self._file] = self._file.name
        self._baselines = list(offered)
        self.since.clear()
        self.since.addItems(list(offered.values()))
        self.since.setCurrentIndex(self._baselines.index(chosen) if chosen in offered else 0)

    def _reset(self) -> None:
        self._file = self._compared = None
        self._cancel()
        self._present(None, "")

    def _cancel(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel()

    def _cancelled(self) -> None:
        if self.sender() is self._job:  # the user cancelled; no newer comparison replaced it
            self._compared = None
            self._present(None, "Cancelled. Choose what to compare with to start again.")

    def _refresh(self) -> None:
        """Start a comparison, unless it is already made or the design is not yet solved."""
        self._list_baselines(self._chosen())
        figures, since = self._document.figures, self._chosen()
        if since is None:
            self._cancel()
            self._present(None, "Issue a revision, or compare with a file, to see changes here.")
            return
        compared = self._compared
        if figures is None or self._document.stale or not self.isVisible():
            return
        if compared and compared[0] is figures and compared[1] == since:
            return
        self._cancel()
        self._compared = figures, since
        set_text(self.summary, "Comparing…", "muted")
        design = figures.design
        self._job = self._frame.jobs.refresh("Comparing", jobs.changes, design, *since)
        self._job.done.connect(lambda changes: self._show_changes(figures, changes))
        self._job.failed.connect(lambda why: self._present(None, sentence(why), "error"))
        self._job.cancelled.connect(self._cancelled)

    def _show_changes(self, figures: Figures, changes: RevisionChanges) -> None:
        self._locator = ChangeLocator(figures)
        self._present(changes, f"{changes.summary()} {changes.cost_text()}".strip(), "")
        filled = [bool(getattr(changes, name)) for name in _LISTS]
        if any(filled) and not filled[self.showing.currentIndex()]:
            self.showing.setCurrentIndex(filled.index(True))
        if self.isVisible():
            markings(self._document).highlight(_OWNER, *self._locator.highlights(changes))

    def _present(self, changes: RevisionChanges | None, text: str, style: str = "muted") -> None:
        self.changes = changes
        set_text(self.summary, text, style)
        markings(self._document).highlight(_OWNER)
        for nth, (name, title) in enumerate(_LISTS.items()):
            rows = getattr(changes, name, [])
            getattr(self, name).clearSelection()
            getattr(self, name).rows.show(rows)
            self.showing.setItemText(nth, f"{title} ({len(rows):,})")
        self.workbook.setEnabled(bool(changes))
        self.pack.setEnabled(bool(changes))

    def _seek(
        self, table: RowTable[CableChange] | RowTable[EquipmentChange] | RowTable[CordChange]
    ) -> None:
        if (chosen := table.chosen()) and (locator := self._locator):
            self._document.select((ref for one in chosen for ref in locator.refs(one)), seek=True)

    def _save_workbook(self) -> None:
        suggested = folder(self._frame) / "changes.xlsx"
        self._write(prompts.file_to_write(self, "Save the changes", suggested, "Workbook"))

    def save_pack(self) -> None:
        from fabricdesigner.revisions.change_pack.pack import FILES

        path = prompts.folder_to_write(self, "Folder for the change pack", folder(self._frame))
        if path and prompts.may_replace(self, [path / name for name in FILES]):
            self._write(path)

    def _write(self, path: Path | None) -> None:
        if path and (since := self._chosen()):
            arguments = self._document.design, *since, path, remembered_choices()
            job = self._frame.jobs.run("Writing the changes", jobs.write, *arguments)
            job.done.connect(lambda paths: self._document.tell_written(*paths))
