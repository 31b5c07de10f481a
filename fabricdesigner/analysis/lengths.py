"""How long a cable is: out of one rack, along the trays, into the other, and slack."""

from typing import NamedTuple

from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.result import NONE
from fabricdesigner.analysis.router import Router
from fabricdesigner.catalog.devices import Cage, DeviceType
from fabricdesigner.catalog.parts import COPPER, MEDIA, Medium
from fabricdesigner.model.design import Design, Held, Mount
from fabricdesigner.model.positions import cage_face, cage_height_mm
from fabricdesigner.model.routing import Route
from fabricdesigner.model.settings import Cabling

UNKNOWN = 0  # an end stands in no rack, which is not an error
NO_ROUTE = -1


class Outlet(NamedTuple):
    """Where a cage is, as far as length goes."""

    rack: int
    height_mm: int  # above the floor
    rise_mm: int  # to the top of the rack
    across_mm: int  # the rack's depth, if the cage faces away from the riser
    depth_mm: int  # from the rack's front


class Lengths(NamedTuple):
    """By medium and row. Media that come to the same lengths share one list."""

    routed_mm: dict[Medium, list[int]]  # with slack
    route: dict[Medium, list[int]]


def mm(metres: float) -> int:
    return round(metres * 1000)


def outlet(design: Design, device_id: int, cage: Cage) -> Outlet | None:
    mount = design.devices[device_id].mount
    return outlet_at(design, mount, design.device_type(device_id), cage) if mount else None


def outlet_at(design: Design, mount: Mount, model: DeviceType, cage: Cage) -> Outlet:
    rack, cabling = design.rack_type(mount.rack), design.cabling
    height = round(mm(cabling.plinth_m) + cage_height_mm(mount, model, cage))
    face = cage_face(mount, cage)
    across = 0 if cabling.riser in ("both", face) else rack.depth_mm
    depth = rack.depth_mm if face == "rear" else 0
    return Outlet(mount.rack, height, max(rack.height_mm - height, 0), across, depth)


def path_mm(sides_mm: int, a: Outlet, z: Outlet, route: Route | None) -> int:
    """Without slack. With no route, the two are in one rack."""
    if route is None or route.through_sides:
        along = route.along_mm if route else 0
        return sides_mm + abs(a.height_mm - z.height_mm) + abs(a.depth_mm - z.depth_mm) + along
    return sides_mm + a.rise_mm + a.across_mm + route.length_mm + z.rise_mm + z.across_mm


def with_slack(cabling: Cabling, path: int, medium: Medium) -> int:
    each_end = cabling.copper_slack_m if medium in COPPER else cabling.fibre_slack_m
    return max(path + 2 * mm(each_end) + round(path * cabling.slack_fraction), 1)


def one_length(
    router: Router, a: Outlet | None, z: Outlet | None, medium: Medium
) -> tuple[int, int]:
    """A single cable's length with slack, and its route."""
    if a is None or z is None:
        return UNKNOWN, NONE
    route = NONE if a.rack == z.rack else router.shortest(a.rack, z.rack, router.open_to[medium])
    if route == NONE and a.rack != z.rack:
        return NO_ROUTE, NONE
    cabling = router.design.cabling
    path = path_mm(
        2 * mm(cabling.port_to_side_m), a, z, None if route == NONE else router.routes[route]
    )
    return with_slack(cabling, path, medium), route


def held_rows(table: LinkTable) -> dict[int, Held]:
    """The links that still have the ends that they were issued with."""
    holds = table.design.holds
    return {
        row: held
        for row, link in enumerate(table.links if holds else ())
        if (held := holds.get(link.id)) and held.a == link.a and held.z == link.z
    }


def measure(table: LinkTable, router: Router, detours: dict[int, tuple[Medium, int]]) -> Lengths:
    """`detours` gives, by row, the route that a medium takes round full trays."""
    design = table.design
    outlets = _outlets(table)
    ends = [(outlets[a], outlets[z]) for a, z in zip(table.a.cage, table.z.cage, strict=True)]
    stated = {row: link.length_mm for row, link in enumerate(table.links) if link.length_mm}
    held = held_rows(table)
    lengths = Lengths({}, {})
    for trays in dict.fromkeys(router.open_to.values()):
        media = [medium for medium in MEDIA if router.open_to[medium] == trays]
        routes = _routes(router, ends, media[0])
        for row, one in held.items():
            routes[row] = router.as_issued(routes[row], one.trays, media[0])
        for row, (medium, route) in detours.items():
            routes[row] = route if medium in media else routes[row]
        paths = _paths(router, ends, routes)
        by_slack: dict[bool, list[int]] = {}
        for medium in media:
            if (medium in COPPER) not in by_slack:
                slack = {path: with_slack(design.cabling, path, medium) for path in set(paths)}
                slack |= {-1: UNKNOWN, -2: NO_ROUTE}
                column = by_slack[medium in COPPER] = [slack[path] for path in paths]
                for row, length_mm in stated.items():
                    column[row] = length_mm
            lengths.routed_mm[medium], lengths.route[medium] = by_slack[medium in COPPER], routes
    return lengths


Ends = list[tuple[Outlet | None, Outlet | None]]


def _routes(router: Router, ends: Ends, medium: Medium) -> list[int]:
    pairs = [(a[0], z[0]) if a and z else (0, 0) for a, z in ends]
    trays = router.open_to[medium]
    found = {
        pair: NONE if pair[0] == pair[1] else router.shortest(*pair, trays)
        for pair in dict.fromkeys(pairs)
    }
    return [found[pair] for pair in pairs]


def _paths(router: Router, ends: Ends, routes: list[int]) -> list[int]:
    """-1 where an end stands nowhere, and -2 where no tray leads there."""
    sides = 2 * mm(router.design.cabling.port_to_side_m)
    overhead = {
        at: sides + one.length_mm for at, one in enumerate(router.routes) if not one.through_sides
    }
    paths = []
    for (a, z), route in zip(ends, routes, strict=True):
        if a is None or z is None:
            paths.append(-1)
        elif route in overhead:
            paths.append(overhead[route] + a[2] + a[3] + z[2] + z[3])  # path_mm, for speed
        elif route != NONE:
            paths.append(path_mm(sides, a, z, router.routes[route]))
        else:
            paths.append(path_mm(sides, a, z, None) if a[0] == z[0] else -2)
    return paths


def _outlets(table: LinkTable) -> list[Outlet | None]:
    """By cage. Cages of one bank share a height and a face, so each bank is worked out once."""
    banks = [id(port.cage.bank) for port in table.ports]
    keys = [
        (device, banks[port])
        for device, port in zip(table.cage_device, table.cage_port, strict=True)
    ]
    found = {
        key: outlet(table.design, key[0], table.ports[port].cage)
        for key, port in dict(zip(keys, table.cage_port, strict=True)).items()
    }
    return [found[key] for key in keys]
