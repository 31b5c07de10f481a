"""The sheet of typical details: a dressed switch, a twin-port module, bends, and a length."""

from collections.abc import Callable
from functools import partial
from math import cos, pi, sin

from fabricdesigner.basics.table import Column, figures
from fabricdesigner.basics.words import listed, number
from fabricdesigner.catalog.parts import (
    CONNECTOR_NAMES,
    MEDIUM_NAMES,
    CableFamily,
    Fibre,
    Module,
    TrunkFamily,
)
from fabricdesigner.documents.drawings.drafting import NOTE_MM, arrow, paragraphs, rounded, tag
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet, footnotes, heading
from fabricdesigner.documents.drawings.tables import table
from fabricdesigner.documents.drawings.typical.cage_sheets import cage_sheets
from fabricdesigner.documents.drawings.typical.general_notes import (
    families_used,
    has_bayed_racks,
    modules_used,
    slack_note,
)
from fabricdesigner.documents.drawings.typical.switch_detail import (
    DETAIL_PANEL,
    DETAIL_WIDTH_MM,
    dressed_switch,
    typical_switch,
)
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text, moved
from fabricdesigner.model.design import Design

_MOST_FAMILIES = 14

_TypicalDetail = tuple[str, Callable[[], list[Shape]]]  # its title, and what draws it in a panel


def detail_sheets(handover: Handover) -> list[DrawingSheet]:
    design, details = handover.design, list[_TypicalDetail]()
    families = families_used(handover)
    if switch := typical_switch(design):
        details.append(("Dressing a switch", partial(dressed_switch, design, switch)))
    if twins := [one for one in modules_used(handover) if one.connectors == 2]:
        is_split = any(isinstance(one, Fibre) and one.tails > one.heads for one in families)
        draw = partial(_twin, design, twins, is_split)
        details.append(("The two sockets of a twin-port module", draw))
    if families:
        details.append(("Plug and least bend", partial(_bend, design, families)))
        draw = partial(_length, slack_note(handover), has_bayed_racks(design))
        details.append(("How a length is measured", draw))
    title = SECTIONS["details"]
    first = DrawingSheet("D-1", title, title, None, partial(_draw, details=details))
    return [first] * bool(details) + cage_sheets(handover)


def _draw(pen: Surface, details: list[_TypicalDetail]) -> None:
    pen.paint(heading(SECTIONS["details"], "Not to scale. Sizes are in millimetres."))
    pen.paint(footnotes(["A rack's sheet, a port map and a pull sheet come before a detail."]))
    for nth, (title, draw) in enumerate(details):
        x, y = (
            BODY.x + nth % 2 * (DETAIL_PANEL.width + 4),
            BODY.y + nth // 2 * (DETAIL_PANEL.height + 4),
        )
        frame: list[Shape] = [
            DETAIL_PANEL._replace(stroke="outline"),
            Rect(3, 2.5, 7, 7, None, "outline", 3.5),
            Text(6.5, 6, str(nth + 1), 3.6, "text", "middle", bold=True),
            Text(12.5, 6, title, 3.8, "text", bold=True),
        ]
        pen.paint(moved([*frame, *draw()], x, y))


