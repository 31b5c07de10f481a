"""The length of every link at once, for each medium."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabricdesigner.analysis.columns import Column, column, distinct, rows_of
from fabricdesigner.analysis.lengths import (
    NO_ROUTE,
    UNKNOWN,
    Outlet,
    mm,
    outlet,
    path_mm,
    with_slack,
)
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.result import NONE
from fabricdesigner.analysis.router import Router
from fabricdesigner.catalog.parts import COPPER, MEDIA, Medium
from fabricdesigner.model.design import Held

_SLACKS: tuple[Medium, ...] = ("dac", "sm")
_NOWHERE = Outlet(NONE, 0, 0, 0, 0)


class Lengths(NamedTuple):
    """By medium and row. Media that come to the same lengths share one column."""

    routed_mm: dict[Medium, Column]  # with slack
    route: dict[Medium, Column]


def held_rows(table: LinkTable) -> dict[int, Held]:
    """The links that still have the ends that they were issued with."""
    holds = table.design.holds
    return {
        row: held
        for row, link in enumerate(table.links if holds else ())
        if (held := holds.get(link.id)) and held.a == link.a and held.z == link.z
    }


def measure(
    table: LinkTable, router: Router, held: dict[int, Held], detours: dict[int, tuple[Medium, int]]
) -> Lengths:
    """`detours` gives, by row, the route that a medium takes round full trays."""
    tape = _Tape(table, router)
    lengths = Lengths({}, {})
    for trays in dict.fromkeys(router.open_to.values()):
        media = [medium for medium in MEDIA if router.open_to[medium] == trays]
        route = tape.routes(media[0])
        as_issued, rows = cache(partial(router.as_issued, medium=media[0])), list(held)
        route[rows] = list(
            map(as_issued, route[rows].tolist(), (one.trays for one in held.values()))
        )
        for row, (medium, way) in detours.items():
            route[row] = way if medium in media else route[row]
        copper_mm, fibre_mm = tape.routed(route)
        for medium in media:
            lengths.routed_mm[medium] = copper_mm if medium in COPPER else fibre_mm
            lengths.route[medium] = route
    return lengths


class _Tape:
    def __init__(self, table: LinkTable, router: Router) -> None:
        self._table, self._router = table, router
        # Cages of one bank share a height and a face, so each bank is worked out once.
        numbers: dict[int, int] = {}
        bank = column(numbers.setdefault(id(port.cage.bank), len(numbers)) for port in table.ports)
        banks = distinct(table.cage_owners, bank[table.cage_ports])
        self._outlets = [
            outlet(table.design, table.device_ids[owner], table.ports[port].cage) or _NOWHERE
            for owner, port in rows_of(
                table.cage_owners[banks.first], table.cage_ports[banks.first]
            )
        ]
        self._a, self._z = banks.number[table.a.cages], banks.number[table.z.cages]
        self._racks = [*table.design.racks, NONE]
        places = {key: at for at, key in enumerate(self._racks)}
        rack = column(places[one.rack] for one in self._outlets)
        self._rack_a, self._rack_z = rack[self._a], rack[self._z]

    def routes(self, medium: Medium) -> Column:
        pairs, trays = distinct(self._rack_a, self._rack_z), self._router.open_to[medium]
        ends = (
            (self._racks[a], self._racks[z])
            for a, z in rows_of(self._rack_a[pairs.first], self._rack_z[pairs.first])
        )
        found = column(
            NONE if a == z or NONE in (a, z) else self._router.shortest(a, z, trays)
            for a, z in ends
        )
        return found[pairs.number]

    def routed(self, route: Column) -> list[Column]:
        """With copper's slack, and with fibre's."""
        table = self._table
        racked = np.maximum(self._rack_a, self._rack_z) < len(table.design.racks)
        reached = racked & ((route != NONE) | (self._rack_a == self._rack_z))
        paths, kind = np.unique(self._paths(route, reached), return_inverse=True)
        stated = table.rows_with("length_mm")
        columns = []
        for medium in _SLACKS:
            routed = column(with_slack(table.design.cabling, one, medium) for one in paths.tolist())
            routed = np.where(reached, routed[kind], np.where(racked, NO_ROUTE, UNKNOWN))
            routed[stated] = [table.links[row].length_mm or 0 for row in stated]
            columns.append(routed)
        return columns

    def _paths(self, route: Column, reached: NDArray[np.bool_]) -> Column:
        """`path_mm`: for all overhead routes in one sum, and for the others pair by pair."""
        a, z, outlets, routes = self._a, self._z, self._outlets, self._router.routes
        sides_mm = 2 * mm(self._table.design.cabling.port_to_side_m)
        ends_mm = column(one.rise_mm + one.across_mm for one in outlets)
        overhead_mm = column([*(-1 if one.through_sides else one.length_mm for one in routes), -1])[
            route
        ]
        paths = sides_mm + ends_mm[a] + overhead_mm + ends_mm[z]
        low = np.flatnonzero(reached & (overhead_mm < 0))
        alike = distinct(a[low], z[low])
        paths[low] = column(
            path_mm(sides_mm, outlets[one], outlets[other], None if way == NONE else routes[way])
            for one, other, way in rows_of(*(values[low][alike.first] for values in (a, z, route)))
        )[alike.number]
        return paths
