"""Commands that take more than a line of the action table."""

from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.version import VERSION
from fabricdesigner.model.design import Design, Facing, Ref
from fabricdesigner.model.edits.general import delete, refresh_catalog
from fabricdesigner.model.edits.racks import turn_rack
from fabricdesigner.ui import prompts
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.running import Jobs
from fabricdesigner.ui.summaries import tally
from fabricdesigner.ui.workspace import Workspace

_OPPOSITE: dict[Facing, Facing] = {
    "north": "south",
    "south": "north",
    "east": "west",
    "west": "east",
}
_CONTROLS = """\
Add: drag from the palette, or double-click there.
Move: drag a rack in Floor, or a device in Racks.
Link: in Racks, zoom in and drag from port to port.
Select: click; Ctrl-click adds; Shift-drag takes a box.
Pan: drag the background, or hold Space or the middle button.
Zoom: the wheel; double-click zooms to an object.
Escape cancels any drag."""


def delete_selection(document: Document) -> None:
    refs = document.selection
    what = document.design.name_of(next(iter(refs))) if len(refs) == 1 else tally(refs)
    document.edit(f"Delete {what}", lambda design: delete(design, refs))


def turn_racks(document: Document) -> None:
    def turn(design: Design) -> Design:
        for rack in document.selected_ids("rack"):
            design = turn_rack(design, rack, _OPPOSITE[design.racks[rack].facing])
        return design

    document.edit("Turn round", turn)


def select_all(document: Document, workspace: Workspace) -> None:
    if workspace.view is workspace.floor:
        document.select(Ref("rack", rack) for rack in document.design.racks)
    else:
        document.select(Ref("device", device) for device in document.design.devices)


def wire(window: QWidget, document: Document) -> None:
    from fabricdesigner.ui.dialogs.wire import WireDialog

    design = document.design
    try:
        if not any(design.device_type(device).kind == "node" for device in design.devices):
            raise FabricError("there is nothing to wire yet; put some GPU nodes in a rack first")
        WireDialog(window, document).open()
    except FabricError as error:
        document.refused.emit(str(error))


def edit_blueprint(window: QWidget, document: Document, jobs: Jobs) -> None:
    from fabricdesigner.ui.dialogs.blueprint import EditBlueprintDialog

    if blueprint := document.design.blueprint:
        EditBlueprintDialog(window, document, jobs, blueprint).open()


def take_newer_catalog(document: Document) -> None:
    before = document.design
    if document.edit("Take the newer catalog", lambda d: refresh_catalog(d, document.catalog)):
        same = document.design is before
        document.told.emit(f"The design {'already' if same else 'now'} has the catalog's figures")


def edit_cabling(window: QWidget, document: Document) -> None:
    from fabricdesigner.ui.dialogs.cabling import CablingDialog

    CablingDialog(window, document).open()


def show_controls(window: QWidget) -> None:
    prompts.inform(window, "Mouse and keys", _CONTROLS)


def show_about(window: QWidget) -> None:
    about = "Plans a GPU cluster's network, down to each cable.\nBuilt with Qt, under the LGPL."
    prompts.inform(window, "About", f"Fabric Designer {VERSION}\n\n{about}")
