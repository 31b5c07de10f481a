"""Moving devices a step at a time."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.model.design import Design, Mount
from fabricdesigner.model.edits.devices import check_mount, move_devices


def nudge_devices(
    design: Design, ids: Collection[int], racks: Sequence[int], across: int, up: int
) -> Design:
    """To the next place that is free for them all: up or down, or along `racks` in its order."""
    mounts = {key: mount for key in ids if (mount := design.devices[key].mount)}
    models = {key: design.device_type(key) for key in mounts}
    unit = 1 if any(model.half_units % 2 or model.is_vertical for model in models.values()) else 2
    places = {rack: nth for nth, rack in enumerate(racks)}
    tallest = max(design.rack_type(mount.rack).height_u for mount in mounts.values())
    for steps in range(1, len(racks) if across else 2 * tallest):
        tried: dict[int, Mount] = {}
        try:
            for key, mount in mounts.items():
                nth = places[mount.rack] + across * steps
                if not 0 <= nth < len(racks):
                    raise FabricError("there is no rack there")
                tried[key] = replace(
                    mount, rack=racks[nth], position=mount.position + up * steps * unit
                )
                check_mount(design, tried[key], models[key], mounts)
        except FabricError:
            continue
        return move_devices(design, tried)
    raise FabricError("there is no free place that way")
