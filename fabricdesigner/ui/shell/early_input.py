"""Answers clicks, keys and menus while the workspace is still loading."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from fabricdesigner.ui.shell.menu_layout import MENU_BAR
from fabricdesigner.ui.shell.recent import list_recent_in
from fabricdesigner.ui.shell.start_page import StartPage
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import Toast

if TYPE_CHECKING:
    from fabricdesigner.ui.shell.actions import Actions

# As the workspace will have them; a test compares the two.
_FILE_COMMANDS = {
    "new": ("&New design…", "Ctrl+N"),
    "empty": ("&Empty floor", "Ctrl+Shift+N"),
    "open": ("&Open…", "Ctrl+O"),
    "quit": ("&Quit", "Ctrl+Q"),
}
_OPENING = {"new": "a new design", "empty": "an empty floor", "import": "the import"}


class EarlyInput(QObject):
    """Stands in for the commands until they exist.

    Open and Quit work at once. What needs the workspace is acknowledged, and kept for `replay`.
    Of several designs that the user asks for, the last one opens.
    """

    def __init__(self, window: QMainWindow, page: StartPage) -> None:
        super().__init__(window)
        self._window, self._page = window, page
        self._wanted: Path | str | None = None  # a file, or a command's key
        self._keys: QKeySequence | None = None
        self._choosing = False
        self.notice = Toast(window)
        self._file = file = window.menuBar().addMenu("&File")
        for key, (text, keys) in _FILE_COMMANDS.items():
            if key == "quit":
                recent = file.addMenu("Open &recent")
                recent.aboutToShow.connect(partial(list_recent_in, recent, self._want_file))
                file.addSeparator()
            file.addAction(text, partial(self._run, key)).setShortcut(QKeySequence(keys))
        self._menus = [file, *(window.menuBar().addMenu(one.title) for one in MENU_BAR[1:])]
        for menu in self._menus[1:]:
            menu.addAction("Loading…").setEnabled(False)
        page.chosen.connect(self._want_file)
        page.command_requested.connect(self._run)

    @property
    def is_in_use(self) -> bool:
        """Whether the File menu or the Open dialog is open, and so must not be replaced yet."""
        return self._choosing or self._file.isVisible()

    def keep_key(self, event: QKeyEvent) -> None:
        """Keep a key that nothing took, since it may be the shortcut of a command to come."""
        if event.key() not in (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt):
            self._keys = QKeySequence(event.keyCombination())

    def hand_over(self, menus: Sequence[QMenu]) -> None:
        """Put the real menus in the bar, and stop listening. A menu that is open stays open."""
        bar = self._window.menuBar()
        shown = {menu.title() for menu in self._menus if menu.isVisible()}
        for menu in self._menus:
            menu.hide()
            bar.removeAction(menu.menuAction())
            menu.deleteLater()
        for menu in menus:
            bar.addMenu(menu)
        for menu in menus:
            if menu.title() in shown:
                bar.setActiveAction(menu.menuAction())
        self._page.chosen.disconnect(self._want_file)
        self._page.command_requested.disconnect(self._run)

    def replay(self, commands: "Actions") -> None:
        """Do what the user asked for before `hand_over`."""
        self._window.unsetCursor()
        self.notice.hide()
        if isinstance(self._wanted, Path):
            self._page.chosen.emit(self._wanted)
        elif self._wanted:
            self._page.command_requested.emit(self._wanted)
        if self._keys:
            commands.trigger_shortcut(self._keys)

    def _run(self, key: str) -> None:
        if key == "quit":
            self._window.close()
        elif key == "open":
            self._choosing = True
            path = prompts.file_to_open(self._window, Path.cwd(), prompts.DESIGN_FILES)
            self._choosing = False
            if path:
                self._want_file(path)
        else:
            self._want(key, _OPENING[key])

    def _want_file(self, path: Path) -> None:
        self._want(path, self._page.title_of(path))

    def _want(self, wanted: Path | str, title: str) -> None:
        self._wanted, self._keys = wanted, None
        self._window.setCursor(Qt.CursorShape.BusyCursor)
        self.notice.tell_until_hidden(f"Opening {title}…")
        self.notice.repaint()  # before the next step of the load
