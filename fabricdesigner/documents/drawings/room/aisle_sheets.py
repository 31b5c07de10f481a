"""A section through an aisle: the racks from the side, the trays over them, and the heights."""

from functools import partial

from fabricdesigner.catalog.devices import UNIT_MM
from fabricdesigner.documents.drawings.drafting import (
    arrow,
    dimension_chain,
    dimension_figure,
    unit_note,
    usual_scales,
)
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width, whole_name
from fabricdesigner.documents.drawings.painting.surface import Surface
from fabricdesigner.documents.drawings.room.aisle_cuts import AisleCut, aisle_cuts, clear_of
from fabricdesigner.documents.drawings.room.plan_areas import PlanArea, plan_areas, row_name
from fabricdesigner.documents.drawings.room.tray_drawing import tray_size
from fabricdesigner.documents.drawings.room.tray_sheets import tier_heights
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet, footnotes, heading, outline
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.floor import hatching, tray_box
from fabricdesigner.drawing.inks import device_ink
from fabricdesigner.drawing.shapes import Ink, Line, Rect, Shape, ShapePoint, Text
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.room import Box
from fabricdesigner.model.trays import tray_label

_OUTER_MM = 1200  # of the aisles on either side
_AREA = Rect(BODY.x + 14, BODY.y + 14, BODY.width - 84, BODY.height - 40)


def aisle_sheets(handover: Handover) -> list[DrawingSheet]:
    sheets = []
    for area in plan_areas(handover):
        for cut in aisle_cuts(area):
            section = _AisleSection(handover.design, area, cut, handover.options.feet)
            title = area.title(SECTIONS["aisles"]) + ", at the highest trays" * (
                cut.number[-1] == "B"
            )
            draw = partial(section.draw, title=title)
            sheets.append(DrawingSheet(cut.number, SECTIONS["aisles"], title, section.scale, draw))
    return sheets


def _front_is_left(rack: Rack) -> bool:
    return rack.facing in ("north", "west")


