"""What each link asks of its cable, and which links ask the same."""

from bisect import bisect_left
from functools import cache

from fabricdesigner.analysis.lengths import NO_ROUTE, UNKNOWN, Lengths, held_rows
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.options import Need
from fabricdesigner.analysis.structured import PanelPath
from fabricdesigner.catalog.parts import Medium
from fabricdesigner.model.ports import link_layer, link_network
from fabricdesigner.model.settings import Cabling, Layer


def allowed_media(cabling: Cabling, network: str, layer: Layer) -> frozenset[Medium]:
    limits = (
        one for one in cabling.limit if one.network in (None, network) and one.tier in (None, layer)
    )
    return frozenset(cabling.media).intersection(*(limit.media for limit in limits))


class Needs:
    def __init__(self, table: LinkTable, lengths: Lengths, paths: dict[int, PanelPath]) -> None:
        self._table, self._lengths, self._paths = table, lengths, paths
        self.held = held_rows(table)
        design = table.design
        self._media = [frozenset(design.cabling.media)] * len(table.ids)
        if design.cabling.limit:
            allowed = cache(lambda network, layer: allowed_media(design.cabling, network, layer))
            self._media = [
                allowed(link_network(design, one)[0], link_layer(design, one))
                for one in table.links
            ]

    def of(self, row: int) -> Need:
        routed_mm = {medium: column[row] for medium, column in self._lengths.routed_mm.items()}
        return Need(
            routed_mm,
            self._media[row],
            self._table.links[row].pin,
            self._issued(row),
            self._paths.get(row),
        )

    def _issued(self, row: int) -> tuple[str, str, str]:
        held = self.held.get(row)
        return (held.part, held.module_a, held.module_z) if held else ("", "", "")

    def traits(self) -> list[int]:
        """A number for each link, equal where two differ in nothing that could change a part."""
        table, catalog = self._table, self._table.design.catalog
        families = (*catalog.assemblies.values(), *catalog.fibres.values())
        stocked = sorted(
            {NO_ROUTE, UNKNOWN, *(one.length_mm for family in families for one in family.stock)}
        )
        alike = [port.alike for port in table.ports]
        columns: list[list[object]] = [
            [alike[port] for port in ends.port] for ends in (table.a, table.z)
        ]
        for lengths in {id(column): column for column in self._lengths.routed_mm.values()}.values():
            step = {length: bisect_left(stocked, length) for length in set(lengths)}
            columns.append([step[length] for length in lengths])
        special = {
            *self.held,
            *self._paths,
            *(row for row, link in enumerate(table.links) if link.pin),
        }
        if special or table.design.cabling.limit:
            columns.append(list(self._media))
            for row in special:
                path = self._paths.get(row)
                columns[-1][row] = (
                    self._media[row],
                    table.links[row].pin,
                    self._issued(row),
                    path and row,
                )
        numbers: dict[tuple[object, ...], int] = {}
        return [numbers.setdefault(traits, len(numbers)) for traits in zip(*columns, strict=True)]
