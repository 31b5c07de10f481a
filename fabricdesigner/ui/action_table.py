"""Every command of the window, by menu. Toolbar, shortcuts and start page all come from here."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from fabricdesigner.catalog.devices import Face
from fabricdesigner.ui import commands
from fabricdesigner.ui.command import Command
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.exporting import Exporter
from fabricdesigner.ui.files import Files
from fabricdesigner.ui.running import Jobs
from fabricdesigner.ui.workspace import Workspace

_ZOOM_STEP = 1.5


Menus = dict[str, list[Command | None]]  # None is a separator

TOOLBAR = (
    *("new", "open", "save", None, "undo", "redo", "delete", None),
    *("floor", "racks", "topology", None, "fit", "front", "rear", "both", ...),
    *("blueprint", "wire", "export"),
)  # fmt: skip
WITH_TEXT = {"floor", "racks", "topology", "front", "rear", "both", "blueprint", "wire", "export"}


def action_table(
    window: QWidget,
    document: Document,
    workspace: Workspace,
    files: Files,
    exporter: Exporter,
    jobs: Jobs,
    show_start: Callable[[], None],
) -> Menus:
    def new() -> None:
        from fabricdesigner.ui.dialogs.blueprint import NewDesignDialog

        NewDesignDialog(window, document, files.may_discard).open()

    def export(key: str, text: str, run: Callable[[], None], shortcuts: str = "") -> Command:
        return Command(key, text, run, shortcuts, enabled=lambda: document.design.racks)

    return {
        "&File": [
            Command("new", "&New design…", new, "Ctrl+N", "new", anywhere=True),
            Command("empty", "&Empty floor", files.start_empty, "Ctrl+Shift+N", anywhere=True),
            Command("templates", "&Templates", show_start),
            Command("open", "&Open…", files.open, "Ctrl+O", "open", anywhere=True),
            None,
            Command("save", "&Save", files.save, "Ctrl+S", "save"),
            Command("save_as", "Save &as…", files.save_as, "Ctrl+Shift+S"),
            None,
            Command("quit", "&Quit", window.close, "Ctrl+Q", anywhere=True),
        ],
        "&Edit": _edit(document, workspace),
        "&View": _view(document, workspace),
        "&Design": [
            Command("wire", "&Wire…", partial(commands.wire, window, document), "W", "wire"),
            Command(
                "blueprint",
                "&Blueprint…",
                partial(commands.edit_blueprint, window, document, jobs),
                "Ctrl+B",
                "blueprint",
                enabled=lambda: document.design.blueprint,
            ),
            Command(
                "cabling", "&Cabling settings…", partial(commands.edit_cabling, window, document)
            ),
            None,
            Command(
                "catalog", "Take the &newer catalog", partial(commands.take_newer_catalog, document)
            ),
        ],
        "&Room": [],
        "&Study": [],
        "Revisio&ns": [],
        "E&xport": [
            export("export_set", "&Hand-over set, to a folder…", exporter.export_set, "Ctrl+E"),
            None,
            export("xlsx", "&Workbook with pull list…", partial(exporter.export_file, "xlsx")),
            export(
                "pdf", "Floor plan and elevations as &PDF…", partial(exporter.export_file, "pdf")
            ),
        ],
        "&Help": [
            Command(
                "controls",
                "&Mouse and keys",
                partial(commands.show_controls, window),
                "F1",
                anywhere=True,
            ),
            Command("about", "&About", partial(commands.show_about, window), anywhere=True),
        ],
    }


def _edit(document: Document, workspace: Workspace) -> list[Command | None]:
    def step(
        key: str, run: Callable[[], None], keys: str, label: Callable[[], str | None]
    ) -> Command:
        return Command(key, f"&{key.capitalize()}", run, keys, key, label, detail=label)

    def named() -> bool:
        kinds = ("rack", "device", "hall")
        return len(document.selection) <= 1 and all(ref.kind in kinds for ref in document.selection)

    return [
        step("undo", document.undo, "Ctrl+Z", lambda: document.history.undo_label),
        step("redo", document.redo, "Ctrl+Shift+Z Ctrl+Y", lambda: document.history.redo_label),
        None,
        Command(
            "rename",
            "Re&name",
            lambda: workspace.inspector.edit("Name"),
            "F2",
            enabled=named,
            context=lambda: document.selection,
        ),
        Command(
            "turn",
            "&Turn racks round",
            partial(commands.turn_racks, document),
            "R",
            enabled=lambda: document.selected_ids("rack"),
        ),
        Command(
            "delete",
            "&Delete",
            partial(commands.delete_selection, document),
            "Del Backspace",
            "delete",
            enabled=lambda: document.selection,
            context=True,
        ),
        None,
        Command("all", "Select &all", partial(commands.select_all, document, workspace), "Ctrl+A"),
    ]


def _view(document: Document, workspace: Workspace) -> list[Command | None]:
    def view(key: str, shortcut: str, icon: str) -> Command:
        canvas = workspace.views[key]
        show = partial(workspace.show_view, canvas)
        text = f"&{key.capitalize()}"
        return Command(key, text, show, shortcut, icon, checked=lambda: workspace.view is canvas)

    def faces(key: str, *shown: Face) -> Command:
        return Command(
            key,
            key.capitalize(),
            partial(workspace.racks.show_faces, shown),
            enabled=lambda: workspace.view is workspace.racks,
            checked=lambda: workspace.racks.wall.faces == shown,
        )

    return [
        view("floor", "1 Ctrl+1", "floor"),
        view("racks", "2 Ctrl+2", "rack"),
        view("topology", "3 Ctrl+3", "topology"),
        None,
        faces("front", "front"),
        faces("rear", "rear"),
        faces("both", "front", "rear"),
        None,
        Command("in", "Zoom &in", lambda: workspace.view.zoom_by(_ZOOM_STEP), "Ctrl++ Ctrl+= +"),
        Command("out", "Zoom &out", lambda: workspace.view.zoom_by(1 / _ZOOM_STEP), "Ctrl+- -"),
        Command("fit", "Show &all", lambda: workspace.view.fit(), "F Ctrl+0", "fit"),
        Command(
            "seek",
            "Show the &selection",
            document.sought.emit,
            "S",
            enabled=lambda: document.selection,
            context=True,
        ),
    ]
