"""Puts devices that have no rack, such as imported ones, into racks."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import natural
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.placing.adding import EquipmentAdder
from fabricdesigner.generator.placing.design_room import with_room_of
from fabricdesigner.generator.placing.tray_sizes import with_new_trays_sized
from fabricdesigner.generator.placing.trays import with_trays
from fabricdesigner.model.blueprint import Blueprint, FloorPlan, Nodes, RackUse
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import TIERS, Device, Mount, Rack
from fabricdesigner.model.rack_uses import closed_racks, fitting_uses
from fabricdesigner.model.redundancy import crowded_racks, redundant_groups
from fabricdesigner.model.room import centre

WHY_LEFT = "The room has no place for them, or they are too large or draw too much for a rack."
_OPEN_RACKS = 2  # of each use, so that redundant devices can take turns


def unplaced(design: Design) -> list[Device]:
    """List the devices that have no rack: hosts first, then each tier of switches."""
    waiting = (one for one in design.devices.values() if not one.mount and one.role != "site")
    return sorted(
        waiting, key=lambda one: (TIERS.get(one.role, 0), one.role != "node", natural(one.name))
    )


def rack_unplaced(design: Design, catalog: Catalog) -> Design:
    """Mount the unplaced devices in the site's cabinets, and then in new racks in the room.

    A device that finds no place stays unplaced.
    """
    racker = _Racker(design, design.catalog.adding(catalog))
    for device in unplaced(design):
        racker.mount(device)
    return racker.finish()


def rack_device(design: Design, catalog: Catalog, device_id: int) -> Design:
    """Mount one device in a rack that suits it, or else in a new rack. Others do not move."""
    racker = _Racker(design, design.catalog.adding(catalog), list(design.racks))
    racker.mount(design.devices[device_id])
    racked = racker.finish()
    if not racked.devices[device_id].mount:
        raise FabricError(
            f"no rack has the space and power for {design.device_type(device_id).name}, and the "
            "room has no place for a rack that would; add a position, or raise the racks' limit"
        )
    return racked


def _blueprint_for(design: Design, catalog: Catalog) -> Blueprint:
    """Return a blueprint with the design's room and rack limit, which is all that racking reads."""
    blueprint = design.blueprint
    if blueprint is None:
        sizes = {(one.width_mm, one.depth_mm) for one in design.positions.values() if one.given}
        cabinet = max(
            catalog.cabinets.values(),
            key=lambda one: (
                any(one.width_mm <= wide and one.depth_mm <= deep for wide, deep in sizes),
                one.height_u == 48,
                one.width_mm,
            ),
        )
        # An import is a record of what there is, so it gains no cable managers.
        floor = FloorPlan(rack=cabinet.key, cable_managers=design.cabling.strict)
        blueprint = Blueprint(nodes=Nodes(model="", count=1), floor=floor)
    floor = replace(blueprint.floor, rack_kw=design.floor.rack_limit_w / 1000)
    return with_room_of(replace(blueprint, floor=floor, power=design.power), design, [])


class _Racker:
    """Mounts devices in order. Each use has its own racks, and redundant devices stand apart."""

    def __init__(self, design: Design, catalog: Catalog, racks: Sequence[int] = ()) -> None:
        """`racks` are those to fill before any is added; by default, the site's cabinets."""
        self._design = design
        blueprint = _blueprint_for(design, catalog)
        self._adder = EquipmentAdder(design, catalog, blueprint, closed_racks(design))
        self._cabinets = list(racks) or [key for key, one in design.racks.items() if one.existing]
        self._filled: dict[RackUse, list[int]] = defaultdict(list)  # the new racks
        self._added: list[Rack] = []
        self._refused: set[tuple[str, RackUse]] = set()  # the models that no new rack takes
        self._groups: dict[int, list[frozenset[int]]] = defaultdict(list)  # by device
        for group in redundant_groups(design):
            for key in group.devices:
                self._groups[key].append(group.devices)

    def mount(self, device: Device) -> None:
        use = fitting_uses(device.role)[0]
        cabinets = [key for key in self._cabinets if self._adder.suits(key, device.role)]
        groups = self._groups.get(device.id, ())
        crowded = crowded_racks(list(map(self._rack_of, group)) for group in groups)
        racks = (key for key in cabinets + self._filled[use][-_OPEN_RACKS:] if key not in crowded)
        model = self._design.device_type(device.id)
        if mount := self._adder.mounter.find_mount(device, model, racks) or self._in_new_rack(
            device, use
        ):
            self._adder.mount(device, mount)

    def _rack_of(self, device_id: int) -> int | None:
        mount = self._adder.builder.devices[device_id].mount
        return mount.rack if mount else None

    def _in_new_rack(self, device: Device, use: RackUse) -> Mount | None:
        if (device.model, use) in self._refused:
            return None
        model, mount = self._design.device_type(device.id), None
        near = centre(self._added[-1]) if self._added else (0, 0)
        # Its slot marks it as the placer's, so that a gap beside it gets a filler.
        slot = f"unplaced/{self._design.next_id + len(self._added)}"
        like = Rack(0, "", self._adder.cabinet, *near, self._design.floor.rack_limit_w, slot=slot)
        with suppress(FabricError):  # the room is full
            self._added.append(rack := self._adder.add_rack(like, use, model))
            self._filled[use].append(rack.id)
            mount = self._adder.mounter.find_mount(device, model, [rack.id])
        if mount is None:
            self._refused.add((device.model, use))
        return mount

    def finish(self) -> Design:
        """Return the design with trays for its new racks, and without any that stayed empty."""
        builder, before = self._adder.builder, self._design
        if builder.devices == before.devices:
            return before
        in_use = {one.mount.rack for one in builder.devices.values() if one.mount}
        for key in {rack.id for rack in self._added} - in_use:
            del builder.racks[key]
        design = self._adder.finish()
        # Automatic trays cannot go round a column, even on an open floor.
        return with_new_trays_sized(with_trays(design, {}) if design.obstacles else design, before)
