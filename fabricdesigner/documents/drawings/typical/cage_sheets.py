"""A sheet for each model of node, and of other hosts: its cages by name, and each port's rail."""

import re
from collections import defaultdict
from functools import partial
from hashlib import sha256

from fabricdesigner.basics.table import Column, Table
from fabricdesigner.basics.words import natural
from fabricdesigner.catalog.devices import Cage, DeviceType, Face
from fabricdesigner.documents.drawings.drafting import TAG_MM, tag, tag_width
from fabricdesigner.documents.drawings.flow import FlowedTable, enlarged, flow
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport
from fabricdesigner.documents.drawings.sheet import BODY, Draw, DrawingSheet, plan_series
from fabricdesigner.documents.drawings.tables import legend
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.faceplate import cage_rect, faceplate, panel_size
from fabricdesigner.drawing.inks import network_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.links import End, Link
from fabricdesigner.model.ports import link_network, os_port_names, port_name

_HOSTS = ("node", "storage", "service", "manager")
_SCALES = (1.25, 1.5, 2, 2.5, 3, 4, 5, 10, 20, 50)
_TALLEST_MM = 128
_CALLOUTS_MM = 14  # above and below a faceplate
_COLUMNS = (
    Column("Cage", is_name=True),
    Column("Port", is_name=True),
    Column("Form"),
    Column("Network"),
    Column("Rail"),
    Column("Speed"),
    Column("Name in the system", gives_way=1),
)
_NOTES = [
    "Cages are where the catalog puts them. Where the device's own marks differ, go by those.",
    "Fans, supplies and drives are a sketch.",
    "The table has each port that any device of this model uses. The pull sheets have each one's.",
]

_UsedPorts = dict[str, list[tuple[End, Link]]]  # by cage: one link for each port and speed in use


def cage_sheets(handover: Handover) -> list[DrawingSheet]:
    design, sheets = handover.design, []
    keys = {one.model for one in handover.devices}
    models = [one for key in keys if (one := design.catalog.devices[key]).kind in _HOSTS]
    models = [one for one in models if one.cages and not one.is_vertical]
    used = _used_ports(design, {one.key for one in models})
    for model in sorted(models, key=lambda one: (_HOSTS.index(one.kind), one.key)):
        if model.kind != "node" and not used[model.key]:
            continue
        faces = sorted({cage.bank.face for cage in model.cages.values()})
        wide, high = panel_size(model)
        needed = max(wide / (BODY.width / len(faces) - 6), high / _TALLEST_MM)
        scale = next((one for one in _SCALES if one >= needed), needed)
        rows = _rows(design, model, used[model.key])
        taken = high / scale + 2 * _CALLOUTS_MM + 12
        block = FlowedTable(
            Table("", _COLUMNS, rows, ruled_by="Cage"), 1 + (7 * len(rows) > BODY.height - taken), 5
        )
        title, about = f"Cages of {model.name}", "; ".join(model.marks)
        draws = flow(title, about, enlarged([block], BODY.height - taken), _NOTES, taken)
        networks = {
            cage: link_network(design, ends[0][1])[0] for cage, ends in used[model.key].items()
        }
        draws[0] = partial(
            _draw, model=model, faces=faces, scale=scale, networks=networks, rest=draws[0]
        )
        sheets += plan_series(_number(model), SECTIONS["details"], title, draws, scale)
    return sheets


def _number(model: DeviceType) -> str:
    """Return a sheet number from a model's key, which can be typed and fits the title block."""
    if re.fullmatch(r"[a-z][a-z0-9-]{0,13}", model.key):
        return f"D-{model.key.upper()}"
    start = re.sub(r"[^A-Z0-9]+", "-", model.key.upper())[:9].strip("-")
    return f"D-{start}-{sha256(model.key.encode(errors='replace')).hexdigest()[:4].upper()}"


def _used_ports(design: Design, keys: set[str]) -> dict[str, _UsedPorts]:
    models = {one.id: one.model for one in design.devices.values() if one.model in keys}
    firsts: dict[tuple[str, str, int, int], tuple[End, Link]] = {}
    for link in design.links.values():
        for end in (link.a, link.z):
            if key := models.get(end.device):
                firsts.setdefault((key, end.cage, end.lane, link.gbps), (end, link))
    used: dict[str, _UsedPorts] = {key: defaultdict(list) for key in keys}
    for place in sorted(firsts):
        used[place[0]][place[1]].append(firsts[place])
    return used


def _rails(model: DeviceType, cage: Cage) -> list[int]:
    """Return the rails of a cage, in the order of its lanes."""
    nics = [(nic.lane, rail) for rail, nic in enumerate(model.nics, 1) if nic.cage == cage.name]
    return [rail for _, rail in sorted(nics)]


