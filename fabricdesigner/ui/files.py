"""Opening and saving, and the prompt that guards unsaved work."""

import re
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.generator.generate import generate
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.storage import fabric_file
from fabricdesigner.storage.blueprints import read_blueprint
from fabricdesigner.ui import prompts
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.widgets import waiting

_KINDS = "Designs and blueprints (*.fabric *.toml);;All files (*)"


def suggested_path(document: Document, suffix: str) -> Path:
    if document.path:
        return document.path.with_suffix(suffix)
    stem = re.sub(r"\W+", "-", document.design.name.replace(",", "")).strip("-").lower()
    return Path.cwd() / f"{stem or 'design'}{suffix}"


class Files:
    def __init__(self, window: QWidget, document: Document) -> None:
        self._window = window
        self._document = document

    def may_discard(self) -> bool:
        if not self._document.history.dirty:
            return True
        question = f"Save the changes to “{self._document.design.name}”?"
        answer = prompts.ask(self._window, "Unsaved changes", question, ["Save", "Discard"])
        return self.save() if answer == "Save" else answer == "Discard"

    def start_empty(self) -> None:
        if self.may_discard():
            self._document.load(empty_design(self._document.catalog))

    def open(self) -> None:
        folder = suggested_path(self._document, fabric_file.SUFFIX).parent
        if path := prompts.file_to_open(self._window, folder, _KINDS):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        """A blueprint is generated, and never becomes the file that Save writes to."""
        if not self.may_discard():
            return
        blueprint = path.suffix.lower() == ".toml"
        try:
            with waiting(), in_file(path):
                if blueprint:
                    design = generate(read_blueprint(path), self._document.catalog)
                else:
                    design = fabric_file.load(path)
        except FabricError as error:
            prompts.complain(self._window, "Cannot open", str(error))
        else:
            self._document.load(design, None if blueprint else path)

    def save(self) -> bool:
        return self._write(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> bool:
        suggested = suggested_path(self._document, fabric_file.SUFFIX)
        path = prompts.file_to_write(self._window, "Save as", suggested, "Design")
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        try:
            fabric_file.save(self._document.design, path)
        except FabricError as error:
            prompts.complain(self._window, "Cannot save", str(error))
            return False
        self._document.mark_saved(path)
        self._document.told.emit(f"Saved {path.name}")
        return True
