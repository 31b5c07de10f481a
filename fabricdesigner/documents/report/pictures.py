"""The report's diagram, floor and typical rack, drawn by the code that draws the drawing set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from fabricdesigner.basics.table import CellValue, Column, Table, figures
from fabricdesigner.basics.words import counted, kilowatts, listed, number
from fabricdesigner.catalog.devices import DeviceKind
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import (
    ANCHOR_SHARES,
    SHEET,
    Recorder,
    Surface,
    Viewport,
    legible,
)
from fabricdesigner.documents.drawings.racks.rack_drawing import draw_rack
from fabricdesigner.documents.drawings.room.floor_sheets import floor_picture
from fabricdesigner.documents.drawings.sheet import PAPER_MM
from fabricdesigner.documents.drawings.topology_sheet import paint_diagram
from fabricdesigner.documents.report.blocks import (
    PAGE_MM,
    PlainBlock,
    ReportBlock,
    ReportColumns,
    ReportDrawing,
    ReportSubject,
)
from fabricdesigner.drawing.charts import Chart
from fabricdesigner.drawing.shapes import Line, Rect, Shape, ShapePoint, Text, moved
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.rows.grouping import HallRow, racks_by_row, rows_of

_TILE_MM, _TILE_GAP_MM = 13, 2.5
_DIAGRAM = Rect(0, 0, 380, 215)  # on A3, like a sheet; it shrinks to fit the first page
_NAME_MM = 3.1  # of a device: 6 pt once the diagram has shrunk
_FLOOR = Rect(25, 20, 300, 180)  # a tenth larger than on the page
_RACK_TEXT_MM = 3.4  # over 6 pt once the rack has shrunk to the page
_LINE_MM = 7  # of a table, at the size of `_FLOOR`
_MOST_KINDS = 8
_NOUNS: dict[DeviceKind, str] = {
    "node": "GPU node",
    "switch": "switch",
    "storage": "storage system",
    "service": "management server",
    "manager": "fabric manager",
}


def headline_tiles(tiles: Sequence[tuple[str, str]]) -> Chart:
    """Draw a row of large figures across the page, each above its caption."""
    step = (PAGE_MM + _TILE_GAP_MM) / len(tiles)
    wide, shapes = step - _TILE_GAP_MM, list[Shape]()
    for nth, (figure, caption) in enumerate(tiles):
        middle = nth * step + wide / 2
        shapes += [
            Rect(nth * step, 0, wide, _TILE_MM, "band", None, 1.2),
            Text(middle, 4.6, figure, 4.8, "text", "middle", wide - 3, bold=True),
            Text(middle, 10, caption, 2.7, "text.soft", "middle", wide - 2),
        ]
    return Chart(shapes, PAGE_MM, _TILE_MM)


def diagram_blocks(subject: ReportSubject) -> list[ReportBlock]:
    if not subject.design.links:
        return ["Nothing is wired yet, so there is no diagram."]
    return [_recorded(lambda pen: paint_diagram(pen, subject.design, _DIAGRAM, (), _NAME_MM))]


def floor_blocks(subject: ReportSubject) -> list[ReportBlock]:
    """Return the floor plan, drawn at the size of the page so that its letters stay as they are."""
    if not subject.design.racks:
        return []
    draw, is_named = floor_picture(subject.design, subject.analysis, subject.feet, _FLOOR)
    about = ["The drawing set shows the floor at a larger scale, with its racks' names."]
    drawing, rows = _recorded(draw), rows_of(subject.design)
    free_mm = _FLOOR.height - drawing.picture.height * _FLOOR.width / drawing.picture.width
    if free_mm < _LINE_MM * (len(rows) + 6):
        return [*about * (not is_named), drawing]
    spaced = ReportDrawing(drawing.picture._replace(height=drawing.picture.height + _LINE_MM))
    return [*about * (not is_named), spaced, _rows_table(subject, rows)]


def _rows_table(subject: ReportSubject, rows: list[HallRow]) -> Table:
    design, lines = subject.design, list[list[CellValue]]()
    for row in rows:
        held = [
            design.device_type(one.id) for rack in row.racks for one in design.rack_devices[rack.id]
        ]
        totals = [subject.analysis.racks[rack.id] for rack in row.racks]
        counts = (len(row.racks), sum(one.gpus for one in held))
        kw, kg = sum(one.power_w for one in totals) / 1000, sum(one.kg for one in totals)
        lines.append([row.label, *counts, round(kw, 1), kg])
    return Table("The rows", [Column("Row"), *figures("Racks", "GPUs", "Typical kW", "kg")], lines)


def rack_blocks(subject: ReportSubject) -> list[ReportBlock]:
    """Return the typical rack's front and rear, beside its contents and loads."""
    design, kinds = subject.design, rack_kinds(subject.design)
    if not kinds:
        return []
    rack, others = kinds[0][0], len(kinds[0]) - 1
    totals, model = subject.analysis.racks[rack.id], design.rack_type(rack.id)
    alike = f" The same equipment is in {counted(others, 'other rack')}." * bool(others)
    weight = f"{totals.kg:,} kg" + f" of {totals.limit_kg:,} kg" * bool(totals.limit_kg)
    lead = (
        f"Rack {rack.name} ({model.name}) has {number(totals.used_u)} of its {model.height_u} U in "
        f"use, and weighs {weight}. It draws {kilowatts(totals.power_w)}, or "
        f"{kilowatts(max(totals.max_w, totals.power_w))} at the makers' maxima. "
        f"Its limit is {kilowatts(rack.limit_w)}.{alike}"
    )
    held = Counter(design.device_type(one.id).name for one in design.rack_devices[rack.id])
    columns = [Column("Equipment"), *figures("Count")]
    beside: list[PlainBlock] = [lead, Table(f"In rack {rack.name}", columns, held.most_common())]
    if len(kinds) > 1:
        beside.append(_kinds_table(subject, kinds))
    drawing = _recorded(
        lambda pen: draw_rack(pen, design, rack.id, for_gauges=False), _RACK_TEXT_MM
    )
    return [ReportColumns([drawing], beside, 0.58)]


