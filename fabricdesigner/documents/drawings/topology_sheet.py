"""The topology diagram on paper."""

from collections.abc import Collection
from functools import partial

from fabricdesigner.basics.words import counted
from fabricdesigner.documents.drawings.general_sheets import paint_first_topology
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet, footnotes, heading
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.diagram.cell_names import LEAST_NAME_PX
from fabricdesigner.drawing.diagram.layout import topology_diagram
from fabricdesigner.drawing.diagram.painting import diagram_shapes
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.digests import keeps_racks_by_name

_NOTES = (
    "A label gives all the links between two boxes, and their speed in Gb/s.",
    "A ratio is the bandwidth down to the bandwidth up, at the worst switch of the lower box.",
)


def topology_sheets(handover: Handover) -> list[DrawingSheet]:
    if not handover.design.links:
        return []
    as_issued = keeps_racks_by_name(handover.design, handover.analysis)
    draw = partial(paint_first_topology if as_issued else _topology, handover=handover)
    return [DrawingSheet("T-1", SECTIONS["topology"], "Topology", None, draw)]


def paint_diagram(
    pen: Surface,
    design: Design,
    area: Rect,
    hidden: Collection[str] = (),
    least_mm: float = SMALL_MM,
) -> None:
    """Paint the diagram as large as fits in an area, without the `hidden` networks.

    A device is named only if its name can be `least_mm` high.
    """
    diagram = topology_diagram(design, hidden=hidden)
    box = diagram.bounds
    scale = max(box.width / area.width, box.height / area.height)
    x = area.x + (area.width - box.width / scale) / 2 - box.x / scale
    view = Viewport(x, area.y + (area.height - box.height / scale) / 2 - box.y / scale, scale)
    pen.paint(diagram_shapes(design, diagram, LEAST_NAME_PX / (least_mm * scale)), view)


def _topology(pen: Surface, handover: Handover) -> None:
    design = handover.design
    paint_diagram(pen, design, BODY)
    about = f"{counted(len(design.links), 'link')} in {counted(len(design.networks), 'network')}"
    pen.paint([*heading("Topology", about), *footnotes(_NOTES)])
