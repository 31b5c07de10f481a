"""Trays that are overfilled or blocked, and rows and halls over their power caps."""

from collections.abc import Iterator

from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.inputs import RuleInputs
from fabricdesigner.basics.words import counted, hall_named, kilowatts, metres
from fabricdesigner.model.design import Ref
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.power.rack_loads import power_caps
from fabricdesigner.model.room import box_of, footprint, hall_of
from fabricdesigner.model.rows.grouping import with_hall
from fabricdesigner.model.trays import barriers

_USUAL_LEVELS = 4


def tray_fill(inputs: RuleInputs) -> Iterator[Finding]:
    """Report the fullest stretch of each tray that is over the fill limit."""
    limit = inputs.design.cabling.tray_fill
    by_fill = sorted(inputs.stretches, key=lambda one: one.fill)
    fullest = {one.tray: one for one in by_fill if one.fill > limit}
    for key, stretch in fullest.items():
        x, y = (metres(value) for value in stretch.start)
        yield Finding(
            rule="tray-fill",
            severity="warning",
            message=f"{'An automatic tray' if key < 0 else f'Tray {key}'} is {stretch.fill:.0%} "
            f"full at x {x}, y {y}, "
            f"with {counted(stretch.cables, 'cable')}; the limit is {limit:.0%}.",
            remedy="Widen the tray, add a level to it, or draw another way round.",
            refs=(Ref("tray", key),) if key > 0 else (),
            about=(f"{stretch.fill:.0%}", x, y, f"{stretch.cables:,}", f"{limit:.0%}"),
        )


def tall_stacks(inputs: RuleInputs) -> Iterator[Finding]:
    """Report trays that are stacked unusually high."""
    pitch_mm = 1000 * inputs.design.cabling.tray_pitch_m
    tall = [tray for tray in inputs.design.trays.values() if tray.levels > _USUAL_LEVELS]
    if tall:
        top = max(tall, key=lambda tray: tray.levels)
        height = metres(top.height_mm + (top.levels - 1) * pitch_mm)
        yield Finding(
            rule="tray-stack",
            severity="warning",
            message=f"Trays are stacked up to {top.levels} high, which reaches {height} above the "
            "floor.",
            remedy="Check the headroom, or spread the spines and cores over more rows.",
            refs=tuple(Ref("tray", tray.id) for tray in tall),
        )


def blocked_trays(inputs: RuleInputs) -> Iterator[Finding]:
    """Report trays that run into a wall or a column."""
    for tray in inputs.design.trays.values() if inputs.design.obstacles else ():
        if barriers(inputs.design, tray):
            yield Finding(
                rule="tray-blocked",
                severity="info",
                message=f"Tray {tray.id} meets a wall or a column, and no cable passes there.",
                remedy="Lead it round, or join its two parts with a duct.",
                refs=(Ref("tray", tray.id),),
            )


def shared_power(inputs: RuleInputs) -> Iterator[Finding]:
    """Report rows and halls that are over their power cap."""
    for cap in power_caps(inputs.design):
        power_w = sum(inputs.racks[key].power_w for key in cap.racks)
        if power_w > cap.limit_w:
            kind, _, name = cap.what.partition(" ")
            place = hall_named(name) if kind == "hall" else cap.what
            yield Finding(
                rule=f"{kind}-power",
                severity="error",
                message=f"The racks of {place} draw {kilowatts(power_w)}, and its cap is "
                f"{kilowatts(cap.limit_w)}.",
                remedy="Move equipment elsewhere, or raise the cap.",
                refs=tuple(Ref("rack", key) for key in cap.racks),
            )


def unknown_rows(inputs: RuleInputs) -> Iterator[Finding]:
    """Report power limits for rows that the design does not have."""
    design = inputs.design
    if not design.floor.row_limits_w:
        return
    places: list[Rack | Position] = [*design.racks.values(), *design.positions.values()]
    rows = {name for one in places for name in (one.row, with_hall(hall_of(design, one), one.row))}
    for row, limit_w in design.floor.row_limits_w.items():
        if limit_w and row not in rows:
            yield Finding(
                rule="unknown-row",
                severity="warning",
                message=f"There is no row {row}: its cap of {kilowatts(limit_w)} limits nothing.",
                remedy="Correct the row's name in floor.row_kw, or remove the cap.",
                refs=(),
            )


def racks_outside(inputs: RuleInputs) -> Iterator[Finding]:
    """Report racks that are not wholly inside a hall, if the design has halls."""
    design = inputs.design
    for rack in design.racks.values() if design.halls else ():
        hall, box = hall_of(design, rack), footprint(design, rack)
        if hall is None or not box_of(hall).holds(box):
            where = f"crosses the edge of {hall.name}" if hall else "stands in no hall"
            yield Finding(
                rule="outside-hall",
                severity="warning",
                message=f"Rack {rack.name} {where}.",
                remedy="Move it inside, or enlarge the hall.",
                refs=(Ref("rack", rack.id),),
            )
