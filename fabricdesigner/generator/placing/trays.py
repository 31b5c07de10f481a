"""Lays trays over rows of racks, across the rows, round obstacles, and from hall to hall."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise, product
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.generator.sizing.speeds import ceil_div
from fabricdesigner.model.aisles import RackLine, lines_of
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Position, Tray
from fabricdesigner.model.room import Box, around, box_of, centre, is_turned, solid_boxes
from fabricdesigner.model.trays import DROP_REACH_MM, Point, distance_mm, ends_of, nearest_tray
from fabricdesigner.routing.risers import FORWARDS

_CROSS_TRAY_MM = 4000  # at most this far apart
_CLEARANCE_MM = 300  # from a wall or a column that a tray goes round
_LONGEST_DETOUR_MM = 8000  # beyond this, a duct through the wall is better
_OVER_RISERS_MM = 450  # from the middle of a row, so that a 300 mm tray ends at the rack's face
_STUB_MM = 200  # either side of a rack that stands alone
_PAST_ROW_MM = 150  # to the far edge of a 300 mm tray
_FEW_ROWS_MM = 10_000  # a cross tray up to this long brings too few cables to crowd a row's tray
_ROWS_FOR_A_DUCT = 4
_NEIGHBOURS_MM = 12_000  # halls whose trays come this close are joined directly


class TrayRun(NamedTuple):
    """A straight tray from its lesser end to its greater one."""

    x1_mm: int
    y1_mm: int
    x2_mm: int
    y2_mm: int

    def mirrored(self, turned: bool) -> "TrayRun":
        return TrayRun(*Box(*self).mirrored(turned))

    def nearest(self, to: "TrayRun") -> tuple[int, Point, Point]:
        """Return the distance to another run, with the nearest points on this one and on that."""
        mine = (
            min(max(to.x1_mm, self.x1_mm), self.x2_mm),
            min(max(to.y1_mm, self.y1_mm), self.y2_mm),
        )
        theirs = min(max(mine[0], to.x1_mm), to.x2_mm), min(max(mine[1], to.y1_mm), to.y2_mm)
        return distance_mm(mine, theirs), mine, theirs


_Duct = tuple[Point, Point, int]  # its ends and its length


def with_trays(design: Design, ways_m: Mapping[frozenset[str], float]) -> Design:
    """Add trays over each rack and reserved position that has none, and join them to the rest.

    `ways_m` gives the stated length of the way between two halls, by their names.
    """
    plain = [tray for tray in design.trays.values() if not tray.length_mm]
    solids = solid_boxes(design)
    bare: dict[Hall | None, list[RackLine]] = defaultdict(list)
    for line in lines_of(design):
        members = [one for one in line.members if _needs_tray(one[1], plain)]
        if members:
            bare[line.hall].append(line._replace(members=members))
    had: dict[Hall | None, list[TrayRun]] = defaultdict(list)
    for tray in plain:
        run = TrayRun(*ends_of(tray)[0], *ends_of(tray)[1])
        halls = (one for one in design.halls.values() if box_of(one).holds(Box(*run)))
        had[next(halls, None)].append(run)
    runs, ducts, added = dict(had), [], []
    for hall, lines in bare.items():
        new = [
            run
            for turned in (False, True)
            for run in _grid(design, lines, had.get(hall, []), solids, turned)
        ]
        joins, through_walls = _joins(had.get(hall, []), new, solids, hall)
        runs[hall] = had.get(hall, []) + new + joins
        added += new + joins
        ducts += through_walls
    for ways, stated_m in _between_halls(runs, set(had), ways_m):
        for start, end in ways:
            if len(ways) > 1:
                start = _lead_out(added, start, end, solids)
                end = _lead_out(added, end, start, solids)
            length = round(1000 * stated_m) if stated_m else distance_mm(start, end)
            ducts.append((start, end, max(length, 1)))
    height, trays = design.floor.tray_height_mm, dict(design.trays)
    made = [(run, None) for run in added] + [((*a, *z), length) for a, z, length in ducts]
    for key, (ends, length_mm) in enumerate(made, design.next_id):
        trays[key] = Tray(key, *ends, height, length_mm=length_mm)
    return replace(design, trays=trays, next_id=design.next_id + len(made)) if made else design


def _needs_tray(one: Rack | Position, trays: list[Tray]) -> bool:
    if isinstance(one, Position) and not one.growth:
        return False
    return not trays or nearest_tray(trays, centre(one))[0] > DROP_REACH_MM


def _is_clear(run: TrayRun, solids: list[Box]) -> bool:
    return not any(map(Box(*run).overlaps, solids))


def _grid(
    design: Design, lines: list[RackLine], had: list[TrayRun], solids: list[Box], turned: bool
) -> list[TrayRun]:
    """Return trays along the lines that run one way, and cross trays that join them to others."""
    solids = [box.mirrored(turned) for box in solids]
    had = [run.mirrored(turned) for run in had]
    old_rows = [run for run in had if run.y1_mm == run.y2_mm]
    rows = [
        run
        for line in lines
        if is_turned(line.facing) == turned
        for run in _along(line, _tray_y_mm(design, line, old_rows), solids)
    ]
    if not rows or len({run.y1_mm for run in rows + old_rows}) < 2:
        return [run.mirrored(turned) for run in rows]
    crossings = _crossings(rows + old_rows, {run.x1_mm for run in had if run.y1_mm != run.y2_mm})
    for at, run in enumerate(rows):
        in_line = [x for old in old_rows if old.y1_mm == run.y1_mm for x in (old.x1_mm, old.x2_mm)]
        rows[at] = _reaching(_joined_on(run, in_line, solids), crossings + in_line, solids)
    across: list[TrayRun] = []
    for x_mm in crossings:
        new, old = (
            {run.y1_mm for run in runs if run.x1_mm <= x_mm <= run.x2_mm}
            for runs in (rows, old_rows)
        )
        for top, bottom in pairwise(sorted(new | old)):
            if not {top, bottom} <= old and _is_clear(TrayRun(x_mm, top, x_mm, bottom), solids):
                goes_on = across and across[-1][2:] == (x_mm, top)
                across.append(TrayRun(x_mm, across.pop().y1_mm if goes_on else top, x_mm, bottom))
    return [run.mirrored(turned) for run in rows + across]


def _crossings(rows: list[TrayRun], had: set[int]) -> list[int]:
    """Return where cross trays go: where there are some already, and evenly spaced elsewhere."""
    left, right = min(run.x1_mm for run in rows), max(run.x2_mm for run in rows)
    # An even number of spans puts a cross tray over the middle, where the spines are.
    spans = 2 * ceil_div(right - left, 2 * _CROSS_TRAY_MM)
    even = (left + (right - left) * nth // spans for nth in range(spans + 1))
    return sorted(had | {x for x in even if all(2 * abs(x - old) > _CROSS_TRAY_MM for old in had)})


def _tray_y_mm(design: Design, line: RackLine, had: list[TrayRun]) -> int:
    """Return where a line's tray runs: over the risers of the face that has the most cables.

    A line that has a tray over a part of it goes on with that one.
    """
    middle_mm = (line.box.top + line.box.bottom) // 2
    if not design.cabling.from_riser:
        return middle_mm
    near = [run.y1_mm for run in had if abs(run.y1_mm - middle_mm) <= _OVER_RISERS_MM]
    if near:
        return near[0]
    cages = Counter[str]()
    devices = (one for _, rack in line.members for one in design.rack_devices.get(rack.id, ()))
    for (model, mounted), n in Counter((x.model, x.mount.face) for x in devices if x.mount).items():
        for bank in design.catalog.devices[model].banks:
            if bank.use != "spare":
                cages["front" if bank.face == mounted else "rear"] += n * len(bank.cages)
    face = design.cabling.riser
    if face == "both":
        face = "front" if cages["front"] > cages["rear"] else "rear"
    forward_mm = min(_OVER_RISERS_MM, (line.box.bottom - line.box.top) // 2)
    return middle_mm + sum(FORWARDS[line.facing]) * forward_mm * (1 if face == "front" else -1)


def _along(line: RackLine, y_mm: int, solids: list[Box]) -> list[TrayRun]:
    """Return the tray over a line's racks, in several runs if walls or columns cut it."""
    runs: list[TrayRun] = []
    for box, _ in line.members:
        x_mm = (box.left + box.right) // 2
        goes_on = runs and _is_clear(runs[-1]._replace(x1_mm=runs[-1].x2_mm, x2_mm=x_mm), solids)
        runs.append(TrayRun(runs.pop().x1_mm if goes_on else x_mm, y_mm, x_mm, y_mm))
    stub = TrayRun(-_STUB_MM, 0, _STUB_MM, 0)
    return [
        run if run.x1_mm < run.x2_mm else TrayRun(*map(sum, zip(run, stub, strict=True)))
        for run in runs
    ]


