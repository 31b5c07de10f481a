"""The export dialog and printing, in the window's menus."""

from functools import partial

from fabricdesigner.ui.command import Command
from fabricdesigner.ui.frame import Frame


def install(frame: Frame) -> None:
    def ask(printing: bool) -> None:
        from fabricdesigner.ui.handover.dialog import ExportDialog

        ExportDialog(frame, printing).open()

    export = Command("export_dialog", "&Export with preview…", partial(ask, False), "Ctrl+Shift+E")
    frame.add(
        "Export", export._replace(context=lambda: frame.document.selection), before="export_set"
    )
    frame.add("File", Command("print", "&Print…", partial(ask, True), "Ctrl+P"), before="quit")
