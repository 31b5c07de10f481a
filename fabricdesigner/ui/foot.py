"""Room for the features' panels at the foot of the window."""

from PySide6.QtCore import Qt

from fabricdesigner.ui.frame import Frame

TWO_LINES_PX = 36


def make_room(frame: Frame) -> None:
    """As it comes, the foot shows only four rows."""
    dock, wanted = frame.workspace.docks["tables"], frame.workspace.height() * 9 // 20
    if dock.height() < wanted:
        frame.workspace.resizeDocks([dock], [wanted], Qt.Orientation.Vertical)