def _joined_on(run: TrayRun, ends: list[int], solids: list[Box]) -> TrayRun:
    """Lengthen a new tray, over any empty positions, to the trays that its row already has."""
    left = max((x for x in ends if x <= run.x1_mm), default=run.x1_mm)
    right = min((x for x in ends if x >= run.x2_mm), default=run.x2_mm)
    for end in ({"x1_mm": left}, {"x2_mm": right}):
        if _is_clear(longer := run._replace(**end), solids):
            run = longer
    return run


def _reaching(run: TrayRun, stops: list[int], solids: list[Box]) -> TrayRun:
    """Lengthen a row's tray at each end to another tray that passes or ends close by."""
    near = [x for x in stops if run.x1_mm - 1000 <= x <= run.x2_mm + 1000]
    longer = run._replace(x1_mm=min([run.x1_mm, *near]), x2_mm=max([run.x2_mm, *near]))
    return longer if _is_clear(longer, solids) else run


def _joins(
    had: list[TrayRun], new: list[TrayRun], solids: list[Box], hall: Hall | None
) -> tuple[list[TrayRun], list[_Duct]]:
    """Return the trays that join a hall's new runs to each other and to those that it had.

    A run that a wall shuts off is joined by a duct.
    """
    joined, waiting = (list(had), list(new)) if had else (new[:1], new[1:])
    joins: list[TrayRun] = []
    ducts: list[_Duct] = []
    gaps = {run: min(run.nearest(one) for one in joined) for run in waiting}
    while gaps:
        run = min(gaps, key=gaps.__getitem__)
        gap_mm, start, end = gaps.pop(run)
        way = _clear_way(start, end, solids, hall) if gap_mm else []
        if way is None:
            ducts.append((start, end, gap_mm))
        joins += way or []
        for one in (run, *(way or [])):
            gaps = {
                other: min(gap, other.nearest(one)) if gap[0] else gap
                for other, gap in gaps.items()
            }
    return joins, ducts


