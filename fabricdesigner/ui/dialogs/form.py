"""A form over the keys of a blueprint, so that it is checked exactly as a TOML file is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QScrollArea, QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.tables import Table
from fabricdesigner.ui import typed
from fabricdesigner.ui.widgets import Panel, column, label, restyle, tooltip


class Field(NamedTuple):
    key: str  # dotted, as in `--set`
    title: str
    default: str = ""  # shown faintly while the field is empty
    kind: Literal["number", "text", "one", "many"] = "number"
    choices: Mapping[str, str] = {}  # value to label; "" leaves the key out
    needs: str = ""  # the key without which this one means nothing
    help: str = ""


class Choice(QComboBox):
    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=14)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for value, text in choices.items():
            self.addItem(text, value)

    def choose(self, value: str) -> None:
        if self.findData(value) < 0:
            self.addItem(value, value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change what passes under the pointer


class Form(QObject):
    edited = Signal()

    def __init__(self, table: Table, parent: QObject) -> None:
        super().__init__(parent)
        self._start = table
        self._fields: dict[str, Field] = {}
        self.inputs: dict[str, QWidget] = {}
        self.edited.connect(self._enable)

    def page(self, rows: Sequence[Field | str]) -> QScrollArea:
        """A string among the rows is a heading."""
        layout = QFormLayout()
        layout.setContentsMargins(16, 12, 16, 12)
        layout.setHorizontalSpacing(14)
        for one in rows:
            if isinstance(one, str):
                heading = label(one, "heading")
                heading.setContentsMargins(0, 8 if layout.count() else 0, 0, 0)
                layout.addRow(heading)
                continue
            made, name = self._input(one, _get(self._start, one.key)), label(one.title)
            made.setAccessibleName(one.title)
            made.setToolTip(tooltip(f"{one.help}\n{one.key}".strip()))
            name.setMinimumWidth(190)
            self._fields[one.key], self.inputs[one.key] = one, made
            layout.addRow(name, made)
        self._enable()
        area = QScrollArea(widgetResizable=True)
        area.setWidget(Panel(layout))
        return area

    def _input(self, field: Field, value: Any) -> QWidget:
        if field.kind == "one":
            choice = Choice(field.choices)
            if value is not None:
                choice.choose(str(value))
            choice.currentIndexChanged.connect(self.edited)
            return choice
        if field.kind == "many":
            boxes = [QCheckBox(text) for text in field.choices.values()]
            for key, box in zip(field.choices, boxes, strict=True):
                box.setObjectName(key)
                box.setChecked(value is None or key in value)
                box.toggled.connect(self.edited)
            return Panel(column(*boxes, gap=4))
        text = f"{value:.12g}" if isinstance(value, float) else "" if value is None else str(value)
        line = QLineEdit(text, placeholderText=field.default)
        line.textChanged.connect(self.edited)
        return line

    def _value(self, key: str) -> Any:
        made = self.inputs[key]
        if isinstance(made, Choice):
            return made.currentData() or None
        if not isinstance(made, QLineEdit):
            return [box.objectName() for box in made.findChildren(QCheckBox) if box.isChecked()]
        text = made.text().strip()
        if self._fields[key].kind == "number":
            with suppress(FabricError):
                amount = typed.amount(text.removesuffix(":1"))
                return int(amount) if amount.is_integer() else amount
        return text or None

    def _applies(self, field: Field) -> bool:
        return not field.needs or self._value(field.needs) is not None

    def _enable(self) -> None:
        for key, field in self._fields.items():
            self.inputs[key].setEnabled(self._applies(field))

    def table(self) -> Table:
        """What it started from, with every field laid over that."""
        table = deepcopy(self._start)
        for key, field in self._fields.items():
            _put(table, key.split("."), self._value(key) if self._applies(field) else None)
        return table

    def blame(self, error: FabricError | None) -> str:
        """Mark the field that an error is about, and return the error in the form's words."""
        for key, made in self.inputs.items():
            wrong = error is not None and key == error.place
            if wrong != bool(made.property("wrong")):
                made.setProperty("wrong", wrong)
                restyle(made)
        if error is None:
            return ""
        field = self._fields.get(error.place)
        return f"{field.title}: {error.cause}" if field else str(error)


def _get(table: Any, key: str) -> Any:
    for name in key.split("."):
        table = table.get(name) if table else None
    return table


def _put(table: Table, path: list[str], value: Any) -> None:
    """None removes the key, and with it any table that it leaves empty."""
    name, *deeper = path
    if deeper:
        inner = table.get(name) or {}
        _put(inner, deeper, value)
        value = inner or None
    if value is None:
        table.pop(name, None)
    else:
        table[name] = value
