"""A sheet for each rack: its drawing, and beside it its devices, parts, totals and key plan."""

from functools import partial

from fabricdesigner.basics.table import Table, cell_text
from fabricdesigner.basics.words import kilowatts, listed, metres, number
from fabricdesigner.documents.drawings import sheet
from fabricdesigner.documents.drawings.flow import FlowedTable, filling_sheet, flow, tables_height
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport, centred
from fabricdesigner.documents.drawings.racks.rack_drawing import draw_rack, draw_risers, rack_scale
from fabricdesigner.documents.drawings.racks.rack_roof import LEAST_ROOF_MM, roof_plan
from fabricdesigner.documents.drawings.racks.rack_tables import (
    TextRow,
    bundle_tables,
    cords_table,
    device_columns,
    device_rows,
    feeds_table,
    parts_by_rack,
    parts_table,
)
from fabricdesigner.documents.drawings.room.floor_drawing import racks_extent
from fabricdesigner.documents.drawings.sheet import (
    BODY,
    BORDER,
    PAD_MM,
    TITLE_BLOCK,
    Draw,
    DrawingSheet,
)
from fabricdesigner.documents.drawings.tables import (
    ROW_MM,
    TIGHT_ROW_MM,
    largest_letters,
    legend,
    table,
)
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing.inks import network_ink
from fabricdesigner.drawing.load_bars import bar_shapes, rack_bar
from fabricdesigner.drawing.riser_gauges import risers_by_rack
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.power.rack_loads import feeds_of
from fabricdesigner.model.trays import all_trays

SECTION = "Racks"
_LEFT, _WIDTH = TITLE_BLOCK.x + PAD_MM, TITLE_BLOCK.width - 2 * PAD_MM
_TABLES = Rect(_LEFT, 29, _WIDTH, 182)
_TOTALS = Rect(_LEFT, 216, 92, 26)
_KEY_PLAN = Rect(_LEFT + 98, 220, _WIDTH - 98, 22)
_LEGEND = Rect(_LEFT, 247.5, _WIDTH, 4)
_MOST_ROWS = int(_TABLES.height / TIGHT_ROW_MM)
_MOST_DEVICES = _MOST_ROWS - 1
_OVERLEAF_ROW_MM = 4.1
_OVERLEAF_NOTES = (
    "Left and right are as you face that side of the rack. From U gives the bundle's devices.",
    "The workbook's pull list and the packets W3 have each cable of a bundle.",
)


def rack_sheets(handover: Handover) -> list[DrawingSheet]:
    design = handover.design
    if not handover.racks:
        return []
    racks, sheets = _RackSheets(handover), []
    for rack in handover.racks:
        devices = device_rows(design, rack.id, racks.is_dressed)
        # Only a very tall rack lists more devices than one sheet holds.
        lists = [
            devices[first : first + _MOST_DEVICES]
            for first in range(0, max(len(devices), 1), _MOST_DEVICES)
        ]
        beside, overleaf = racks.tables_of(rack, len(lists[0]))
        draws: list[Draw] = [
            partial(racks.draw, rack=rack, devices=some, tables=beside) for some in lists
        ]
        title, scale = f"Rack {rack.name}", rack_scale(design, rack.id)
        if overleaf:
            blocks = _overleaf_blocks(overleaf)
            blocks = filling_sheet(blocks) if racks.is_dressed else blocks
            draws += flow(title, "What does not fit beside its drawing", blocks, _OVERLEAF_NOTES)
        pages = sheet.series(sheet.rack_number(rack.id), SECTION, title, draws, scale)
        sheets += pages[: len(lists)] + [one._replace(scale=None) for one in pages[len(lists) :]]
    return sheets


def _overleaf_blocks(tables: list[Table]) -> list[FlowedTable]:
    return [FlowedTable(one, 2, _OVERLEAF_ROW_MM) for one in tables]


def _fit_overleaf(tables: list[Table]) -> bool:
    return tables_height(_overleaf_blocks(tables)) <= BODY.height


