"""Mounting and moving devices, and giving switches their roles."""

from collections.abc import Collection, Mapping
from typing import cast

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import number
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.model.design import TIERS, Design, Device, Link, Mount, Network, Role
from fabricdesigner.model.naming import first_free, names_of
from fabricdesigner.model.ports import forwards, turned_round
from fabricdesigner.model.positions import (
    VERTICAL_PLACES,
    blocked_unit,
    in_the_way,
    unit_number,
    units_of,
)

UNASSIGNED_NAME = "switch{n:02}"


def role_for(model: DeviceType) -> Role:
    """The role that a device has from the moment it is placed."""
    return cast(Role, "other" if model.kind == "switch" else model.kind)


def check_mount(
    design: Design, mount: Mount, model: DeviceType, ignoring: Collection[int] = ()
) -> None:
    rack, rack_type = design.racks[mount.rack], design.rack_type(mount.rack)
    if model.depth_mm > rack_type.depth_mm:
        raise FabricError(
            f"{model.name} is {model.depth_mm} mm deep, and rack {rack.name} "
            f"only {rack_type.depth_mm} mm"
        )
    if bool(mount.side) != (model.is_half_width or model.is_vertical):
        takes = "takes the whole width" if mount.side else "goes on the left or the right side"
        raise FabricError(f"{model.name} {takes} of a rack")
    if model.is_vertical and not 0 <= mount.position < VERTICAL_PLACES:
        raise FabricError(f"each side of a rack has {VERTICAL_PLACES} places for 0U items")
    if mount.position < 0 or mount.position + model.half_units > 2 * rack_type.height_u:
        raise FabricError(
            f"{model.name} needs {number(model.height_u)}U, and would stick out of "
            f"rack {rack.name}, which has U1 to U{rack_type.height_u}"
        )
    if unit := blocked_unit(rack, mount, model):
        kept = "is reserved" if unit in rack.reserved else "holds equipment that was there before"
        raise FabricError(f"U{unit_number(design, rack.id, unit - 1)} of rack {rack.name} {kept}")
    if other := in_the_way(design, mount, model, ignoring):
        low, high = units_of(design, other) or (None, None)
        span = "that place" if low is None else f"U{low}" if low == high else f"U{low} to U{high}"
        raise FabricError(f"{other.name} already takes {span} of rack {rack.name}")


def add_device(design: Design, catalog: Catalog, model: str, mount: Mount) -> Design:
    """The new device's id is `design.next_id`."""
    known = design.catalog.adding(catalog)
    device_type = known.devices[model]
    check_mount(design, mount, device_type)
    role = role_for(device_type)
    fallback = UNASSIGNED_NAME if device_type.kind == "switch" else device_type.kind + "{n:02}"
    pattern = getattr(names_of(design), role, fallback)
    name = first_free(pattern, {device.name for device in design.devices.values()})
    return replace(
        design,
        catalog=known.keeping([*design.catalog.devices, model], design.catalog.racks),
        devices=design.devices | {design.next_id: Device(design.next_id, name, model, role, mount)},
        next_id=design.next_id + 1,
    )


def move_devices(design: Design, mounts: Mapping[int, Mount]) -> Design:
    """Links stay on their ports, so their lengths and parts follow."""
    moved = {
        key: replace(design.devices[key], mount=mount)
        for key, mount in mounts.items()
        if mount != design.devices[key].mount
    }
    if not moved:
        return design
    changed = replace(design, devices=design.devices | moved)
    for key, device in moved.items():
        if design.device_type(key).built_in:
            raise FabricError(f"{device.name} is built into its rack; move the whole rack")
        check_mount(changed, mounts[key], design.device_type(key), {key})
    return changed


def lock_devices(design: Design, device_ids: Collection[int], locked: bool) -> Design:
    changing = [design.devices[key] for key in device_ids if design.devices[key].locked != locked]
    changed = {device.id: replace(device, locked=locked) for device in changing}
    return replace(design, devices=design.devices | changed) if changed else design


def set_role(
    design: Design,
    device_id: int,
    role: Role,
    network: str = "",
    rails: tuple[int, ...] = (),
    plane: int = 1,
) -> Design:
    """Make a switch a leaf, spine or core of a network; the role "other" takes it out again."""
    old = design.devices[device_id]
    if design.device_type(device_id).kind != "switch" or role not in (*TIERS, "other"):
        raise FabricError(
            f"only a switch can be a leaf, spine or core; {old.name} cannot be {role}"
        )
    network = (network or "compute") if role in TIERS else ""
    rails = tuple(sorted(set(rails))) if role == "leaf" else ()
    if plane < 1 or any(rail < 1 for rail in rails):
        raise FabricError("planes and rails count from 1")
    new = replace(old, role=role, network=network, rails=rails, plane=plane)
    if new == old:
        return design
    if new.slot != old.slot:
        new = replace(new, number=0)
    return with_roles(design, {device_id: new})


def with_roles(design: Design, devices: Mapping[int, Device]) -> Design:
    """Swap in devices whose roles changed, keeping end A of their links the lower tier."""
    networks = {device.network: Network() for device in devices.values() if device.network}
    changed = replace(
        design,
        devices=design.devices | dict(devices),
        networks=design.networks | (networks | design.networks),
    )
    turned = {
        link.id: upright
        for device_id in devices
        for link in design.device_links.get(device_id, ())
        if (upright := lower_end_first(changed, link)) is not link
    }
    return replace(changed, links=design.links | turned) if turned else changed


def lower_end_first(design: Design, link: Link) -> Link:
    a, z = (
        TIERS.get(role := design.devices[end.device].role, 5 if role == "site" else 4)
        if forwards(design, end)
        else 0
        for end in (link.a, link.z)
    )
    if a <= z:
        return link
    return replace(link, a=link.z, z=link.a, via=turned_round(link.via))
