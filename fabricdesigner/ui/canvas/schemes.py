"""The colour schemes that come with the canvas."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, pairwise

import numpy as np

from fabricdesigner.analysis.result import fullest_risers
from fabricdesigner.basics.words import number
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.drawing.inks import (
    medium_ink,
    network_ink,
    rail_ink,
    scale_ink,
    tint_ink,
)
from fabricdesigner.drawing.shapes import Ink, Rect
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import TIERS, Device
from fabricdesigner.ui.canvas.marks import Colouring, Scheme
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.text import units

InkCounts = tuple[tuple[Ink, int], ...]  # how many links or devices have each ink

UNCOLOURED = "rack.empty"
_LENGTHS_MM = (3000, 10_000, 30_000, 50_000)  # where passive copper, and later multimode, give out
_POWER_SHARES = (0.25, 0.5, 0.8, 1)
_WEIGHTS_KG = (5, 15, 30, 60)
_UNSOLVED = Colouring([])


def by_rail(document: Document) -> Colouring:
    design = document.design
    leaves = {key: one.rails[0] for key, one in design.devices.items() if len(one.rails) == 1}
    models = {key: design.device_type(key) for key in design.devices}
    hosts = {key: model.rail_at for key, model in models.items() if model.nics}
    rails: dict[int, int] = {}
    for key, link in design.links.items():
        end = link.a
        if rail_at := hosts.get(end.device):
            rails[key] = rail_at(end.cage, end.lane)
        elif end.device in leaves and models[end.device].cages[end.cage].bank.forwards:
            rails[key] = leaves[end.device]
    inks = {rail: rail_ink(rail) for rail in sorted({*rails.values(), *leaves.values()} - {0})}
    # The inks repeat, so one line of the legend may name several rails.
    alike = {ink: [str(rail) for rail in inks if inks[rail] == ink] for ink in inks.values()}
    return Colouring(
        [(ink, f"Rail {', '.join(names)}") for ink, names in alike.items()],
        {key: inks[rail] for key, rail in rails.items() if rail},
        {key: tint_ink(inks[rail]) for key, rail in leaves.items()},
    )


def by_network(document: Document) -> Colouring:
    design = document.design
    inks = {key: network_ink(one.network) for key, one in design.devices.items() if one.network}
    used = set(inks.values())
    names = {network_ink(name): text.capitalize() for name, text in NETWORK_NAMES.items()}
    return Colouring(
        [(ink, text) for ink, text in names.items() if ink in used],
        {key: inks[link.z.device] for key, link in design.links.items() if link.z.device in inks},
        {key: tint_ink(ink) for key, ink in inks.items() if design.devices[key].role in TIERS},
    )


def by_medium(document: Document) -> Colouring:
    if document.figures is None:
        return _UNSOLVED
    analysis = document.figures.analysis
    # A link without a part has the index -1, which picks the last ink.
    inks = [*(medium_ink(part.medium) for part in analysis.parts), "alert"]
    links = dict(zip(analysis.links.ids, map(inks.__getitem__, analysis.links.part), strict=True))
    names = {medium_ink(key): text.capitalize() for key, text in MEDIUM_NAMES.items()}
    return Colouring(_counted(names | {"alert": "No part"}, links.values()), links)


def by_length(document: Document) -> Colouring:
    if document.figures is None:
        return _UNSOLVED
    columns = document.figures.analysis.links
    inks = [scale_ink(nth) for nth in range(len(_LENGTHS_MM) + 1)]
    steps = np.searchsorted(_LENGTHS_MM, columns.routed_mm).tolist()
    every = zip(columns.ids, map(inks.__getitem__, steps), strict=True)
    links = dict(compress(every, columns.routed_mm))
    return Colouring(_counted(_steps(_LENGTHS_MM, units.length), links.values()), links)


def by_power(document: Document) -> Colouring:
    if document.figures is None:
        return _UNSOLVED
    design, analysis = document.figures
    racks = {
        key: tint_ink(_step(_POWER_SHARES, totals.power_w / design.racks[key].limit_w))
        for key, totals in analysis.racks.items()
    }
    devices = {one.id: ink for key, ink in racks.items() for one in design.rack_devices[key]}
    names = {tint_ink(ink): text for ink, text in _steps(_POWER_SHARES, _percent).items()}
    return Colouring(_counted(names, racks.values()), devices=devices, racks=racks)


def by_riser_fill(document: Document) -> Colouring:
    """Colour racks by their fullest riser. The last step is over the design's limit."""
    if document.figures is None:
        return _UNSOLVED
    design, analysis = document.figures
    limits = [design.cabling.riser_fill * share for share in (0.2, 0.5, 0.8, 1)]
    fullest = fullest_risers(analysis.risers)
    racks = {key: tint_ink(_step(limits, one.fill)) for key, one in fullest.items()}
    devices = {one.id: ink for key, ink in racks.items() for one in design.rack_devices[key]}
    names = {tint_ink(ink): text for ink, text in _steps(limits, _percent).items()}
    names[tint_ink(scale_ink(len(limits)))] += ": overfull"
    return Colouring(_counted(names, racks.values()), devices=devices, racks=racks)


