"""The commands New design, Blueprint, Place and Cabling settings."""

from fabricdesigner.ui.shell.command import Command
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.widgets import prompts


def install(frame: Frame) -> None:
    window, document = frame.window, frame.document

    def new() -> None:
        from fabricdesigner.ui.features.blueprint.dialogs import NewDesignDialog

        NewDesignDialog(window, document, frame.jobs, frame.files.may_discard).open()

    def edit() -> None:
        from fabricdesigner.ui.features.blueprint.dialogs import EditBlueprintDialog

        if blueprint := document.design.blueprint:
            EditBlueprintDialog(window, document, frame.jobs, blueprint).open()

    def place() -> None:
        from fabricdesigner.generator.place_into import check_unequipped
        from fabricdesigner.ui.features.blueprint.dialogs import PlaceDialog

        with prompts.showing_errors(window, "Place into this room"):
            check_unequipped(document.design)
            PlaceDialog(window, document, frame.jobs).open()

    def cabling() -> None:
        from fabricdesigner.ui.features.blueprint.cabling_dialog import CablingDialog

        CablingDialog(window, document, frame.jobs).open()

    def generated() -> bool:
        return document.design.blueprint is not None

    def has_a_room() -> bool:
        return bool(document.design.halls or document.design.positions or document.design.racks)

    command = Command("new", "&New design…", new, "Ctrl+N", "new", anywhere=True)
    frame.add(command)
    frame.add(
        Command("blueprint", "&Blueprint…", edit, "Ctrl+B", "blueprint", enabled=generated),
        Command("cabling", "Cab&ling settings…", cabling),
        Command("place", "&Place into this room…", place, enabled=has_a_room),
    )