class _RackSheets:
    def __init__(self, handover: Handover) -> None:
        design = self._design = handover.design
        self._analysis = handover.analysis
        self._parts = parts_by_rack(handover)
        self._overleaf: dict[int, list[str]] = {}  # the titles of the tables on further pages
        self._risers = risers_by_rack(handover.analysis.risers)
        # A design with the rules of release 0.1.0 keeps the tables and the digests that it had,
        # and while it is as that release issued it, the whole of each sheet.
        self.is_dressed = design.cabling.own_side or design.power is not None
        self._shows_risers = self.is_dressed or not handover.racks_by_name
        self._face_header = "Mounted" if self.is_dressed else "Face"
        self._bundles = bundle_tables(design, handover.all_legs if self._shows_risers else ())
        self._trays = all_trays(design)
        floor = racks_extent(design, list(design.racks.values()))
        scale = max(floor.width / (_KEY_PLAN.width - 5), floor.height / (_KEY_PLAN.height - 5), 200)
        self._key_view = centred(floor, _KEY_PLAN, scale)

    def tables_of(self, rack: Rack, devices: int) -> tuple[list[Table], list[Table]]:
        """Return the tables that fit under the list of devices, and those for a further page."""
        room = _MOST_ROWS - devices - 1
        parts = parts_table(self._parts[rack.name], None if self.is_dressed else room - 2)
        feeds = feeds_table(self._analysis.power.get(rack.id))
        bundles = self._bundles.get(rack.name) if self._design.cabling.own_side else None
        beside, overleaf = [], []
        for one in (feeds, parts, bundles):
            if one is None or not one.rows:
                continue
            if _lines(one) <= room:
                beside.append(one)
                room -= _lines(one)
            else:
                overleaf.append(one)
        if overleaf and self.is_dressed:
            # The further page is there anyway. What else it holds leaves room for larger letters.
            cords = cords_table(self._design, self._analysis.power.get(rack.id))
            if cords.rows and _fit_overleaf([cords, *overleaf]):
                overleaf.insert(0, cords)
            is_tight = (_MOST_ROWS - room) * ROW_MM > _TABLES.height
            if is_tight and parts in beside and _fit_overleaf([*overleaf, parts]):
                beside.remove(parts)
                overleaf.append(parts)
        self._overleaf[rack.id] = [one.title.lower() for one in overleaf]
        return beside, overleaf

    def draw(self, pen: Surface, rack: Rack, devices: list[TextRow], tables: list[Table]) -> None:
        draw_rack(pen, self._design, rack.id, self.is_dressed and rack.id in self._risers)
        shapes = [*self._heading(rack), *self._tables(devices, tables)]
        if not self._shows_risers:  # the digests of release 0.1.0 are of one painting
            pen.paint([*shapes, *self._totals(rack)])
        else:
            spare, roof = self._in_spare_room(rack, len(devices) + 1 + sum(map(_lines, tables)))
            pen.paint([*shapes, *spare, *self._overleaf_note(rack)])
            with pen.for_information():
                pen.paint(self._totals(rack))
            with pen.for_information(clouded=False) if self.is_dressed else pen.outside_digest():
                draw_risers(pen, self._design, self._risers.get(rack.id, ()))
                pen.paint([*self._dressing_notes(rack), *roof])
        with pen.outside_digest():
            pen.repeat("rack sheet", self._common_shapes, Viewport())
            pen.paint(self._marker(rack))
        pen.link(_KEY_PLAN, sheet.FLOOR_NUMBER)

    def _common_shapes(self) -> list[Shape]:
        """Draw what all rack sheets share: the legend and the key plan."""
        design = self._design
        networks = [(network_ink(name), NETWORK_NAMES.get(name, name)) for name in design.networks]
        if any(
            not device.network and design.device_links[device.id]
            for device in design.devices.values()
            if design.device_type(device.id).kind == "switch"
        ):
            networks.append((network_ink(""), "no network"))
        ports = [*networks, ("cage.dark", "unused port"), ("cage", "empty cage")]
        return [
            Line(((TITLE_BLOCK.x, BORDER.y), (TITLE_BLOCK.x, TITLE_BLOCK.y)), "outline", 0.25),
            *legend(_LEGEND._replace(y=_LEGEND.y - 2 * (len(ports) > 6)), ports),
            Text(_KEY_PLAN.x, _TOTALS.y + 1.5, "Key plan", 2.7, "text", bold=True),
            _KEY_PLAN._replace(stroke="rule"),
            *(self._on_key_plan(rack)._replace(fill="rule") for rack in design.racks.values()),
        ]

    def _on_key_plan(self, rack: Rack) -> Rect:
        box = self._key_view.box(racks_extent(self._design, [rack]))
        gap = min(box.width, box.height) * 0.06
        return Rect(box.x + gap, box.y + gap, box.width - 2 * gap, box.height - 2 * gap)

    def _marker(self, rack: Rack) -> list[Shape]:
        """Mark a rack on the key plan, with a ring round it if it is very small."""
        box = self._on_key_plan(rack)
        x, y = box.centre
        shapes: list[Shape] = [box._replace(fill="text", stroke="text")]
        if max(box.width, box.height) < 2.5:
            shapes.append(Rect(x - 2, y - 2, 4, 4, None, "text", 2))
        return shapes

    def _marks(self, rack: Rack) -> str:
        marks = self._design.rack_type(rack.id).marks
        return "Rack model: " + "; ".join(marks) if marks else ""

    def _heading(self, rack: Rack) -> list[Shape]:
        model = self._design.rack_type(rack.id)
        about = (
            f"{model.name} · {number(model.depth_mm)} mm deep · front faces {rack.facing}"
            f" · X {metres(rack.x_mm)}, Y {metres(rack.y_mm)}"
        )
        notes = ["→ the way that air flows", "U1 is at the top" * rack.top_down]
        notes.append("existing rack: grey units were there before" * rack.existing)
        held = (self._design.device_type(one.id) for one in self._design.rack_devices[rack.id])
        if self.is_dressed and any(one.is_vertical for one in held):
            notes.append("the side of a 0U item is as seen from the front")
        if (power := self._analysis.power.get(rack.id)) and power.sources:
            notes.append("Worst: at the makers' maxima, with one other feed lost")
        elif feeds := feeds_of(self._design, rack.id):
            each = kilowatts(feeds.each_w)
            notes.append(f"feeds: {feeds.count} × {each}, {feeds.spare} may fail")
        note = " · ".join(filter(None, notes))
        return [
            Text(BORDER.x + PAD_MM, 280.3, note, SMALL_MM, "text.soft", "start", 220),
            Text(_LEFT, 17.5, f"Rack {rack.name}", 6.5, "text", "start", _WIDTH, bold=True),
            Text(_LEFT, 24.5, about, 2.7, "text.soft", "start", _WIDTH),
            Text(BORDER.x + PAD_MM, 284, self._marks(rack), SMALL_MM, "text.soft", "start", 220),
        ]

    def _dressing_notes(self, rack: Rack) -> list[Shape]:
        """Explain the devices' faces and the gauges, and give the excess to coil."""
        cabling, shapes = self._design.cabling, list[Shape]()
        if self._design.rack_devices[rack.id]:
            note = (
                f"“{self._face_header}” is where a device's own front goes. Its ports may be at "
                "the other face, as drawn."
            )
            taken = text_width(marks, SMALL_MM) + 6 if (marks := self._marks(rack)) else 0
            x = BORDER.x + PAD_MM + taken
            shapes.append(Text(x, 284, note, SMALL_MM, "text", "start", 226 - taken))
        if rack.id in self._risers:
            width_mm, depth_mm = self._design.rack_type(rack.id).riser_mm
            sides = "Cables take the side nearer their port; left and right are as seen"
            note = (
                f"Beside the rails: how full each {width_mm} × {depth_mm} mm riser is; "
                f"red dashes mark the {cabling.riser_fill:.0%} limit. "
                f"{sides if cabling.own_side else 'The pull list has the side of each cable'}."
            )
            shapes.append(Text(BORDER.x + PAD_MM, 276.6, note, SMALL_MM, "text.soft", "start", 226))
        if coiled_mm := self._analysis.coiled_mm.get(rack.id):
            words = f"Excess to coil: {number(coiled_mm / 1000, 0 if coiled_mm >= 10_000 else 1)} m"
            shapes.append(Text(_TOTALS.x + 51, _TOTALS.y + 1.5, words, 2.7, "text"))
        return shapes

    def _overleaf_note(self, rack: Rack) -> list[Shape]:
        """Point to the further page. A change pack replaces both if a table moves between them."""
        if not (titles := self._overleaf[rack.id]):
            return []
        words = f"Its {listed(titles)} are on the next page."
        return [Text(_LEFT + _WIDTH, 213.4, words, 2.7, "text", "end", bold=True)]

    def _in_spare_room(self, rack: Rack, lines: int) -> tuple[list[Shape], list[Shape]]:
        """Return what fits under the tables: the table of cords, and the view from above.

        A design with the rules of release 0.1.0 has its bundles here, so it gains no page.
        """
        top, foot = _TABLES.y + (lines + 1) * ROW_MM, _TABLES.y + _TABLES.height
        bundles = None if self._design.cabling.own_side else self._bundles.get(rack.name)
        shapes: list[Shape] = []
        power = None if "cords" in self._overleaf[rack.id] else self._analysis.power.get(rack.id)
        for one in (bundles, cords_table(self._design, power)):
            rows = list(one.rows) if one else []
            pitch = min((foot - top) / (len(rows) + 1), ROW_MM)
            if one and rows and pitch >= TIGHT_ROW_MM:
                shapes += self._table(top, one, pitch)
                top += (len(rows) + 2) * pitch
        if foot - top < LEAST_ROOF_MM:
            return shapes, []
        area, risers = _TABLES._replace(y=top, height=foot - top), self._risers.get(rack.id, ())
        return shapes, roof_plan(self._design, rack, risers, self._trays, area)

    def _tables(self, devices: list[TextRow], tables: list[Table]) -> list[Shape]:
        if not devices:
            return [Text(_LEFT, _TABLES.y + 3, "This rack is empty.", 3.2, "text.soft")]
        lines = len(devices) + 1 + sum(map(_lines, tables))
        pitch, line = min(_TABLES.height / lines, ROW_MM), len(devices) + 2
        shapes = self._table(
            _TABLES.y, Table("", device_columns(self._face_header), devices), pitch
        )
        for one in tables:
            shapes += self._table(_TABLES.y + line * pitch, one, pitch)
            line += _lines(one)
        return shapes

    def _table(self, top: float, shown: Table, pitch: float) -> list[Shape]:
        rows = [list(map(cell_text, row)) for row in shown.rows]
        size, ruled_by = largest_letters(pitch) * self.is_dressed, 0 if shown.ruled_by else None
        return table(_TABLES._replace(y=top), shown.columns, rows, pitch, ruled_by, size)

    def _totals(self, rack: Rack) -> list[Shape]:
        totals, area = self._analysis.racks[rack.id], _TOTALS
        shapes: list[Shape] = [Text(area.x, area.y + 1.5, "Totals", 2.7, "text", bold=True)]
        measures = (
            ("Space", totals.used_u, self._design.rack_type(rack.id).height_u, "U"),
            ("Power", totals.power_w / 1000, rack.limit_w / 1000, "kW"),
            ("Weight", totals.kg, totals.limit_kg, "kg"),
        )
        for nth, (what, used, limit, unit) in enumerate(measures):
            y, over = area.y + 7.5 + nth * 7.2, 0 < limit < used
            if what == "Power" and self.is_dressed:
                shapes += self._power(rack, y)
                continue
            ink = "alert" if over else "text"
            bar = Rect(area.x + 14, y - 1.6, 34, 3.2)
            figures = f"{number(used, 1)} of {number(limit, 1)} {unit}" + ", OVER" * over
            if limit:
                filled = bar._replace(width=bar.width * min(used / limit, 1))
                shapes.append(filled._replace(fill=ink if over else "cage.dark"))
                shapes.append(bar._replace(stroke="outline"))
            else:
                figures = f"{number(used, 1)} {unit}"
                shapes.append(Text(bar.x, y, "no limit published", SMALL_MM, "text.soft"))
            shapes.append(Text(area.x, y, what, 2.7, "text"))
            shapes.append(Text(area.x + 51, y, figures, 2.7, ink, "start", area.width - 47, over))
        return shapes

    def _power(self, rack: Rack, y: float) -> list[Shape]:
        """Draw the rack's typical and maximum power against its limit."""
        bar, x = rack_bar(self._design, self._analysis, rack.id), _TOTALS.x
        typical, most = (number(one / 1000, 1) for one in bar.loads_w)
        ink, room = "alert" if bar.is_over else "text", _TOTALS.width - 47
        at_most = f"{most} kW at most" + ", OVER" * bar.is_over
        is_over = bar.loads_w[0] > rack.limit_w
        usual = f"{typical} of {kilowatts(rack.limit_w)}" + ", OVER" * is_over
        return [
            *bar_shapes(bar, Rect(x + 14, y - 1.6, 34, 3.2)),
            Text(x, y, "Power", 2.7, "text"),
            Text(x + 51, y - 1.6, usual, 2.7, "alert" if is_over else "text", bold=is_over),
            Text(x + 51, y + 1.7, at_most, 2.7, ink, "start", room, bar.is_over),
        ]


def _lines(shown: Table) -> int:
    """Count the lines that a table takes, with its header and the gap above it."""
    return len(list(shown.rows)) + 2
