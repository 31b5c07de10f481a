"""The assumptions, each with its source, to be edited in place."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from fabricdesigner.basics.table import cell_text
from fabricdesigner.studies.assumptions import PRICES, THIRD_PARTY, Assumption
from fabricdesigner.studies.compare.tables import source_text, value_cell
from fabricdesigner.ui.widgets.basic import Choice, Panel, column, label, tooltip

_FIELD_PX = 112


class AssumptionsForm(QScrollArea):
    edited = Signal(str, str)  # the key, and what was typed; nothing for the default

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.fields: dict[str, QComboBox | QLineEdit] = {}
        self._notes: dict[str, QLabel] = {}
        self._shown: dict[str, str] = {}
        self._grid, self._unpriced_grid = QGridLayout(), QGridLayout()
        for grid in (self._grid, self._unpriced_grid):
            grid.setColumnStretch(0, 1)
            grid.setVerticalSpacing(2)
        self._unpriced: dict[str, list[QWidget]] = {}  # the rows of parts that came with no price
        self.show_unpriced = QCheckBox()
        self.show_unpriced.toggled.connect(self._fold)
        parts = self._grid, self.show_unpriced, self._unpriced_grid
        self.setWidget(Panel(column(*parts, None, margin=10)))

    def present(self, assumptions: Iterable[Assumption]) -> None:
        """Show the assumptions. Existing rows are reused, so the field in use keeps its focus."""
        for one in assumptions:
            if one.key not in self.fields:
                self._add(one)
            field, text = self.fields[one.key], cell_text(value_cell(one)).replace(",", "")
            self._shown[one.key] = text
            self._notes[one.key].setText(source_text(one))
            if isinstance(field, QComboBox):
                field.setCurrentText(text)
            elif not field.isModified():
                field.setText(text)
        self._fold()

    def _fold(self) -> None:
        """Hide the parts that have no price, unless the user has asked for them."""
        lacking = [key for key in self._unpriced if not self._shown[key]]
        self.show_unpriced.setText(f"Show the parts that have no price ({len(lacking):,})")
        self.show_unpriced.setVisible(bool(lacking))
        for key, widgets in self._unpriced.items():
            for widget in widgets:
                widget.setVisible(self.show_unpriced.isChecked() or key not in lacking)

    def _add(self, one: Assumption) -> None:
        choices = ("no", "yes") if isinstance(one.value, bool) else one.choices
        field: QComboBox | QLineEdit
        if choices:
            field = Choice({word: word for word in choices})
            field.textActivated.connect(partial(self._emit_if_changed, one.key))
        else:
            field = line = QLineEdit(placeholderText="none")
            line.editingFinished.connect(partial(self._finish, one.key, line))
        field.setFixedWidth(_FIELD_PX)
        field.setAccessibleName(one.label)
        field.setToolTip(tooltip(one.key + "\nEmpty it for the default." * (not choices)))
        note = self._notes[one.key] = label(style="muted", wrap=True)
        note.setContentsMargins(0, 0, 0, 8)
        unit = f", {one.unit}" * (one.unit not in ("", *one.label.casefold().split()))
        at = 2 * len(self.fields)
        title, grid = label(one.label + unit, wrap=True), self._grid
        if one.value is None and one.key.partition(".")[0] in (PRICES, THIRD_PARTY):
            self._unpriced[one.key], grid = [title, field, note], self._unpriced_grid
        grid.addWidget(title, at, 0)
        grid.addWidget(field, at, 1)
        grid.addWidget(note, at + 1, 0, 1, 2)
        self.fields[one.key] = field

    def _finish(self, key: str, line: QLineEdit) -> None:
        line.setModified(False)
        self._emit_if_changed(key, line.text().strip())

    def _emit_if_changed(self, key: str, text: str) -> None:
        if text != self._shown[key]:
            self._shown[key] = text
            self.edited.emit(key, text)
