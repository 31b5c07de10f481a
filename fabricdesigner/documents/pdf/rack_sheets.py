"""A sheet for each rack: its drawing, and beside it its devices, parts, totals and key plan."""

from collections import Counter, defaultdict
from functools import partial

from fabricdesigner.analysis.result import NONE, Analysis, Part
from fabricdesigner.basics.words import metres, natural, number
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.documents.pdf.floor_sheets import rack_key, racks_extent
from fabricdesigner.documents.pdf.lettering import SMALL_MM
from fabricdesigner.documents.pdf.pen import Pen, View
from fabricdesigner.documents.pdf.rack_drawing import draw_rack, rack_scale
from fabricdesigner.documents.pdf.sheet import BORDER, PAD_MM, TITLE_BLOCK, Sheet
from fabricdesigner.documents.pdf.tables import ROW_MM, TIGHT_ROW_MM, Column, legend, table
from fabricdesigner.drawing.inks import network_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design, Device, Rack
from fabricdesigner.model.positions import units_of

SECTION = "Racks"
_LEFT, _WIDTH = TITLE_BLOCK.x + PAD_MM, TITLE_BLOCK.width - 2 * PAD_MM
_TABLES = Rect(_LEFT, 29, _WIDTH, 182)
_TOTALS = Rect(_LEFT, 216, 92, 26)
_KEY_PLAN = Rect(_LEFT + 98, 220, _WIDTH - 98, 22)
_LEGEND = Rect(_LEFT, 247.5, _WIDTH, 4)
_MOST_DEVICES = int(_TABLES.height / TIGHT_ROW_MM) - 1

_DEVICE_COLUMNS = (
    Column("U"),
    Column("Device", gives_way=1, is_name=True),
    Column("Model", gives_way=3),
    Column("Role", gives_way=2),
    Column("Face"),
    Column("Links", "end"),
)
_PART_COLUMNS = (
    Column("Modules and cables", gives_way=1, is_name=True),
    Column("Description", gives_way=3),
    Column("Marks", gives_way=2),
    Column("Count", "end"),
)


def rack_sheets(design: Design, analysis: Analysis) -> list[Sheet]:
    if not design.racks:
        return []
    racks, sheets = _Racks(design, analysis), []
    for rack in sorted(design.racks.values(), key=lambda rack: natural(rack.name)):
        devices = design.rack_devices[rack.id][::-1]
        # Only a very tall rack lists more devices than one sheet holds.
        for first in range(0, max(len(devices), 1), _MOST_DEVICES):
            key = rack_key(rack.id) + (f"-{first}" if first else "")
            title = f"Rack {rack.name}" + (", continued" if first else "")
            draw = partial(racks.draw, rack=rack, listed=devices[first : first + _MOST_DEVICES])
            sheets.append(Sheet(key, SECTION, title, rack_scale(design, rack.id), draw))
    return sheets


