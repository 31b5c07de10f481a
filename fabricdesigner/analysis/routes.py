"""The shortest way along the trays between two racks."""

from itertools import combinations, pairwise
from typing import NamedTuple

import networkx as nx

from fabricdesigner.analysis.result import Route
from fabricdesigner.model.design import Design, Rack, Tray
from fabricdesigner.model.trays import Point, all_trays, distance_mm, nearest_point, nearest_tray

Junction = tuple[int, Point]  # a tray's id, and a point on it


class _Drop(NamedTuple):
    """Where a rack's cables join a tray."""

    tray: int
    point: Point
    climb_mm: int  # from the top of the rack
    exits: list[tuple[Junction, int]]  # the junction on either side, and how far it is


class TrayMap:
    """The graph holds only junctions; racks hang between them, which keeps searches small."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._trays = all_trays(design)
        self._graph: nx.Graph[Junction] = nx.Graph()
        self._stops = {tray.id: {_start(tray), _finish(tray)} for tray in self._trays}
        for one, other in combinations(self._trays, 2):
            for point in _meetings(one, other):
                self._stops[one.id].add(point)
                self._stops[other.id].add(point)
                step = abs(one.height_mm - other.height_mm)
                self._graph.add_edge((one.id, point), (other.id, point), weight=step)
        for key, stops in self._stops.items():
            self._graph.add_nodes_from((key, stop) for stop in sorted(stops))
            for near, far in pairwise(sorted(stops)):
                self._graph.add_edge((key, near), (key, far), weight=distance_mm(near, far))
        self._drops: dict[int, _Drop] = {}
        self._searches: dict[
            Junction, tuple[dict[Junction, list[Junction]], dict[Junction, float]]
        ] = {}

    def route(self, one: int, other: int) -> Route | None:
        """Searches start from `other`, so pass the rack that more routes share there."""
        start, end = self._drop(one), self._drop(other)
        best: tuple[float, Junction | None, Junction | None] | None = None
        if start.tray == end.tray:
            best = (distance_mm(start.point, end.point), None, None)
        else:
            for source, last_mm in end.exits:
                reach = self._search(source)[1]
                for target, first_mm in start.exits:
                    if target in reach and (
                        best is None or first_mm + reach[target] + last_mm < best[0]
                    ):
                        best = (first_mm + reach[target] + last_mm, source, target)
        if best is None:
            return None
        racks = self._design.racks
        points = [_centre(racks[one]), start.point]
        if best[1] and best[2]:
            points += self._walk(best[1], best[2])
        points += [end.point, _centre(racks[other])]
        return Route(
            racks=(one, other),
            length_mm=start.climb_mm + int(best[0]) + end.climb_mm,
            points=_corners(points),
        )

    def _search(
        self, source: Junction
    ) -> tuple[dict[Junction, list[Junction]], dict[Junction, float]]:
        if source not in self._searches:
            self._searches[source] = nx.dijkstra_predecessor_and_distance(self._graph, source)
        return self._searches[source]

    def _walk(self, source: Junction, target: Junction) -> list[Point]:
        before = self._search(source)[0]
        points = [target[1]]
        while target != source:
            target = before[target][0]
            points.append(target[1])
        return points

    def _drop(self, rack_id: int) -> _Drop:
        if rack_id not in self._drops:
            rack = self._design.racks[rack_id]
            gap, point, tray = nearest_tray(self._trays, _centre(rack))
            stops = self._stops[tray.id]
            sides = {max(s for s in stops if s <= point), min(s for s in stops if s >= point)}
            self._drops[rack_id] = _Drop(
                tray.id,
                point,
                gap + abs(tray.height_mm - self._design.rack_type(rack_id).height_mm),
                [((tray.id, stop), distance_mm(stop, point)) for stop in sorted(sides)],
            )
        return self._drops[rack_id]


def _centre(rack: Rack) -> Point:
    return rack.x_mm, rack.y_mm


def _start(tray: Tray) -> Point:
    return tray.x1_mm, tray.y1_mm


def _finish(tray: Tray) -> Point:
    return tray.x2_mm, tray.y2_mm


def _meetings(one: Tray, other: Tray) -> set[Point]:
    """Where two trays cross or touch; for two along one line, the ends of their overlap."""
    points = {nearest_point(one, *end) for end in (_start(other), _finish(other))}
    return {point for point in points if nearest_point(other, *point) == point}


def _corners(points: list[Point]) -> tuple[Point, ...]:
    kept = points[:1]
    for point in points[1:]:
        if point == kept[-1]:
            continue
        if len(kept) > 1 and (
            kept[-2][0] == kept[-1][0] == point[0] or kept[-2][1] == kept[-1][1] == point[1]
        ):
            kept.pop()
        kept.append(point)
    return tuple(kept)
