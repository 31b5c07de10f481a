"""The export dialog and printing, in the window's menus."""

from functools import partial

from fabricdesigner.ui.command import Command
from fabricdesigner.ui.frame import Frame


def install(frame: Frame) -> None:
    def ask(printing: bool, only: str = "") -> None:
        from fabricdesigner.ui.handover.dialog import ExportDialog

        ExportDialog(frame, printing, only).open()

    def for_other_tools() -> None:
        from fabricdesigner.ui.handover.dialog import ExportDialog

        dialog = ExportDialog(frame, False)
        dialog.choices.what.setCurrentIndex(dialog.choices.what.findData("netbox"))
        dialog.open()

    export = Command("export_dialog", "&Export with preview…", partial(ask, False), "Ctrl+Shift+E")
    sheets = Command(
        "print_racks",
        "Print r&ack sheets…",
        partial(ask, True, "racks"),
        enabled=lambda: frame.document.design.racks,
        context=lambda: frame.document.selected_ids("rack"),
    )
    export = export._replace(context=lambda: frame.document.selection)
    frame.add("Export", export, sheets, before="export_set")
    others = "For &NetBox, Slurm and other tools…"
    frame.add("Export", Command("export_others", others, for_other_tools))
    frame.add("File", Command("print", "&Print…", partial(ask, True), "Ctrl+P"), before="quit")
