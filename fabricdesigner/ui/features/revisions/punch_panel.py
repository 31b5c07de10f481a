"""The punch list: the failed cables and the recorded differences that are still to be mended."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.words import counted, number
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.objects.records import moment_words
from fabricdesigner.revisions.progress import mark_mended
from fabricdesigner.schedule.punch_list import PunchItem, end_place, has_punch_list, punch_summary
from fabricdesigner.schedule.rows import CableEnd
from fabricdesigner.ui.canvas.marks import Highlight, markings
from fabricdesigner.ui.features.revisions.jobs import punch_items
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.widgets.basic import button, column, label, row
from fabricdesigner.ui.widgets.tables import TWO_LINES_PX, RowTable, TableColumn

_EMPTY = "Nothing to mend. Failed cables and the differences that Verify records are listed here."
_MENDED = "Take the chosen rows off the list, on your own word. A cable then counts as tested."


class PunchListPanel(QWidget):
    """Follows the design for as long as it is in sight."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame, document = frame, frame.document
        self._document = document
        self._job: Job | None = None
        self._listed: Design | None = None
        self.summary = label(wrap=True)
        self.mended_button = button("Mark as mended", self._mark_mended)
        self.mended_button.setToolTip(_MENDED)
        read = button("Read results…", lambda: document.command_requested.emit("read-progress"))
        report = button("Completion report…", lambda: document.command_requested.emit("completion"))
        columns: list[TableColumn[PunchItem]] = [
            TableColumn("Cable ID", 90, _cables),
            TableColumn("Kind", 85, lambda one: one.kind),
            TableColumn("Reason", 0, _reason, tip=_reason),
            TableColumn("Loss dB", 66, _loss, lambda one: one.loss_db or 0),
            TableColumn("Date", 88, lambda one: moment_words(one.date)),
            TableColumn("A end", 165, lambda one: _end(one.a), tip=lambda one: _end(one.a)),
            TableColumn("Z end", 165, lambda one: _end(one.z), tip=lambda one: _end(one.z)),
        ]
        self.table = RowTable("Punch list", columns, wrap_px=TWO_LINES_PX)
        self.table.selectionModel().selectionChanged.connect(self._select)
        top = row(self.summary, self.mended_button, read, report, margin=6, grow=self.summary)
        self.setLayout(column(top, self.table, gap=0))
        document.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._listed = None
        markings(self._document).highlight("punch list")

    def _refresh(self) -> None:
        design = self._document.design
        if not self.isVisible() or design is self._listed:
            return
        self._listed = design
        self.mended_button.setEnabled(False)
        if self._job:
            self._job.cancel()
        if has_punch_list(design):
            self.summary.setText("Listing…")
            self._job = self._frame.jobs.refresh("Listing", punch_items, design)
            self._job.done.connect(self._show)
            self._job.failed.connect(self.summary.setText)
        else:
            self._show([])

    def _show(self, items: list[PunchItem]) -> None:
        self.table.empty = _EMPTY
        self.table.clearSelection()
        self.table.rows.show(items)
        self.summary.setText(punch_summary(items))
        refs = self._refs(items) if self.isVisible() else []
        shown = [Highlight(refs, "alert", "On the punch list")] * bool(refs)
        markings(self._document).highlight("punch list", *shown)

    def _refs(self, items: list[PunchItem]) -> list[Ref]:
        refs = []
        for one in items:
            devices = [Ref("device", end.device_id) for end in (one.a, one.z)]
            refs += [Ref("link", key) for key in one.links] or devices
        return list(filter(self._document.design.has, refs))

    def _select(self) -> None:
        chosen = self.table.chosen()
        self.mended_button.setEnabled(bool(chosen))
        if refs := self._refs(chosen):
            self._document.select(refs, seek=True)

    def _mark_mended(self) -> None:
        items = self.table.chosen()
        if self._document.edit("Mark as mended", lambda design: mark_mended(design, items)):
            self._document.told.emit(f"Took {counted(len(items), 'item')} off the punch list.")


def _cables(item: PunchItem) -> str:
    return ", ".join([f"{item.cables[0]}/{leg}" for leg in item.legs] or item.cables)


def _reason(item: PunchItem) -> str:
    return " · ".join(filter(None, (item.reason, item.remark)))


def _loss(item: PunchItem) -> str:
    return "" if item.loss_db is None else number(item.loss_db)


def _end(end: CableEnd) -> str:
    return " ".join(filter(None, (end_place(end), end.device, end.port)))