def led_round(run: TrayRun, solids: list[Box], hall: Hall | None) -> list[TrayRun]:
    """Return a tray with a way round the walls and columns that cut it.

    Where there is no such way, that part stays straight, and a finding tells of it.
    """
    turned = run.x1_mm == run.x2_mm
    start, across, end, _ = Box(*run).mirrored(turned)

    def at(along: int) -> Point:
        return (across, along) if turned else (along, across)

    spans: list[tuple[int, int]] = []  # obstacles that stand close together share one
    for box in sorted(one.mirrored(turned) for one in solids if one.overlaps(Box(*run))):
        left, right = max(box.left - _CLEARANCE_MM, start), min(box.right + _CLEARANCE_MM, end)
        if spans and left <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], right)
        else:
            spans.append((left, right))
    runs = []
    for left, right in spans:
        way = _clear_way(at(left), at(right), solids, hall) or [TrayRun(*at(left), *at(right))]
        runs += [TrayRun(*at(start), *at(left)), *way]
        start = right
    runs.append(TrayRun(*at(start), *at(end)))
    return [one for one in runs if one[:2] != one[2:]]


def _clear_way(
    start: Point, end: Point, solids: list[Box], hall: Hall | None
) -> list[TrayRun] | None:
    """Return the runs of a short way between two points that no wall or column cuts, if any."""
    for corner in ((start[0], end[1]), (end[0], start[1])):
        runs = _runs_through([start, corner, end])
        if all(_is_clear(run, solids) for run in runs):
            return runs
    import networkx  # here, because it is slow to load and few rooms need it

    area = around([Box(*start, *start), Box(*end, *end)]).grown(_LONGEST_DETOUR_MM)
    near = list(filter(area.overlaps, solids))
    limits = [area, box_of(hall)] if hall else [area]
    sides = [box.grown(_CLEARANCE_MM) for box in near]
    xs = {start[0], end[0], *(x for box in sides for x in (box.left, box.right))}
    ys = {start[1], end[1], *(y for box in sides for y in (box.top, box.bottom))}
    grid_x = sorted(x for x in xs if all(box.left <= x <= box.right for box in limits))
    grid_y = sorted(y for y in ys if all(box.top <= y <= box.bottom for box in limits))
    steps = [((a, y), (z, y)) for (a, z), y in product(pairwise(grid_x), grid_y)]
    steps += [((x, a), (x, z)) for (a, z), x in product(pairwise(grid_y), grid_x)]
    graph: networkx.Graph[Point] = networkx.Graph()
    clear = ((a, z) for a, z in steps if _is_clear(TrayRun(*a, *z), near))
    graph.add_weighted_edges_from((a, z, distance_mm(a, z)) for a, z in clear)
    try:
        return _runs_through(networkx.dijkstra_path(graph, start, end))
    except networkx.NetworkXException:
        return None


