"""The three views, and the panels around them."""

from collections.abc import Iterator
from typing import Literal

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDockWidget,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QStackedWidget,
    QTextBrowser,
    QWidget,
)

from fabricdesigner.ui.canvas.views.canvas import Canvas
from fabricdesigner.ui.canvas.views.floor import FloorView
from fabricdesigner.ui.canvas.views.racks import RacksView
from fabricdesigner.ui.canvas.views.topology import TopologyView
from fabricdesigner.ui.panels import palette_library
from fabricdesigner.ui.panels.bill import BillPanel
from fabricdesigner.ui.panels.cables import CablesPanel
from fabricdesigner.ui.panels.changes import EditChangesPanel
from fabricdesigner.ui.panels.equipment_tables import DevicesPanel, RacksPanel
from fabricdesigner.ui.panels.findings import FindingsPanel
from fabricdesigner.ui.panels.inspector import Inspector
from fabricdesigner.ui.panels.metrics import MetricsPanel, headline
from fabricdesigner.ui.panels.palette import Palette
from fabricdesigner.ui.shell.table_tabs import TableTabs
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.widgets import theme
from fabricdesigner.ui.widgets.basic import Toast
from fabricdesigner.ui.widgets.icons import icon

PanelSide = Literal["right", "bottom"]
HIDE_PANELS_KEY = "F9"
_SIDE = Qt.DockWidgetArea
_COLUMN_PX = 340
_TABLES_SHARE = 0.42  # of the height, when a table is first opened
_LAYOUT_VERSION = 2  # a layout that was saved under another number is not restored


