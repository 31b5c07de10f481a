"""A port map for each switch: its faceplate, and what is plugged into every port."""

from collections import defaultdict
from functools import partial
from math import ceil, floor

from fabricdesigner.basics.table import Column, Table
from fabricdesigner.basics.words import natural, number
from fabricdesigner.catalog.devices import Face
from fabricdesigner.documents.drawings.flow import FlowedTable, flow, table_width
from fabricdesigner.documents.drawings.packets.cable_tables import BEYOND_PANEL, cable_name
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport
from fabricdesigner.documents.drawings.sheet import BODY, Draw, DrawingSheet, series
from fabricdesigner.documents.drawings.tables import TIGHT_ROW_MM, largest_letters, least_width
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.device_details import details_at
from fabricdesigner.drawing.faceplate import faceplate, panel_size, slot_rects
from fabricdesigner.drawing.shapes import Shape, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.mounts import unit_words
from fabricdesigner.model.objects.equipment import Device
from fabricdesigner.schedule.os_ports import OsPorts
from fabricdesigner.schedule.rows import CableEnd, Leg
from fabricdesigner.schedule.sockets import ModuleSockets

_COLUMNS = (
    Column("Port"),
    Column("Module"),
    Column("Socket"),
    Column("Side"),
    Column("Cable"),
    Column("To device", gives_way=1, is_name=True),
    Column("Port"),
    Column("OS name"),
    Column("Rack", gives_way=2, is_name=True),
    Column("U", "number"),
    Column(BEYOND_PANEL, gives_way=1, is_name=True),
)
_OPTIONAL = {"Socket", "OS name", BEYOND_PANEL}  # left out where they would be empty
_NOTES = [
    "Side is the riser that the cable takes, as you face the port.",
    "Socket is that of a module with two: see sheet D-1. C000123/2 is leg 2 of a splitter.",
    "Arrowheads on the ears point inwards if air goes in at this face, and outwards if it leaves.",
]
_NOTES_AS_ISSUED = ["Side is the side of the rack that the cable runs down, as you face the port."]
_LEAST_LARGE_MM, _ROOMY_ROW_MM = 2.8, 6
_TALLEST_MM = 66

_Plugged = dict[str, list[tuple[Leg, CableEnd, CableEnd]]]  # by cage: the near end, then the far


def port_sheets(handover: Handover) -> list[DrawingSheet]:
    design = handover.design
    plugged: dict[int, _Plugged] = defaultdict(lambda: defaultdict(list))
    switches = {
        device.id: device
        for device in handover.devices
        if design.device_type(device.id).kind == "switch" and design.device_type(device.id).cages
    }
    for leg in handover.all_legs:
        for near, far in ((leg.a, leg.z), (leg.z, leg.a)):
            if near.device_id in switches:
                plugged[near.device_id][near.cage].append((leg, near, far))
    # The new columns would put every port sheet that release 0.1.0 issued into a change pack.
    is_held = not design.cabling.own_side and not all(r.by_rows for r in design.revisions.values())
    rows, notes = _PortRows(handover, is_held), _NOTES_AS_ISSUED if is_held else _NOTES
    sheets = []
    for switch in sorted(switches.values(), key=lambda switch: natural(switch.name)):
        model, mount = design.device_type(switch.id), switch.mount
        if model.built_in and not plugged[switch.id]:
            continue
        width, height = panel_size(model)
        scale = max(width / BODY.width, height / _TALLEST_MM, 1.25)
        about = [model.name, f"{switch.network} {switch.role}" * bool(switch.network)]
        if mount:
            where = f"rack {design.racks[mount.rack].name}, U {unit_words(design, switch)}"
            about += [where, f"ports at the {mount.face} of the rack"]
        title = f"Ports of {switch.name}"
        taken = height / scale + 5
        block = _block(rows.of(switch, plugged[switch.id]), 0 if is_held else BODY.height - taken)
        draws = flow(title, " · ".join(filter(None, about)), [block], notes, taken)
        draws[0] = partial(_draw, design=design, switch=switch, scale=scale, rest=draws[0])
        sheets += series(f"P-{switch.id:04}", SECTIONS["ports"], title, draws)
    return sheets


def _without(
    headers: set[str], rows: list[tuple[str, ...]]
) -> tuple[list[Column], list[tuple[str, ...]]]:
    kept = [at for at, column in enumerate(_COLUMNS) if column.header not in headers]
    return [_COLUMNS[at] for at in kept], [tuple(row[at] for at in kept) for row in rows]