def _runs_through(points: list[Point]) -> list[TrayRun]:
    """Return straight runs that pass the points, each as long as it can be."""
    corners = points[:1]
    for point, after in pairwise(points[1:]):
        if corners[-1][0] != after[0] and corners[-1][1] != after[1]:
            corners.append(point)
    return [TrayRun(*min(ends), *max(ends)) for ends in pairwise([*corners, points[-1]])]


def _between_halls(
    runs: dict[Hall | None, list[TrayRun]],
    joined: set[Hall | None],
    ways_m: Mapping[frozenset[str], float],
) -> Iterator[tuple[list[tuple[Point, Point]], float | None]]:
    """Yield the ends of the ducts between two halls, and their stated length if there is one.

    Halls with a stated way are joined, then neighbouring halls, then those that remain.
    The halls in `joined` had trays before, and are left as they were with each other.
    """
    group = {hall: 0 if hall in joined else at for at, hall in enumerate(runs, 1)}
    extent = {hall: TrayRun(*around(Box(*run) for run in own)) for hall, own in runs.items()}
    pairs = []
    for one, other in combinations(runs, 2):
        stated_m = ways_m.get(frozenset(hall.name if hall else "" for hall in (one, other)))
        if not (one in joined and other in joined):
            pairs.append(
                (stated_m is None, extent[one].nearest(extent[other])[0], stated_m, one, other)
            )
    for _, apart_mm, stated_m, one, other in sorted(pairs, key=lambda pair: pair[:2]):
        if stated_m is None and group[one] == group[other] and apart_mm > _NEIGHBOURS_MM:
            continue
        old = group[other]
        group = {hall: group[one] if at == old else at for hall, at in group.items()}
        # Large halls get several ducts, spread along the wall, for no one tray could feed them.
        ways = sorted({min(run.nearest(far) for far in runs[other]) for run in runs[one]})
        ways = sorted((way for way in ways if way[0] <= ways[0][0] + 1000), key=lambda way: way[1])
        chosen = ways if len(ways) > _ROWS_FOR_A_DUCT else [min(ways)]
        yield [way[1:] for way in chosen], stated_m


def _lead_out(runs: list[TrayRun], at: Point, to: Point, solids: list[Box]) -> Point:
    """Lengthen a long cross tray past the last row to meet a duct, and return the duct's end.

    A duct that ends on a junction joins the row's tray, and cables keep to a tray for as long as
    that is no detour. So the cables of all the ducts in a wall would gather over that one row.
    """
    x, y = at
    here = [
        nth
        for nth, (left, top, right, bottom) in enumerate(runs)
        if left <= x <= right and top <= y <= bottom
    ]
    for nth in here[1:]:  # the duct joins the first as it is
        start, end = runs[nth][:2], runs[nth][2:]
        axis, sign = int(start[0] == end[0]), 1 if at == end else -1
        ends_here = at in (start, end) and distance_mm(start, end) > _FEW_ROWS_MM
        if ends_here and sign * (to[axis] - at[axis]) > 2 * _PAST_ROW_MM:
            out = (x, y + sign * _PAST_ROW_MM) if axis else (x + sign * _PAST_ROW_MM, y)
            if _is_clear(longer := TrayRun(*min(start, out), *max(end, out)), solids):
                runs[nth] = longer
                return out
    return at
