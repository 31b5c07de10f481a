"""Choosing what to export or print, beside a preview of its pages."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.documents.formats import FORMATS, HAND_OVER
from fabricdesigner.ui.features.export.choice_lists import SELECTION
from fabricdesigner.ui.features.export.choices import Choices
from fabricdesigner.ui.features.export.exporter import Exporter
from fabricdesigner.ui.features.export.painting import PagePreview
from fabricdesigner.ui.features.export.preview_job import PreviewResult, preview_job
from fabricdesigner.ui.forms.dialog import Dialog
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.state.export_choices import remember_choices
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import Choice, column, label, row

_SETTLE_MS = 200  # after a change, before the preview follows


class ExportDialog(Dialog):
    def __init__(
        self,
        frame: Frame,
        exporter: Exporter,
        printing: bool,
        selection: bool,
        only: str = "",
        format: str = "",
    ) -> None:
        """Build the dialog.

        With `selection`, the scope starts as the selection. With `only`, just that kind of sheet
        starts ticked. `format` is the one that starts chosen.
        """
        verb = "Print" if printing else "Export"
        super().__init__(frame.window, verb, f"{verb}…")
        self._frame, self._exporter, self._printing = frame, exporter, printing
        self._job: Job | None = None
        self.stale = True
        self.choices = Choices(frame.document, printing, SELECTION * selection)
        for key, box in self.choices.sections.items():
            box.setChecked(only in ("", key))
        if format:
            self.choices.what.setCurrentIndex(self.choices.what.findData(format))
        self.choices.setFixedWidth(390)
        self.page_view, self.summary = PagePreview(), label()
        self.page = Choice({}, letters=28)
        self.page.setAccessibleName("Page")
        self.back = self._page_button("Previous page", Qt.ArrowType.LeftArrow, "PgUp", -1)
        self.forward = self._page_button("Next page", Qt.ArrowType.RightArrow, "PgDown", 1)
        self.page_view.setToolTip("Hold the mouse button to enlarge")
        self.text_view = QPlainTextEdit(readOnly=True)
        self.text_view.setAccessibleName("Preview of the file")
        self.text_view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text_view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text_view.hide()
        turning = row(self.back, self.page, self.forward, None, self.summary)
        right = column(self.page_view, self.text_view, turning)
        for nth in range(2):
            right.setStretch(nth, 1)
        self.preview = QWidget()
        self.preview.setLayout(right)
        body = row(column(self.choices, None), self.preview, margin=12, gap=16)
        body.setStretch(1, 1)
        self.set_body(body)
        self._full_size = QSize(1240, 680).boundedTo(self.screen().availableSize() * 0.92)
        self.resize(self._full_size)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._refresh)
        self.choices.changed.connect(self._change)
        self.choices.what.currentIndexChanged.connect(self.page.clear)
        self.choices.what.currentIndexChanged.connect(self._fit_format)
        self.page.activated.connect(self._refresh)
        self.finished.connect(self._stop)
        self._fit_format()
        self._refresh()

    def _page_button(self, name: str, arrow: Qt.ArrowType, key: str, step: int) -> QToolButton:
        def turn() -> None:
            if 0 <= self.page.currentIndex() + step < self.page.count():
                self.page.setCurrentIndex(self.page.currentIndex() + step)
                self._refresh()

        button = QToolButton(arrowType=arrow)
        button.setAccessibleName(name)
        button.setToolTip(name)
        button.setShortcut(key)
        button.clicked.connect(turn)
        return button

    @property
    def _waits_for_preview(self) -> bool:
        """Whether going ahead needs the preview's list of pages or of files."""
        return self._printing or self.choices.per_device

    def _fit_format(self) -> None:
        """Shrink to the choices for a format that has no preview, and grow again for another."""
        is_previewed = self.choices.what.currentData() in self.choices.previewed
        was_previewed = not self.preview.isHidden()
        if was_previewed:
            self._full_size = self.size()
        self.preview.setVisible(is_previewed)
        for layout in (self.choices.layout(), self.layout()):
            if layout:
                layout.activate()  # or the old least size would still hold
        self.resize(self._full_size if is_previewed else self.minimumSizeHint())

    def _change(self) -> None:
        self.stale = True
        self.go.setEnabled(not self._waits_for_preview)
        self._settling.start()

    def _refresh(self) -> None:
        """Ask for a new preview, or if one is still being made, try again shortly."""
        self.stale = True
        if self._job:
            self._settling.start()
        elif self.choices.what.currentData() not in self.choices.previewed:
            self._show(PreviewResult([], "", 0, []))
        else:
            self.summary.setText("Drawing the preview…")
            self.go.setEnabled(not self._waits_for_preview)
            at, choices = max(self.page.currentIndex(), 0), self.choices
            arguments = (choices.format, choices.options(), (at, at + 1), True, choices.edition)
            jobs, design = self._frame.jobs, self._frame.document.design
            self._job = jobs.run("Previewing", preview_job, design, *arguments, quiet=True)
            self._job.done.connect(self._show)
            self._job.failed.connect(self._refuse)
            self._job.ended.connect(self._end)

    def _show(self, shown: PreviewResult) -> None:
        if self._settling.isActive():
            return
        self.stale = False
        self.page.clear()
        self.page.addItems(shown.titles)
        self.page.setCurrentIndex(shown.first)
        self.page.setEnabled(len(shown.titles) > 1)
        self.page_view.present(shown.pictures[0] if shown.pictures else None)
        self.text_view.setPlainText(shown.text)
        self.page_view.setVisible(not self.choices.per_device)
        self.text_view.setVisible(self.choices.per_device)
        self.summary.setText(shown.summary)
        self.show_problem(None)

    def _refuse(self, why: str) -> None:
        if not self._settling.isActive():
            self._show(PreviewResult([], "", 0, []))
            self.show_problem(FabricError(why))

    def _end(self) -> None:
        self._job = None

    def _stop(self) -> None:
        self._settling.stop()
        if self._job:
            self._job.cancel()

    def carry_out(self) -> bool:
        done = self._print() if self._printing else self._export()
        if done:
            prices = not self.choices.unpriced.isChecked()  # whatever an order had
            remember_choices(replace(self.choices.options(), prices=prices, supplier=""))
        return done

    def _export(self) -> bool:
        if self._exporter.jobs.busy:
            why = "an export is still running; wait for it, or cancel it"
            prompts.show_error(self, "Cannot export", why)
        elif path := self._destination():
            self._exporter.start(path, self.choices.format, self.choices.options())
            return True
        return False

    def _destination(self) -> Path | None:
        key = self.choices.format
        if self.choices.per_device:
            files = [self.page.itemText(nth) for nth in range(self.page.count())]
            return self._folder_for(files, suggested_path(self._frame.document, ".txt").parent)
        kinds = (FORMATS[one] for one in ([key] if key else HAND_OVER))
        names = [name for kind in kinds for name in kind.files]
        as_csv = key == "labels" and self.choices.as_csv.isChecked()
        path = suggested_path(self._frame.document, ".csv" if as_csv else Path(names[0]).suffix)
        if key and len(names) == 1:
            is_request = key == "order" and self.choices.request.isChecked()
            path = path.with_stem(f"{path.stem}-{'request' if is_request else Path(names[0]).stem}")
            return prompts.file_to_write(self, "Export", path, FORMATS[key].title)
        return self._folder_for(names, path.parent)

    def _folder_for(self, names: list[str], start: Path) -> Path | None:
        folder = prompts.folder_to_write(self, "Export to", start)
        replaces = folder and prompts.may_replace(self, [folder / name for name in names])
        return folder if replaces else None

    def _print(self) -> bool:
        from fabricdesigner.ui.features.export.printing import Printing, choose_printer

        frame, choices, picture = self._frame, self.choices, self.page_view.picture
        pages, current = self.page.count(), self.page.currentIndex()
        chosen = picture and choose_printer(self, picture, pages, current)
        if not chosen:
            return False
        what, edition = (frame.document.design, choices.format, choices.options()), choices.edition

        def fetch(title: str, first: int, stop: int) -> Job:
            return frame.jobs.run(title, preview_job, *what, (first, stop), False, edition)

        Printing(frame, *chosen, fetch)
        return True
