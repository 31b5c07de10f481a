"""The cabling settings of the open design."""

import msgspec
from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.tables import convert
from fabricdesigner.model.edits.general import set_cabling
from fabricdesigner.model.settings import Cabling
from fabricdesigner.ui.dialogs.blueprint_fields import cabling_rows
from fabricdesigner.ui.dialogs.dialog import Dialog
from fabricdesigner.ui.dialogs.form import Form
from fabricdesigner.ui.document import Document


class CablingDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Cabling settings", "Apply")
        self._document = document
        self.form = Form({"cabling": msgspec.to_builtins(document.design.cabling)}, self)
        self.form.edited.connect(self._check)
        self.set_body(self.form.page(cabling_rows()))
        self.resize(480, 490)

    def _cabling(self) -> Cabling:
        return convert(self.form.table()["cabling"], Cabling, "cabling")

    def _check(self) -> None:
        try:
            self._cabling()
        except FabricError as error:
            self.show_problem(error)
        else:
            self.show_problem(None)

    def explain(self, error: FabricError | None) -> str:
        return self.form.blame(error)

    def carry_out(self) -> bool:
        cabling = self._cabling()
        return self._document.edit("Change cabling", lambda design: set_cabling(design, cabling))
