"""The devices that stand in no rack."""

from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.words import counted
from fabricdesigner.generator.rack_unplaced import rack_unplaced, unplaced
from fabricdesigner.model.design import Device, Ref
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.tables import Column, Table
from fabricdesigner.ui.widgets import button, column, label, row, waiting


class UnplacedPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.count = label()
        self.rack_button = button("Rack them all", self._rack)
        columns: list[Column[Device]] = [
            Column("Device", 0, lambda device: device.name),
            Column("Role", 70, lambda device: device.role),
        ]
        self.table = Table("Unplaced devices", columns)
        self.table.empty = "Every device is in a rack."
        self.table.selectionModel().selectionChanged.connect(self._select)
        self.setLayout(column(row(self.count, None, self.rack_button, margin=8), self.table, gap=0))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        devices = unplaced(self._document.design)
        self.table.rows.show(devices)
        self.count.setText(counted(len(devices), "device"))
        self.rack_button.setEnabled(bool(devices))

    def _select(self) -> None:
        if chosen := self.table.chosen():
            self._document.select([Ref("device", device.id) for device in chosen], seek=True)

    def _rack(self) -> None:
        document = self._document
        with waiting():
            document.edit("Rack unplaced devices", lambda one: rack_unplaced(one, document.catalog))
