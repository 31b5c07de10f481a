"""The cables that the last edit changed, or all edits since the design was opened or saved."""

from typing import cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout

from fabricdesigner.analysis.bill.cost_change import cost_change
from fabricdesigner.analysis.cabling.edit_effects import LinkChangeKind, by_importance, link_changes
from fabricdesigner.model.ports import end_label
from fabricdesigner.ui.panels.cables import CablesPanel, matching_links
from fabricdesigner.ui.state.document import Document, Figures
from fabricdesigner.ui.text import units
from fabricdesigner.ui.widgets.basic import Choice, label
from fabricdesigner.ui.widgets.tables import TableColumn

_SINCE = {"edit": "By the last edit", "saved": "Since opening or saving"}
_PAUSE_MS = 80  # lets the window repaint between taking a large analysis and comparing it


class EditChangesPanel(CablesPanel):
    """The Effect of edits tab: the cables that differ between two solves, and their cost."""

    counted = Signal(int)

    empty = "Move something, and the cables whose length, part or ports change are listed here."

    def __init__(self, document: Document) -> None:
        self._latest: Figures | None = None
        self._earlier: dict[str, Figures] = {}
        self._pair: tuple[Figures, Figures] | None = None
        self._changes: dict[int, LinkChangeKind] = {}
        self._saving = False
        super().__init__(document, "Effect of edits")
        self.only_selected.hide()
        self.since = Choice(_SINCE, letters=18)
        self.since.setAccessibleName("Which changes")
        self.top.insertWidget(1, self.since)
        self.cost = label(wrap=True)
        self.cost.setContentsMargins(8, 0, 8, 5)
        self.cost.hide()
        cast(QBoxLayout, self.layout()).insertWidget(1, self.cost)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._compare)
        self.since.currentIndexChanged.connect(self._compare)
        document.solved.connect(self._remember)
        document.saved.connect(self._saved)

    def _saved(self) -> None:
        self._saving = True
        self._remember()

    def _remember(self) -> None:
        """Keep the figures from before the last edit, and those of the last save."""
        figures = self.document.figures
        if figures is None:
            self._earlier = {}
        elif self._latest is None:
            self._earlier = dict.fromkeys(_SINCE, figures)
        elif figures is not self._latest:
            self._earlier["edit"] = self._latest
        if figures and self._saving and not self.document.stale:
            self._earlier["saved"], self._saving = figures, False
        self._latest = figures
        self._pause.start()

    def _compare(self) -> None:
        was, now = self._earlier.get(self.since.currentData()), self._latest
        self._pair = (was, now) if was and now and was is not now else None
        self._changes = link_changes(*self._pair[0], *self._pair[1]) if self._pair else {}
        self.cost.setText(cost_change(*self._pair[0], *self._pair[1]).text() if self._pair else "")
        self.cost.setVisible(bool(self._pair))
        self.counted.emit(len(self._changes))
        self.refresh()

    def figures(self, key: int) -> Figures:
        assert self._pair
        return self._pair[self._changes[key] != "removed"]

    def _describe(self, key: int, when: int) -> str:
        """Describe a link before (`when` is 0) or after (1): its moved ends, or its cable."""
        if not self._pair or not (result := self._pair[when].analysis.link(key)):
            return ""
        if self._changes[key] == "replugged":
            was, now = (figures.design.links[key] for figures in self._pair)
            link = (was, now)[when]
            moved = [link.a] * (was.a != now.a) + [link.z] * (was.z != now.z)
            if moved:
                design = self._pair[when].design
                return ", ".join(end_label(design, end, link.gbps) for end in moved)
        part = result.part.number if result.part else "no part"
        return f"{units.length(result.routed_mm)}, {part}"

    def columns(self) -> list[TableColumn[int]]:
        usual = {one.title: one for one in super().columns()}
        return [
            usual["Cable"],
            TableColumn("Change", 104, lambda key: self._changes[key]),
            TableColumn("Was", 170, lambda key: self._describe(key, 0), is_name=True),
            TableColumn("Now", 170, lambda key: self._describe(key, 1), is_name=True),
            *self.end_columns("A"),
            *self.end_columns("Z"),
            usual["Link"],
        ]

    def reload_ids(self) -> list[int]:
        if not self._pair:
            return []
        was, now = self._pair
        return by_importance(self._changes, was.analysis, now.analysis)

    def matching(self, ids: list[int], word: str) -> list[int]:
        hits = {key for figures in self._pair or () for key in matching_links(figures, word)}
        return [key for key in ids if key in hits or word in self._changes[key]]