class _Racks:
    def __init__(self, design: Design, analysis: Analysis) -> None:
        self._design, self._analysis = design, analysis
        self._parts = _parts_by_rack(design, analysis)
        floor = racks_extent(design, list(design.racks.values()))
        scale = max(floor.width / (_KEY_PLAN.width - 5), floor.height / (_KEY_PLAN.height - 5), 200)
        x = _KEY_PLAN.x + _KEY_PLAN.width / 2 - (floor.x + floor.width / 2) / scale
        y = _KEY_PLAN.y + _KEY_PLAN.height / 2 - (floor.y + floor.height / 2) / scale
        self._key_view = View(x, y, scale)

    def draw(self, pen: Pen, rack: Rack, listed: list[Device]) -> None:
        draw_rack(pen, self._design, rack.id)
        pen.repeat("rack sheet", self._furniture, View())
        pen.paint([*self._heading(rack), *self._tables(rack, listed)])
        pen.paint([*self._totals(rack), *self._marker(rack)])
        pen.link(_KEY_PLAN, "floor")

    def _furniture(self) -> list[Shape]:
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
        box = self._on_key_plan(rack)
        x, y = box.x + box.width / 2, box.y + box.height / 2
        shapes: list[Shape] = [box._replace(fill="text", stroke="text")]
        if max(box.width, box.height) < 2.5:
            shapes.append(Rect(x - 2, y - 2, 4, 4, None, "text", 2))
        return shapes

    def _heading(self, rack: Rack) -> list[Shape]:
        model = self._design.rack_type(rack.id)
        about = (
            f"{model.name} · {number(model.depth_mm)} mm deep · front faces {rack.facing}"
            f" · X {metres(rack.x_mm)}, Y {metres(rack.y_mm)}"
        )
        marks = "Rack model: " + "; ".join(model.marks) if model.marks else ""
        return [
            Text(_LEFT, 17.5, f"Rack {rack.name}", 6.5, "text", "start", _WIDTH, bold=True),
            Text(_LEFT, 24.5, about, 2.7, "text.soft", "start", _WIDTH),
            Text(BORDER.x + PAD_MM, 284, marks, SMALL_MM, "text.soft", "start", 220),
        ]

    def _tables(self, rack: Rack, listed: list[Device]) -> list[Shape]:
        if not listed:
            return [Text(_LEFT, _TABLES.y + 3, "This rack is empty.", 3.2, "text.soft")]
        devices = [self._device_row(device) for device in listed]
        parts = [
            (part.number, _in_brief(part), "; ".join(part.marks), f"{count:,}")
            for part, count in sorted(
                ((self._analysis.parts[at], count) for at, count in self._parts[rack.id].items()),
                key=lambda pair: (pair[0].kind != "module", pair[0].key, pair[0].length_mm),
            )
        ]
        room = int(_TABLES.height / TIGHT_ROW_MM) - len(devices) - 3
        if len(parts) > room:
            rest = ("and others", "see the workbook", "", "")
            parts = [*parts[: room - 1], rest] if room > 0 else []
        pitch = min(_TABLES.height / (len(devices) + 1 + (len(parts) + 2 if parts else 0)), ROW_MM)
        shapes = table(_TABLES, _DEVICE_COLUMNS, devices, pitch)
        if parts:
            below = _TABLES._replace(y=_TABLES.y + (len(devices) + 2) * pitch)
            shapes += table(below, _PART_COLUMNS, parts, pitch)
        return shapes

    def _device_row(self, device: Device) -> tuple[str, ...]:
        design = self._design
        units = units_of(design, device)
        assert units and device.mount
        role = f"{NETWORK_NAMES.get(device.network, device.network)} {device.role}".strip()
        return (
            "–".join(number(unit) for unit in sorted(set(units))),
            device.name,
            design.catalog.devices[device.model].name,
            role,
            device.mount.face,
            str(len(design.device_links[device.id]) or ""),
        )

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
            ink = "alert" if over else "text"
            bar = Rect(area.x + 14, y - 1.6, 34, 3.2)
            figures = f"{number(used, 1)} of {number(limit, 1)} {unit}" + ", OVER" * over
            if limit:
                filled = bar._replace(width=bar.width * min(used / limit, 1))
                shapes += [
                    filled._replace(fill=ink if over else "cage.dark"),
                    bar._replace(stroke="outline"),
                ]
            else:
                figures = f"{number(used, 1)} {unit}"
                shapes.append(Text(bar.x, y, "no limit published", SMALL_MM, "text.soft"))
            shapes.append(Text(area.x, y, what, 2.7, "text"))
            shapes.append(Text(area.x + 51, y, figures, 2.7, ink, "start", area.width - 47, over))
        return shapes


def _in_brief(part: Part) -> str:
    length = f", {metres(part.length_mm)}" if part.length_mm else ""
    return f"{MEDIUM_NAMES[part.medium]} {part.kind}{length}"


def _parts_by_rack(design: Design, analysis: Analysis) -> dict[int, Counter[int]]:
    """How many of each of `analysis.parts` are in a rack, or have an end in it."""
    racks = {device.id: device.mount.rack for device in design.devices.values() if device.mount}
    columns = analysis.links
    pieces: dict[tuple[int, object], int] = {}
    for row, link_id in enumerate(columns.ids):
        link = design.links[link_id]
        for end, module in ((link.a, columns.module_a[row]), (link.z, columns.module_z[row])):
            if end.device in racks:
                pieces[racks[end.device], columns.cable[row]] = columns.part[row]
                pieces[racks[end.device], (end.device, end.cage)] = module
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for (rack, _), part in pieces.items():
        if part != NONE:
            counts[rack][part] += 1
    return counts