def _twin_ports(design: Design, twins: list[Module], is_split: bool) -> list[tuple[str, str, str]]:
    """Return for each model with such cages what the ports of its first and second socket are.

    Where the design has splitters, a further row gives the ports of a cage that is split in four.
    """
    plugs, rows = {one.plug for one in twins}, []
    wired = {one.model for one in design.devices.values() if design.device_links[one.id]}
    for model in (design.catalog.devices[key] for key in sorted(wired)):
        for ports, name in ((2, model.name), (4, "    split in four"))[: 1 + is_split]:
            found = (
                [mode.name_port(cage.name, nth * mode.lanes) for nth in range(ports)]
                for cage in model.cages.values()
                for mode in cage.bank.modes
                if mode.plug in plugs and mode.ports == ports and mode.lanes * ports == 8
            )
            if not (names := next(found, None)):
                break
            rows.append((name, ", ".join(names[: ports // 2]), ", ".join(names[ports // 2 :])))
    return rows[:8]


def _twin(design: Design, twins: list[Module], is_split: bool) -> list[Shape]:
    """Draw the face of a module with two sockets. No source confirms which is the first."""
    shapes: list[Shape] = [Rect(14, 24, 56, 32, "panel", "outline", 1.5)]
    shapes += [Rect(15.5 + 6.3 * nth, 19, 2.6, 5, "panel.part", "outline") for nth in range(9)]
    for nth, x in enumerate((29, 55)):
        shapes += [
            Rect(x - 10, 28, 20, 24, "cage", "cage.edge", 2),
            Text(x, 39, str(nth + 1), 9, "text", "middle", bold=True),
            Text(x, 48, f"lanes {4 * nth + 1}–{4 * nth + 4}", SMALL_MM, "text", "middle"),
        ]
    warning = Rect(8, 64, 68, 6, "alert")
    shapes += [
        Text(42, 15.5, "top: the side with the heat sink", NOTE_MM, "text.soft", "middle"),
        Text(42, 59.5, "looking into the sockets", NOTE_MM, "text.soft", "middle"),
        warning,
        Text(
            *warning.centre,
            "UNVERIFIED: which side is socket 1",
            NOTE_MM,
            "text.reversed",
            "middle",
            65,
            True,
        ),
    ]
    columns = [Column("Ports, such as", gives_way=1), Column("Socket 1"), Column("Socket 2")]
    if rows := _twin_ports(design, twins, is_split):
        shapes += table(Rect(84, 19, DETAIL_PANEL.width - 88, 0), columns, rows, 5.5)
    kinds = listed(sorted({CONNECTOR_NAMES[one.connector] for one in twins}), joiner="or")
    notes = [
        f"For {listed([one.part_number for one in twins])}, with two {kinds} sockets. Socket 1 "
        "carries the first half of the cage's lanes, and so its lower-numbered ports.",
        "No source confirms left and right. Go by any numbers on the "
        "module. A cage may hold its module upside down, which swaps the sides: in each row of "
        "cages of each model, plug in one fibre and see which port comes up, before the rest.",
    ]
    return shapes + paragraphs(4, 75, DETAIL_WIDTH_MM, notes)


def _kind(family: CableFamily) -> str:
    return MEDIUM_NAMES[family.medium] + " trunk" * isinstance(family, TrunkFamily)


def _bend(design: Design, families: list[CableFamily]) -> list[Shape]:
    """Draw a plug and its cable's bend from the side, beside each kind of cable's radius."""
    kinds = sorted(
        {(_kind(one), one.diameter_mm, one.bend_radius_mm, bool(one.bend_mm)) for one in families}
    )
    rows = [
        (medium, "catalog" if is_stated else "rule of thumb", number(diameter, 1), number(radius))
        for medium, diameter, radius, is_stated in kinds[:_MOST_FAMILIES]
    ]
    columns = [Column("Cable"), Column("Radius from"), *figures("Diameter", "Radius R")]
    curve = [(44 + 24 * sin(nth * pi / 24), 39 + 24 * cos(nth * pi / 24)) for nth in range(13)]
    plug = number(1000 * design.cabling.plug_m)
    notes = ["The plug and the bend must both fit inside the closed door."]
    if others := [kind[2] for kind in kinds[_MOST_FAMILIES:]]:
        notes.append(f"For a cable that the table has no room for, R is {number(max(others))}.")
    if not all(kind[-1] for kind in kinds):
        notes.append(
            "A rule of thumb is a multiple of the diameter, for a cable whose radius the catalog "
            "does not give. It is unverified: use the maker's radius where that is greater."
        )
    return [
        Rect(5, 56, 19, 14, "panel", "outline"),
        Text(14.5, 63, "device", NOTE_MM, "text", "middle"),
        Rect(24, 60, 20, 6, "panel.part", "outline", 1),
        Line((*curve, (68, 18)), "network.other", 1.2),
        *arrow((44, 39), (60.3, 55.3), "text"),
        Line(((42.5, 39), (45.5, 39)), "text"),
        Line(((44, 37.5), (44, 40.5)), "text"),
        Text(54, 45, "R", 3.6, "text", bold=True),
        *arrow((34, 73), (24, 73), "text"),
        *arrow((34, 73), (44, 73), "text"),
        Text(34, 77, f"plug, {plug}", NOTE_MM, "text", "middle"),
        Line(((75, 16), (75, 76)), "outline", 0.8),
        Text(75, 79, "door", NOTE_MM, "text", "middle"),
        *table(
            Rect(84, 14, DETAIL_PANEL.width - 88, 0), columns, rows, min(5.5, 68 / (len(rows) + 1))
        ),
        *paragraphs(4, 86, DETAIL_WIDTH_MM, notes),
    ]


def _length(slack: str, has_bays: bool) -> list[Shape]:
    """Draw a cable from a port in one rack to a port in another, with its pieces lettered."""
    shapes: list[Shape] = [
        Rect(30, 17, 134, 4, "tray.bed", "tray"),
        Line(((8, 78), (186, 78)), "outline", 0.6),
    ]
    for x, y, end in ((16, 64, "A"), (138, 44, "Z")):
        shapes += [
            Rect(x, 32, 36, 46, "rack.inside", "outline"),
            Rect(x + (2 if end == "A" else 10), y - 4, 24, 8, "panel", "outline"),
            Text(x + (8 if end == "A" else 28), y, end, 3.6, "text", "middle", bold=True),
        ]
    way = [(30.0, 64.0), (47, 64), (47, 19), (147, 19), (147, 44), (160, 44)]
    shapes.append(Line(rounded(way, 3), "network.other", 0.8))
    pieces = (
        "from the port to its riser",
        "up the riser",
        "from the roof into the tray",
        "along the trays",
    )
    for letter, at in zip(
        "abcdcba",
        ((37, 57), (42, 44), (42, 26.5), (97, 13), (152, 26.5), (143, 36), (154, 52)),
        strict=True,
    ):
        shapes += tag(*at, letter)
    for nth, words in enumerate(pieces):
        shapes += [
            *tag(72, 42 + 6 * nth, "abcd"[nth]),
            Text(77, 42 + 6 * nth, words, NOTE_MM, "text"),
        ]
    notes = [
        "A cable needs a, b and c at both ends, with d and the slack: Routed m in the workbook. "
        "Length on the pull sheets is the stock length that covers it. A cable within one rack"
        f"{', or through bayed racks,' * has_bays} uses no tray.",
        slack,
    ]
    return shapes + paragraphs(4, 83, DETAIL_WIDTH_MM, notes)
