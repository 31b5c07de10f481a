"""The tray plan of each hall, with a schedule of the trays' sizes, heights and fill.

Fill and weight are given in steps, so that a few more cables leave the sheet as it is.
"""

from collections import defaultdict
from functools import partial
from math import ceil

from fabricdesigner.basics.table import Column, Table, figures
from fabricdesigner.basics.words import listed
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.documents.drawings.drafting import (
    dimension_figure,
    unit_note,
)
from fabricdesigner.documents.drawings.flow import FlowedTable
from fabricdesigner.documents.drawings.room.plan_areas import (
    PlanArea,
    plan_areas,
    plan_pages,
)
from fabricdesigner.documents.drawings.room.tray_drawing import TrayPlan, leads_to, tray_size
from fabricdesigner.documents.drawings.sheet import DrawingSheet, plan_series
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.trays import distance_mm, ends_of, is_sites_tray, tray_label
from fabricdesigner.routing.tray_load import TrayStretch, with_empty_stretches

_FILL_STEP, _KG_STEP = 0.05, 5
_COLUMNS = (
    Column("Tray"),
    Column("Runs"),
    Column("Notes", gives_way=2),
    *figures("From X", "From Y", "To X", "To Y", "Length", "Width × depth", "Tiers"),
    *figures("Height", "Fill up to", "kg/m up to"),
)


def tier_heights(design: Design, tray: Tray) -> list[int]:
    """Return the height of each level of a tray, from the lowest."""
    pitch_mm = round(1000 * design.cabling.tray_pitch_m)
    return [tray.height_mm + nth * pitch_mm for nth in range(tray.levels)]


def tray_sheets(handover: Handover) -> list[DrawingSheet]:
    design, feet, sheets = handover.design, handover.options.feet, []
    for area in plan_areas(handover):
        if not area.trays:
            continue
        loads: dict[int, list[TrayStretch]] = defaultdict(list)
        for stretch in with_empty_stretches(area.trays, handover.analysis.stretches):
            loads[stretch.tray].append(stretch)
        trays = sorted(area.trays, key=lambda tray: (tray.id < 0, abs(tray.id)))
        rows = [_row(design, area, tray, loads[tray.id], feet) for tray in trays]
        title = area.title(SECTIONS["trays"])
        about = f"{unit_note(feet)} {area.datum_note} Places are of a tray's centre line."
        notes = [
            "A tag gives a tray's name and, where there is room, its width × depth and its height.",
            "A cable's Route goes from end A: each tray, the compass direction, and how far."
            if design.cabling.from_riser
            else "A cable's Route goes from end A: each compass direction, and how far.",
            "Fill and weight are of the cables in all tiers, at the fullest place, rounded up.",
        ]
        tables = [FlowedTable(Table("Trays", _COLUMNS, rows))]
        view, draws = plan_pages(area, feet, (title, about), tables, notes)
        plan = TrayPlan(design, area, view, loads, feet)
        draws[0] = partial(plan.draw, rest=draws[0])
        sheets += plan_series(area.number("C"), SECTIONS["trays"], title, draws, view.scale)
    return sheets


def _row(
    design: Design, area: PlanArea, tray: Tray, loads: list[TrayStretch], feet: bool
) -> list[str]:
    start, end = ends_of(tray)
    runs = "duct" if tray.length_mm else "west to east" if start[1] == end[1] else "north to south"
    sizes = (
        *area.from_datum(*start),
        *area.from_datum(*end),
        tray.length_mm or distance_mm(start, end),
    )
    fill = max((one.fill for one in loads), default=0)
    kg = max((one.kg_per_m for one in loads), default=0)
    is_over, to = fill > design.cabling.tray_fill, leads_to(design, area, tray)
    heights = [dimension_figure(one, feet) for one in tier_heights(design, tray)]
    notes = ["OVERFILLED" * is_over, f"to {to}" * bool(to), "automatic" * (tray.id < 0)]
    notes.append("existing" * is_sites_tray(design, tray))
    if tray.media:
        notes.append(f"only {listed([MEDIUM_NAMES[one] for one in tray.media], 6)}")
    return [
        *(tray_label(tray.id), runs, ", ".join(filter(None, notes))),
        *(dimension_figure(size, feet) for size in sizes),
        *(tray_size(tray, feet).partition(", ")[0], str(tray.levels)),
        ", ".join(heights) if len(heights) < 5 else f"{heights[0]}, {heights[1]} to {heights[-1]}",
        f"{ceil(round(fill / _FILL_STEP, 6)) * _FILL_STEP:.0%}" if fill else "empty",
        str(ceil(kg / _KG_STEP) * _KG_STEP),
    ]
