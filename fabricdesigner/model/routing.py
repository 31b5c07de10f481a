"""The shortest legal way along the trays between two racks."""

from collections.abc import Collection, Iterator
from itertools import combinations, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from fabricdesigner.model.design import Design, Rack, Tray
from fabricdesigner.model.positions import Box, box_of, footprint
from fabricdesigner.model.trays import DROP_REACH_MM, Point, distance_mm, nearest_point

Junction = tuple[int, Point]  # a piece of tray, and a point on it

_BAYED_GAP_MM = 20


class Run(Struct, frozen=True, array_like=True, gc=False):
    """The part of a route that lies in one tray."""

    tray: int
    start: Point
    end: Point


class Route(Struct, frozen=True, kw_only=True):
    """From the top of one rack to the top of another; or through their sides, with no runs."""

    racks: tuple[int, int]
    along_mm: int
    climbs_mm: tuple[int, int] = (0, 0)  # from each rack's top into the tray
    runs: tuple[Run, ...] = ()
    points: tuple[Point, ...]  # corners on the floor plan, from the first rack
    through_sides: bool = False

    @property
    def length_mm(self) -> int:
        return self.along_mm + sum(self.climbs_mm)

    @property
    def trays(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(run.tray for run in self.runs))


class Piece(NamedTuple):
    """A tray, or what obstacles and full stretches leave of it."""

    tray: Tray
    start: Point
    end: Point

    def nearest(self, at: Point) -> Point:
        (left, top), (right, bottom) = self.start, self.end
        return min(max(at[0], left), right), min(max(at[1], top), bottom)


class _Drop(NamedTuple):
    """Where a rack's cables can join a tray."""

    piece: int
    point: Point
    climb_mm: int
    exits: list[tuple[Junction, int]]  # the junction on either side, and how far it is


class TrayMap:
    """The graph holds only junctions; racks hang between them, which keeps searches small."""

    def __init__(self, design: Design, trays: list[Tray], closed: Collection[Run] = ()) -> None:
        """`closed` are stretches that may not be used."""
        import networkx as nx

        self._design = design
        self._pieces = [
            piece
            for tray in trays
            if not tray.length_mm
            for piece in open_pieces(design, tray, closed)
        ]
        self._stops = [{piece.start, piece.end} for piece in self._pieces]
        self._ducts: dict[tuple[Junction | None, Junction], Tray] = {}
        self._graph: nx.Graph[Junction] = nx.Graph()
        for (i, one), (j, other) in combinations(enumerate(self._pieces), 2):
            for point in {one.nearest(other.start), one.nearest(other.end)}:
                if other.nearest(point) == point:
                    self._join(
                        (i, point), (j, point), abs(one.tray.height_mm - other.tray.height_mm)
                    )
        shut = {run.tray for run in closed}
        for duct in (tray for tray in trays if tray.length_mm and tray.id not in shut):
            self._add_duct(duct)
        for at, stops in enumerate(self._stops):
            self._graph.add_nodes_from((at, stop) for stop in sorted(stops))
            for near, far in pairwise(sorted(stops)):
                self._graph.add_edge((at, near), (at, far), weight=distance_mm(near, far))
        parts = enumerate(nx.connected_components(self._graph))
        self._part = {piece: nth for nth, junctions in parts for piece, _ in junctions}
        self._drops: dict[int, dict[int, _Drop]] = {}
        self._searches: dict[
            Junction, tuple[dict[Junction, list[Junction]], dict[Junction, float]]
        ] = {}

    def _join(self, one: Junction, other: Junction, weight: int) -> None:
        for piece, point in (one, other):
            self._stops[piece].add(point)
        self._graph.add_edge(one, other, weight=weight)

    def _add_duct(self, duct: Tray) -> None:
        near, far = (min(self._within_reach(at), default=None) for at in ends_of(duct))
        if near and far and duct.length_mm and near[1] != far[1]:
            self._join(near[1:], far[1:], duct.length_mm + near[0] + far[0])
            self._ducts[near[1:], far[1:]] = self._ducts[far[1:], near[1:]] = duct

    def _within_reach(self, at: Point) -> Iterator[tuple[int, int, Point]]:
        x, y = at
        for nth, (_, (left, top), (right, bottom)) in enumerate(self._pieces):
            if (
                top - DROP_REACH_MM <= y <= bottom + DROP_REACH_MM
                and left - DROP_REACH_MM <= x <= right + DROP_REACH_MM
            ):
                point = self._pieces[nth].nearest(at)
                if (gap := distance_mm(at, point)) <= DROP_REACH_MM:
                    yield gap, nth, point

    def route(self, one: int, other: int) -> Route | None:
        """Searches start from `other`, so pass the rack that more routes share there."""
        starts, ends = self._drops_of(one), self._drops_of(other)
        ways = [self._between(starts[part], ends[part]) for part in starts if part in ends]
        if not ways:
            return None
        along_mm, start, end, junctions = min(
            ways, key=lambda way: way[0] + way[1].climb_mm + way[2].climb_mm
        )
        walk = [(start.piece, start.point), *junctions, (end.piece, end.point)]
        runs, levels, turns = self._runs(walk)
        stack_mm = (levels - 1) * round(1000 * self._design.cabling.tray_pitch_m)
        racks = self._design.racks
        return Route(
            racks=(one, other),
            along_mm=along_mm,
            climbs_mm=(start.climb_mm + stack_mm, end.climb_mm + stack_mm),
            runs=runs,
            points=_corners([centre(racks[one]), *turns, centre(racks[other])]),
        )

    def _between(self, start: _Drop, end: _Drop) -> tuple[int, _Drop, _Drop, list[Junction]]:
        if start.piece == end.piece:
            return distance_mm(start.point, end.point), start, end, []
        length, source, target = min(
            [
                (first_mm + reach[target] + last_mm, source, target)
                for source, last_mm in end.exits
                for reach in [self._search(source)[1]]
                for target, first_mm in start.exits
            ]
        )
        before, junctions = self._search(source)[0], [target]
        while junctions[-1] != source:
            junctions.append(before[junctions[-1]][0])
        return int(length), start, end, junctions

    def _runs(self, walk: list[Junction]) -> tuple[tuple[Run, ...], int, list[Point]]:
        """Also the levels of the tallest stack on the way, and where the way changes tray."""
        runs: list[Run] = []
        turns: list[Point] = []
        levels, before = 1, None
        for piece, junctions in groupby(walk, key=itemgetter(0)):
            first, *rest = junctions
            last, tray = rest[-1] if rest else first, self._pieces[piece].tray
            if duct := self._ducts.get((before, first)):
                runs.append(Run(duct.id, *ends_of(duct)))
            if first != last:
                runs.append(Run(tray.id, first[1], last[1]))
            levels, before = max(levels, tray.levels), last
            turns += (first[1], last[1])
        return tuple(runs), levels, turns

    def _search(
        self, source: Junction
    ) -> tuple[dict[Junction, list[Junction]], dict[Junction, float]]:
        import networkx as nx

        if source not in self._searches:
            self._searches[source] = nx.dijkstra_predecessor_and_distance(self._graph, source)
        return self._searches[source]

    def _drops_of(self, rack_id: int) -> dict[int, _Drop]:
        """The nearest tray of each connected set that passes overhead."""
        if rack_id not in self._drops:
            drops: dict[int, _Drop] = {}
            fixed_m = self._design.cabling.top_to_tray_m
            for gap, piece, point in sorted(
                self._within_reach(centre(self._design.racks[rack_id])), reverse=True
            ):
                stops = self._stops[piece]
                sides = {max(s for s in stops if s <= point), min(s for s in stops if s >= point)}
                rise = (
                    self._pieces[piece].tray.height_mm - self._design.rack_type(rack_id).height_mm
                )
                climb = abs(rise) if fixed_m is None else round(1000 * fixed_m)
                exits = [((piece, stop), distance_mm(stop, point)) for stop in sorted(sides)]
                drops[self._part[piece]] = _Drop(piece, point, gap + climb, exits)
            self._drops[rack_id] = drops
        return self._drops[rack_id]


