"""The action table as menus and a toolbar."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from fabricdesigner.ui.action_table import TOOLBAR, WITH_TEXT, Command, Menus
from fabricdesigner.ui.icons import icon
from fabricdesigner.ui.widgets import tooltip


class Actions:
    def __init__(self, window: QMainWindow, menus: Menus, editing: Callable[[], bool]) -> None:
        self._window = window
        self._editing = editing
        self._commands = {one.key: one for menu in menus.values() for one in menu if one}
        self._actions = {key: self._make(command) for key, command in self._commands.items()}
        self._menus: dict[str, QMenu] = {}
        for title, commands in menus.items():
            menu = self._menus[title.replace("&", "").lower()] = window.menuBar().addMenu(title)
            for command in commands:
                if command:
                    menu.addAction(self[command.key])
                else:
                    menu.addSeparator()
        self.toolbar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.buttons: dict[str, QToolButton] = {}
        for key in TOOLBAR:
            if isinstance(key, str):
                self._add_button(key)
            elif key is None:
                self.toolbar.addSeparator()
            else:
                gap = QWidget()
                gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.toolbar.addWidget(gap)
        window.addToolBar(self.toolbar)

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def _make(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setObjectName(command.key)
        action.setShortcuts([QKeySequence(keys) for keys in command.shortcuts.split()])
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        return action

    def _add_button(self, key: str) -> None:
        """A key that names a menu gives a button that opens it."""
        button = self.buttons[key] = QToolButton()
        if key in self._menus:
            button.setText(key.capitalize())
            button.setMenu(self._menus[key])
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        else:
            button.setDefaultAction(self[key])
        if key in WITH_TEXT:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.addWidget(button)

    def _run(self, command: Command) -> None:
        # A field that is still being typed in belongs to the design that is saved or exported.
        if isinstance(field := QApplication.focusWidget(), QLineEdit):
            field.clearFocus()
        command.run()
        self.refresh()

    def refresh(self) -> None:
        editing = self._editing()
        for key, command in self._commands.items():
            action = self[key]
            allowed = command.enabled is None or bool(command.enabled())
            action.setEnabled(allowed and (editing or command.anywhere))
            action.setChecked(allowed and command.checked is not None and command.checked())
            detail = f" {command.detail() or ''}".rstrip() if command.detail else ""
            action.setText(command.text + detail.replace("&", "&&"))
            name = command.text.replace("&", "").rstrip("…")
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setIconText(name)
            action.setToolTip(tooltip(name + detail + f" ({keys})" * bool(keys)))

    def colour_icons(self) -> None:
        for key, command in self._commands.items():
            if command.icon:
                self[key].setIcon(icon(command.icon))
        for key in self._menus.keys() & self.buttons.keys():
            self.buttons[key].setIcon(icon(key))