def _block(ports: list[tuple[str, ...]], room: float) -> FlowedTable:
    """Lay the ports out in large letters if they fit in `room`, a height.

    Otherwise they stand more tightly the more there are, so that 128 direct links fit on one sheet.
    """
    empty = {one.header for at, one in enumerate(_COLUMNS) if not any(row[at] for row in ports)}
    columns, rows = _without(empty & _OPTIONAL, ports)
    if len(rows) > 86:
        # These give way to keep the map on one sheet. The pull sheets have what is needed of them.
        dropped = (set[str](), {"Socket"}, {"OS name"}, {"Socket", "OS name"})
        tables = (_without(empty & _OPTIONAL | more, ports) for more in dropped)
        # With the far ends of patched links, three parts never fit side by side.
        width = table_width(3 if BEYOND_PANEL in empty else 2)
        fitting = (one for one in tables if least_width(*one) <= width)
        columns, rows = next(fitting, (columns, rows))
    table = Table("", columns, rows)
    if choices := [one for across in (1, 2) if (one := _large(table, rows, across, room))]:
        return max(choices, key=lambda one: one.size)
    is_wide = any(column.header in _OPTIONAL for column in columns)
    if is_wide and least_width(columns, rows) > table_width(2):
        return FlowedTable(table)  # or long names would be too small to read
    if len(rows) <= 78:
        return FlowedTable(table, 2)
    narrow = len(rows) > 86 and least_width(columns, rows) <= table_width(3)
    return FlowedTable(table, 3 if narrow else 2, pitch=TIGHT_ROW_MM)


def _large(
    table: Table, rows: list[tuple[str, ...]], across: int, room: float
) -> FlowedTable | None:
    """Return the ports in the largest letters that fit, or None if those are not large.

    Each part is as wide as its own rows need, since only some have long names.
    """
    lines = ceil(len(rows) / across)
    pitch = min(floor(room / (lines + 1) * 10 - 1e-6) / 10, _ROOMY_ROW_MM)
    if largest_letters(pitch) < _LEAST_LARGE_MM:
        return None
    parts = [rows[first : first + lines] for first in range(0, len(rows), lines)]
    total, gutters = table_width(len(parts)) * len(parts), least_width(table.columns, (), 0)
    ems = [least_width(table.columns, part, 1) - gutters for part in parts]
    per_em = (total - gutters * len(parts)) / sum(ems)
    size = min(floor(per_em * 10 - 1e-6) / 10, largest_letters(pitch))
    widths = [gutters + per_em * one for one in ems]
    block = FlowedTable(table, len(parts), pitch, size=size, widths=widths)
    return block if size >= _LEAST_LARGE_MM else None


class _PortRows:
    """Makes the rows of port maps. Those that release 0.1.0 issued say less."""

    def __init__(self, handover: Handover, as_issued: bool) -> None:
        self._design, self._as_issued = handover.design, as_issued
        self._os_ports, self._sockets = OsPorts(self._design), ModuleSockets(self._design)
        self._beyond = {} if as_issued else handover.beyond_panels
        self._split = {leg.cable for leg in handover.all_legs if leg.leg > 1}

    def of(self, switch: Device, plugged: _Plugged) -> list[tuple[str, ...]]:
        """Return a row for each cable leg at a switch, and one for each run of empty cages."""
        rows: list[tuple[str, ...]] = []
        free = ""  # the first cage of the current run of empty cages
        for cage in sorted(self._design.device_type(switch.id).cages, key=natural):
            if cage in plugged:
                free, ends = "", sorted(plugged[cage], key=lambda one: natural(one[1].port))
                rows += [self._row(*one) for one in ends]
            elif free and natural(free)[::2] == natural(cage)[::2]:  # only their numbers differ
                rows[-1] = (f"{free} to {cage}", *rows[-1][1:])
            else:
                rows.append((free := cage, "", "", "", "free", "", "", "", "", "", ""))
        return rows

    def _row(self, leg: Leg, near: CableEnd, far: CableEnd) -> tuple[str, ...]:
        socket, cable, os_name = "", leg.cable, ""
        if not self._as_issued:
            socket, os_name = self._sockets(leg, near), self._os_ports(leg, far)
            cable = cable_name(leg, self._split)
        there = (far.device, far.port, os_name, far.rack, number(far.unit) if far.unit else "")
        beyond = self._beyond.get(leg.cable, "")
        return (near.port, near.module, socket, near.side, cable, *there, beyond)


def _draw(pen: Surface, design: Design, switch: Device, scale: float, rest: Draw) -> None:
    """Draw the switch's faceplate, and then the `rest` of its first page."""
    model = design.device_type(switch.id)
    side: Face = next(iter(model.cages.values())).bank.face
    view = Viewport(BODY.x + (BODY.width - panel_size(model)[0] / scale) / 2, BODY.y, scale)
    pen.repeat((switch.model, side), partial(faceplate, model, side), view)
    least = SMALL_MM * scale
    shapes: list[Shape] = []
    for shape in details_at(design, switch, side, 0, 0, numbered=True):
        if not isinstance(shape, Text):
            shapes.append(shape)
        elif text_width(shape.text, least) <= (shape.max_width or 0):
            shapes.append(shape._replace(size=max(shape.size, least)))
    for slot, box in slot_rects(model).items() if side == "front" else ():
        x, y = panel_size(model)[0] + least, box.centre[1]
        words = f"slot {slot}" if slot in model.filled_slots else f"slot {slot}, empty"
        shapes.append(Text(x, y, words, least, "text.soft", "start"))
    pen.paint(sorted(shapes, key=lambda shape: isinstance(shape, Text)), view)
    rest(pen)
