"""What a feature is handed: the open design, and the ways to add itself to the window."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QWidget

from fabricdesigner.ui.actions import Actions
from fabricdesigner.ui.command import Command
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.files import Files
from fabricdesigner.ui.running import Jobs
from fabricdesigner.ui.workspace import Side, Workspace

Made = TypeVar("Made", bound=QWidget)


@dataclass(frozen=True)
class Frame:
    window: QMainWindow  # the parent of dialogs
    document: Document
    workspace: Workspace
    files: Files
    actions: Actions  # actions[key] is a command's QAction; refresh() asks `enabled` again
    jobs: Jobs

    def add(self, menu: str, *commands: Command | None, before: str = "") -> None:
        """Add a group of commands to a menu; None is a separator.

        `menu` is a title of the menu bar, as `action_table` lists them, or a submenu
        ("View/&Colour by"). The group goes last, or ahead of the command `before`.
        A command takes the place of an earlier one with the same key.
        """
        self.actions.add(menu, commands, before)

    def add_tool(self, tool: str | QWidget) -> QAction:
        """Put a command (by key), a menu ("view/colour by") or a widget on the toolbar."""
        return self.actions.add_tool(tool)

    def add_panel(
        self, key: str, title: str, make: Callable[[], Made], side: Side = "right"
    ) -> Callable[[], Made]:
        """The function returned shows the panel and returns it, making it the first time."""
        panel = cache(make)

        def show() -> Made:
            self.workspace.show_panel(key, title, panel(), side)
            return panel()

        return show

    def show_context_menu(self, on_screen: QPoint) -> None:
        """The right-click menu for the selection."""
        self.actions.context_menu().popup(on_screen)
