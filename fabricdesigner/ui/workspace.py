"""The three views, and the panels around them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget, QWidget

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
from fabricdesigner.ui.widgets import Toast, label, row


class Workspace(QWidget):
    view_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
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

        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = _split(down, (self._views, 620, 1), (self.tables, 205, 0))
        right = _split(down, (self.inspector, 380, 1), (self.metrics, 430, 1))
        whole = _split(across, (self.equipment, 262, 0), (middle, 800, 1), (right, 330, 0))
        self.setLayout(row(whole))

        self.floor.opened.connect(self._open_in_racks)
        document.sought.connect(self._seek)
        document.refused.connect(self.toast.refuse)
        document.told.connect(self.toast.tell)
        document.loaded.connect(self.toast.hide)
        document.changed.connect(self._show_state)
        document.solved.connect(self._show_state)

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


def _split(way: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part with its size and its share of any more room."""
    splitter = QSplitter(way, handleWidth=1)
    for nth, (part, _, stretch) in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(nth, stretch)
    splitter.setSizes([size for _, size, _ in parts])
    return splitter
