"""The rules that every Design obeys. Edits keep to them, and files are checked against them."""

from collections import Counter

import msgspec

from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError, at_place
from fabricdesigner.basics.words import hall_named, metres, plural
from fabricdesigner.catalog.catalog import TABLES
from fabricdesigner.catalog.checks import check_entry
from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.lookup import check_revisions
from fabricdesigner.model.naming import check_blueprint_names, checked_name, checked_words
from fabricdesigner.model.objects.annotations import Underlay
from fabricdesigner.model.objects.base import FLOOR_REACH_MM
from fabricdesigner.model.objects.equipment import TIERS
from fabricdesigner.model.objects.links import Link, link_label, trunk_label
from fabricdesigner.model.ports import share_a_cage
from fabricdesigner.model.rack_space import check_mount
from fabricdesigner.model.room import Box, box_of, footprint, overlapping

_BAND_MM = 10_000


def check_counts(design: Design) -> None:
    """Raise if the design has more objects of any kind than the limit."""
    for name, most in limits.COUNTS.items():
        limits.check_count(len(getattr(design, name)), most, name)


def check_design(design: Design) -> None:
    """Raise an error that names the first impossible thing in a design."""
    check_counts(design)
    _check_catalog(design)
    _check_ids(design)
    if design.blueprint:
        limits.check_lengths(msgspec.to_builtins(design.blueprint), "blueprint")
        check_blueprint_names(design.blueprint)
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
    check_floor(design)
    _check_markup(design)
    _check_devices(design)
    _check_links(design)
    _check_trunks(design)
    check_revisions(design)


def _check_catalog(design: Design) -> None:
    catalog = design.catalog
    limits.check_lengths(msgspec.to_builtins(catalog), "catalog")
    for section in TABLES:
        for key, entry in getattr(catalog, section).items():
            if key != entry.key:
                raise FabricError(f"holds the entry '{entry.key}'", f"catalog.{section}.{key}")
            check_entry(entry, catalog, f"catalog.{section}.{key}")


def _check_ids(design: Design) -> None:
    series = ("racks", "devices", "trays", "trunks", "halls", "obstacles", "positions")
    markup = ("notes", "dimensions", "topology_notes")
    shared = [key for name in (*series, *markup) for key in getattr(design, name)]
    numbers = [trunk.number for trunk in design.trunks.values()]
    cables = [key for held in design.holds.values() for key in (held.id, held.cable)]
    for counter, ids in (
        ("next_id", shared),
        ("next_trunk_number", numbers),
        ("next_link_id", [*design.links, *cables]),
    ):
        if min(ids, default=1) < 1 or max(ids, default=0) >= getattr(design, counter):
            raise FabricError("must be above every id in use, and ids count from 1", counter)
        if getattr(design, counter) > limits.LAST_ID:
            raise FabricError(f"must be at most {limits.LAST_ID:,}", counter)
    for what, ids in (("id", shared), ("trunk number", numbers)):
        if len(set(ids)) < len(ids):
            raise FabricError(f"the {what} {Counter(ids).most_common(1)[0][0]} is used twice")


def _check_names(design: Design) -> None:
    checked_name(design.name, "name")
    for kind in ("rack", "device", "hall"):
        names = Counter(one.name for one in design.objects(kind).values())
        for name, count in names.items():
            checked_name(name, f"{kind} {name[:40]!r}")
            if count > 1:
                raise FabricError(f"two {plural(kind)} are called {name}", plural(kind))
    rows = {one.row for one in design.racks.values()}
    rows |= {text for one in design.positions.values() for text in (one.row, one.name)}
    for name in rows | design.networks.keys():
        limits.check_lengths(name, f"the name {name[:40]!r}")


