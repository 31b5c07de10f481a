"""Mounts the devices that a changed blueprint adds."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.generator.dressing.standing_racks import PlannedContents
from fabricdesigner.generator.placing.adding import EquipmentAdder
from fabricdesigner.generator.structured.panel_racks import PATCH_SLOT
from fabricdesigner.model.design import Design
from fabricdesigner.model.naming import given_slot
from fabricdesigner.model.objects.equipment import FITTINGS, TIERS, Device, Rack, Slot
from fabricdesigner.model.power.rack_loads import rack_load
from fabricdesigner.model.rack_uses import use_of
from fabricdesigner.model.redundancy import crowded_racks
from fabricdesigner.model.room import centre, hall_of, racks_on_positions
from fabricdesigner.model.site import has_room


def comes_with_rack(design: Design, device: Device) -> bool:
    """Tell whether a device belongs to its rack: a fitting, or a built-in but a node or a CDU."""
    built_in = design.catalog.devices[device.model].built_in
    is_fitting = device.role in FITTINGS and not device.by_rule
    return is_fitting or (built_in and device.role not in ("node", "cdu"))


class NewDevicePlacer:
    """Mounts each new device where the new blueprint plans it, or as near as there is room."""

    def __init__(
        self, adder: EquipmentAdder, design: Design, new: Design, as_planned: bool
    ) -> None:
        self._adder, self.builder, self._as_planned = adder, adder.builder, as_planned
        self._design, self._new = design, new
        self._is_placing = as_planned and new.blueprint is not None and has_room(new.blueprint)
        self._racks = {rack_key(design, rack): rack.id for rack in design.racks.values()}
        self._overflow: list[int] = []
        self._full_racks: set[int] = set()
        # Where feeds are planned, a rack that has PDUs gets only those that it turns out to lack.
        pdus = (one for one in design.devices.values() if one.role == "pdu")
        self._powered = {x.mount.rack for x in pdus if x.mount and (design.power or x.feed)}
        on_site = (
            rack for key, rack in racks_on_positions(design).items() if design.positions[key].given
        )
        self._on_site = {rack.id for rack in on_site}
        self._on_site |= {rack.id for rack in design.racks.values() if rack.existing}
        self._groups: dict[Slot, list[frozenset[Slot]]] = defaultdict(list)
        self._rack_of = {one.slot: one.mount.rack for one in design.devices.values() if one.mount}
        nodes = (one for one in design.devices.values() if one.role == "node")
        self._pod_in = {one.mount.rack: one.pod for one in nodes if one.mount}  # by rack
        last = [*new.blueprint.pods][-1] if new.blueprint else ""
        self._count_key = f"pod.{last}.count" if last else "nodes.count"

    def keep_apart(self, groups: Iterable[frozenset[Slot]]) -> None:
        """Keep these redundant groups out of one rack, unless the new layout itself could not."""
        planned = {one.slot: one.mount.rack for one in self._new.devices.values() if one.mount}
        for group in groups:
            if len({planned[slot] for slot in group if slot in planned}) > 1:
                for slot in group:
                    self._groups[slot].append(group)

    def add(self, device: Device) -> None:
        if device.mount is None:
            self._adder.add_device(device, None)
            return
        groups = self._groups.get(device.slot, ())
        crowded = crowded_racks([self._rack_of.get(slot) for slot in group] for group in groups)
        try:
            self._mount(device, crowded)
        except FabricError:
            try:
                self._mount(device, set())  # the room is full; a finding will say what that costs
            except FabricError as error:
                place = f"pod.{device.pod}.count" if device.pod else self._count_key
                raise FabricError(error.cause, place) from None

    def _hall_for(self, device: Device) -> str | None:
        """Return the hall that a node's pod must stand in, if it names one."""
        pod = self._new.blueprint.pod.get(device.pod) if self._new.blueprint else None
        return pod.hall if pod and device.role == "node" else None

    def _may_hold(self, rack_id: int, device: Device) -> bool:
        """Tell whether a rack is in the right hall for a node, and holds none of another pod."""
        if device.role != "node":
            return True
        if self._pod_in.get(rack_id, device.pod) != device.pod:
            return False
        wanted = self._hall_for(device)
        hall = hall_of(self._design, self.builder.racks[rack_id]) if wanted else None
        return not wanted or (hall is not None and hall.name == wanted)

    def _mount(self, device: Device, avoided: set[int]) -> None:
        assert device.mount
        planned, model = self._new.racks[device.mount.rack], self._new.catalog.devices[device.model]
        key, builder = rack_key(self._new, planned), self.builder
        home = self._racks.get(key)
        find_mount = partial(self._adder.mounter.find_mount, device, model)
        mount = None
        is_allowed = home is not None and home not in avoided and self._may_hold(home, device)
        if home is not None and is_allowed and self._is_open(home, planned):
            # A rack that was filled from U1 has no units to spare for the gap that the plan leaves.
            lowest = self._design.rack_devices.get(home, [])[:1]
            is_tight = any(
                one.role == "node" and one.mount.position == 0 for one in lowest if one.mount
            )
            position = None if is_tight and not model.built_in else device.mount.position
            self._note_plan(home, planned)
            mount = find_mount([home], position)
        # Racks that the site already has are filled before any is bought that has no place yet.
        has_its_place = home is None and (self._is_placing or self._adder.is_kept_for(planned))
        has_its_place = has_its_place and not self._is_left_alone(device, planned)
        if not mount and not model.built_in and not has_its_place:
            spare = [one for one in (*self._overflow[-2:], *self._on_site) if one not in avoided]
            spare = [one for one in spare if self._may_hold(one, device)]
            spare_racks = [one for one in spare if self._adder.suits(one, device.role)]
            mount = find_mount(self._adder.nearest(spare_racks, centre(planned)))
        if not mount:
            rack = self._add_rack(planned, home is None, model, self._hall_for(device))
            if home is None:
                self._note_plan(rack.id, planned)
            # In a rack that the plan lacks, a stack starts from the top.
            is_extra = home is not None and self._adder.mounter.dressing.manager
            mount = find_mount([rack.id], None if is_extra else device.mount.position)
        if not mount:
            raise FabricError(f"the room has no rack that can take {device.name}")
        if device.role == "cdu":
            device = replace(
                device, name=device.name.replace(planned.name, builder.racks[mount.rack].name, 1)
            )
        if mount.rack == home and not builder.racks[mount.rack].slot:
            builder.racks[mount.rack] = replace(builder.racks[mount.rack], slot=planned.slot)
        self._adder.add_device(device, mount)
        self._rack_of[device.slot] = mount.rack
        if device.role == "node":
            self._pod_in[mount.rack] = device.pod

    def _is_left_alone(self, device: Device, planned: Rack) -> bool:
        """Tell whether a switch was planned among hosts that all stand in other racks already."""
        if device.role not in TIERS:
            return False
        inside = self._new.rack_devices[planned.id]
        hosts = [one for one in inside if one.role not in (*TIERS, *FITTINGS)]
        return bool(hosts) and all(one.slot in self._rack_of for one in hosts)

    def _note_plan(self, home: int, planned: Rack) -> None:
        if home not in self._adder.mounter.plans:
            inside = self._new.rack_devices[planned.id]
            managers = {
                x.mount.position: x.number for x in inside if x.mount and x.role == "cable-manager"
            }
            power_w = rack_load(self._new, planned.id).budget_w
            self._adder.mounter.plans[home] = PlannedContents(
                {x.slot for x in inside}, managers, power_w
            )

    def _is_open(self, home: int, planned: Rack) -> bool:
        """Tell whether the rack that a device is planned for may take it.

        A new layout may give one of the site's places another use than the one that it now has.
        """
        if home in self._adder.closed:
            return False
        was_there = home in self._design.racks and planned.slot == given_slot(planned.name)
        now = use_of(self._design, self._design.racks[home]) if was_there else ""
        return not now or (now == "compute") == (use_of(self._new, planned) == "compute")

    def _add_rack(self, planned: Rack, is_home: bool, model: DeviceType, hall: str | None) -> Rack:
        """Add the planned rack, or if that is there and full, another like it."""
        like = planned if is_home else replace(planned, slot="")
        if planned.existing or model.built_in:
            cabinet = self._adder.cabinet if planned.existing else planned.model
            like = Rack(
                0, like.name, cabinet, *centre(like), like.limit_w, like.facing, like.slot, like.row
            )
        use = use_of(self._new, planned)
        rack = self._adder.add_rack(like, use, model, self._as_planned and is_home, hall)
        if is_home:
            self._racks[rack_key(self._new, planned)] = rack.id
        else:
            self._overflow.append(rack.id)
        return rack

    def reserve_growth(self) -> None:
        """Keep as many positions for growth as the new blueprint does."""
        planned = {centre(one): one for one in self._new.positions.values() if one.growth}
        early = set(map(centre, self._built_early()))
        elsewhere = len(early - planned.keys())
        planned = {at: one for at, one in planned.items() if at not in early}
        kept = sorted(self._adder.free_growth_positions, key=lambda one: centre(one) not in planned)
        for position in kept[len(planned) :]:
            self._adder.release(position)
        kept_at = set(map(centre, kept))
        lacking = [one for at, one in planned.items() if at not in kept_at]
        for position in lacking[: max(len(planned) - len(kept) - elsewhere, 0)]:
            self._adder.reserve(position, self._as_planned)

    def _built_early(self) -> list[Rack]:
        """List the racks of later growth that already stand, because trunks end in them."""
        wanted = {rack_key(self._new, rack) for rack in self._new.racks.values()}
        return [
            rack
            for key, rack in self._design.racks.items()
            if {one.by_rule for one in self._design.rack_devices[key]} == {True}
            and not (rack.existing or rack.slot.startswith(PATCH_SLOT))
            and rack_key(self._design, rack) not in wanted
        ]

    def add_to_its_rack(self, device: Device, is_new: bool) -> None:
        """Mount a PDU or a built-in part, if either it or its rack is new."""
        assert device.mount
        planned = self._new.racks[device.mount.rack]
        home = self._racks.get(rack_key(self._new, planned))
        if (
            home is None
            or home in self._adder.closed
            or not (is_new or home not in self._design.racks)
        ):
            return
        model = self._new.catalog.devices[device.model]
        if device.role == "pdu" and not model.built_in and home in self._powered:
            return
        if mount := self.builder.find_mount(model, [home], device.mount.position):
            name = device.name.replace(planned.name, self.builder.racks[home].name, 1)
            renamed = device if device.role == "leaf" else replace(device, name=name)
            self._adder.add_device(renamed, mount)
        else:
            self._full_racks.add(home)

    def drop_partial_pdus(self) -> None:
        """Take the new PDUs out of each rack that had no room for all of them."""
        for device in list(self.builder.devices.values()):
            is_new = device.role == "pdu" and device.id not in self._design.devices
            if is_new and device.mount and device.mount.rack in self._full_racks:
                del self.builder.devices[device.id]


def rack_key(design: Design, rack: Rack) -> tuple[str, str]:
    """Return the key that matches a rack between designs.

    A cabinet of another model is still the same rack. A rack-scale system is replaced whole.
    """
    slot = rack.slot or given_slot(rack.name)  # a cabinet of the site has none while it is empty
    return slot, rack.model if design.catalog.racks[rack.model].contents else ""
