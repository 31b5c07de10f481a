"""The tools that add notes and dimensions to the floor, and that measure it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF

from fabricdesigner.drawing.markup import distance_text
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.markup import add_dimension, add_note, put_dimension, put_note
from fabricdesigner.ui.canvas.gestures.gesture import PickPoint
from fabricdesigner.ui.canvas.gestures.markup import MeasuringSnap
from fabricdesigner.ui.canvas.painting.markup_layer import LEGIBLE_PX
from fabricdesigner.ui.canvas.views.canvas import Tool
from fabricdesigner.ui.features.tracing.two_points import AimPoint, TwoPoints
from fabricdesigner.ui.forms.field_dialog import ask_text
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.text import units

_LARGEST_NEW_MM = 1000  # a new note can be read at the present zoom, up to letters this high


def measuring_tool(frame: Frame, key: str) -> Tool:
    def describe(line: QLineF) -> str:
        text, underlay = _distance(line.length()), frame.document.design.underlay
        if line.dx() and line.dy():
            text += f"\n{_distance(abs(line.dx()))} along x, {_distance(abs(line.dy()))} along y"
        if underlay and not (underlay.scaled or underlay.hidden):
            text += "\nThe drawing is not to scale yet"
        return text

    points = TwoPoints(frame.workspace.floor, _aim(frame), describe, lambda _: None, repeat=True)
    return points.tool(key, "Click two points to measure between")


def dimension_tool(frame: Frame, key: str) -> Tool:
    def add(line: QLineF) -> None:
        start, end = ((round(at.x()), round(at.y())) for at in (line.p1(), line.p2()))
        new = Ref("dimension", frame.document.design.next_id)
        with frame.workspace.floor.held_still():
            if frame.document.edit("Add dimension", lambda old: add_dimension(old, start, end)):
                frame.document.select([new])

    floor = frame.workspace.floor
    points = TwoPoints(floor, _aim(frame), lambda line: _distance(line.length()), add)
    return points.tool(key, "Click the two ends of the dimension")


def _distance(length_mm: float) -> str:
    return distance_text(length_mm, units.in_feet())


def _aim(frame: Frame) -> AimPoint:
    floor, document = frame.workspace.floor, frame.document
    seen, snap = document.design, MeasuringSnap(document.design)

    def aim(at: QPointF, first: QPointF | None) -> QPointF:
        nonlocal seen, snap
        if seen is not document.design:
            seen, snap = document.design, MeasuringSnap(document.design)
        return QPointF(*snap.point(at, floor.zoom, first))

    return aim


def note_tool(frame: Frame, key: str) -> Tool:
    def place(at: tuple[int, int]) -> None:
        frame.workspace.floor.take_tool()
        new = Ref("note", frame.document.design.next_id)
        size_mm = min(round(LEGIBLE_PX / frame.workspace.floor.zoom / 10) * 10, _LARGEST_NEW_MM)
        _ask_text(frame, "Add note", new, "", lambda old, text: add_note(old, at, text, size_mm))

    return Tool(key, "Click where the note goes", partial(PickPoint, place))


def edit_selected(frame: Frame) -> None:
    """Ask for new words for the selected note or dimension."""
    design, ref = frame.document.design, min(frame.document.selection)

    def change(design: Design, text: str) -> Design:
        if ref.kind == "note":
            return put_note(design, replace(design.notes[ref.id], text=text))
        return put_dimension(design, replace(design.dimensions[ref.id], label=text))

    old = design.notes[ref.id].text if ref.kind == "note" else design.dimensions[ref.id].label
    _ask_text(frame, "Edit note" if ref.kind == "note" else "Label dimension", ref, old, change)


def _ask_text(
    frame: Frame, title: str, ref: Ref, old: str, change: Callable[[Design, str], Design]
) -> None:
    document = frame.document

    def commit(text: str) -> None:
        with frame.workspace.floor.held_still():
            document.commit(title, change(document.design, text))
        document.select([ref])

    about = "It shows on the floor, on the floor plan and in the DXF."
    ask_text(frame.window, title, about, old, commit)
