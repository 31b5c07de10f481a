"""The heat that each hall and each row gives to the air and to liquid."""

from collections import defaultdict

from fabricdesigner.analysis.result import HallHeat, HeatLoad, RackTotals
from fabricdesigner.basics.words import hall_named, kilowatts, natural
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.floor import Hall
from fabricdesigner.model.room import hall_of


def hall_heat(design: Design, totals: dict[int, RackTotals]) -> list[HallHeat]:
    """Return the heat of each hall that has racks, and last that of the racks in no hall."""
    rows_of: dict[Hall | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for rack in design.racks.values():
        rows_of[hall_of(design, rack)][rack.row].append(rack.id)

    def load(racks: list[int]) -> HeatLoad:
        liquid_w = sum(totals[key].liquid_w for key in racks)
        air_w = sum(totals[key].power_w for key in racks) - liquid_w
        return HeatLoad(racks=tuple(racks), air_w=air_w, liquid_w=liquid_w)

    found, no_hall = [], "In no hall" if design.halls else "All racks"
    for hall in (*design.halls.values(), None):
        if rows := rows_of.get(hall):
            racks = [key for row in rows.values() for key in row]
            cdus_w = [each_w for key in racks if (each_w := design.rack_type(key).cooling_w)]
            names = sorted(
                rows, key=lambda name: (not name, len(name) * name.isalpha(), natural(name))
            )
            heat = HallHeat(
                hall=hall.id if hall else None,
                name=hall.name if hall else "",
                title=hall_named(hall.name, "Hall") if hall else no_hall,
                load=load(racks),
                rows={name: load(rows[name]) for name in names},
                cdus=len(cdus_w),
                cooling_w=sum(cdus_w) - max(cdus_w, default=0),
                site_coolant=_has_site_coolant(design, hall),
            )
            found.append(heat)
    return found


def cooling_text(heat: HallHeat) -> str:
    """Say what takes a hall's heat from its liquid. The text is empty if nothing needs to."""
    if heat.cdus > 1:
        return f"{heat.cdus:,} CDUs, which remove {kilowatts(heat.cooling_w)} with one down"
    if heat.cdus:
        return "1 CDU, with no spare"
    if not heat.load.liquid_w:
        return ""
    return "from the site" if heat.site_coolant else "no CDU"


def row_loads(heat: HallHeat) -> list[tuple[str, HeatLoad]]:
    """List a hall's rows with their titles, or nothing if the hall is all one row."""
    rows = [(f"Row {name}" if name else "In no row", load) for name, load in heat.rows.items()]
    return rows if len(rows) > 1 else []


def _has_site_coolant(design: Design, hall: Hall | None) -> bool:
    usual = design.blueprint.floor.cdu if design.blueprint else None
    return ((hall.cdu if hall else "") or usual or "").casefold() == "none"
