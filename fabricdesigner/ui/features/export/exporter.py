"""Running an export, with its progress and its result in the status bar."""

from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices

from fabricdesigner.basics.words import counted, listed
from fabricdesigner.documents.options import DEFAULT_OPTIONS, ExportOptions
from fabricdesigner.ui.features.export.jobs import ExportResult, export_job
from fabricdesigner.ui.job_runner import Jobs
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.state.export_choices import remembered_choices
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import ProgressStrip

SCOPED = ("rack", "device", "link", "trunk", "hall")  # the kinds of selection that can be exported


class Exporter(ProgressStrip):
    """Runs one export at a time, and shows its progress and then a link to what it wrote.

    Exports have a queue of their own, so that a long one holds up no preview or study.
    """

    finished = Signal(object)  # an ExportResult, or None if the export failed or was cancelled

    def __init__(self, frame: Frame) -> None:
        super().__init__(lambda: self._job.cancel())
        self._document = frame.document
        self._written = Path()
        self.jobs = Jobs(frame.window)
        self.open_button = self.add_link("Open", self._open)
        self._show("")
        self._document.loaded.connect(self._forget)
        self._document.wrote.connect(self._follow)

    def _forget(self) -> None:
        """Stop naming the files of the design that was open before."""
        if not self.jobs.busy:
            self._show("")

    def _follow(self, text: str, paths: list[Path]) -> None:
        """Link to documents that another command wrote, unless an export shows its progress."""
        if not self.jobs.busy:
            self._link_to(text, paths)

    def _link_to(self, text: str, paths: list[Path]) -> None:
        self._written = paths[0] if len(paths) == 1 else paths[0].parent
        self._show(text, written=True)

    def export_file(self, format: str, kind: str) -> None:
        """Ask for a file's name, and export one format to it."""
        suggested = suggested_path(self._document, f".{format}")
        if path := prompts.file_to_write(self.window(), "Export", suggested, kind):
            self.start(path, format, remembered_choices())

    def export_set(self) -> None:
        """Ask for a folder, and export the hand-over set to it."""
        from fabricdesigner.documents.formats import FORMATS, HAND_OVER  # slow to load

        names = [name for key in HAND_OVER for name in FORMATS[key].files]
        start = suggested_path(self._document, ".pdf").parent
        folder = prompts.folder_to_write(self.window(), "Export the hand-over set to", start)
        if folder and prompts.may_replace(self.window(), [folder / one for one in names]):
            self.start(folder, None, remembered_choices())

    def start(
        self, path: Path, format: str | None = None, options: ExportOptions = DEFAULT_OPTIONS
    ) -> None:
        if self.jobs.busy:
            self._document.refused.emit("An export is still running; wait for it, or cancel it")
            return
        self.bar.setValue(0)
        self._show("Starting the export", running=True)
        design = self._document.design
        self._job = self.jobs.run("Export", export_job, design, path, format, options)
        self._job.progressed.connect(self.report)
        self._job.done.connect(self._tell)
        self._job.failed.connect(lambda: self._give_up(""))
        self._job.cancelled.connect(lambda: self._give_up("Export cancelled; nothing was written"))
        self._job.ended.connect(self.jobs.release)

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written.absolute()))

    def _show(self, text: str, running: bool = False, written: bool = False) -> None:
        self.text.setText(text)
        self.bar.setVisible(running)
        self.cancel_button.setVisible(running)
        self.open_button.setVisible(written)

    def _give_up(self, text: str) -> None:
        self._show(text)
        self.finished.emit(None)

    def _tell(self, written: ExportResult) -> None:
        paths = written.paths
        done = f"Exported {listed([path.name for path in paths])}"
        self._link_to(done, paths)
        errors = f", but the design has {counted(written.errors, 'error')}"
        self._document.told.emit(done + errors if written.errors else done)
        if written.notes:
            prompts.show_notes(self.window(), "Export", f"{done}.", written.notes)
        self.finished.emit(written)
