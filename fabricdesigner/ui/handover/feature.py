"""The export dialog and printing, in the window's menus."""

from functools import partial

from fabricdesigner.ui.command import Command
from fabricdesigner.ui.frame import Frame

SCOPED = ("rack", "device", "link", "trunk", "hall")  # what a selection is exported by


def install(frame: Frame) -> None:
    document = frame.document

    def ask(printing: bool, selection: bool, only: str = "", format: str = "") -> None:
        from fabricdesigner.ui.handover.dialog import ExportDialog

        dialog = ExportDialog(frame, printing, selection, only)
        if format:
            dialog.choices.what.setCurrentIndex(dialog.choices.what.findData(format))
        dialog.open()

    # Something is nearly always selected, and that must not narrow the hand-over set unasked.
    frame.add(
        "Export",
        Command(
            "export_dialog", "&Export with preview…", partial(ask, False, False), "Ctrl+Shift+E"
        ),
        Command(
            "export_selection",
            "Export the se&lection…",
            partial(ask, False, True),
            enabled=lambda: document.has_selected(*SCOPED),
            context=True,
        ),
        Command(
            "print_racks",
            "Print r&ack sheets…",
            partial(ask, True, True, "racks"),
            enabled=lambda: document.design.racks,
            context=lambda: document.selected_ids("rack"),
        ),
        before="export_set",
    )
    others = "For &NetBox, Slurm and other tools…"
    frame.add(
        "Export", Command("export_others", others, partial(ask, False, False, format="netbox"))
    )
    frame.add(
        "File", Command("print", "&Print…", partial(ask, True, True), "Ctrl+P"), before="quit"
    )
