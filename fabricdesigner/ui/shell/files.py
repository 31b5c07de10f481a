"""Opening and saving, and the prompt that guards unsaved work."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.files import unreserved
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.storage import fabric_file
from fabricdesigner.storage.blueprints import read_blueprint
from fabricdesigner.storage.locking import one_writer
from fabricdesigner.storage.losses import loss_on_saving
from fabricdesigner.ui.forms.progress_dialog import ProgressDialog
from fabricdesigner.ui.job_runner import Jobs
from fabricdesigner.ui.shell.recent import remember_file
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import waiting

_WAIT_S = 3  # for another program that is saving; the window stands still meanwhile
_SHEETS = "Spreadsheets (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt);;All files (*)"


def suggested_path(document: Document, suffix: str) -> Path:
    """Suggest a file with this suffix, named after the design's file or else the design."""
    if document.path:
        return document.path.with_suffix(suffix)
    stem = re.sub(r"\W+", "-", document.design.name.replace(",", "")).strip("-").lower()
    return Path.cwd() / f"{unreserved(stem) or 'design'}{suffix}"


def _stamp(path: Path | None) -> tuple[int, int] | None:
    """Return a file's time and size, which change when it is written."""
    try:
        found = path.stat() if path else None
    except OSError:
        return None
    return (found.st_mtime_ns, found.st_size) if found else None


class Files:
    """Opens and saves the document, and knows whether its file has changed on disk."""

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        self._window, self._jobs = window, jobs
        self._document = document
        self._stamp: tuple[int, int] | None = None  # of the file, as last read or written
        self._seen: Design | None = None  # what it held at that time
        document.loaded.connect(self._note_file)
        document.saved.connect(self._note_file)

    def _note_file(self) -> None:
        path = self._document.path
        self._stamp, self._seen = _stamp(path), self._document.design
        if path:
            remember_file(path)

    def choose_sheet(self) -> Path | None:
        """Ask for a spreadsheet to read, starting in the design's folder."""
        folder = suggested_path(self._document, "").parent
        return prompts.file_to_open(self._window, folder, _SHEETS)

    def choose_several(self, title: str, kinds: str = "All files (*)") -> list[Path]:
        """Ask for files to read, starting in the design's folder."""
        folder = str(suggested_path(self._document, "").parent)
        return list(map(Path, QFileDialog.getOpenFileNames(self._window, title, folder, kinds)[0]))

    def change_on_disk(self) -> str:
        """Say what another program did to the open file: "changed", "moved or deleted" or ""."""
        now = _stamp(self._document.path)
        return "" if now == self._stamp else "changed" if now else "moved or deleted"

    def keep_mine(self) -> None:
        """Keep the open design although its file has changed, and let Save replace that file."""
        self._stamp = _stamp(self._document.path)
        self._document.history.mark_unsaved()
        self._document.changed.emit()
        self._document.selected.emit()

    def reload(self) -> None:
        question = "Drop your unsaved changes, and read the file again?"
        if self._document.history.dirty and not prompts.ask(
            self._window, "Reload", question, ["Reload"]
        ):
            return
        if self._document.path:
            self._read(self._document.path)

    def may_discard(self) -> bool:
        """Offer to save unsaved changes, and return whether the design may now be replaced."""
        if not self._document.history.dirty:
            return True
        question = f"Save the changes to “{self._document.design.name}”?"
        answer = prompts.ask(self._window, "Unsaved changes", question, ["Save", "Discard"])
        return self.save() if answer == "Save" else answer == "Discard"

    def start_empty(self) -> bool:
        if agreed := self.may_discard():
            self._document.load(empty_design(self._document.catalog))
        return agreed

    def open(self) -> None:
        folder = suggested_path(self._document, fabric_file.SUFFIX).parent
        if path := prompts.file_to_open(self._window, folder, prompts.DESIGN_FILES):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if self.may_discard():
            self._read(path)

    def _read(self, path: Path) -> None:
        """Open a saved design, or generate one from a blueprint.

        A blueprint never becomes the file that Save writes to.
        """
        stamp = _stamp(path)
        with prompts.showing_errors(self._window, "Cannot open"), waiting(), in_file(path):
            if path.suffix.lower() == ".toml":
                self._generate(path)
            else:
                self._document.load(fabric_file.load(path), path)
                self._stamp = stamp  # another program may have saved it while it was being read

    def _generate(self, path: Path) -> None:
        from fabricdesigner.generator.generate import generate_reporting, is_quick_to_generate

        blueprint, catalog = read_blueprint(path), self._document.catalog
        if is_quick_to_generate(blueprint, catalog):
            self._document.load(generate_reporting(blueprint, catalog))
            return
        job = self._jobs.run("Generating", generate_reporting, blueprint, catalog, quiet=True)
        ProgressDialog(self._window, job, blueprint.name, self._document.load).open()
        job.failed.connect(
            lambda why: prompts.show_error(self._window, "Cannot open", f"{path}: {why}")
        )

    def save(self) -> bool:
        path = self._document.path
        return self._write(path) if path else self.save_as()

    def save_as(self) -> bool:
        suggested = suggested_path(self._document, fabric_file.SUFFIX)
        path = prompts.file_to_write(self._window, "Save as", suggested, "Design")
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        """Save to a file, asking first if that would destroy anything, and return whether it did.

        The file is not locked while the question is open. So it is asked again if the file changes
        in the meantime.
        """
        agreed = None  # the stamp of the file that the user agreed to replace
        while True:
            try:
                with waiting(), one_writer(path, _WAIT_S):
                    stamp, question = _stamp(path), self._question_before_writing(path)
                    if not question or stamp == agreed:
                        named = self._document.named_after(self._document.design, path)
                        fabric_file.save(named, path, replace=True)
                        self._document.mark_saved(path)
                        self._document.told.emit(f"Saved {path.name}")
                        return True
            except FabricError as error:
                prompts.show_error(self._window, "Cannot save", str(error))
                return False
            answer = prompts.ask(self._window, "Save", question, ["Save as…", "Replace it"])
            if answer != "Replace it":
                return bool(answer) and self.save_as()
            agreed = stamp

    def _question_before_writing(self, path: Path) -> str:
        """Say what writing to a file would destroy; "" if nothing."""
        own = self._document.path is not None and self._document.path.resolve() == path.resolve()
        loss = loss_on_saving(self._document.design, path, self._seen if own else None)
        if own and self.change_on_disk() == "changed":
            outcome = f"It now {loss}." if loss else "Saving would replace that."
            return f"{path.name} was changed by another program. {outcome}"
        return f"{path.name} {loss}." if loss else ""
