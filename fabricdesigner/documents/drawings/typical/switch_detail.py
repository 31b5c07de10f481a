"""The detail of how a switch is dressed, and the panel that each detail fills."""

from fabricdesigner.basics.words import natural
from fabricdesigner.catalog.devices import UNIT_MM, Cage
from fabricdesigner.documents.drawings.drafting import NOTE_MM, arrow, paragraphs, rounded
from fabricdesigner.documents.drawings.painting.surface import Viewport
from fabricdesigner.documents.drawings.sheet import BODY
from fabricdesigner.drawing.faceplate import cage_rect, faceplate, panel_size
from fabricdesigner.drawing.inks import network_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text, moved
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Device
from fabricdesigner.model.ports import card_type
from fabricdesigner.routing.risers import is_on_left
from fabricdesigner.routing.stacks import manager_model

DETAIL_PANEL = Rect(0, 0, (BODY.width - 4) / 2, (BODY.height - 4) / 2)
DETAIL_WIDTH_MM = DETAIL_PANEL.width - 8
_MOST_DRAWN = 8  # cables on each side of a switch


def typical_switch(design: Design) -> Device | None:
    """Return the oldest switch in a cabinet, preferring a leaf of the compute network."""
    switches = (
        one
        for one in design.devices.values()
        if (model := design.catalog.devices[one.model]).kind == "switch"
        and one.mount
        and not (model.built_in or model.is_vertical)
        and model.cages_for("fabric")
    )
    return min(
        switches,
        key=lambda one: (one.role != "leaf", one.network != "compute", one.id),
        default=None,
    )


def _span(cages: list[Cage]) -> str:
    """Name some cages by their first and last, if no other lies between those."""
    names = sorted((cage.name for cage in cages), key=natural)
    places = sorted(cage.position for cage in cages)
    in_turn = len({id(one.bank) for one in cages}) == 1 and places[-1] - places[0] < len(cages)
    return f"cages {names[0]} to {names[-1]}" if in_turn else "this half"


def dressed_switch(design: Design, switch: Device) -> list[Shape]:
    """Draw a switch between its risers, with some cables from each half going to that side."""
    assert switch.mount
    model, rack = design.device_type(switch.id), design.rack_type(switch.mount.rack)
    # A whole chassis would be too small to read, and each of its cards is dressed alike.
    card = card_type(design, switch.id)
    name, model = model.name + ": one line card" * bool(card), card or model
    data = model.cages_for("fabric")
    face, (wide, high) = data[0].bank.face, panel_size(model)
    riser = rack.riser_mm[0]
    has_manager = any(one.role == "cable-manager" for one in design.rack_devices[switch.mount.rack])
    manager = manager_model(design.catalog) if has_manager and not card else None
    scale = max((wide + 2 * riser + 20) / DETAIL_WIDTH_MM, (high + UNIT_MM) / 38)
    view = Viewport(
        (DETAIL_PANEL.width - wide / scale) / 2, 50 - (high + UNIT_MM) / scale / 2, scale
    )
    shapes = [view.shape(one) for one in faceplate(model, face)]
    if manager:
        shapes += map(
            view.shape,
            moved(faceplate(manager, "front"), (wide - panel_size(manager)[0]) / 2, high),
        )
    ink, top = network_ink(switch.network), view.y
    for is_left in (True, False):
        way, side = (-1, "left") if is_left else (1, "right")
        near = -10 if is_left else wide + 10
        x, other = sorted(view.at(at, 0)[0] for at in (near, near + way * riser))
        shapes.append(Rect(x, 19, other - x, 53, "band", "rule"))
        shapes.append(Text((x + other) / 2, 75, f"{side} riser", NOTE_MM, "text", "middle"))
        cages = [one for one in data if one.bank.face == face and is_on_left(model, one) == is_left]
        boxes = [cage_rect(model, one) for one in cages]
        shapes += [view.box(one)._replace(fill=ink, stroke="panel") for one in boxes]
        lowest = dict(sorted(one.centre for one in boxes))  # of each column
        columns = sorted(lowest, reverse=not is_left)[:: -(-len(lowest) // _MOST_DRAWN) or 1]
        for nth, at in enumerate(columns):
            share = (nth + 1) / (len(columns) + 1)
            low, up = high + UNIT_MM * share, near + way * riser * share * 0.7
            corners = [(at, lowest[at]), (at, low), (up, low)]
            points = [*(view.at(*one) for one in corners), (view.at(up, 0)[0], 19)]
            shapes.append(Line(rounded(points, 1 + 3 * share), ink, 0.35))
        shapes += arrow(((x + other) / 2, 18), ((x + other) / 2, 12), "text")
        if cages:
            middle = view.at(wide / 2 + way * wide / 4, 0)[0]
            shapes.append(
                Text(
                    middle,
                    top - 4,
                    f"{_span(cages)}: {side}",
                    NOTE_MM,
                    "text",
                    "middle",
                    wide / scale / 2,
                )
            )
    parting = view.at((wide - model.width_mm) / 2 + model.midpoint_mm(face), 0)[0]
    shapes.append(Line(((parting, top - 8), (parting, 72)), "alert", 0.3, dashed=True))
    shapes.append(Text(DETAIL_PANEL.width / 2, 15, name, NOTE_MM, "text", "middle", 110, True))
    through = "through the cable manager" if manager else "below the faceplate"
    notes = [
        f"Lead each cable {through} to the riser on its own side, and up to the tray. None crosses "
        "the dashed line. Only some cables are drawn."
        if design.cabling.own_side
        else f"Lead each cable {through} to a riser. In this design, the pull sheets give each "
        "cable's side, which may differ from this picture.",
        "Let the riser carry a cable's weight, and not its plug. Leave room to draw out each "
        "module, and keep cables clear of the vents.",
    ]
    return shapes + paragraphs(4, 81, DETAIL_WIDTH_MM, notes)
