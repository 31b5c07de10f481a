"""The window. It only puts the parts together."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from fabricdesigner.ui import preferences
from fabricdesigner.ui.start_page import StartPage
from fabricdesigner.ui.widgets import Panel, column, label

if TYPE_CHECKING:
    from fabricdesigner.catalog.catalog import Catalog


class MainWindow(QMainWindow):
    """Made in two steps, so that the start page is on screen while the rest loads."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Fabric Designer")
        self._furnished = False
        self.start_page = StartPage()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._column = column(self._pages, gap=0)
        self.setCentralWidget(Panel(self._column))
        self.menuBar().addMenu("File")  # holds the bar's height, so that the page does not jump
        self.resize(1440, 880)
        self.placed = self.restoreGeometry(_remembered("geometry"))

    def furnish(self, catalog: "Catalog") -> None:
        """Add the document, its views, the commands and the workers."""
        from fabricdesigner.ui.action_table import action_table
        from fabricdesigner.ui.actions import Actions
        from fabricdesigner.ui.background import Solver
        from fabricdesigner.ui.document import Document
        from fabricdesigner.ui.exporting import Exporter
        from fabricdesigner.ui.features import FEATURES
        from fabricdesigner.ui.files import Files
        from fabricdesigner.ui.frame import Frame
        from fabricdesigner.ui.running import JobBar, Jobs
        from fabricdesigner.ui.safety.autosave import Autosave
        from fabricdesigner.ui.safety.banner import ChangedOnDisk
        from fabricdesigner.ui.workspace import Workspace

        self.document = document = Document(catalog, self)
        self.solver = Solver(document)
        self.files = Files(self, document)
        self.exporter = Exporter(document)
        self.jobs = Jobs(self)
        self.workspace = Workspace(document)
        self._pages.addWidget(self.workspace)
        self.banner = ChangedOnDisk(document, self.files)
        self._column.insertWidget(0, self.banner)
        folder = preferences.folder()
        self.autosave = Autosave(self, document, folder / "recovery") if folder else None
        self._tip = label(style="muted")
        self._tip.setIndent(8)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self._tip)
        self.statusBar().addPermanentWidget(self.exporter)

        table = action_table(
            self, document, self.workspace, self.files, self.exporter, self.jobs, self._start
        )
        self.menuBar().clear()
        self.commands = Actions(self, table, lambda: self.editing)
        self.statusBar().addPermanentWidget(JobBar(self.jobs))
        self.frame = Frame(self, document, self.workspace, self.files, self.commands, self.jobs)
        for install in FEATURES:
            install(self.frame)
        self.commands.colour_icons()
        self.start_page.asked.connect(document.asked)
        self.start_page.chosen.connect(self.files.open_path)
        document.loaded.connect(self._edit)
        document.asked.connect(lambda key: self.commands[key].trigger())
        for listing in self.workspace.listings:
            listing.menu_wanted.connect(self.frame.show_context_menu)
        for signal in (document.selected, document.saved, self.workspace.view_changed):
            signal.connect(self._refresh)
        document.solved.connect(self.commands.refresh)
        self.workspace.restoreState(_remembered("layout"))
        self._furnished = True
        self._refresh()

    @property
    def editing(self) -> bool:
        return self._pages.currentWidget() is self.workspace

    def _start(self) -> None:
        if self.files.start_empty():
            self.start_page.list_recent()
            self._pages.setCurrentWidget(self.start_page)
            self._refresh()

    def _edit(self) -> None:
        self._pages.setCurrentWidget(self.workspace)
        space = self.workspace
        space.show_view(space.view if self.document.design.racks else space.floor)

    def _refresh(self) -> None:
        document = self.document
        self.commands.refresh()
        self.commands.toolbar.setVisible(self.editing)
        self.statusBar().setVisible(self.editing)
        self._tip.setText(self.workspace.view.tip)
        name = document.path.name if document.path else document.design.name
        title = f"{name.replace('[*]', '[*][*]')}[*] — " * self.editing
        self.setWindowTitle(f"{title}Fabric Designer")
        self.setWindowModified(self.editing and document.history.dirty)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._furnished:
            self.commands.colour_icons()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._furnished:
            return
        if self.exporter.may_abandon() and self.jobs.may_abandon() and self.files.may_discard():
            preferences.put("geometry", bytes(self.saveGeometry().data()).hex())
            preferences.put("layout", bytes(self.workspace.saveState().data()).hex())
            if self.autosave:
                self.autosave.close()
            self.jobs.close()
            self.solver.close()
            self.exporter.background.close()
        else:
            event.ignore()


def _remembered(key: str) -> QByteArray:
    return QByteArray.fromHex(preferences.get(key, "").encode(errors="ignore"))
