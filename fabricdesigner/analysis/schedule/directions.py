"""A route in words. North is up the floor plan."""

from itertools import groupby

from fabricdesigner.basics.words import number
from fabricdesigner.model.design import Design
from fabricdesigner.model.routing import Route, Run
from fabricdesigner.model.trays import distance_mm

IN_RACK = "in rack"


def directions(design: Design, route: Route, from_rack: int) -> str:
    """Such as "tray E 4.8 m, S 6 m, W 1.6 m"."""
    if route.through_sides:
        return "through rack sides"
    runs = route.runs
    if route.racks[0] != from_rack:
        runs = tuple(Run(run.tray, run.end, run.start) for run in reversed(runs))
    steps = [_step(design, run) for run in runs]
    words = [
        f"{way} {number(sum(length for _, length in alike) / 1000, 1)} m"
        for way, alike in groupby(steps, key=lambda step: step[0])
    ]
    return f"tray {', '.join(words)}" if words else "across the tray"


def _step(design: Design, run: Run) -> tuple[str, int]:
    tray = design.trays.get(run.tray)
    if tray and tray.length_mm:
        return "duct", tray.length_mm
    east, south = run.end[0] - run.start[0], run.end[1] - run.start[1]
    way = "E" if east > 0 else "W" if east < 0 else "S" if south > 0 else "N"
    return way, distance_mm(run.start, run.end)
