"""Mounts patch panels, with a cable manager between each two, and hands out their ports."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import DeviceType, Face
from fabricdesigner.catalog.parts import TrunkFamily
from fabricdesigner.generator.placing.adding import EquipmentAdder
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.devices import role_for
from fabricdesigner.model.mounts import other_face
from fabricdesigner.model.naming import first_free
from fabricdesigner.model.objects.equipment import Device, Mount
from fabricdesigner.model.rack_space import possible_mounts
from fabricdesigner.model.rack_uses import closed_racks
from fabricdesigner.model.room import centre
from fabricdesigner.model.trays import distance_mm
from fabricdesigner.routing.stacks import manager_model, needs_manager, port_face
from fabricdesigner.routing.trunk_rules import TrunkRules

PATCH_SLOT = "patch"  # starts the slot of a rack that was added only for panels
_Places = list[tuple[DeviceType, Mount]]


class PanelRacks:
    """The racks of a design, as places for panels."""

    def __init__(
        self, rules: TrunkRules, catalog: Catalog, blueprint: Blueprint, standing: set[int]
    ) -> None:
        """`standing` are the racks that are there today. The others come with growth."""
        design = self._design = rules.design
        self._adder = EquipmentAdder(design, catalog, blueprint, closed_racks(design))
        self._builder = builder = self._adder.builder
        self._standing, self.rows = set(standing), dict(rules.rows)
        self._panels = {
            key: builder.catalog.panel_for(x) for key, x in design.catalog.trunks.items()
        }
        self._manager = manager_model(builder.catalog)
        self._names = {device.name for device in design.devices.values()}
        self._inside = {key: list(devices) for key, devices in design.rack_devices.items()}
        self._next: dict[int, dict[str, _Places | None]] = defaultdict(dict)  # by rack and panel
        self._taken: dict[int, set[int]] = defaultdict(set)  # the ports of each panel
        self._has_ports: dict[int, dict[str, bool]] = defaultdict(dict)  # by rack and family
        for trunk in design.trunks.values():
            positions = design.catalog.trunks[trunk.family].positions
            for panel, first in ((trunk.a_panel, trunk.a_port), (trunk.z_panel, trunk.z_port)):
                self._taken[panel].update(range(first, first + positions))

    def finish(self) -> Design:
        return self._adder.finish()

    def rack_of(self, panel: int) -> int:
        mount = self._builder.devices[panel].mount
        return mount.rack if mount else 0

    def apart_mm(self, one: int, other: int) -> int:
        return distance_mm(centre(self._builder.racks[one]), centre(self._builder.racks[other]))

    def has_room(self, rack: int, family: TrunkFamily) -> bool:
        """Tell whether a rack has free ports for a trunk, or room for another panel."""
        if family.key not in (known := self._has_ports[rack]):
            known[family.key] = self._free_ports(rack, family) is not None
        return known[family.key] or bool(self._place_for_panel(rack, family))

    def home_for(self, rack: int, family: TrunkFamily) -> int | None:
        """Return the rack for the panels of a rack's links: itself, or the nearest of its row.

        If no rack of the row has room, one is added to it. Return None if that cannot be either.
        """
        if self.has_room(rack, family):
            return rack
        row = [key for key, one in self.rows.items() if one == self.rows[rack] and key != rack]
        # Today's links do not wait for a rack that growth brings, unless no other has room.
        waits = rack in self._standing
        row.sort(key=lambda key: (waits and key not in self._standing, self.apart_mm(rack, key)))
        home = next((key for key in row if self.has_room(key, family)), None)
        return home or self._add_rack(rack, family)

    def _add_rack(self, beside: int, family: TrunkFamily) -> int | None:
        slots = {rack.slot for rack in self._builder.racks.values()}
        slot = first_free(PATCH_SLOT + "/{n}", slots)
        fits = self._panels[family.key] is not None
        with suppress(FabricError):
            if fits and (rack := self._adder.add_rack_to_row(self._builder.racks[beside], slot)):
                self.rows[rack.id], self._inside[rack.id] = self.rows[beside], []
                self._standing.add(rack.id)
                return rack.id if self.has_room(rack.id, family) else None
        return None

    def take_ports(self, rack: int, family: TrunkFamily, face: Face) -> tuple[int, int]:
        """Take a trunk's ports in a rack that has room. Return their panel and the first port.

        A new panel has its ports on `face`, beside those that it serves.
        """
        panel, first = self._free_ports(rack, family) or (self._add_panel(rack, family, face), 0)
        self._taken[panel].update(range(first, first + family.positions))
        self._has_ports[rack].clear()
        return panel, first

    def _free_ports(self, rack: int, family: TrunkFamily) -> tuple[int, int] | None:
        panel, ports = self._panels[family.key], family.positions
        for device in self._inside[rack]:
            if device.by_rule and panel and device.model == panel.key:
                taken, size = self._taken[device.id], len(self._model(device).cages)
                for first in range(size - ports + 1) if len(taken) + ports <= size else ():
                    if taken.isdisjoint(range(first, first + ports)):
                        return device.id, first
        return None

    def _model(self, device: Device) -> DeviceType:
        return self._builder.catalog.devices[device.model]

    def _add_panel(self, rack: int, family: TrunkFamily, face: Face) -> int:
        places = self._place_for_panel(rack, family)
        assert places
        del self._next[rack]
        stem = self._builder.racks[rack].name.replace("{", "{{").replace("}", "}}")
        for model, mount in places:
            role = role_for(model)
            pattern = "-panel{n}" if role == "panel" else "-pcm{n}"
            self._names.add(name := first_free(stem + pattern, self._names))
            ports_ahead = port_face(model, face) == face
            turned = replace(mount, face=face if ports_ahead else other_face(face))
            device = self._builder.add_device(
                Device(0, name, model.key, role, by_rule=True), turned
            )
            self._inside[rack].append(device)
        return device.id

    def _place_for_panel(self, rack: int, family: TrunkFamily) -> _Places | None:
        """Return the highest place for another panel, after that of any manager that it needs."""
        panel = self._panels[family.key]
        if panel is None:
            return None
        if panel.key not in self._next[rack]:
            allowed = self._adder.allows(rack, "panel")
            is_open = allowed and self._builder.racks[rack].use != "cooling"
            self._next[rack][panel.key] = next(self._places(rack, panel), None) if is_open else None
        return self._next[rack][panel.key]

    def _places(self, rack: int, panel: DeviceType) -> Iterator[_Places]:
        """Yield the places where a panel touches a manager, as in a stack of switches.

        Two panels share the manager between them, and no three switches or panels touch.
        """
        builder, manager = self._builder, self._manager
        at = {
            half_unit: one
            for one in self._inside[rack]
            if one.mount
            for half_unit in range(one.mount.position, self._top(one))
        }

        def is_dense(half_unit: int) -> bool:
            return half_unit in at and needs_manager(self._model(at[half_unit]))

        for mount in possible_mounts(rack, builder.catalog.racks[builder.racks[rack].model], panel):
            if not builder.takes(mount, panel):
                continue
            top = mount.position + panel.half_units
            above = at.get(top)
            if manager is None:
                yield [(panel, mount)]
            elif above and above.by_rule and above.role == "cable-manager":
                if not is_dense(mount.position - 1):
                    yield [(panel, mount)]
            elif not (above and is_dense(top) and is_dense(self._top(above))):
                under = replace(mount, position=mount.position - manager.half_units)
                if under.position >= 0 and builder.takes(under, manager):
                    yield [(manager, under), (panel, mount)]

    def _top(self, device: Device) -> int:
        """Return the half unit just above a mounted device."""
        assert device.mount
        return device.mount.position + self._model(device).half_units