def rack_kinds(design: Design) -> list[list[Rack]]:
    """Group the racks that hold the same equipment, leaving out those that hold nothing.

    The group with the most GPUs comes first. The rest go by their number of racks.
    """
    groups: dict[object, list[Rack]] = defaultdict(list)
    for rack in racks_by_row(design):
        if held := design.rack_devices[rack.id]:
            main = sorted(one.model for one in held if one.role not in ("cable-manager", "panel"))
            groups[rack.model, tuple(main)].append(rack)

    def gpus(racks: list[Rack]) -> int:
        held = design.rack_devices[racks[0].id]
        return len(racks) * sum(design.device_type(one.id).gpus for one in held)

    return sorted(groups.values(), key=lambda racks: (-gpus(racks), -len(racks)))


def _kinds_table(subject: ReportSubject, kinds: list[list[Rack]]) -> Table:
    design, by_contents = subject.design, defaultdict[str, list[Rack]](list)
    for racks in kinds:
        model = design.rack_type(racks[0].id)
        counts = Counter(
            design.device_type(one.id).kind for one in design.rack_devices[racks[0].id]
        )
        main = [counted(counts[kind], noun) for kind, noun in _NOUNS.items() if counts[kind]]
        by_contents[model.name if model.contents else listed(main, 5) or "other equipment"] += racks
    rows: list[list[CellValue]] = []
    for holds, racks in list(by_contents.items())[:_MOST_KINDS]:
        most_w = max(subject.analysis.racks[rack.id].power_w for rack in racks)
        rows.append([racks[0].name, holds, len(racks), round(most_w / 1000, 1)])
    rest = sum(map(len, list(by_contents.values())[_MOST_KINDS:]))
    notes = [f"Not listed: {counted(rest, 'rack')} of other kinds."] * bool(rest)
    columns = [Column("Such as"), Column("Holds"), *figures("Racks", "Up to kW")]
    return Table("The kinds of rack", columns, rows, notes=notes)


class _LargeLetters(Recorder):
    """A recorder that enlarges small letters, as far as the room for each text allows."""

    def __init__(self, least_mm: float) -> None:
        super().__init__(*PAPER_MM)
        self._least_mm = least_mm

    def paint(self, shapes: Iterable[Shape], view: Viewport = SHEET) -> None:
        super().paint(legible(shapes, view.scale * self._least_mm / SMALL_MM), view)


def _recorded(draw: Callable[[Surface], None], least_mm: float = 0) -> ReportDrawing:
    """Return what is drawn on a sheet, without the empty paper around it."""
    recorder = _LargeLetters(least_mm)
    draw(recorder)
    shapes = recorder.picture.shapes()
    xs, ys = zip(*(corner for shape in shapes for corner in _corners(shape)), strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    return ReportDrawing(Chart(moved(shapes, -min(xs), -min(ys)), width, height))


def _corners(shape: Shape) -> Iterator[ShapePoint]:
    if isinstance(shape, Line):
        yield from shape.points
    elif isinstance(shape, Rect):
        yield from ((shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height))
    else:
        length, half = text_width(shape.text, shape.size, shape.bold), shape.size / 2
        start = -length * ANCHOR_SHARES[shape.anchor]
        for along, across in ((start, -half), (start + length, half)):
            dx, dy = (across, -along) if shape.turned else (along, across)
            yield shape.x + dx, shape.y + dy
