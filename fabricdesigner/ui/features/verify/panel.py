"""The differences between the plan and the fabric as built, in walking order."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from fabricdesigner.basics.words import listed
from fabricdesigner.model.design import Ref
from fabricdesigner.ui.canvas.marks import Highlight, markings
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import button, column, label, row, sentence, set_text, tooltip
from fabricdesigner.ui.widgets.tables import TWO_LINES_PX, RowTable, TableColumn
from fabricdesigner.verify import opensm_files
from fabricdesigner.verify.fixes import verify_files, write_fixes
from fabricdesigner.verify.recording import record_differences
from fabricdesigner.verify.verdict import Difference, Verdict

_NOTES_SHOWN = 2
_RECORD_TIP = "Put these differences on the punch list, and take off those that are mended"


class FixRow(NamedTuple):
    """A row of the panel: a fix, or the links that are unchecked for one reason."""

    order: int
    kind: str
    cables: str
    text: str
    refs: list[Ref]

    @property
    def step(self) -> str:
        return "" if self.kind == "unchecked" else str(self.order)


class FixesPanel(QWidget):
    def __init__(self, frame: Frame, choose_files: Callable[[], None]) -> None:
        super().__init__()
        self._frame, self._document = frame, frame.document
        self._paths: list[Path] = []
        self._job: Job | None = None
        self.verdict: Verdict | None = None
        self._checked = self._document.design
        self.summary, self.notes = label(wrap=True), label(wrap=True)
        self.ignore_speed = QCheckBox("Ignore speed")
        self.ignore_speed.toggled.connect(self._check_again)
        self.again_button = button("Check again", self._check_again)
        self.save_button = button("Save workbook…", self._save)
        self.record_button = button("Record", self._record)
        self.record_button.setToolTip(_RECORD_TIP)
        self.opensm_button = button("Save for OpenSM…", self._save_for_opensm)
        other = button("Other files…", choose_files)
        columns: list[TableColumn[FixRow]] = [
            TableColumn("Step", 50, lambda one: one.step, lambda one: one.order),
            TableColumn("Kind", 95, lambda one: one.kind),
            TableColumn("Cables", 135, lambda one: one.cables),
            TableColumn("Fix", 0, lambda one: one.text),
        ]
        self.table = RowTable("Fixes", columns, wrap_px=TWO_LINES_PX)
        self.table.selectionModel().selectionChanged.connect(self._select)
        self.notes.setContentsMargins(8, 0, 8, 4)
        saving = self.record_button, self.opensm_button, self.save_button
        controls = self.ignore_speed, self.again_button, other, *saving
        top = row(self.summary, *controls, margin=6, grow=self.summary)
        self.setLayout(column(top, self.notes, self.table, gap=0))
        self._document.loaded.connect(self._reset)
        self._document.changed.connect(self._show_notes)
        self._reset()

    def check(self, paths: list[Path]) -> None:
        """Compare the design with these dumps of the built fabric."""
        self._reset()
        self._paths = paths
        self.summary.setText("Checking…")
        self.again_button.setEnabled(True)
        design, ignore_speed = self._document.design, self.ignore_speed.isChecked()
        self._checked = design
        self._job = self._frame.jobs.run("Verifying", verify_files, design, paths, ignore_speed)
        self._job.done.connect(self._show)
        self._job.ended.connect(self._end)

    def _check_again(self) -> None:
        if self._paths:
            self.check(self._paths)

    def _end(self) -> None:
        if self.sender() is self._job and self.verdict is None:
            self.summary.setText("Not checked")

    def _reset(self) -> None:
        if self._job:
            self._job.cancel()
        self._paths, self._job, self.verdict, self.table.empty = [], None, None, ""
        self.table.rows.show([])
        self.summary.setText("Not checked")
        self.notes.hide()
        self.save_button.setEnabled(False)
        self.record_button.setEnabled(False)
        self.opensm_button.hide()
        self.again_button.setEnabled(False)
        markings(self._document).highlight("verify")

    def _show(self, verdict: Verdict) -> None:
        self.verdict, self.table.empty = verdict, "Nothing to fix."
        self.table.rows.show(_rows(verdict))
        self.summary.setText(sentence(verdict.summary))
        self.summary.setToolTip(tooltip(verdict.summary))
        self._show_notes()
        self.save_button.setEnabled(True)
        self.opensm_button.setVisible(bool(verdict.switch_chips))
        if refs := [ref for one in verdict.differences for ref in _refs(one)]:
            markings(self._document).highlight("verify", Highlight(refs, "alert", "To be fixed"))

    def _show_notes(self) -> None:
        if self.verdict:
            stale = self._checked is not self._document.design
            self.record_button.setEnabled(not stale)
            notes = self.verdict.notes[-_NOTES_SHOWN:]
            if hidden := len(self.verdict.notes) - len(notes):
                notes.append(f"Point here for {hidden} more.")
            notes = ["The design has changed; check again."] if stale else notes
            self.notes.setToolTip(tooltip(" ".join(self.verdict.notes)))
            set_text(self.notes, " ".join(notes), "warning" if stale else "")
            self.notes.setVisible(bool(notes))

    def _select(self) -> None:
        refs = [ref for one in self.table.chosen() for ref in one.refs]
        if refs := [ref for ref in refs if self._document.design.has(ref)]:
            self._document.select(refs, seek=True)

    def _record(self) -> None:
        if not self.verdict or self._checked is not self._document.design:
            return
        recorded, summary = record_differences(self._checked, self.verdict)
        if recorded is not self._checked:
            self._checked = recorded  # the verdict still holds for it
            self._document.commit("Record differences", recorded)
        self._document.told.emit(summary)
        self._document.command_requested.emit("punch-list")

    def _save(self) -> None:
        suggested = suggested_path(self._document, ".xlsx").with_name("fixes.xlsx")
        path = prompts.file_to_write(self, "Save the fixes", suggested, "Workbook")
        if path and self.verdict:
            name = self._document.design.name
            job = self._frame.jobs.run("Saving the fixes", write_fixes, self.verdict, name, path)
            job.done.connect(lambda _: self._document.tell_written(path))

    def _save_for_opensm(self) -> None:
        title = "Save the node-name map and the root list"
        folder = prompts.folder_to_write(self, title, suggested_path(self._document, "").parent)
        paths = [folder / name for name in opensm_files.NAMES] if folder else []
        if folder and self.verdict and prompts.may_replace(self, paths):
            with prompts.showing_errors(self, title):
                told = opensm_files.write_both(self._checked, self.verdict, folder)
                self._document.wrote.emit(told[0].removesuffix("."), [folder])
                self._document.told.emit(" ".join(told))


def _rows(verdict: Verdict) -> list[FixRow]:
    """Return a row for each fix, and then one for each reason why links are unchecked."""
    rows = [
        FixRow(step, one.kind, ", ".join(one.cables), one.fix, _refs(one))
        for step, one in enumerate(verdict.differences, 1)
    ]
    for group in verdict.unchecked_reasons:
        refs = [Ref("link", one.link) for one in group.links]
        rows.append(FixRow(len(rows) + 1, "unchecked", listed(group.cables, 1), group.text, refs))
    return rows


def _refs(difference: Difference) -> list[Ref]:
    """Return a difference's links, or its devices if the cable is not in the plan."""
    links = [Ref("link", key) for key in difference.links]
    return links or [Ref("device", key) for key in difference.devices]