def centre(rack: Rack) -> Point:
    return rack.x_mm, rack.y_mm


def ends_of(tray: Tray) -> tuple[Point, Point]:
    """The lesser end first."""
    one, other = (tray.x1_mm, tray.y1_mm), (tray.x2_mm, tray.y2_mm)
    return (one, other) if one <= other else (other, one)


def barriers(design: Design, tray: Tray) -> list[Box]:
    """The walls and columns that cut a tray."""
    (left, top), (right, bottom) = ends_of(tray)
    line = Box(left, top, right, bottom)
    solid = [box_of(one) for one in design.obstacles.values() if one.kind != "keep-out"]
    return [] if tray.length_mm else [box for box in solid if box.overlaps(line)]


def open_pieces(design: Design, tray: Tray, closed: Collection[Run] = ()) -> Iterator[Piece]:
    start, finish = ends_of(tray)
    gaps = [
        (nearest_point(tray, box.left, box.top), nearest_point(tray, box.right, box.bottom))
        for box in barriers(design, tray)
    ]
    gaps += [
        (min(run.start, run.end), max(run.start, run.end)) for run in closed if run.tray == tray.id
    ]
    for near, far in sorted(gaps):
        if near > start:
            yield Piece(tray, start, near)
        start = max(start, far)
    if start < finish or not gaps:
        yield Piece(tray, start, finish)


def bays(design: Design) -> dict[int, int]:
    """For each bayed rack, the first rack of the unbroken line that it stands in."""

    def place(rack: Rack) -> tuple[str, int, int]:
        turned = rack.facing in ("east", "west")
        return (
            (rack.facing, rack.x_mm, rack.y_mm) if turned else (rack.facing, rack.y_mm, rack.x_mm)
        )

    racks = sorted((rack for rack in design.racks.values() if rack.bayed), key=place)
    first = {rack.id: rack.id for rack in racks}
    for one, other in pairwise(racks):
        near, far = footprint(design, one), footprint(design, other)
        gap = max(far.left - near.right, far.top - near.bottom)
        if place(one)[:2] == place(other)[:2] and gap <= _BAYED_GAP_MM:
            first[other.id] = first[one.id]
    return first


def through_sides(design: Design, one: int, other: int) -> Route:
    points = centre(design.racks[one]), centre(design.racks[other])
    return Route(
        racks=(one, other), along_mm=distance_mm(*points), points=points, through_sides=True
    )


def _corners(points: list[Point]) -> tuple[Point, ...]:
    kept = points[:1]
    for point in points:
        if point == kept[-1]:
            continue
        if len(kept) > 1:
            (x0, y0), (x1, y1) = kept[-2:]
            if x0 == x1 == point[0] or y0 == y1 == point[1]:
                kept.pop()
        kept.append(point)
    return tuple(kept)