def by_tray_fill(document: Document) -> Colouring:
    """Colour trays by how full they are. The last step is over the design's limit."""
    stretches = document.figures.analysis.stretches if document.figures else []
    limits = [document.design.cabling.tray_fill * share for share in (0.2, 0.5, 0.8, 1)]
    names = _steps(limits, _percent)
    names[scale_ink(len(limits))] += ": overfull"
    return Colouring(list(names.items()), stretches=[(s, _step(limits, s.fill)) for s in stretches])


def by_tray_weight(document: Document) -> Colouring:
    stretches = document.figures.analysis.stretches if document.figures else []
    return Colouring(
        list(_steps(_WEIGHTS_KG, lambda kg: f"{number(kg)} kg/m").items()),
        stretches=[(one, _step(_WEIGHTS_KG, one.kg_per_m)) for one in stretches],
    )


SCHEMES = (
    Scheme("rail", "Rail", by_rail, cabling_only=True),
    Scheme("network", "Network", by_network, cabling_only=True),
    Scheme("medium", "Medium", by_medium),
    Scheme("length", "Routed length", by_length),
    Scheme("power", "Rack power, of its limit", by_power),
    Scheme("risers", "Riser fill", by_riser_fill),
    Scheme("fill", "Tray fill", by_tray_fill),
    Scheme("weight", "Tray weight", by_tray_weight),
)


def ink_counts(design: Design, colouring: Colouring, devices: Iterable[Device]) -> InkCounts:
    """Count the inks of the devices' links, or if those have none, of the devices themselves."""
    ids, links = [device.id for device in devices], colouring.links
    if links:
        counts = Counter([links.get(one.id) for key in ids for one in design.device_links[key]])
        if found := [(tint_ink(ink), counts[ink]) for ink, _ in colouring.legend if ink in counts]:
            return tuple(found)
    own = Counter(map(colouring.devices.get, ids))
    return tuple((ink, count) for ink, count in own.items() if ink)


def striped(box: Rect, parts: InkCounts) -> list[Rect]:
    """Fill a box with one stripe for each ink, as wide as its share of the counts.

    The stripe of the alert ink is never thin, so that one failed cable in a full rack shows.
    """
    least = sum(count for _, count in parts) // 5
    parts = tuple((ink, max(n, least) if ink == tint_ink("alert") else n) for ink, n in parts)
    total, x, stripes = sum(count for _, count in parts), box.x, []
    for ink, count in parts:
        stripes.append(Rect(x, box.y, width := box.width * count / total, box.height, ink))
        x += width
    return [*(stripes or [Rect(*box[:4], UNCOLOURED)]), Rect(*box[:4], None, box.stroke)]


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _step(limits: Sequence[float], value: float) -> Ink:
    return scale_ink(bisect_left(limits, value))


def _steps(limits: Sequence[float], write: Callable[[float], str]) -> dict[Ink, str]:
    """Return the legend of a scale: below the first limit, between each two, above the last."""
    between = [f"{write(low)} to {write(high)}" for low, high in pairwise(limits)]
    texts = [f"Up to {write(limits[0])}", *between, f"Over {write(limits[-1])}"]
    return {scale_ink(nth): text for nth, text in enumerate(texts)}


def _counted(names: dict[Ink, str], inks: Iterable[Ink]) -> list[tuple[Ink, str]]:
    """Return a legend of the inks that are in use, each with its count."""
    counts = Counter(inks)
    return [(ink, f"{text} ({counts[ink]:,})") for ink, text in names.items() if counts[ink]]
