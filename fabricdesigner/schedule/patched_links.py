"""Where the link of a patch cord leads beyond the panel."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.cable_ids import cable_id, cord_series
from fabricdesigner.schedule.rows import CableEnd, Leg


def beyond_panels(design: Design, legs: Iterable[Leg]) -> dict[str, str]:
    """Return a text such as "via T0006 to leaf01 swp14s0" for each patch cord, by its ID.

    A cord between two panels gets both ways, first that from its end A. `legs` are those of the
    whole design.
    """
    if not design.trunks:
        return {}
    cords: dict[int, dict[str, Leg]] = defaultdict(dict)  # by link, and then by series
    for leg in legs:
        _, is_cord, suffix = leg.cable.partition("-")
        if is_cord:
            cords[leg.links[0]][f"C-{suffix}"] = leg
    texts = {}
    for link, by_series in cords.items():
        trunks = [cable_id("T", design.trunks[one.trunk].number) for one in design.links[link].via]
        in_order = [by_series[cord_series(nth, len(by_series))] for nth in range(len(by_series))]
        for nth, cord in enumerate(in_order):
            ways = (_way(trunks[:nth][::-1], in_order[0].a), _way(trunks[nth:], in_order[-1].z))
            texts[cord.cable] = "; ".join(filter(None, ways))
    return texts


def _way(trunks: Sequence[str], end: CableEnd) -> str:
    return f"via {', '.join(trunks)} to {end.device} {end.port}" if trunks else ""
