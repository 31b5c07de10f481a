"""Adding and rewording the notes on the topology."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.markup import add_topology_note, put_topology_note
from fabricdesigner.ui.canvas.gestures.gesture import PickPoint
from fabricdesigner.ui.canvas.views.canvas import Tool
from fabricdesigner.ui.forms.field_dialog import ask_text
from fabricdesigner.ui.shell.frame import Frame


def take_note_tool(frame: Frame) -> None:
    frame.workspace.show_view(view := frame.workspace.topology)

    def place(at: tuple[int, int]) -> None:
        view.take_tool()
        new = frame.document.design.next_id
        _ask_text(frame, "Add note", new, "", lambda old, text: add_topology_note(old, at, text))

    view.take_tool(
        Tool("add_topology_note", "Click where the note goes", partial(PickPoint, place))
    )


def edit_note(frame: Frame, note_id: int) -> None:
    note = frame.document.design.topology_notes[note_id]

    def change(design: Design, text: str) -> Design:
        return put_topology_note(design, replace(note, text=text))

    _ask_text(frame, "Edit note", note_id, note.text, change)


def _ask_text(
    frame: Frame, title: str, note_id: int, old: str, change: Callable[[Design, str], Design]
) -> None:
    document = frame.document

    def commit(text: str) -> None:
        with frame.workspace.topology.held_still():
            document.commit(title, change(document.design, text))
        document.select([Ref("topology note", note_id)])

    about = "It shows on the topology, also in the documents and in draw.io."
    ask_text(frame.window, title, about, old, commit)
