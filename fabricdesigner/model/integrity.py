"""What must hold of any Design. Edits keep it so; files and catalogs are checked against it."""

from collections import Counter

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.checks import check_entry
from fabricdesigner.model.design import TIERS, Design, link_label, trunk_label
from fabricdesigner.model.edits.devices import check_mount
from fabricdesigner.model.naming import check_names, checked_name
from fabricdesigner.model.ports import lane_mask
from fabricdesigner.model.positions import footprint, overlapping
from fabricdesigner.model.revisions import check_revisions


def check_design(design: Design) -> None:
    """Raise for the first thing that is impossible, naming it."""
    _check_catalog(design)
    _check_ids(design)
    if design.blueprint:
        check_names(design.blueprint.names)
    for rack in design.racks.values():
        if rack.model not in design.catalog.racks:
            raise FabricError(f"its model '{rack.model}' is not in the file", f"rack {rack.name}")
        if max((*rack.reserved, *rack.occupied), default=0) > design.rack_type(rack.id).height_u:
            raise FabricError("reserves or occupies a unit above its top", f"rack {rack.name}")
        if rack.feeds and rack.feeds.spare >= rack.feeds.count:
            raise FabricError("not all of its feeds can be spare", f"rack {rack.name}")
    for tray in design.trays.values():
        if tray.x1_mm != tray.x2_mm and tray.y1_mm != tray.y2_mm and not tray.length_mm:
            raise FabricError("must run along x or along y", f"tray {tray.id}")
    _check_names(design)
    _check_floor(design)
    _check_devices(design)
    _check_links(design)
    _check_trunks(design)
    check_revisions(design)


def _check_catalog(design: Design) -> None:
    catalog = design.catalog
    for section in ("devices", "racks", "modules", "assemblies", "fibres", "trunks"):
        for key, entry in getattr(catalog, section).items():
            if key != entry.key:
                raise FabricError(f"holds the entry '{entry.key}'", f"catalog.{section}.{key}")
            check_entry(entry, catalog, f"catalog.{section}.{key}")


def _check_ids(design: Design) -> None:
    for counter, ids in (
        (
            "next_id",
            [
                *design.racks,
                *design.devices,
                *design.trays,
                *design.trunks,
                *design.halls,
                *design.obstacles,
            ],
        ),
        ("next_trunk_number", [trunk.number for trunk in design.trunks.values()]),
        ("next_link_id", list(design.links)),
    ):
        if min(ids, default=1) < 1 or max(ids, default=0) >= getattr(design, counter):
            raise FabricError("must be above every id in use, and ids count from 1", counter)


def _check_names(design: Design) -> None:
    checked_name(design.name, "name")
    for kind in ("rack", "device", "hall"):
        names = Counter(one.name for one in getattr(design, kind + "s").values())
        for name, count in names.items():
            checked_name(name, f"{kind} {name[:40]!r}")
            if count > 1:
                raise FabricError(f"two {kind}s are called {name}", kind + "s")


def _check_floor(design: Design) -> None:
    for one, other in overlapping(
        [(footprint(design, rack), rack.name) for rack in design.racks.values()]
    ):
        raise FabricError(f"stands where rack {other} does", f"rack {one}")


def _check_devices(design: Design) -> None:
    for device in design.devices.values():
        place = f"device {device.name}"
        if device.model not in design.catalog.devices:
            raise FabricError(f"its model '{device.model}' is not in the file", place)
        if device.mount and device.mount.rack not in design.racks:
            raise FabricError(f"its rack, id {device.mount.rack}, does not exist", place)
        if device.role in TIERS and design.catalog.devices[device.model].kind != "switch":
            raise FabricError(f"only a switch can be a {device.role}", place)
        if (device.network or device.role in TIERS) and device.network not in design.networks:
            raise FabricError(f"its network '{device.network}' does not exist", place)
    for device in design.devices.values():
        if device.mount:
            try:
                check_mount(design, device.mount, design.device_type(device.id), {device.id})
            except FabricError as error:
                raise FabricError(error.cause, f"device {device.name}") from None


def _check_links(design: Design) -> None:
    cages = {key: design.device_type(key).cages for key in design.devices}
    used: dict[tuple[int, str], int] = {}
    for link in design.links.values():
        for end in (link.a, link.z):
            key = (end.device, end.cage)
            mask, before = lane_mask(end.lane, end.lanes), used.get(key, 0)
            used[key] = before | mask
            if end.device not in cages:
                cause = f"its device, id {end.device}, does not exist"
            elif end.cage not in cages[end.device]:
                cause = f"{design.devices[end.device].name} has no cage '{end.cage}'"
            elif before & mask:
                name = design.devices[end.device].name
                cause = f"another link already uses its port in cage {end.cage} of {name}"
            else:
                continue
            raise FabricError(cause, f"link {link_label(link.id)}")


def _check_trunks(design: Design) -> None:
    taken: set[tuple[int, int]] = set()
    for trunk in design.trunks.values():
        place = f"trunk {trunk_label(trunk)}"
        if trunk.family not in design.catalog.trunks:
            raise FabricError(f"its kind '{trunk.family}' is not in the file", place)
        for panel, first in ((trunk.a_panel, trunk.a_port), (trunk.z_panel, trunk.z_port)):
            if panel not in design.devices or design.devices[panel].role != "panel":
                raise FabricError(f"its panel, id {panel}, does not exist", place)
            last = first + design.catalog.trunks[trunk.family].positions
            ports = {(panel, port) for port in range(first, min(last, first + 10_000))}
            if ports & taken or last > len(design.device_type(panel).cages):
                raise FabricError(f"{design.devices[panel].name} has no such free ports", place)
            taken |= ports
    for link in design.links.values() if any(link.via for link in design.links.values()) else ():
        for passage in link.via:
            passed = design.trunks.get(passage.trunk)
            if passed is None or passage.position >= design.catalog.trunks[passed.family].positions:
                cause = f"it passes trunk {passage.trunk} at a position that does not exist"
                raise FabricError(cause, f"link {link_label(link.id)}")
