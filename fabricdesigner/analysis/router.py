"""Routes between racks, each worked out once."""

from collections.abc import Collection

from fabricdesigner.analysis.result import NONE
from fabricdesigner.catalog.parts import MEDIA, Medium
from fabricdesigner.model.design import Design
from fabricdesigner.model.routing import Route, Run, bays, through_sides
from fabricdesigner.model.tray_map import TrayMap
from fabricdesigner.model.trays import all_trays

Trays = tuple[int, ...]


class Router:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.trays = {tray.id: tray for tray in all_trays(design)}
        self.routes: list[Route] = []
        # Media that may use the same trays share their routes.
        self.open_to: dict[Medium, Trays] = {
            medium: tuple(
                key for key, tray in self.trays.items() if medium in (tray.media or MEDIA)
            )
            for medium in MEDIA
        }
        self._bays = bays(design)
        self._maps: dict[Trays, tuple[TrayMap, dict[tuple[int, int], int]]] = {}

    def shortest(self, one: int, other: int, trays: Trays) -> int:
        """An index into `routes`, or NONE if these trays do not join the racks."""
        if trays not in self._maps:
            self._maps[trays] = self.map_of(trays), {}
        tray_map, known = self._maps[trays]
        if (one, other) not in known:
            bayed = one in self._bays and self._bays[one] == self._bays.get(other)
            route = through_sides(self.design, one, other) if bayed else tray_map.route(one, other)
            known[one, other] = self.add(route)
        return known[one, other]

    def as_issued(self, usual: int, issued: Trays, medium: Medium) -> int:
        """The way through the trays that a cable was issued in, while they still lead there."""
        if usual == NONE or self.routes[usual].trays == issued or not self.routes[usual].runs:
            return usual
        trays = tuple(sorted(set(issued).intersection(self.open_to[medium])))
        kept = self.shortest(*self.routes[usual].racks, trays)
        return usual if kept == NONE else kept

    def map_of(self, trays: Trays, closed: Collection[Run] = ()) -> TrayMap:
        return TrayMap(self.design, [self.trays[key] for key in trays], closed)

    def add(self, route: Route | None) -> int:
        if route is None:
            return NONE
        self.routes.append(route)
        return len(self.routes) - 1
