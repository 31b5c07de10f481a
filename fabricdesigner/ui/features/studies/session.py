"""What the studies share while the window is open: the user's assumptions, and the report."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog, QWidget

from fabricdesigner.studies.assumptions import AssumptionChanges
from fabricdesigner.studies.compare.result import Comparison
from fabricdesigner.ui.features.studies.jobs import run_report
from fabricdesigner.ui.job_runner import Job
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.state.export_choices import remembered_choices
from fabricdesigner.ui.widgets import prompts

_KINDS = "PDF (*.pdf);;Workbook (*.xlsx)"
_NO_PRICES = "without prices"
_UNPRICED_KINDS = f";;PDF {_NO_PRICES} (*.pdf);;Workbook {_NO_PRICES} (*.xlsx)"


class StudySession:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.changes: AssumptionChanges = {}

    def write_report(
        self, parent: QWidget, comparison: Comparison | None = None, key: str = ""
    ) -> Job | None:
        """Ask for a file and start writing the design report. Return None if the user cancels."""
        document = self.frame.document
        start = suggested_path(document, ".pdf")
        start = start.with_stem(f"{start.stem}-report")
        kinds = _KINDS if comparison else _KINDS + _UNPRICED_KINDS
        name, kind = QFileDialog.getSaveFileName(parent, "Design report", str(start), kinds)
        if not name:
            return None
        path = Path(name)
        if path.suffix.casefold() not in (".pdf", ".xlsx"):
            path = Path(name + (".xlsx" if "xlsx" in kind else ".pdf"))
            if not prompts.may_replace(parent, [path]):
                return None
        design = comparison.option(key).design if comparison else document.design
        options = replace(remembered_choices(), prices=_NO_PRICES not in kind)
        job = self.frame.jobs.run(
            "Writing the design report",
            run_report,
            design,
            self.changes,
            path,
            comparison,
            key,
            options,
        )
        job.done.connect(lambda _: document.tell_written(path))
        return job
