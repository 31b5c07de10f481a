"""What a rack carries before any optics are chosen."""

from typing import NamedTuple

from fabricdesigner.model.design import Design


class Load(NamedTuple):
    used_u: float
    power_w: int
    budget_w: int  # with every cage at its greatest draw
    equipment_kg: float


def rack_load(design: Design, rack_id: int) -> Load:
    rack = design.rack_type(rack_id)
    models = [design.catalog.devices[device.model] for device in design.rack_devices[rack_id]]
    return Load(
        sum(model.height_u for model in models),
        rack.power_w + sum(model.power_w for model in models),
        rack.power_w + sum(model.budget_w for model in models),
        sum(model.kg for model in models),
    )