def _rows(design: Design, model: DeviceType, used: _UsedPorts) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for cage in sorted(
        model.cages.values(), key=lambda one: (not _rails(model, one), natural(one.name))
    ):
        form = cage.bank.form.upper() if cage.bank.form != "unknown" else "not known"
        for end, link in used.get(cage.name, ()):
            port, network = port_name(design, end, link.gbps), link_network(design, link)[0]
            rail, system = model.rail_at(cage.name, end.lane), os_port_names(design, link, end)
            on = NETWORK_NAMES.get(network, network) or "none"
            rows.append(
                (cage.name, port, form, on, str(rail or ""), f"{link.gbps:,}G", system.beside(port))
            )
        if cage.name not in used:
            rows.append(
                (cage.name, "", form, "not used", ", ".join(map(str, _rails(model, cage))), "", "")
            )
    return rows


def _draw(
    pen: Surface,
    model: DeviceType,
    faces: list[Face],
    scale: float,
    networks: dict[str, str],
    rest: Draw,
) -> None:
    (wide, high), room = panel_size(model), BODY.width / len(faces)
    for nth, face in enumerate(faces):
        area = Rect(BODY.x + nth * room, BODY.y + 5 + _CALLOUTS_MM, room, high / scale)
        view = Viewport(area.centre[0] - wide / scale / 2, area.y, scale)
        pen.paint(faceplate(model, face), view)
        cages = {
            one: view.box(cage_rect(model, model.cages[one]))
            for one, cage in model.cages.items()
            if cage.bank.face == face
        }
        shapes: list[Shape] = [
            Text(area.centre[0], BODY.y + 2, face.upper(), 4, "text", "middle", bold=True)
        ]
        shapes += [
            box._replace(fill=network_ink(networks[name]), stroke="outline")
            for name, box in cages.items()
            if name in networks
        ]
        pen.paint([*shapes, *_callouts(model, cages, area)])
    key = [
        (network_ink(one), NETWORK_NAMES.get(one, one) or "no network")
        for one in sorted(set(networks.values()))
    ]
    pen.paint(legend(Rect(BODY.x, 273, 220, 0), [*key, ("cage", "not used")]))
    rest(pen)


def _callouts(model: DeviceType, cages: dict[str, Rect], area: Rect) -> list[Shape]:
    """Name each cage and its rails in a line above the faceplate or below it, with a leader."""
    words = {}
    for name in cages:
        rails = _rails(model, model.cages[name])
        words[name] = name + f": rail{'s' * (len(rails) > 1)} {', '.join(map(str, rails))}" * bool(
            rails
        )
    levels = sorted({box.y for box in cages.values()})
    ordered = sorted(cages, key=lambda name: cages[name].x)
    above = [one for one in ordered if levels.index(cages[one].y) < len(levels) / 2]
    above = above if len(levels) > 1 else ordered[::2]
    leaders, tags = list[Shape](), list[Shape]()
    for names, way in ((above, -1), ([one for one in ordered if one not in above], 1)):
        y = area.centre[1] + way * (area.height / 2 + _CALLOUTS_MM - 4)
        widths = [tag_width(words[name]) + 1.5 for name in names]
        if sum(widths) > area.width:
            continue  # the table has them
        for name, x in zip(
            names, _spread([cages[one].centre[0] for one in names], widths, area), strict=True
        ):
            box, edge = cages[name], area.centre[1] + way * (area.height / 2 + 1)
            middle, start = box.centre[0], box.centre[1] + way * box.height / 2
            leaders.append(
                Line(((middle, start), (middle, edge), (x, y - way * TAG_MM / 2)), "text", 0.25)
            )
            leaders.append(Rect(middle - 0.6, start - 0.6, 1.2, 1.2, "text", None, 0.6))
            tags += tag(x, y, words[name])
    return leaders + tags


def _spread(wanted: list[float], widths: list[float], area: Rect) -> list[float]:
    """Return the centres of things in a line, each as near its wanted place as the others allow."""
    blocks: list[tuple[float, list[int]]] = []  # the left edge and the members of those that touch
    for nth in range(len(wanted)):
        members = [nth]
        while True:
            total = sum(widths[at] for at in members)
            left = (wanted[members[0]] + wanted[members[-1]] - total) / 2
            left = min(max(left, area.x), area.x + area.width - total)
            if not blocks or blocks[-1][0] + sum(widths[at] for at in blocks[-1][1]) <= left:
                break
            members = blocks.pop()[1] + members
        blocks.append((left, members))
    return [
        left + sum(widths[members[0] : at]) + widths[at] / 2
        for left, members in blocks
        for at in members
    ]
