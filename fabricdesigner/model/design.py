"""What the architect decided: what stands where, and what connects to what."""

from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import DeviceType, Face, Lanes
from fabricdesigner.catalog.entry import Count, Whole
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.blueprint import Blueprint, Topology
from fabricdesigner.model.settings import Cabling, Floor

# "other" is a switch that has no tier yet, or a part of a rack-scale system that needs none.
Role = Literal[
    "node", "leaf", "spine", "core", "manager", "storage", "service", "pdu", "site", "other"
]
TIERS: dict[str, int] = {"leaf": 1, "spine": 2, "core": 3}
Facing = Literal["north", "east", "south", "west"]  # north is up the page, towards lesser y

FLOOR_REACH_MM = 100_000_000
Distance = Annotated[int, Meta(ge=1, le=FLOOR_REACH_MM)]
Coordinate = Annotated[int, Meta(ge=-FLOOR_REACH_MM, le=FLOOR_REACH_MM)]


class Ref(NamedTuple):
    """Something that can be selected, deleted or named by a finding."""

    kind: Literal["rack", "device", "link", "tray"]
    id: int


class Item(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Rack(Item, frozen=True):
    id: int
    name: str
    model: str
    x_mm: Coordinate  # of its centre
    y_mm: Coordinate
    limit_w: Count
    facing: Facing = "north"  # where its front looks
    slot: str = ""  # what the generator knows it by


class Mount(Item, frozen=True):
    rack: int
    position: Whole  # half units from the bottom of the rack to the bottom of the device
    face: Face = "front"  # the rack face that the device's own front is on


class Slot(NamedTuple):
    """What the generator knows a device by, whatever it is called and wherever it stands."""

    network: str
    plane: int
    role: str
    number: int


class Device(Item, frozen=True):
    id: int
    name: str
    model: str
    role: Role
    mount: Mount | None = None
    network: str = ""  # switches and managers only
    plane: Count = 1
    rails: tuple[Count, ...] = ()  # those that a leaf serves; empty for any
    number: Whole = 0  # its place among those of its role, from 1; 0 until generated or wired

    @property
    def slot(self) -> Slot:
        return Slot(self.network, self.plane, self.role, self.number)


class End(Struct, frozen=True, array_like=True, gc=False, order=True):
    device: int
    cage: str
    lane: Annotated[int, Meta(ge=0, le=7)]  # the first
    lanes: Lanes


class Link(Item, frozen=True):
    """End A is the lower tier."""

    id: int
    a: End
    z: End
    gbps: Whole  # 0 where it is not known
    length_mm: Distance | None = None  # stated, where the route is outside the design


class Tray(Item, frozen=True):
    """A straight run, along x or along y."""

    id: int
    x1_mm: Coordinate
    y1_mm: Coordinate
    x2_mm: Coordinate
    y2_mm: Coordinate
    height_mm: Count


class Network(Item, frozen=True):
    topology: Topology = "rail-optimized"


class Design(Struct, frozen=True, kw_only=True, dict=True):
    """Immutable: an edit makes a new one, and shares every dictionary that it leaves alone."""

    name: str = "Untitled"
    next_id: int = 1  # racks, devices and trays share one series; no id is ever reused
    next_link_id: int = 1
    floor: Floor = Floor()
    cabling: Cabling = Cabling()
    networks: dict[str, Network] = {}
    blueprint: Blueprint | None = None
    catalog: Catalog = Catalog()
    racks: dict[int, Rack] = {}
    trays: dict[int, Tray] = {}
    devices: dict[int, Device] = {}
    links: dict[int, Link] = {}

    def __repr__(self) -> str:
        return f"<Design {self.name!r}: {len(self.devices)} devices, {len(self.links)} links>"

    def device_type(self, device_id: int) -> DeviceType:
        return self.catalog.devices[self.devices[device_id].model]

    def rack_type(self, rack_id: int) -> RackType:
        return self.catalog.racks[self.racks[rack_id].model]

    @cached_property
    def rack_devices(self) -> dict[int, list[Device]]:
        """Every rack's devices, from the bottom up."""
        found: dict[int, list[Device]] = {rack: [] for rack in self.racks}
        mounted = [(d.mount.position, d.id, d.mount.rack) for d in self.devices.values() if d.mount]
        for _, device, rack in sorted(mounted):
            found[rack].append(self.devices[device])
        return found

    @cached_property
    def device_links(self) -> dict[int, list[Link]]:
        found: dict[int, list[Link]] = {device: [] for device in self.devices}
        for link in self.links.values():
            found[link.a.device].append(link)
            if link.z.device != link.a.device:
                found[link.z.device].append(link)
        return found

    def name_of(self, ref: Ref) -> str:
        if ref.kind == "rack":
            return self.racks[ref.id].name
        if ref.kind == "device":
            return self.devices[ref.id].name
        return link_label(ref.id) if ref.kind == "link" else f"tray {ref.id}"

    def has(self, ref: Ref) -> bool:
        return ref.id in getattr(self, ref.kind + "s")


def link_label(link_id: int) -> str:
    return f"L{link_id:06}"


def cable_label(cable_id: int) -> str:
    return f"C{cable_id:06}"