class Workspace(QMainWindow):
    """The canvas, with one column of panels beside it and the tables folded under it."""

    view_changed = Signal()

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowFlags(Qt.WindowType.Widget)
        self._document = document

    def build(self) -> Iterator[None]:
        """Make the views and the panels, pausing between them."""
        document = self._document
        self.floor = FloorView(document)
        yield
        self.racks = RacksView(document)
        self.topology = TopologyView(document)
        self._views = QStackedWidget()
        for name, view in self.views.items():
            view.setAccessibleName(f"{name.capitalize()} view")
            self._views.addWidget(view)
        self.toast = Toast(self._views)
        yield
        yield from palette_library.read_in_steps()
        self.equipment = Palette(document, lambda: self.view)
        yield
        self.inspector, self.metrics = Inspector(document), MetricsPanel(document)
        yield
        self.findings, self.cables, self.bill = (
            FindingsPanel(document),
            CablesPanel(document),
            BillPanel(document),
        )
        yield
        self.devices, self.rack_table = (
            DevicesPanel(document, "Devices"),
            RacksPanel(document, "Racks"),
        )
        self.changes = EditChangesPanel(document)
        self.listings = (self.cables, self.devices, self.rack_table, self.changes)
        self.tabs: dict[str, QWidget] = {
            "Findings": self.findings,
            "Cables": self.cables,
            "Devices": self.devices,
            "Racks": self.rack_table,
            "Bill": self.bill,
            "Effect of edits": self.changes,
        }
        yield
        self.tables = TableTabs(self.tabs)
        self.changes.counted.connect(lambda count: self._count("Effect of edits", count))
        self._tables_px = 0  # their height when they were last open
        self._hidden: list[QDockWidget] = []  # by `toggle_panels`
        self._layout_before = QByteArray()
        self._had_selection = self._sized = self._building = False

        yield
        self.setCentralWidget(self._views)
        self.setCorner(Qt.Corner.BottomLeftCorner, _SIDE.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _SIDE.RightDockWidgetArea)
        self.docks: dict[str, QDockWidget] = {}
        self._dock("equipment", "Equipment", self.equipment, _SIDE.RightDockWidgetArea)
        yield
        self._dock("tables", "Tables", self.tables, _SIDE.BottomDockWidgetArea)
        self._dock("inspector", "Inspector", self.inspector, _SIDE.RightDockWidgetArea)
        self._dock("metrics", "Metrics", self.metrics, _SIDE.RightDockWidgetArea)
        self.tabifyDockWidget(self.docks["inspector"], self.docks["metrics"])
        self.docks["tables"].topLevelChanged.connect(self._title_tables)
        self._title_tables(floating=False)
        self.tables.fold()
        self._usual_docks, self._usual_layout = set(self.docks), self.layout_state()

        self.tables.folding.connect(self._note_tables_height)
        self.tables.opened.connect(self._size_tables)
        document.loaded.connect(self._start_design)
        document.selected.connect(self._follow_selection)
        document.solved.connect(self._follow_building)
        self.floor.opened.connect(self._open_in_racks)
        document.seek_requested.connect(self._seek)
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

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._sized:
            self._size_docks()

    def _size_docks(self) -> None:
        self._sized = self.isVisible()
        self.resizeDocks([self.docks["equipment"]], [_COLUMN_PX], Qt.Orientation.Horizontal)
        self._share_column()

    def _follow_building(self) -> None:
        """Give Equipment more of the column until the design has links, and Metrics after that."""
        was, self._building = self._building, not self._document.design.links
        if was != self._building:
            self._share_column()

    def _share_column(self) -> None:
        top, low = self.docks["equipment"], self.docks["inspector"]
        upper = round(self.height() * (0.6 if self._building else 0.4))
        self.resizeDocks([top, low], [upper, self.height() - upper], Qt.Orientation.Vertical)

    def _note_tables_height(self, folding: bool) -> None:
        if folding:
            self._tables_px = self.docks["tables"].height()

    def _size_tables(self) -> None:
        dock = self.docks["tables"]
        height = self._tables_px or round(self.height() * _TABLES_SHARE)
        if dock.isFloating():
            dock.resize(dock.width(), height)
        else:
            self.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def _title_tables(self, floating: bool) -> None:
        """Give the tables a title bar only in their own window. Docked, the tabs are enough."""
        dock = self.docks["tables"]
        if blank := dock.titleBarWidget():
            blank.deleteLater()
        dock.setTitleBarWidget(None if floating else QWidget())  # type: ignore[arg-type]

    def float_tables(self) -> None:
        """Move the tables into a window of their own, or back under the canvas."""
        self._restore_panels()
        self.tables.fold(False)
        dock = self.docks["tables"]
        dock.show()
        dock.setFloating(not dock.isFloating())

    def layout_state(self) -> QByteArray:
        """Return the layout, for the next start. Panels hidden by the key count as shown."""
        self._restore_panels()
        return self.saveState(_LAYOUT_VERSION)

    def restore_layout(self, state: QByteArray) -> None:
        self._sized = self.restoreState(state, _LAYOUT_VERSION)

    def reset_layout(self) -> None:
        self._hidden = []
        for key in self.docks.keys() - self._usual_docks:
            self.docks[key].hide()
        self.restore_layout(self._usual_layout)
        self.tables.fold()
        self._tables_px = 0
        self._size_docks()
        self._raise_for_selection()

    @property
    def panels_hidden(self) -> bool:
        return bool(self._hidden) and all(dock.isHidden() for dock in self._hidden)

    def toggle_panels(self) -> None:
        """Give the canvas the whole window, or bring the panels back as they were."""
        if self.panels_hidden:
            self._restore_panels()
            return
        self._restore_panels()
        self._layout_before = self.saveState(_LAYOUT_VERSION)
        self._hidden = [dock for dock in self.docks.values() if not dock.isHidden()]
        for dock in self._hidden:
            dock.hide()
        self.view.setFocus()
        if layout := self.layout():
            layout.activate()  # so that the message is placed on the larger canvas
        self.toast.tell(f"Press {HIDE_PANELS_KEY} to show the panels again")

    def _restore_panels(self) -> None:
        if self._hidden:
            self._hidden = []
            self.restoreState(self._layout_before, _LAYOUT_VERSION)
            self.toast.hide()

    def _start_design(self) -> None:
        """Close the studies of the design before, and show the new one's figures."""
        self.tables.close_added()
        self._raise_for_selection()

    def _follow_selection(self) -> None:
        """Switch between Metrics and the Inspector when a selection starts or ends."""
        had, self._had_selection = self._had_selection, bool(self._document.selection)
        in_front = (not one.visibleRegion().isEmpty() for one in (self.inspector, self.metrics))
        if had != self._had_selection and any(in_front):
            self._raise_for_selection()

    def _raise_for_selection(self) -> None:
        has_figures = self._document.design.devices and not self._document.selection
        self.docks["metrics" if has_figures else "inspector"].raise_()

    def rename_selection(self) -> None:
        """Put the cursor in the Inspector's Name field."""
        self.show_panel("inspector", "Inspector", self.inspector, "right")
        self.inspector.edit("Name")

    def show_table(self, title: str) -> None:
        self.show_panel(title, title, self.tabs[title], "bottom")
        _focus(self.tabs[title])

    def focus_next(self) -> None:
        """Move the keyboard focus from the view through each panel, and back to the view."""
        panels = [dock.widget() for dock in self.docks.values()]
        stops = [one for one in (self.view, *panels) if one and not one.visibleRegion().isEmpty()]
        now = self.window().focusWidget()
        at = next((nth for nth, one in enumerate(stops) if now and one.isAncestorOf(now)), 0)
        _focus(stops[(at + 1) % len(stops)])

    def show_panel(self, key: str, title: str, panel: QWidget, side: PanelSide) -> None:
        """Bring a feature's panel to the front, as a tab beside the metrics or the tables."""
        self._restore_panels()
        if side == "bottom":
            self.tables.show_page(panel, title)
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
        self.equipment.tree.put_devices_first(view is self.topology)
        self.toast.raise_()
        view.setFocus()
        self.view_changed.emit()

    def _seek(self) -> None:
        self.view.seek_selection()

    def _open_in_racks(self) -> None:
        self.show_view(self.racks)
        self._seek()

    def _count(self, title: str, count: int) -> None:
        at = self.tables.indexOf(self.tabs[title])
        self.tables.setTabText(at, f"{title} ({count:,})" if count else title)
        self.tables.fit_tabs()

    def _show_state(self) -> None:
        figures = self._document.figures
        findings = figures.findings if figures else []
        self._count("Findings", sum(not one.waiver for one in findings))
        open_ones = {one.severity for one in findings if not one.waiver}
        worst = next((one for one in ("error", "warning") if one in open_ones), "")
        sign = icon(worst, getattr(theme.current(), worst)) if worst else QIcon()
        self.tables.setTabIcon(self.tables.indexOf(self.findings), sign)
        state = "out of date" if figures and self._document.stale else ""
        self.tables.show_headline(headline(figures) if figures else "", state)


def _focus(panel: QWidget) -> None:
    """Put the keyboard focus on a panel's table, or else on its first field."""
    inside = [*panel.findChildren(QAbstractItemView), *panel.findChildren(QLineEdit)]
    shown = (one for one in inside if one.isVisible() and not isinstance(one, QHeaderView))
    target = next(shown, None) or panel.findChild(QTextBrowser) or panel
    target.setFocus(Qt.FocusReason.TabFocusReason)
