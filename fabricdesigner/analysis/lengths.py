"""How long each link is: out of one rack, along the trays, into the other, and slack."""

from typing import NamedTuple

from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.result import NONE, Route
from fabricdesigner.analysis.routes import TrayMap
from fabricdesigner.catalog.devices import Cage
from fabricdesigner.model.design import Design
from fabricdesigner.model.positions import cage_face, cage_height_mm
from fabricdesigner.model.settings import Cabling

UNKNOWN = 0


class Outlet(NamedTuple):
    """Where a cage is, as far as length goes."""

    rack: int
    rise_mm: int  # to the top of the rack
    across_mm: int  # the rack's depth, if the cage faces away from the riser at the rear


class Lengths(NamedTuple):
    copper_mm: list[int]  # by link, with slack
    fibre_mm: list[int]
    route: list[int]
    routes: list[Route]


def outlet(design: Design, device_id: int, cage: Cage) -> Outlet | None:
    mount = design.devices[device_id].mount
    if mount is None:
        return None
    rack = design.rack_type(mount.rack)
    height = mm(design.cabling.plinth_m) + cage_height_mm(
        mount, design.device_type(device_id), cage
    )
    across = rack.depth_mm if cage_face(mount, cage) == "front" else 0
    return Outlet(mount.rack, max(round(rack.height_mm - height), 0), across)


def mm(metres: float) -> int:
    return round(metres * 1000)


def with_slack(cabling: Cabling, path_mm: int, copper: bool) -> int:
    each_end = cabling.copper_slack_m if copper else cabling.fibre_slack_m
    return max(path_mm + 2 * mm(each_end) + round(path_mm * cabling.slack_fraction), 1)


def measure(table: LinkTable) -> Lengths:
    design = table.design
    outlets = _outlets(table)
    trays = TrayMap(design)
    sides = 2 * mm(design.cabling.port_to_side_m)
    routes: list[Route] = []
    between: dict[tuple[int, int], tuple[int, int]] = {}
    paths, route_column = [], []
    for a_cage, z_cage in zip(table.a.cage, table.z.cage, strict=True):
        a, z = outlets[a_cage], outlets[z_cage]
        path, route = -1, NONE
        if a and z and a[0] == z[0]:
            path = sides + abs(a[1] - z[1]) + abs(a[2] - z[2])
        elif a and z:
            found = between.get((a[0], z[0]))
            if found is None:
                way = trays.route(a[0], z[0])
                found = between[a[0], z[0]] = (len(routes), way.length_mm) if way else (NONE, 0)
                routes += [way] if way else []
            route = found[0]
            if route != NONE:
                path = sides + a[1] + a[2] + found[1] + z[1] + z[2]
        paths.append(path)
        route_column.append(route)
    columns = []
    for copper in (True, False):
        slackened = {path: with_slack(design.cabling, path, copper) for path in set(paths)}
        slackened[-1] = UNKNOWN
        columns.append(
            [
                link.length_mm or slackened[path]
                for link, path in zip(table.links, paths, strict=True)
            ]
        )
    return Lengths(columns[0], columns[1], route_column, routes)


def _outlets(table: LinkTable) -> list[Outlet | None]:
    """By cage. Cages of one bank share a height and a face, so each bank is worked out once."""
    found: dict[tuple[int, int], Outlet | None] = {}
    banks = [id(port.cage.bank) for port in table.ports]
    outlets = []
    for device, port in zip(table.cage_device, table.cage_port, strict=True):
        key = (device, banks[port])
        if key not in found:
            found[key] = outlet(table.design, device, table.ports[port].cage)
        outlets.append(found[key])
    return outlets
