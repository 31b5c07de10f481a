"""The names of racks and positions on the floor.

A name stands on the front half of its rack. What a row's names share is written in the aisle.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from fabricdesigner.drawing.floor import FRONT_MM, NAME_MM
from fabricdesigner.drawing.names import Measure, rough_width, shared_start, wrapped
from fabricdesigner.drawing.shapes import Ink, Text
from fabricdesigner.model.aisles import lines_of
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import Box, FloorIndex, around, footprint, is_turned, solid_boxes

LANE_MM = 70  # on each side of a row's centre line, kept free for the tray
_MARGIN_MM = 25
_ROW_BREAK_MM = 2500
_LONG_NAME = 5  # letters; a shorter name fits on any rack
_MOST_SHRINK = 0.55
_LABEL_MM = 220
_START_MM = 120  # the height of the shared start, where a rack repeats it


class RackTop(NamedTuple):
    """A rack's or position's top, measured as if its row ran along x."""

    x: float  # of its centre
    y: float
    width: float
    depth: float
    turned: bool
    ahead: int  # -1 if its front is up or to the left, and otherwise 1

    @property
    def room(self) -> float:
        """The width that is free for words."""
        return max(self.width - 2 * _MARGIN_MM, 1)

    def at(self, across: float, down: float) -> tuple[float, float]:
        """Return the point on the floor that is so far from the centre, as its words are read."""
        return (self.x + down, self.y - across) if self.turned else (self.x + across, self.y + down)

    def half(self, is_front: bool) -> tuple[float, float]:
        """Return the top and the height of the free part of its front or rear half."""
        high = max(self.depth / 2 - LANE_MM - _MARGIN_MM - FRONT_MM * is_front, 1)
        return (LANE_MM if (self.ahead > 0) == is_front else -LANE_MM - high), high

    def front_box(self) -> Box:
        """Return the floor under the free part of its front half."""
        down, high = self.half(is_front=True)
        x, y = (self.y, self.x) if self.turned else (self.x, self.y)
        edges = x - self.room / 2, y + down, x + self.room / 2, y + down + high
        return Box(*map(round, edges)).mirrored(self.turned)

    def text(self, down: float, words: str, size: float, ink: Ink) -> Text:
        return Text(*self.at(0, down), words, size, ink, "middle", self.room, turned=self.turned)


def top_of(design: Design, one: Rack | Position) -> RackTop:
    turned = is_turned(one.facing)
    left, top, right, bottom = footprint(design, one).mirrored(turned)
    ahead = -1 if one.facing in ("north", "west") else 1
    return RackTop(one.x_mm, one.y_mm, right - left, bottom - top, turned, ahead)


class FloorRun(NamedTuple):
    """Racks and positions that stand side by side."""

    box: Box  # with x and y swapped if it is turned
    turned: bool
    members: list[Rack | Position]


def floor_runs(design: Design) -> Iterator[FloorRun]:
    for line in lines_of(design):
        runs: list[list[tuple[Box, Rack | Position]]] = []
        for box, one in line.members:
            if not runs or box.left - runs[-1][-1][0].right > _ROW_BREAK_MM:
                runs.append([])
            runs[-1].append((box, one))
        for run in runs:
            box = around(box for box, _ in run)
            yield FloorRun(box, is_turned(line.facing), [one for _, one in run])


class FloorNames:
    """The start that each row's long names share, and the labels that say it once."""

    def __init__(self, design: Design, least_mm: float = 0, by_rows: bool = True) -> None:
        """`least_mm` is the smallest size that can be read, or 0 where the reader can zoom in."""
        self.design, self._least_mm = design, least_mm
        self.runs = list(floor_runs(design))
        self.starts: dict[int, str] = {}  # by the id of a rack or position
        self.labels: list[Text] = []
        self.label_boxes: list[Box] = []
        for run in self.runs if by_rows else ():
            self._label(run)

    def _label(self, run: FloorRun) -> None:
        names = {one.name for one in run.members if one.name}
        start = shared_start(names) if max(map(len, names), default=0) > _LONG_NAME else ""
        if not start:
            return
        fitting = (run.box.right - run.box.left) / rough_width(start, 1, True)
        if fitting < max(_START_MM, self._least_mm):
            return
        size = min(max(_LABEL_MM, self._least_mm), fitting)
        wide = rough_width(start, size, True)
        self.starts |= {one.id: start for one in run.members}
        is_up = run.members[0].facing in ("north", "west")
        down = run.box.top - size * 0.65 if is_up else run.box.bottom + size * 0.65
        # Turned words read upwards, so they start at the far end of the row.
        left = run.box.right - wide if run.turned else run.box.left
        x, y = (down, run.box.right) if run.turned else (left, down)
        self.labels.append(Text(x, y, start, size, "text", bold=True, turned=run.turned))
        box = Box(*map(round, (left, down - size * 0.65, left + wide + size, down + size * 0.65)))
        self.label_boxes.append(box.mirrored(run.turned))

    @cached_property
    def _solids(self) -> FloorIndex:
        return FloorIndex(solid_boxes(self.design))

    def of(self, one: Rack | Position, measure: Measure = rough_width) -> list[Text]:
        """Write a name. Where the reader can zoom in, its row's start comes first, small."""
        top, start = top_of(self.design, one), self.starts.get(one.id, "")
        if isinstance(one, Position) and self._solids.overlaps(top.front_box()):
            return []  # it would be written over a column or a wall
        ink = "text" if isinstance(one, Rack) else "text.soft"
        down, high = top.half(is_front=True)
        texts = []
        if start and one.name and not self._least_mm:
            part = high * 0.36
            small = top.text(down + part / 2, start, min(_START_MM, part), ink)
            texts += wrapped(small, part, measure)
            down, high = down + part, high - part
        size = min(max(NAME_MM, self._least_mm), high)
        name = top.text(down + high / 2, one.name.removeprefix(start), size, ink)
        # One line is easier to read, and to search for, as long as it is not much smaller.
        if measure(name.text, max(size * _MOST_SHRINK, self._least_mm), False) <= top.room:
            high = size
        return texts + wrapped(name, high, measure) if one.name else []
