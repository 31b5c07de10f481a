"""Trays that hide no word.

Over an aisle a tray has its true width. Along a row it is a line, and across one a pale band.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from math import dist

from fabricdesigner.drawing.floor import (
    clear_stretches,
    duct_plan,
    rect_of,
    room_plan,
    tray_box,
)
from fabricdesigner.drawing.floor_plan.aisles import aisle_plan
from fabricdesigner.drawing.floor_plan.names import LANE_MM, FloorNames
from fabricdesigner.drawing.names import rough_width
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, ShapePoint, Text
from fabricdesigner.model.aisles import without
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.room import Box, solid_boxes
from fabricdesigner.model.trays import Point

_LINE_MM = 50
_DUCT_MM = 72
_BAND_MM = 200  # at most, across a row; a wider one would hide a rack's colour
_PASSING_MM = 60  # between a column and the line of a tray that passes it
_JOINT_MM = 60  # half of its side, which keeps it within the lane


class TrayPainter:
    """Draws strips along trays, around the rows and their labels."""

    def __init__(self, names: FloorNames) -> None:
        self._design = names.design
        boxes = [run.box.mirrored(run.turned) for run in names.runs] + names.label_boxes
        # A tray along y is worked out with x and y swapped, and swapped back to be drawn.
        self._taken = {swap: [box.mirrored(swap) for box in boxes] for swap in (False, True)}
        self._solids: dict[tuple[Box, bool], list[Box]] = {}  # the walls and columns in each row
        self._rows = {
            swap: [run.box for run in names.runs if run.turned == swap] for swap in (False, True)
        }

    def plan(self, trays: Iterable[Tray]) -> list[Shape]:
        beds: list[Shape] = []
        lines: list[Shape] = []
        for tray in trays:
            if tray.length_mm:
                lines += self._duct(tray)
                continue
            swap = tray.y1_mm != tray.y2_mm
            beds += self._clear(tray_box(tray).mirrored(swap), swap, "tray.bed")
            ends = (tray.x1_mm, tray.y1_mm), (tray.x2_mm, tray.y2_mm)
            lines += self.strip(*ends, _LINE_MM, "tray")
            for row, x in self._crossed_rows(tray):
                y = (row.top + row.bottom) // 2
                joint = Box(x, y, x, y).grown(_JOINT_MM)
                lines.append(rect_of(joint.mirrored(not swap))._replace(fill="tray"))
        return beds + lines

    def crossings(self, trays: Iterable[Tray], ink: Ink = "tray.bed") -> list[Rect]:
        """Draw the parts of trays that lie across rows. Paint them before the racks' words.

        A tray that ends over a row ends at the row's middle, where that row's tray is drawn.
        """
        bands = []
        for tray in (one for one in trays if not one.length_mm):
            along_x, half = tray.y1_mm == tray.y2_mm, min(tray.width_mm, _BAND_MM) // 2
            start, end = sorted((tray.x1_mm, tray.x2_mm) if along_x else (tray.y1_mm, tray.y2_mm))
            for row, x in self._crossed_rows(tray):
                middle = (row.top + row.bottom) // 2
                top = row.top if start < row.top else middle
                bottom = row.bottom if end > row.bottom else middle
                if top < bottom:
                    band = Box(x - half, top, x + half, bottom).mirrored(along_x)
                    bands.append(rect_of(band)._replace(fill=ink))
        return bands

    def strip(self, start: Point, end: Point, width_mm: int, ink: Ink) -> list[Rect]:
        """Draw a level or upright strip. Along a row, it keeps to the lane in the row's middle."""
        swap, half = start[1] != end[1], width_mm // 2
        (left, y), (right, _) = sorted(point[::-1] if swap else point for point in (start, end))
        box = Box(left - half, y - half, right + half, y + half)
        rects, half = self._clear(box, swap, ink), min(half, LANE_MM)
        for row in self._rows[swap]:
            if row.overlaps(box):
                middle = (row.top + row.bottom) // 2
                first, last = max(box.left, row.left), min(box.right, row.right)
                lane = Box(first, middle - half, last, middle + half)
                pieces = _passing(lane, y, self._solids_in(row, swap))
                # Where it goes on past the row's end, it steps from the lane to its true place.
                step = Box(0, min(y, middle) - half, 0, max(y, middle) + half)
                if y != middle and left < row.left:
                    pieces.append(step._replace(left=row.left - 2 * half, right=row.left))
                if y != middle and right > row.right:
                    pieces.append(step._replace(left=row.right, right=row.right + 2 * half))
                rects += (rect_of(one.mirrored(swap))._replace(fill=ink) for one in pieces)
        return rects

    def _solids_in(self, row: Box, swap: bool) -> list[Box]:
        if (row, swap) not in self._solids:
            boxes = (box.mirrored(swap) for box in solid_boxes(self._design))
            self._solids[row, swap] = list(filter(row.overlaps, boxes))
        return self._solids[row, swap]

    def _crossed_rows(self, tray: Tray) -> list[tuple[Box, int]]:
        """Return each row that a tray crosses or ends on, and where, as if the row ran along x."""
        along_x = tray.y1_mm == tray.y2_mm
        centre = tray_box(tray, 2).mirrored(along_x)
        return [(row, centre.left + 1) for row in self._rows[along_x] if row.overlaps(centre)]

    @cached_property
    def _worded(self) -> list[Box]:
        """The rows, and all other words on the floor."""
        shapes = [*aisle_plan(self._design), *room_plan(self._design, worded=False)]
        return self._taken[False] + [_letters(one) for one in shapes if isinstance(one, Text)]

    def slanted(self, start: Point, end: Point, width_mm: int, ink: Ink) -> list[Line]:
        """Draw a line at any angle, broken where it would cross a row or a word."""
        boxes = [box.grown(width_mm // 2 + 10) for box in self._worded]
        return [Line(piece, ink, width_mm) for piece in _clear_pieces(start, end, boxes)]

    def _duct(self, duct: Tray) -> list[Shape]:
        """Draw a duct's line and ends, and its length beside a part of it that has the room."""
        ends = (duct.x1_mm, duct.y1_mm), (duct.x2_mm, duct.y2_mm)
        pieces = self.slanted(*ends, _DUCT_MM, "tray")
        shapes: list[Shape] = [one._replace(dashed=True) for one in pieces]
        for x, y in ends:
            spot = Box(x, y, x, y).grown(max(duct.width_mm // 2, 1))
            if any(map(spot.overlaps, self._worded)):
                spot = Box(x, y, x, y).grown(_JOINT_MM)
            shapes.append(rect_of(spot)._replace(fill="tray", radius=spot.right - x))
        [words] = (one for one in duct_plan(duct) if isinstance(one, Text))
        aside = words.x - (duct.x1_mm + duct.x2_mm) / 2, words.y - (duct.y1_mm + duct.y2_mm) / 2
        places = (
            words._replace(x=x + (x2 - x) * share + aside[0], y=y + (y2 - y) * share + aside[1])
            for (x, y), (x2, y2) in sorted((x.points for x in pieces), key=lambda x: -dist(*x))
            for share in (0.5, 0.25, 0.75, 0.1, 0.9)
        )
        clear = (one for one in places if not any(map(_letters(one).overlaps, self._worded)))
        return [*shapes, *islice(clear, 1)]

    def _clear(self, box: Box, swap: bool, ink: Ink) -> list[Rect]:
        return [
            rect_of(box._replace(left=left, right=right).mirrored(swap))._replace(fill=ink)
            for left, right in clear_stretches(box, self._taken[swap])
        ]


def _passing(lane: Box, y: int, solids: list[Box]) -> list[Box]:
    """Return a strip along a row's middle, which steps aside to its true `y` to pass a column."""
    half, middle = (lane.bottom - lane.top) // 2, (lane.top + lane.bottom) // 2
    true = lane._replace(top=y - half, bottom=y + half)
    passed = [one for one in solids if one.overlaps(lane) and not one.top < y < one.bottom]
    if not passed:
        return [lane]
    spare = _PASSING_MM + 2 * half
    cuts = [(one.left - spare, one.right + spare) for one in passed]
    step = Box(0, min(y, middle) - half, 0, max(y, middle) + half)
    pieces, reached = [], lane.left
    for left, right in without([(lane.left, lane.right)], cuts):
        pieces.append(lane._replace(left=left, right=right))
        if left > reached:
            pieces.append(true._replace(left=reached, right=left))
            pieces.append(step._replace(left=left - 2 * half, right=left))
        if right < lane.right:
            pieces.append(step._replace(left=right, right=right + 2 * half))
        reached = right
    return pieces + [true._replace(left=reached)] * (reached < lane.right)


def _letters(text: Text) -> Box:
    """Return about the area that a text covers."""
    wide, half = rough_width(text.text, text.size, text.bold), text.size * 0.6
    before = wide * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    if text.turned:
        edges = text.x - half, text.y + before - wide, text.x + half, text.y + before
    else:
        edges = text.x - before, text.y - half, text.x - before + wide, text.y + half
    return Box(*map(round, edges))


def _clear_pieces(
    start: Point, end: Point, boxes: list[Box]
) -> Iterator[tuple[ShapePoint, ShapePoint]]:
    """Yield the parts of a line that lie in no box."""

    def at(share: float) -> ShapePoint:
        return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share

    covered = []  # as shares of the line's length
    for box in boxes:
        enters, leaves = 0.0, 1.0
        for axis in (0, 1):
            way, edges = end[axis] - start[axis], (box[axis], box[axis + 2])
            if way:
                near, far = sorted((edge - start[axis]) / way for edge in edges)
                enters, leaves = max(enters, near), min(leaves, far)
            elif not edges[0] < start[axis] < edges[1]:
                leaves = 0
        if enters < leaves:
            covered.append((enters, leaves))
    reached = 0.0
    for enters, leaves in [*sorted(covered), (1, 1)]:
        if enters > reached:
            yield at(reached), at(enters)
        reached = max(reached, leaves)
