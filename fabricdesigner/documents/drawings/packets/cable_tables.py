"""The tables of the pull and test packets."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import groupby

from fabricdesigner.basics.table import Column
from fabricdesigner.basics.words import counted, metres, natural, number
from fabricdesigner.catalog.parts import FIBRE
from fabricdesigner.documents.drawings.packets.large_tables import LargeTable, RowGroup
from fabricdesigner.documents.drawings.painting.surface import BOX, TICKED
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.schedule.crew_order import face_and_side
from fabricdesigner.schedule.os_ports import OsPorts
from fabricdesigner.schedule.rows import CableEnd, Leg
from fabricdesigner.schedule.sockets import ModuleSockets


def cable_columns(*of_port: str) -> list[Column]:
    """Return the columns of a cable's row: its ID, each end with these headers, and its part."""
    columns = [Column("Cable")]
    for end in "AZ":
        columns += [Column(f"{end} U", "number", starts_group=True), Column(f"{end} device")]
        columns += map(Column, of_port)
    return [*columns, Column("Length", "number", starts_group=True), Column("Part")]


BEYOND_PANEL = "Beyond the panel"
_BEYOND = Column(BEYOND_PANEL, starts_group=True)
_PULL = (*map(Column, ("Pull", "Clean", "Plug")), *cable_columns("Port", "OS name"), _BEYOND)
_TEST = (
    *(Column(header) for header in ("Up", "Port", "OS name", "Cable")),
    Column("Far end", starts_group=True),
    *(Column(header) for header in ("Port", "OS name")),
    _BEYOND,
)


def unit_text(end: CableEnd) -> str:
    return number(end.unit) if end.unit else "0U" * bool(end.rack)


def pull_table(
    legs: Sequence[Leg],
    os_ports: OsPorts,
    sockets: ModuleSockets,
    split: Container[str],
    beyond: Mapping[str, str],
) -> LargeTable:
    """Return legs under a heading for each bundle, which gives its racks, risers and route.

    Where the legs of a bundle differ in those, as a splitter's may, each way gets a heading.
    `split` holds the IDs of the cables that have several legs, and `beyond` says where each
    patch cord's link leads.
    """
    ways: dict[tuple[str, ...], list[Leg]] = {}
    for leg in legs:
        a, z = leg.a, leg.z
        way = (leg.bundle, a.rack, a.face, a.side, z.rack, z.face, z.side, leg.route)
        ways.setdefault(way, []).append(leg)
    parts, seen, groups = Counter(way[0] for way in ways), Counter[str](), []
    for alike in ways.values():
        first = alike[0]
        seen[first.bundle] += 1
        part = f", {seen[first.bundle]} of {parts[first.bundle]}" * (parts[first.bundle] > 1)
        heading = f"{first.bundle}{part}: {_riser(first.a)} → {_riser(first.z)}"
        count = counted(len(alike), "leg" if any(one.cable in split for one in alike) else "cable")
        networks = dict.fromkeys(NETWORK_NAMES.get(leg.network, leg.network) for leg in alike)
        about = " · ".join(filter(None, (_route(first), count, *networks)))
        rows = [
            (*_pull_row(leg, os_ports, sockets, split), beyond.get(leg.cable, "")) for leg in alike
        ]
        groups.append(RowGroup(rows, heading, about))
    return LargeTable("", _PULL, groups)


def _route(leg: Leg) -> str:
    if leg.route:
        return leg.route
    # With no route, a leg has a length only if the design states one.
    return "agree the route on site: the length is assumed" if leg.routed_mm else "route unknown"


def _port(leg: Leg, end: CableEnd, sockets: ModuleSockets) -> str:
    """Return a port's name, with its module's socket where ports share one."""
    return f"{end.port}, socket {sockets(leg, end)}" if sockets.is_shared(leg, end) else end.port


def _riser(end: CableEnd) -> str:
    return f"{end.rack} {face_and_side(end)}" if end.rack else "no rack"


def cable_name(leg: Leg, split: Container[str]) -> str:
    """Return a leg's name as its label has it."""
    return f"{leg.cable}/{leg.leg}" if leg.cable in split else leg.cable


def _pull_row(
    leg: Leg, os_ports: OsPorts, sockets: ModuleSockets, split: Container[str]
) -> tuple[str, ...]:
    a, z, part = leg.a, leg.z, leg.part
    plugged = TICKED if leg.sign_off.plugged else BOX
    return (
        BOX if leg.status == "planned" else TICKED,
        plugged if not part or part.medium in FIBRE else "",
        plugged,
        cable_name(leg, split),
        *(unit_text(a), a.device, _port(leg, a, sockets), os_ports(leg, a)),
        *(unit_text(z), z.device, _port(leg, z, sockets), os_ports(leg, z)),
        *((metres(part.length_mm), part.number) if part else ("", "no part chosen")),
    )


def link_up_table(
    legs: Sequence[Leg], os_ports: OsPorts, split: Container[str], beyond: Mapping[str, str]
) -> LargeTable:
    """Return legs under a heading for each device at end Z, where link lights are read."""
    groups = []
    in_order = sorted(legs, key=lambda leg: (natural(leg.z.device), natural(leg.z.port)))
    for device, alike in groupby(in_order, key=lambda leg: leg.z.device):
        at_device = list(alike)
        rows = [
            (
                TICKED if leg.status == "tested" else BOX,
                *(leg.z.port, os_ports(leg, leg.z), cable_name(leg, split)),
                *(leg.a.device, leg.a.port, os_ports(leg, leg.a)),
                beyond.get(leg.cable, ""),
            )
            for leg in at_device
        ]
        z = at_device[0].z
        unit = f"U {number(z.unit)}" if z.unit else "0U"
        groups.append(RowGroup(rows, device, f"rack {z.rack}, {unit}" if z.rack else "no rack"))
    return LargeTable("", _TEST, groups, 3)
