"""The window. It only puts the parts together."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.ui.action_table import action_table
from fabricdesigner.ui.actions import Actions
from fabricdesigner.ui.background import Solver
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.exporting import Exporter
from fabricdesigner.ui.features import FEATURES
from fabricdesigner.ui.files import Files
from fabricdesigner.ui.frame import Frame
from fabricdesigner.ui.running import JobBar, Jobs
from fabricdesigner.ui.start_page import StartPage
from fabricdesigner.ui.widgets import label
from fabricdesigner.ui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self.document = document = Document(catalog, self)
        self.solver = Solver(document)
        self.files = Files(self, document)
        self.exporter = Exporter(document)
        self.start_page, self.workspace = StartPage(), Workspace(document)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)
        self._tip = label(style="muted")
        self._tip.setIndent(8)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self._tip)
        self.statusBar().addPermanentWidget(self.exporter)

        table = action_table(self, document, self.workspace, self.files, self.exporter, self._start)
        self.commands = Actions(self, table, lambda: self.editing)
        self.jobs = Jobs(self)
        self.statusBar().addPermanentWidget(JobBar(self.jobs))
        self.frame = Frame(self, document, self.workspace, self.files, self.commands, self.jobs)
        for install in FEATURES:
            install(self.frame)
        self.commands.colour_icons()
        self.start_page.offer(
            [
                ("blueprint", self.commands["new"], "Give a few numbers, get a cabled cluster."),
                ("floor", self.commands["empty"], "Drag in racks, nodes and switches yourself."),
                ("open", self.commands["open"], "A saved design, or a blueprint in TOML."),
            ]
        )
        self.start_page.chosen.connect(self.files.open_path)
        document.loaded.connect(self._edit)
        for signal in (document.selected, document.saved, self.workspace.view_changed):
            signal.connect(self._refresh)
        document.solved.connect(self.commands.refresh)
        self.resize(1440, 880)
        self._refresh()

    @property
    def editing(self) -> bool:
        return self._pages.currentWidget() is self.workspace

    def _start(self) -> None:
        if self.files.may_discard():
            self.document.load(empty_design(self.document.catalog))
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
        self.setWindowModified(document.history.dirty)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.commands.colour_icons()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporter.may_abandon() and self.jobs.may_abandon() and self.files.may_discard():
            self.jobs.close()
            self.solver.close()
            self.exporter.background.close()
        else:
            event.ignore()
