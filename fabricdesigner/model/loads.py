"""What a rack carries before any optics are chosen."""

from typing import NamedTuple

from fabricdesigner.model.design import Design, Feeds
from fabricdesigner.model.positions import hall_of


class Load(NamedTuple):
    used_u: float
    power_w: int
    budget_w: int  # with every cage at its greatest draw
    equipment_kg: float


def rack_load(design: Design, rack_id: int) -> Load:
    rack, kind = design.racks[rack_id], design.rack_type(rack_id)
    halves = {2 * unit - half for unit in rack.occupied for half in (1, 2)}
    models = []
    for device in design.rack_devices[rack_id]:
        assert device.mount
        models.append(model := design.catalog.devices[device.model])
        halves.update(range(device.mount.position, device.mount.position + model.half_units))
    before_w = kind.power_w + rack.present_w
    return Load(
        len(halves) / 2 if len(halves) % 2 else len(halves) // 2,
        before_w + sum(model.power_w for model in models),
        before_w + sum(model.budget_w for model in models),
        sum(model.kg for model in models),
    )


def feeds_of(design: Design, rack_id: int) -> Feeds | None:
    """Those that the user stated, or else the rack's PDUs with one to spare."""
    if stated := design.racks[rack_id].feeds:
        return stated
    models = (design.catalog.devices[device.model] for device in design.rack_devices[rack_id])
    supplies = [model.supply_w for model in models if model.supply_w and not model.built_in]
    return Feeds(len(supplies), min(supplies), min(len(supplies) - 1, 1)) if supplies else None


class Cap(NamedTuple):
    """A power limit that several racks share."""

    what: str  # "row B" or "hall East"
    limit_w: int
    racks: list[int]


def power_caps(design: Design) -> list[Cap]:
    racks = design.racks.values()
    rows = [
        Cap(f"row {row}", limit_w, [rack.id for rack in racks if rack.row == row])
        for row, limit_w in design.floor.row_limits_w.items()
    ]
    return rows + [
        Cap(
            f"hall {hall.name}",
            hall.limit_w,
            [rack.id for rack in racks if hall_of(design, rack) is hall],
        )
        for hall in design.halls.values()
        if hall.limit_w
    ]
