"""The three views, and the panels around them."""

from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from fabricdesigner.ui.canvas.canvas import Canvas
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.panels.bill import Bill
from fabricdesigner.ui.panels.cables import Cables
from fabricdesigner.ui.panels.findings import Findings
from fabricdesigner.ui.panels.inspector import Inspector
from fabricdesigner.ui.panels.metrics import Metrics
from fabricdesigner.ui.panels.palette import Palette
from fabricdesigner.ui.views.floor import FloorView
from fabricdesigner.ui.views.racks import RacksView
from fabricdesigner.ui.views.topology import TopologyView
from fabricdesigner.ui.widgets import Toast, label

Side = Literal["right", "bottom"]
_SIDE = Qt.DockWidgetArea


class Workspace(QMainWindow):
    view_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self._document = document
        self.floor = FloorView(document)
        self.racks = RacksView(document)
        self.topology = TopologyView(document)
        self._views = QStackedWidget()
        for name, view in self.views.items():
            view.setAccessibleName(f"{name.capitalize()} view")
            self._views.addWidget(view)
        self.toast = Toast(self._views)
        self.equipment = Palette(document, lambda: self.view)
        self.inspector, self.metrics = Inspector(document), Metrics(document)
        self.findings, self.cables, self.bill = Findings(document), Cables(document), Bill(document)
        self.tables = QTabWidget()
        for title, table in (("Findings", self.findings), ("Cables", self.cables)):
            self.tables.addTab(table, title)
        self.tables.addTab(self.bill, "Bill")
        self._stale = label(style="warning")
        self._stale.setFixedSize(90, 26)
        self.tables.setCornerWidget(self._stale)

        self.setCentralWidget(self._views)
        self.setCorner(Qt.Corner.BottomLeftCorner, _SIDE.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _SIDE.RightDockWidgetArea)
        self.setTabPosition(_SIDE.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks: dict[str, QDockWidget] = {}
        left = self._dock("equipment", "Equipment", self.equipment, _SIDE.LeftDockWidgetArea)
        foot = self._dock("tables", "Tables", self.tables, _SIDE.BottomDockWidgetArea)
        top = self._dock("inspector", "Inspector", self.inspector, _SIDE.RightDockWidgetArea)
        low = self._dock("metrics", "Metrics", self.metrics, _SIDE.RightDockWidgetArea)
        self.resizeDocks([left, top], [262, 330], Qt.Orientation.Horizontal)
        self.resizeDocks([foot, top, low], [215, 430, 380], Qt.Orientation.Vertical)

        self.floor.opened.connect(self._open_in_racks)
        document.sought.connect(self._seek)
        document.refused.connect(self.toast.refuse)
        document.told.connect(self.toast.tell)
        document.loaded.connect(self.toast.hide)
        document.changed.connect(self._show_state)
        document.solved.connect(self._show_state)

    def _dock(self, key: str, title: str, panel: QWidget, side: Qt.DockWidgetArea) -> QDockWidget:
        dock = self.docks[key] = QDockWidget(title, self)
        dock.setObjectName(key)
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        return dock

    def show_panel(self, key: str, title: str, panel: QWidget, side: Side) -> None:
        """Bring a feature's panel to the front, as a tab beside the metrics or the tables."""
        if side == "bottom":
            if self.tables.indexOf(panel) < 0:
                self.tables.addTab(panel, title)
            self.tables.setCurrentWidget(panel)
            key = "tables"
        elif key not in self.docks:
            dock = self._dock(key, title, panel, _SIDE.RightDockWidgetArea)
            self.tabifyDockWidget(self.docks["metrics"], dock)
        self.docks[key].show()
        self.docks[key].raise_()

    @property
    def views(self) -> dict[str, Canvas]:
        return {"floor": self.floor, "racks": self.racks, "topology": self.topology}

    @property
    def view(self) -> Canvas:
        view = self._views.currentWidget()
        assert isinstance(view, Canvas)
        return view

    def show_view(self, view: Canvas) -> None:
        self.view.cancel_gesture()
        self._views.setCurrentWidget(view)
        self.toast.raise_()
        view.setFocus()
        self.view_changed.emit()

    def _seek(self) -> None:
        self.view.seek_selection()

    def _open_in_racks(self) -> None:
        self.show_view(self.racks)
        self._seek()

    def _show_state(self) -> None:
        figures = self._document.figures
        count = len(figures.analysis.findings) if figures else 0
        self.tables.setTabText(0, f"Findings ({count:,})" if count else "Findings")
        self._stale.setText("out of date" if figures and self._document.stale else "")
