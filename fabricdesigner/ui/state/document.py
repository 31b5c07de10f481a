"""The open design, with its undo history, its selection and its latest analysis."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from fabricdesigner.analysis.result import Analysis, Finding
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import listed
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.history import History
from fabricdesigner.model.link_index import carry_index
from fabricdesigner.model.naming import checked_name

Edit = Callable[[Design], Design]
# The findings that Wire mends.
NEEDS_WIRE = ("nic-uncabled", "port-uncabled", "no-uplink", "split-fabric", "no-role")


class Figures(NamedTuple):
    """An analysis, with the design that it is of. That design may since have been edited."""

    design: Design
    analysis: Analysis

    @property
    def awaits_wire(self) -> bool:
        """Whether nodes were placed by hand, Wire has never run, and most NICs have no link."""
        design = self.design
        if design.blueprint or not any(one.rule == "nic-uncabled" for one in self.analysis.errors):
            return False
        nics = sum(len(design.device_type(key).nics) for key in design.devices)
        return 2 * len(design.links) < nics

    @property
    def findings(self) -> list[Finding]:
        """The findings that the window shows. Until Wire has run, a banner stands for its own."""
        found = self.analysis.findings
        return [one for one in found if one.rule not in NEEDS_WIRE] if self.awaits_wire else found

    @property
    def errors(self) -> list[Finding]:
        """The errors that the window shows, without those that were waived."""
        return [one for one in self.findings if one.severity == "error" and not one.waiver]


def _name_from(path: Path) -> str:
    """Return the name that a file gives to its design, or "" if that cannot be a design's name."""
    try:
        return checked_name(path.stem) if path.stem.isprintable() else ""
    except FabricError:
        return ""


class Document(QObject):
    """The open design. Every view and panel reads it here, and follows its signals."""

    loaded = Signal()  # another design altogether; `changed` comes first
    changed = Signal()
    saved = Signal()
    selected = Signal()
    seek_requested = Signal()  # the selection should be brought into view
    fit_requested = Signal()  # so much has changed that the views should show all again
    solved = Signal()
    refused = Signal(str)  # why something was not done
    told = Signal(str)  # a message to show briefly
    wrote = Signal(str, list)  # what to say, and the paths of the documents that were written
    command_requested = Signal(str)  # a panel wants the command with this key to run
    catalog_changed = Signal()

    def __init__(self, catalog: Catalog, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.catalog = catalog
        self.history = History(empty_design(catalog))
        self.path: Path | None = None
        self.selection: frozenset[Ref] = frozenset()
        self._by_kind: dict[str, list[int]] = {}  # every command asks, and 50,000 may be selected
        self.figures: Figures | None = None
        self.failure = ""  # why the design as it stands could not be solved

    def tell_written(self, *paths: Path) -> None:
        """Say which documents were written, so that the status bar can offer to open them."""
        self.wrote.emit(text := f"Wrote {listed([path.name for path in paths])}", list(paths))
        self.told.emit(text)

    @property
    def design(self) -> Design:
        return self.history.design

    @property
    def stale(self) -> bool:
        """Whether the latest analysis is missing, or is of an earlier state of the design."""
        return self.figures is None or self.figures.design is not self.design

    @property
    def offered(self) -> Catalog:
        """The models that can be added. The design's own copy of one wins over the catalog's."""
        return self.design.catalog.adding(self.catalog)

    def load(self, design: Design, path: Path | None = None, saved: bool = True) -> None:
        """Replace the open design with another, and start a new undo history."""
        self.path = None  # the last design's file has no say in this one's name
        design = self.named_after(design, path) if path else design
        self.history, self.path, self.figures = History(design, saved), path, None
        self._keep(())
        self._announce()
        self.loaded.emit()
        self.solved.emit()

    def named_after(self, design: Design, path: Path) -> Design:
        """Return a design with a file's name, unless it was given a name or has been issued."""
        unnamed = (Design().name, _name_from(self.path) if self.path else "")
        name = _name_from(path)
        if design.revisions or design.name not in unnamed or name in ("", design.name):
            return design
        return replace(design, name=name)

    def mark_saved(self, path: Path) -> None:
        """Record that the design was written to a file, under the name that `named_after` gives."""
        before = self.design
        self.history.amend(lambda design: self.named_after(design, path))
        self.path = path
        self.history.mark_saved()
        if self.design is not before:
            carry_index(before, self.design)
            self._announce()
        self.saved.emit()

    def edit(self, label: str, change: Edit) -> bool:
        """Apply a change as one undo step, and return whether it was accepted.

        If the change raises a FabricError, the window shows that as a refusal.
        """
        try:
            design = change(self.design)
        except FabricError as error:
            self.refused.emit(str(error))
            return False
        self.commit(label, design)
        return True

    def commit(self, label: str, design: Design) -> None:
        """Make a design that is already worked out the next undo step."""
        if design is not self.design:
            carry_index(self.design, design)
            self.history.push(design, label)
            self._announce()

    def undo(self) -> None:
        self.history.undo()
        self._announce()

    def redo(self) -> None:
        self.history.redo()
        self._announce()

    def go_to(self, step: int) -> None:
        if step != self.history.at:
            self.history.go_to(step)
            self._announce()

    def select(self, refs: Iterable[Ref], seek: bool = False) -> None:
        """Replace the selection. With `seek`, the view also brings it into sight."""
        before = self.selection
        self._keep(refs)
        if self.selection != before:
            self.selected.emit()
        if seek and self.selection:
            self.seek_requested.emit()

    def selected_ids(self, kind: str) -> list[int]:
        return list(self._by_kind.get(kind, ()))

    def has_selected(self, *kinds: str) -> bool:
        return any(kind in self._by_kind for kind in kinds)

    def _keep(self, refs: Iterable[Ref]) -> None:
        """Make the selection those of `refs` that the design still has."""
        self.selection, self._by_kind = frozenset(filter(self.design.has, refs)), {}
        for kind, key in self.selection:
            self._by_kind.setdefault(kind, []).append(key)
        for keys in self._by_kind.values():
            keys.sort()

    def show_figures(self, figures: Figures) -> None:
        self.figures = figures
        self.solved.emit()

    def show_failure(self, why: str) -> None:
        self.failure = why
        self.solved.emit()

    def _announce(self) -> None:
        self.failure = ""
        self._keep(self.selection)
        self.changed.emit()
        self.selected.emit()