def check_floor(design: Design) -> None:
    """Raise if an area has no size, or if two halls or two racks overlap."""
    for kind, areas in (("hall", design.halls), ("obstacle", design.obstacles)):
        for area in areas.values():
            if area.left_mm >= area.right_mm or area.top_mm >= area.bottom_mm:
                raise FabricError("needs a width and a depth", f"{kind} {area.id}")
    for one, other in overlapping([(box_of(hall), hall.name) for hall in design.halls.values()]):
        raise FabricError(f"overlaps {hall_named(other)}", hall_named(one))
    # The sweep runs along x, so one long line of racks along y would compare every pair.
    # The floor is therefore cut into bands across y, and each band is swept alone.
    bands: dict[int, list[tuple[Box, str]]] = {}
    for rack in design.racks.values():
        box = footprint(design, rack)
        for band in range(box.top // _BAND_MM, box.bottom // _BAND_MM + 1):
            bands.setdefault(band, []).append((box, rack.name))
    for boxes in bands.values():
        for one, other in overlapping(boxes):
            raise FabricError(f"stands where rack {other} does", f"rack {one}")


def _check_markup(design: Design) -> None:
    for note in design.notes.values():
        checked_words(note.text, f"note {note.id}")
    for remark in design.topology_notes.values():
        checked_words(remark.text, f"topology note {remark.id}")
    for dimension in design.dimensions.values():
        checked_words(dimension.label, place := f"dimension {dimension.id}")
        if not dimension.length_mm:
            raise FabricError("needs two different ends", place)
    if design.underlay:
        with at_place("underlay"):
            check_underlay(design.underlay)


def check_underlay(underlay: Underlay) -> None:
    """Raise if the site's drawing is too large to keep, or has a size that no floor has."""
    checked_words(underlay.drawing.name)
    limits.check_size(len(underlay.drawing.pdf), limits.DRAWING_BYTES)
    if not 500 <= (across := max(underlay.size_mm)) <= FLOOR_REACH_MM:
        allowed = "it must be from 0.5 m to 100 km"
        raise FabricError(f"at that scale the drawing is {metres(across)} across; {allowed}")


def _check_devices(design: Design) -> None:
    for device in design.devices.values():
        place = f"device {device.name}"
        if device.model not in design.catalog.devices:
            raise FabricError(f"its model '{device.model}' is not in the file", place)
        model = design.catalog.devices[device.model]
        for key in (model.chassis_key, model.slots.card) if model.slots else ():
            if key not in design.catalog.devices:
                raise FabricError(f"its chassis or line card '{key}' is not in the file", place)
        if device.mount and device.mount.rack not in design.racks:
            raise FabricError(f"its rack, id {device.mount.rack}, does not exist", place)
        if device.role in TIERS and model.kind != "switch":
            raise FabricError(f"only a switch can be a {device.role}", place)
        if (device.network or device.role in TIERS) and device.network not in design.networks:
            raise FabricError(f"its network '{device.network}' does not exist", place)
    _check_mounts(design)


def _check_mounts(design: Design) -> None:
    checked: set[object] = set()  # racks that are filled alike are checked only once
    for key, devices in design.rack_devices.items():
        rack = design.racks[key]
        limits.check_count(len(devices), limits.RACK_DEVICES, "devices", f"rack {rack.name}")
        mounted = [(device, device.mount) for device in devices if device.mount]
        filling = [(one.model, at.position, at.face, at.side) for one, at in mounted]
        if (layout := (rack.model, rack.reserved, rack.occupied, *filling)) in checked:
            continue
        for device, mount in mounted:
            with at_place(f"device {device.name}"):
                check_mount(design, mount, design.device_type(device.id), {device.id})
        checked.add(layout)


def _check_links(design: Design) -> None:
    # Each cage has a bit for each lane in use: lanes 4 to 7 are 0b1111_0000.
    blank = {key: dict.fromkeys(model.cages, 0) for key, model in design.catalog.devices.items()}
    cages = sum(len(blank[device.model]) for device in design.devices.values())
    limits.check_count(cages, limits.CAGES, "cages")
    lanes_used = {key: blank[device.model].copy() for key, device in design.devices.items()}
    for link in design.links.values():
        for end in (link.a, link.z):
            used = lanes_used.get(end.device)
            mask = ((1 << end.lanes) - 1) << end.lane
            if used is None:
                cause = f"its device, id {end.device}, does not exist"
            elif (before := used.get(end.cage)) is None:
                cause = f"{design.devices[end.device].name} has no cage '{end.cage[:40]}'"
            elif before & mask:
                name = design.devices[end.device].name
                cause = f"another link already uses its port in cage {end.cage} of {name}"
            elif mask > 0xFF:
                cause = f"its lanes run past the end of cage {end.cage}"
            else:
                used[end.cage] = before | mask
                continue
            raise FabricError(cause, f"link {link_label(link.id)}")


def _check_trunks(design: Design) -> None:
    taken: set[tuple[int, int]] = set()
    for trunk in design.trunks.values():
        place = f"trunk {trunk_label(trunk)}"
        if trunk.family not in design.catalog.trunks:
            raise FabricError(f"its kind '{trunk.family}' is not in the file", place)
        if trunk.a_panel == trunk.z_panel:
            raise FabricError("must join two panels", place)
        for panel, first in ((trunk.a_panel, trunk.a_port), (trunk.z_panel, trunk.z_port)):
            if panel not in design.devices or design.devices[panel].role != "panel":
                raise FabricError(f"its panel, id {panel}, does not exist", place)
            last = first + design.catalog.trunks[trunk.family].positions
            ports = {(panel, port) for port in range(first, min(last, first + 10_000))}
            if ports & taken or last > len(design.device_type(panel).cages):
                raise FabricError(f"{design.devices[panel].name} has no such free ports", place)
            taken |= ports
    _check_passages(design)


def _check_passages(design: Design) -> None:
    users: dict[tuple[int, int], Link] = {}
    for link in [link for link in design.links.values() if link.via]:
        place = f"link {link_label(link.id)}"
        if len({passage.trunk for passage in link.via}) < len(link.via):
            raise FabricError("it passes one trunk twice", place)
        for passage in link.via:
            passed = design.trunks.get(passage.trunk)
            if passed is None or passage.position >= design.catalog.trunks[passed.family].positions:
                cause = f"it passes trunk {passage.trunk} at a position that does not exist"
                raise FabricError(cause, place)
            other = users.setdefault((passage.trunk, passage.position), link)
            if not share_a_cage(link, other):
                where = f"position {passage.position + 1} of {trunk_label(passed)}"
                raise FabricError(f"{link_label(other.id)} already passes {where}", place)
