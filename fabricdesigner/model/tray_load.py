"""How much cable lies along each stretch of tray."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from fabricdesigner.model.design import Tray
from fabricdesigner.model.routing import Route
from fabricdesigner.model.trays import Point


class Bulk(NamedTuple):
    cables: int
    area_mm2: float
    kg_per_m: float


class Stretch(Struct, frozen=True, array_like=True, gc=False):
    """A length of tray over which the load does not change."""

    tray: int
    start: Point
    end: Point
    cables: int
    fill: float  # of its cross-section
    kg_per_m: float


def cross_section_mm2(diameter_mm: float) -> float:
    return math.pi * diameter_mm**2 / 4


def stretches(trays: Mapping[int, Tray], loads: Iterable[tuple[Route, Bulk]]) -> list[Stretch]:
    """Only those that carry something."""
    steps: dict[int, dict[Point, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))
    for route, (cables, area, kg) in loads:
        for run in route.runs:
            sign = 1 if run.start < run.end else -1
            for change, by in (
                (steps[run.tray][run.start], sign),
                (steps[run.tray][run.end], -sign),
            ):
                change[0] += by * cables
                change[1] += by * area
                change[2] += by * kg
    found = []
    for tray, changes in sorted(steps.items()):
        load = [0.0, 0.0, 0.0]
        for start, end in pairwise(sorted(changes)):
            load = [before + change for before, change in zip(load, changes[start], strict=True)]
            if load[0]:
                fill = round(load[1] / trays[tray].area_mm2, 6)
                found.append(Stretch(tray, start, end, int(load[0]), fill, round(load[2], 3)))
    return found
