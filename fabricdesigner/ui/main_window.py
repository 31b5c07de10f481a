"""The main window, which only puts the parts together."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from fabricdesigner.ui.shell.early_input import EarlyInput
from fabricdesigner.ui.shell.note_box import NoteBox
from fabricdesigner.ui.shell.recent import list_recent_in
from fabricdesigner.ui.shell.start_page import StartPage
from fabricdesigner.ui.state import preferences
from fabricdesigner.ui.widgets import theme
from fabricdesigner.ui.widgets.basic import Panel, column, label

if TYPE_CHECKING:
    from fabricdesigner.catalog.catalog import Catalog
    from fabricdesigner.ui.job_runner import Jobs


class MainWindow(QMainWindow):
    """The main window. It is made in two steps, so that the start page shows at once."""

    closed_early = Signal()  # before it had its workspace

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Fabric Designer")
        self.has_workspace = False
        self.note_box = NoteBox(self)
        self._pages = QStackedWidget()
        self._column = column(self._pages, gap=0)
        self.setCentralWidget(Panel(self._column))
        self.start_page = StartPage(self._pages)
        self._pages.addWidget(self.start_page)
        self.early = EarlyInput(self, self.start_page)
        self.resize(1440, 880)
        self.placed = self.restoreGeometry(_remembered("geometry"))

    def show_opening(self, name: str) -> None:
        """Show the name of a design that is being opened, in place of the start page."""
        page = label(f"Opening {name}…", "heading", wrap=True)
        page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)

    def add_workspace(self, catalog: "Catalog") -> None:
        """Add the document, its views, the commands and the workers."""
        _finish(self.build_workspace(catalog))
        self.connect_workspace()

    def build_workspace(self, catalog: "Catalog") -> Iterator[None]:
        """Make the workspace and the commands out of sight, pausing after each part."""
        from fabricdesigner.ui.feature_list import FEATURES
        from fabricdesigner.ui.job_runner import JobBar, Jobs
        from fabricdesigner.ui.shell.actions import Actions
        from fabricdesigner.ui.shell.changed_on_disk import ChangedOnDisk
        from fabricdesigner.ui.shell.files import Files
        from fabricdesigner.ui.shell.frame import Frame
        from fabricdesigner.ui.shell.menus import basic_commands
        from fabricdesigner.ui.shell.not_wired import NotWiredBanner
        from fabricdesigner.ui.shell.workspace import Workspace
        from fabricdesigner.ui.state.background import Solver
        from fabricdesigner.ui.state.document import Document

        self.document = document = Document(catalog, self)
        self.solver = Solver(document)
        self.jobs = Jobs(self)
        self.files = Files(self, document, self.jobs)
        self.workspace = Workspace(document, self._pages)
        yield from self.workspace.build()
        self._pages.addWidget(self.workspace)
        yield
        self.banner = ChangedOnDisk(document, self.files)
        self._column.insertWidget(0, self.banner)
        self.not_wired = NotWiredBanner(document, lambda: self.workspace.view.is_dragging)
        self._column.insertWidget(1, self.not_wired)
        self._tip = label(style="muted")
        self._tip.setIndent(8)
        self.statusBar().hide()  # until a design is open
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self._tip)

        basic = basic_commands(self, document, self.workspace, self.files, self._start)
        yield
        self.commands = Actions(self, basic, lambda: self.editing)
        self.statusBar().addPermanentWidget(JobBar(self.jobs))
        self.frame = Frame(self, document, self.workspace, self.files, self.commands, self.jobs)
        for install in FEATURES:
            yield
            install(self.frame)
        self.commands.fill_toolbar()
        self._icons_theme = theme.current()
        yield from self.commands.colour_icons()
        self.commands.refresh()

    def connect_workspace(self) -> None:
        """Put the built workspace in charge of the menu bar and the start page."""
        from fabricdesigner.ui.shell.autosave import Autosave

        document, folder = self.document, preferences.folder()
        self.autosave = Autosave(self, document, folder / "recovery") if folder else None
        if self._icons_theme is not theme.current():
            _finish(self.commands.colour_icons())
        recent = self.commands.submenu("File/Open recent")
        recent.aboutToShow.connect(lambda: list_recent_in(recent, self.files.open_path))
        self.start_page.command_requested.connect(document.command_requested)
        self.start_page.chosen.connect(self.files.open_path)
        document.loaded.connect(self._edit)
        document.command_requested.connect(lambda key: self.commands[key].trigger())
        for view in self.workspace.views.values():
            view.menu_asked.connect(self.frame.show_context_menu)
        for listing in self.workspace.listings:
            listing.menu_wanted.connect(self.frame.show_context_menu)
        for signal in (document.selected, document.saved, self.workspace.view_changed):
            signal.connect(self._refresh)
        document.solved.connect(self.commands.refresh)
        self.workspace.restore_layout(_remembered("layout"))
        self.has_workspace = True
        self._refresh()
        self.early.hand_over(self.commands.top_menus)

    @property
    def editing(self) -> bool:
        """Whether the window shows a design, and not the start page."""
        return self._pages.currentWidget() is self.workspace

    def _start(self) -> None:
        if self.files.start_empty():
            self.start_page.list_recent()
            self._pages.setCurrentWidget(self.start_page)
            self._refresh()

    def _edit(self) -> None:
        if self.editing or self.updatesEnabled():
            self._show_workspace()
        else:  # a job is handing over a large design, which is too much work for one turn
            self.workspace.view.catch_up()
            QTimer.singleShot(10, self, self._show_workspace)

    def _show_workspace(self) -> None:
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
        if event.type() == QEvent.Type.PaletteChange and self.has_workspace:
            _finish(self.commands.colour_icons())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.has_workspace:
            self.early.keep_key(event)
        super().keyPressEvent(event)

    def _job_queues(self) -> "Iterable[Jobs]":
        return self.findChildren(type(self.jobs))

    def stop_workers(self) -> None:
        """End every worker process, whatever it is doing."""
        self.solver.close()
        for jobs in self._job_queues():
            jobs.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.has_workspace:
            self.closed_early.emit()
        elif all(jobs.may_abandon() for jobs in self._job_queues()) and self.files.may_discard():
            preferences.put("geometry", bytes(self.saveGeometry().data()).hex())
            preferences.put("layout", bytes(self.workspace.layout_state().data()).hex())
            if self.autosave:
                self.autosave.close()
            self.stop_workers()
        else:
            event.ignore()


def _finish(steps: Iterator[None]) -> None:
    for _ in steps:
        pass


def _remembered(key: str) -> QByteArray:
    return QByteArray.fromHex(preferences.get(key, "").encode(errors="ignore"))
