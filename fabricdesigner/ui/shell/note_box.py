"""Shows the notes of `basics/notes.py` in a message box."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QPushButton, QWidget

from fabricdesigner.basics.notes import send_notes_to
from fabricdesigner.ui.widgets import prompts


class NoteBox(QObject):
    """Gathers the notes of one action, and shows them together once the action is over.

    A dialog works its preview out again at every change. So while one is open, a note is not
    repeated until one of its buttons is pressed.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._waiting: list[str] = []
        self._dialog: QDialog | None = None
        self._seen: set[str] = set()  # in that dialog
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._show)
        send_notes_to(self.add)

    def add(self, note: str) -> None:
        if note not in self._waiting:
            self._waiting.append(note)
            self._timer.start()

    def _forget(self) -> None:
        self._seen.clear()

    def _follow_dialog(self) -> None:
        """Forget what was shown, unless the same dialog is still open."""
        own = Qt.FindChildOption.FindDirectChildrenOnly
        dialogs = self._window.findChildren(QDialog, options=own)
        dialog = next((one for one in dialogs if one.isVisible() and one.isModal()), None)
        if dialog is None or dialog is not self._dialog:
            self._dialog = dialog
            self._forget()
            for button in dialog.findChildren(QPushButton) if dialog else ():
                button.pressed.connect(self._forget)

    def _show(self) -> None:
        self._follow_dialog()
        notes, self._waiting = [one for one in self._waiting if one not in self._seen], []
        self._seen.update(notes)
        if notes:
            parent = QApplication.activeModalWidget() or self._window
            prompts.show_notes(parent, "Notes", "Please check the following.", notes)
