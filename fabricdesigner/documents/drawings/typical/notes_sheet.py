"""The sheet of general notes, with the legend of the whole set beside them."""

from functools import partial

from fabricdesigner.documents.drawings.drafting import NOTE_MM, arrow, paragraph, tag
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.room.tray_drawing import fill_key
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet, heading, series
from fabricdesigner.documents.drawings.tables import ROLE_NAMES
from fabricdesigner.documents.drawings.typical.general_notes import NoteGroup, general_notes
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.floor import hatching
from fabricdesigner.drawing.inks import network_ink, role_ink
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, Text, moved
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design

_TITLE = "General notes and legend"
_COLUMN_MM, _GAP_MM, _INDENT_MM = 118, 8, 9
_TEXT_MM = (3.8, 3.6, 3.4)  # from 7.6 pt on A4; a smaller one is taken if it saves a page
_LEGEND = Rect(BODY.x + 2 * (_COLUMN_MM + _GAP_MM), BODY.y, 140, BODY.height)
_SWATCH = Rect(0, -1.7, 10, 3.4, None, "outline")
_PITCH_MM = 6.2
_SHEETS = (
    ("G", "cover, index and notes"), ("F", "floor plan"), ("S", "setting-out plan"),
    ("C", "cable trays"), ("X", "aisle section"), ("D", "typical details"), ("T", "topology"),
    ("R", "a rack"), ("E", "a row's elevations"), ("P", "a switch's ports"),
    ("W", "work packets"), ("B", "bill of materials"),
)  # fmt: skip
_WORDS = (
    ("A, Z", "a cable's two ends"), ("U", "rack unit, 44.45 mm"), ("0U", "hangs beside the rails"),
    ("Cage", "takes a plug or a module"), ("Rail", "the same NIC of all nodes"),
    ("PDU", "power distribution unit"),
)  # fmt: skip

_Symbol = tuple[list[Shape], str]  # drawn around the line y = 0, with its meaning


def notes_sheets(handover: Handover) -> list[DrawingSheet]:
    notes = general_notes(handover)
    layouts = [_columns(notes, size) for size in _TEXT_MM]
    columns = min(layouts, key=lambda columns: (len(columns) + 1) // 2)
    pages = [
        [
            shape
            for nth, one in enumerate(columns[first : first + 2])
            for shape in moved(one, BODY.x + nth * (_COLUMN_MM + _GAP_MM), 0)
        ]
        for first in range(0, len(columns), 2)
    ]
    pages[0] += _legend(handover.design)
    return series("G-3", SECTIONS["notes"], _TITLE, [partial(_draw, shapes=one) for one in pages])


def _draw(pen: Surface, shapes: list[Shape]) -> None:
    pen.paint([*heading(_TITLE, "These notes hold for every sheet of the set."), *shapes])


def _caption(x: float, y: float, width: float, title: str) -> list[Shape]:
    rule = Line(((x, y + 5.4), (x + width, y + 5.4)), "outline", 0.25)
    return [Text(x, y + 2.6, title, 4, "text", bold=True), rule]


def _columns(groups: list[NoteGroup], size: float) -> list[list[Shape]]:
    """Write the notes, numbered by group, and start a new column where a note does not fit."""
    columns: list[list[Shape]] = [[]]
    top = BODY.y
    for chapter, (title, notes) in enumerate(groups, 1):
        for nth, words in enumerate(notes, 1):
            # The heading is part of a group's first note, so that it never ends a column.
            shapes = _caption(0, 0, _COLUMN_MM, f"{chapter}  {title}") if nth == 1 else []
            y = 6.0 if shapes else 0.0
            shapes.append(Text(0, y + 1 + size * 0.7, f"{chapter}.{nth}", size, "text.soft"))
            lines, y = paragraph(_INDENT_MM, y + 1, _COLUMN_MM - _INDENT_MM, words, size)
            if columns[-1] and top + y > BODY.y + BODY.height:
                columns.append([])
                top = BODY.y
            columns[-1] += moved([*shapes, *lines], 0, top)
            top += y
        top += 4
    return columns


def _swatch(ink: Ink, meaning: str) -> _Symbol:
    return [_SWATCH._replace(fill=ink)], meaning


def _word(words: str, meaning: str) -> _Symbol:
    return [Text(0, 0, words, NOTE_MM, "text", bold=True)], meaning


def _plan_symbols(design: Design) -> list[_Symbol]:
    x, y, wide, high = _SWATCH[:4]
    corners = ((x, y), (wide, y), (wide, y + high), (x, y + high), (x, y))
    crossed = [Line(corners[at : at + 3 : 2], "position.line") for at in (0, 1)]
    return [
        (
            [_SWATCH._replace(fill="band"), Rect(x, y, wide, 0.8, "rack.front")],
            "rack; the heavy edge is its front",
        ),
        _swatch("existing", "rack that was there before"),
        ([Line(corners, "position.line", dashed=True)], "empty position"),
        ([_SWATCH._replace(fill="position.filler"), *crossed], "filler in a contained aisle"),
        _swatch("aisle.cold", "cold aisle"),
        _swatch("aisle.hot", "hot aisle"),
        ([Line(((0, 0), (wide, 0)), "hall", 0.7)], "a hall's wall"),
        _swatch("wall", "inner wall"),
        _swatch("column", "column"),
        _swatch("door", "door's swing"),
        ([_SWATCH._replace(fill="keep-out"), *hatching(_SWATCH, "keep-out.line", 2)], "keep out"),
        (tag(wide / 2, 0, "TR7"), "name of a tray, or of a section"),
        *(_swatch(ink, meaning) for ink, meaning in fill_key(design)),
        ([Line(((0, 0), (wide, 0)), "tray", 0.9, dashed=True)], "duct"),
    ]


def _rack_symbols(design: Design) -> list[_Symbol]:
    roles = {device.role for device in design.devices.values()}
    return [
        *(_swatch(role_ink(role), name) for role, name in ROLE_NAMES.items() if role in roles),
        (arrow((1, 0), (9, 0), "text"), "the way that air flows"),
        ([Line(((0, 0), (10, 0)), "alert", 0.3, dashed=True)], "a riser's fill limit"),
    ]


def _legend(design: Design) -> list[Shape]:
    ports = [
        _swatch(network_ink(one), f"{NETWORK_NAMES.get(one, one)} network")
        for one in design.networks
    ]
    ports += [_swatch("cage.dark", "unused port of a plug"), _swatch("cage", "empty cage")]
    groups = (
        ("Legend: plans", _plan_symbols(design)),
        ("Legend: racks", _rack_symbols(design)),
        ("Legend: ports", ports),
        ("The first letter of a sheet's number", [_word(*one) for one in _SHEETS]),
        ("Words", [_word(*one) for one in _WORDS]),
    )
    half, y, shapes = _LEGEND.width / 2, _LEGEND.y, list[Shape]()
    lines = sum((len(symbols) + 1) // 2 for _, symbols in groups)
    pitch = min((_LEGEND.height - 10 * len(groups)) / lines, _PITCH_MM)
    for title, symbols in groups:
        shapes += _caption(_LEGEND.x, y, _LEGEND.width, title)
        rows = (len(symbols) + 1) // 2
        for nth, (symbol, meaning) in enumerate(symbols):
            x, middle = _LEGEND.x + nth // rows * half, y + 6.5 + (nth % rows + 0.5) * pitch
            shapes += moved(symbol, x, middle)
            shapes.append(Text(x + 12.5, middle, meaning, 3.2, "text", "start", half - 14))
        y += 10 + rows * pitch
    return shapes