class _AisleSection:
    """Draws one cut. Places are given across the rows and up from the floor, in real sizes."""

    def __init__(self, design: Design, area: PlanArea, cut: AisleCut, feet: bool) -> None:
        self._design, self._area, self._cut, self._feet = design, area, cut, feet
        self._left, self._right = (
            cut.racks[0][0].top - _OUTER_MM,
            cut.racks[-1][0].bottom + _OUTER_MM,
        )
        self._beyond = self._cross_tray()
        trays = [tray for _, tray in (*cut.trays, *self._beyond)]
        tops = [tier_heights(design, tray)[-1] + tray.depth_mm for tray in trays]
        self._roof = max(design.rack_type(rack.id).height_mm for _, rack, _ in cut.racks)
        self._top = max([*tops, self._roof])
        needed = max((self._right - self._left) / _AREA.width, self._top / _AREA.height)
        self.scale = next(scale for scale in usual_scales() if scale >= needed)
        self._x = _AREA.x + (_AREA.width - (self._right - self._left) / self.scale) / 2
        self._floor = _AREA.y + (_AREA.height + self._top / self.scale) / 2

    def _cross_tray(self) -> list[tuple[Box, Tray]]:
        """Return the nearest tray that runs across the rows, at the cut or beyond it."""
        cut, found = self._cut, []
        for tray in self._area.trays:
            box = tray_box(tray).mirrored(cut.turned)
            # Where the rows run north and south, the section looks north, towards the lesser y.
            ahead = cut.at_mm - box.left if cut.turned else box.right - cut.at_mm
            is_across = not tray.length_mm and (tray.y1_mm != tray.y2_mm) != cut.turned
            if is_across and ahead > 0 and box.top < self._right and self._left < box.bottom:
                found.append((ahead, tray.id, box, tray))
        return [one[2:] for one in sorted(found)[:1]]

    def _at(self, across: float, up: float) -> ShapePoint:
        return self._x + (across - self._left) / self.scale, self._floor - up / self.scale

    def _box(self, one: float, other: float, low: float, high: float, *inks: Ink | None) -> Rect:
        x, y = self._at(min(one, other), high)
        box = Rect(x, y, abs(other - one) / self.scale, (high - low) / self.scale)
        return box._replace(fill=inks[0], stroke=inks[1] if inks[1:] else None)

    def _figure(self, length_mm: float) -> str:
        return dimension_figure(length_mm, self._feet)

    def draw(self, pen: Surface, title: str) -> None:
        cut, hall = self._cut, self._area.hall
        names = " and ".join(rack.name for _, rack, _ in cut.racks)
        about = (
            f"Through {names}, looking {'north' if cut.turned else 'east'}. Sheet "
            f"{self._area.number('S')} marks the cut. {unit_note(self._feet)}"
        )
        contained = hall.containment if hall else ""
        notes = [
            "Heights are from the floor to a tray's bed. The other trays are on the tray plan.",
            "The heavy line is a cable's way from a port, up its riser and into the tray.",
            "Hangers, ceiling, busway, pipes and lights are not designed here: check them on site.",
            *[f"The {contained} aisle is contained. Its roof and doors are not drawn."]
            * (contained in ("hot", "cold")),
        ]
        shapes = [*heading(title, about), *footnotes(notes), *self._aisles(), *self._trays()]
        for box, rack, line in cut.racks:
            shapes += self._rack(box, rack, row_name(line))
        pen.paint([*shapes, *self._dimensions(), *self._levels()])

    def _aisles(self) -> list[Shape]:
        """Tint and name each aisle, draw the way that air flows, and then the floor."""
        racks, shapes = self._cut.racks, list[Shape]()
        for nth in range(len(racks) + 1):
            before, after = racks[nth - 1 : nth] if nth else [], racks[nth : nth + 1]
            left = before[0][0].bottom if before else self._left
            right = after[0][0].top if after else self._right
            fronts = {not _front_is_left(one[1]) for one in before}
            fronts |= {_front_is_left(one[1]) for one in after}
            kind = "" if len(fronts) > 1 else "cold" if True in fronts else "hot"
            words = ""
            if not (before and after):
                clear = clear_of(self._area, (before or after)[0][0], self._cut.turned, not before)
                words = f"{self._figure(clear[0])} to {clear[1]}" if clear else "open floor"
                if clear and clear[0] < _OUTER_MM:
                    left, right = (left, left + clear[0]) if before else (right - clear[0], right)
            area = self._box(left, right, 0, self._roof, f"aisle.{kind}" if kind else None)
            (x, y), ink = area.centre, f"aisle.{kind}.text" if kind else "alert"
            name = f"{kind} aisle" if kind else "exhaust faces intake"
            shapes.append(area)
            if area.width > 20:
                shapes.append(Text(x, y - 16, name, 4, ink, "middle", area.width - 2, bold=True))
                shapes += whole_name(
                    Text(x, y - 10, words, 2.9, "text", "middle", area.width - 2), 7
                )
        for box, rack, _ in racks:
            way, y = 1 if _front_is_left(rack) else -1, self._at(0, self._roof * 0.35)[1]
            front, rear = (self._at(edge, 0)[0] for edge in (box.top, box.bottom)[::way])
            shapes += arrow((front - 11 * way, y), (front - 2 * way, y), "aisle.cold.text", 0.6)
            shapes += arrow((rear + 2 * way, y), (rear + 11 * way, y), "aisle.hot.text", 0.6)
        slab = self._box(self._left, self._right, -3 * self.scale, 0, None)
        floor = Line((self._at(self._left, 0), self._at(self._right, 0)), "outline", 0.7)
        return [*shapes, *hatching(slab, "text.soft", 3), floor]

    def _rack(self, box: Box, rack: Rack, row: str) -> list[Shape]:
        design, model = self._design, self._design.rack_type(rack.id)
        way = 1 if _front_is_left(rack) else -1
        front, rear = (box.top, box.bottom)[::way]
        riser, plinth = model.riser_mm[1], 1000 * design.cabling.plinth_m
        body = self._box(front, rear, 0, model.height_mm, "rack.inside")
        shapes: list[Shape] = [body, self._box(front, rear, 0, plinth, "rack.frame", "outline")]
        faces = (("front", front, way), ("rear", rear, -way))
        for _, edge, inwards in faces:
            inner = edge + inwards * riser
            shapes.append(self._box(edge, inner, plinth, model.height_mm, "band", "rule"))
        shapes.append(outline(body, 0.35))
        lowest = model.height_mm / 2
        for device in design.rack_devices[rack.id]:
            held, mount = design.device_type(device.id), device.mount
            if mount is None or held.is_vertical:
                continue
            _, edge, inwards = faces[mount.face == "rear"]
            low, start = plinth + mount.position * UNIT_MM / 2, edge + inwards * riser
            end = start + inwards * min(max(held.depth_mm, 50), model.depth_mm - riser)
            high = low + held.height_u * UNIT_MM
            side = self._box(start, end, low, high, device_ink(device), "outline")
            shapes.append(side)
            names = (held.name, held.name.partition(",")[0])
            fitting = [one for one in names if text_width(one, SMALL_MM) < side.width - 8]
            if side.height > 3 and fitting:
                shapes.append(Text(*side.centre, fitting[0], SMALL_MM, "text", "middle"))
            lowest = min(lowest, (low + high) / 2) if held.cages else lowest
        for face, edge, inwards in faces:
            x, y = self._at(edge, model.height_mm)
            words, x = f"{face} riser", x - 2.5 * inwards
            shapes.append(Text(x, y + 11, words, SMALL_MM, "text.soft", "middle", turned=True))
        for over, tray in self._cut.trays:
            middle = (over.top + over.bottom) / 2
            if box.top - 100 <= middle <= box.bottom + 100:
                _, edge, inwards = min(faces, key=lambda face: abs(face[1] - middle))
                up, bed = edge + inwards * riser * 0.3, tray.height_mm
                middle = up if over.top < up < over.bottom else middle
                bend = (model.height_mm + bed) / 2
                points = [
                    (edge + inwards * riser * 0.7, lowest),
                    (up, lowest),
                    (up, bend),
                    (middle, bend),
                ]
                corners = tuple(self._at(*one) for one in (*points, (middle, bed)))
                shapes.append(Line(corners, "network.other", 0.7))
        x, y = body.centre[0], self._floor + 17
        title = Text(x, y, rack.name + f", row {row}" * bool(row), 3.4, "text", "middle", 110, True)
        return [
            *shapes,
            Line((self._at(front, 0), self._at(front, model.height_mm)), "rack.front", 0.9),
            title._replace(is_name=True),
            Text(x, y + 4.4, model.name, 2.7, "text.soft", "middle", 110),
        ]

    def _trays(self) -> list[Shape]:
        shapes: list[Shape] = []
        for box, tray in self._beyond:
            left, right = max(box.top, self._left), min(box.bottom, self._right)
            for low in tier_heights(self._design, tray):
                shapes.append(self._box(left, right, low, low + tray.depth_mm, "tray.bed", "tray"))
            racks = self._cut.racks
            middle = (racks[0][0].bottom + racks[1][0].top) / 2 if racks[1:] else (left + right) / 2
            x, y = self._at(min(max(middle, left), right), tray.height_mm)
            words = f"{tray_label(tray.id)}, across the rows"
            shapes.append(Text(x, y + 3, words, 2.7, "text.soft", "middle"))
        for box, tray in self._cut.trays:
            for low in tier_heights(self._design, tray):
                high = low + tray.depth_mm
                sides = ((box.top, high), (box.top, low), (box.bottom, low), (box.bottom, high))
                shapes.append(self._box(box.top, box.bottom, low, high, "paper"))
                shapes.append(Line(tuple(self._at(*one) for one in sides), "outline", 0.8))
            x, y = self._at((box.top + box.bottom) / 2, self._top)
            shapes.append(Text(x, y - 7, tray_label(tray.id), 3.2, "text", "middle", bold=True))
            shapes.append(Text(x, y - 3, tray_size(tray, self._feet), 2.7, "text", "middle"))
        return shapes

    def _dimensions(self) -> list[Shape]:
        edges = [edge for box, _, _ in self._cut.racks for edge in (box.top, box.bottom)]

        def across(at_mm: float) -> float:
            return self._at(at_mm, 0)[0]

        shapes = dimension_chain(edges, across, self._floor + 11, self._feet)
        if middles := [(box.top + box.bottom) // 2 for box, _ in self._cut.trays]:
            y = self._at(0, self._top)[1] - 12
            stops = [edges[0], *middles, edges[-1]]
            shapes += dimension_chain(stops, across, y, self._feet)
            for edge in (edges[0], edges[-1]):
                shapes.append(Line(((across(edge), y), self._at(edge, self._roof + 40)), "rule"))
        beds = [tray.height_mm for _, tray in self._cut.trays]
        heights = (0, self._roof, *[min(beds, default=0)])
        x = self._x - 6
        return shapes + dimension_chain(heights, lambda up: self._at(0, up)[1], x, self._feet, True)

    def _levels(self) -> list[Shape]:
        """Write each height at the right, moving one up where it would cover the one below."""
        levels = {0: ["floor"]}
        for _, rack, _ in self._cut.racks:
            levels[self._design.rack_type(rack.id).height_mm] = ["top of rack"]
        for _, tray in (*self._cut.trays, *self._beyond):
            heights = tier_heights(self._design, tray)
            for nth, height in enumerate(heights, 1):
                levels.setdefault(height, []).append(f"tier {nth}" if tray.levels > 1 else "tray")
        levels.setdefault(self._top, ["top of trays"])
        shapes, below = list[Shape](), float("inf")
        for height, names in sorted(levels.items()):
            x, y = self._at(self._right, height)
            below = min(y, below - 3.6)
            if below < BODY.y:
                break
            words = f"+{self._figure(height)}  {max(names, key=len)}"
            if height:
                start = self._at(self._cut.racks[-1][0].bottom + 40, height)
                shapes.append(Line((start, (x, y)), "rule"))
            shapes.append(Line(((x - 8, y), (x + 3, y), (x + 6, below), (x + 8, below)), "outline"))
            shapes.append(Text(x + 9, below, words, 2.9, "text"))
        return shapes
