"""Puts the canvas's commands into the window."""

from fabricdesigner.ui.editing import arranging, copying, porting, room_tools, seeing
from fabricdesigner.ui.editing.forecast import Forecaster
from fabricdesigner.ui.frame import Frame


def install(frame: Frame) -> None:
    for part in (copying, arranging, room_tools, porting, seeing):
        part.install(frame)
    Forecaster(frame.document, list(frame.workspace.views.values()))
    for view in frame.workspace.views.values():
        view.menu_asked.connect(frame.show_context_menu)
