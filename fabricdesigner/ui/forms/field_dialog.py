"""A small dialog of labelled fields, with a line that says what would happen."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.ui.forms.dialog import Dialog
from fabricdesigner.ui.widgets.basic import column, label, waiting

LabelledField = QLineEdit | QComboBox | QSpinBox
PlannedEdit = tuple[str, Callable[[], object]]  # what would happen, and how to make it so

_TYPING_MS = 200


class FieldDialog(Dialog):
    """A dialog that previews an edit as the user types.

    `plan` reads the fields and returns the edit, or raises a FabricError.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        fields: Mapping[str, LabelledField],
        plan: Callable[[], PlannedEdit],
    ) -> None:
        super().__init__(parent, title, verb)
        self.fields, self._plan = fields, plan
        self.preview = label(style="muted", wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self.update_preview)
        form = QFormLayout()
        for name, field in fields.items():
            form.addRow(name, field)
            field.setAccessibleName(name)
            if isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self._edited)
            else:
                field.textChanged.connect(self._edited)
        self.set_body(column(form, self.preview, None, margin=14, gap=12))
        self.setMinimumWidth(520)
        next(iter(fields.values())).setFocus()
        self.update_preview()

    def _edited(self) -> None:
        self.show_problem(None)
        self._pause.start()

    def update_preview(self) -> None:
        try:
            with waiting():
                self.preview.setText(self._plan()[0])
        except FabricError as error:
            self.preview.setText("")
            self.show_problem(error)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def carry_out(self) -> bool:
        with waiting():
            self._plan()[1]()
        return True


def ask_text(
    parent: QWidget, title: str, about: str, old: str, take: Callable[[str], object]
) -> None:
    """Open a dialog with one field of text. Its button has the title's first word."""
    field = QLineEdit(old)

    def plan() -> PlannedEdit:
        return about, lambda: take(field.text())

    FieldDialog(parent, title, title.split()[0], {"Text": field}, plan).open()
    field.selectAll()
