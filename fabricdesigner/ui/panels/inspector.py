"""The Inspector: fields for what can be changed, over the facts that follow."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit

from fabricdesigner.model.design import Ref
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.panels.facts import facts
from fabricdesigner.ui.panels.page import PageView
from fabricdesigner.ui.panels.properties import Property, properties
from fabricdesigner.ui.summaries import tally
from fabricdesigner.ui.widgets import Panel, column, label, row

_LABEL_PX = 110


class Inspector(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._properties: dict[str, Property] = {}
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.title, self._stale = label(style="heading"), label(style="warning")
        self.page = PageView()
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        top = column(row(self.title, None, self._stale), self._form)
        top.setContentsMargins(10, 8, 10, 0)
        self.setLayout(column(top, self.page, gap=0))
        self._subject = document.selection
        self.page.chosen.connect(self._select)
        document.selected.connect(self._show)
        document.solved.connect(self._show_facts)

    def rename(self) -> None:
        if isinstance(field := self.fields.get("Name"), QLineEdit):
            field.setFocus()
            field.selectAll()

    def _select(self, ref: Ref) -> None:
        self._document.select([ref])

    def _show(self) -> None:
        design, selection = self._document.design, self._document.selection
        if selection != self._subject:
            self._subject = selection
            self.page.verticalScrollBar().setValue(0)
        title = tally(selection) or "Design"
        if len(selection) == 1:
            (ref,) = selection
            title = f"Link {design.name_of(ref)}" if ref.kind == "link" else ref.kind.capitalize()
        self.title.setText(title)
        self._properties = {one.name: one for one in properties(design, selection)}
        for one in self._properties.values():
            self._fill(self.fields.get(one.name) or self._add_field(one), one)
        # Fields are hidden, never deleted: one of them may be delivering the edit that got us here.
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in self._properties)
        self._show_facts()

    def _show_facts(self) -> None:
        document = self._document
        self._stale.setText("out of date" if document.stale and document.selection else "")
        self.page.show_page(facts(document))

    def _add_field(self, one: Property) -> QLineEdit | QComboBox:
        field: QLineEdit | QComboBox
        if one.choices is None:
            field = QLineEdit(placeholderText=one.placeholder)
            field.editingFinished.connect(partial(self._commit, one.name))
            field.returnPressed.connect(field.clearFocus)  # or it would keep Ctrl+Z to itself
        else:
            field = QComboBox()
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.activated.connect(lambda _: self._commit(one.name))
        field.setAccessibleName(one.name)
        name = label(one.name, "muted")
        name.setMinimumWidth(_LABEL_PX)
        self._form.addRow(name, field)
        self.fields[one.name] = field
        return field

    def _fill(self, field: QLineEdit | QComboBox, one: Property) -> None:
        if isinstance(field, QLineEdit):
            field.setText(one.value)
            field.setCursorPosition(0)
            return
        field.clear()
        for value, text in (one.choices or {}).items():
            field.addItem(text, value)
        field.setCurrentIndex(field.findData(one.value))

    def _commit(self, name: str) -> None:
        field, one = self.fields[name], self._properties.get(name)
        text = field.text() if isinstance(field, QLineEdit) else field.currentData()
        if one is not None and text != one.value:
            what = name.partition(",")[0].removesuffix(" x").lower()
            self._document.edit(f"Change {what}", lambda design: one.set(design, text))
            self._show()
