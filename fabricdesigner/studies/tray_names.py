"""Trays have no names of their own, so each goes by the racks that it passes over."""

from collections import Counter

import numpy as np

from fabricdesigner.basics.words import natural
from fabricdesigner.model.design import Design
from fabricdesigner.model.trays import DROP_REACH_MM, all_trays


def tray_names(design: Design) -> dict[int, str]:
    """By id: the first and last rack, A01..A16, or else the nearest. A second alike gains #2."""
    racks = sorted(design.racks.values(), key=lambda rack: natural(rack.name))
    if not racks:
        return {key: str(key) for key in design.trays}
    centres = np.array([(rack.x_mm, rack.y_mm) for rack in racks])
    names, taken = {}, Counter[str]()
    for tray in all_trays(design):
        ends = np.array([(tray.x1_mm, tray.y1_mm), (tray.x2_mm, tray.y2_mm)])
        gaps = np.abs(centres - centres.clip(ends.min(axis=0), ends.max(axis=0))).sum(axis=1)
        under = np.flatnonzero(gaps <= max(DROP_REACH_MM, gaps.min()))
        name = "..".join(dict.fromkeys(racks[at].name for at in (under[0], under[-1])))
        taken[name] += 1
        names[tray.id] = name if taken[name] == 1 else f"{name}#{taken[name]}"
    return names
