"""Adding racks and devices to a design in which things already stand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.model.design import Design, Device, Mount, Rack
from fabricdesigner.model.loads import rack_load
from fabricdesigner.model.naming import unique
from fabricdesigner.model.positions import Box, footprint_at, preferred_positions

_CELL_MM = 2000


class Draft:
    """Nothing that is there moves, and nothing is added beyond a rack's limits."""

    def __init__(self, design: Design, catalog: Catalog) -> None:
        self._base = design
        self.catalog = design.catalog.adding(catalog)
        self.racks: dict[int, Rack] = {}
        self.devices = dict(design.devices)
        self._next_id = design.next_id
        self._rack_names: set[str] = set()
        self._device_names = {device.name for device in design.devices.values()}
        self._floor: dict[tuple[int, int], list[Box]] = defaultdict(list)
        self._taken: dict[int, int] = {}  # a bit for each half unit
        self._spare_w: dict[int, float] = {}
        self._spare_kg: dict[int, float] = {}
        for rack in design.racks.values():
            self._stand(rack)
            load = rack_load(design, rack.id)
            self._spare_w[rack.id] = rack.limit_w - load.budget_w
            self._spare_kg[rack.id] -= load.equipment_kg
            for device in design.rack_devices[rack.id]:
                assert device.mount
                self._taken[rack.id] |= _bits(device.mount, design.device_type(device.id))

    def finish(self) -> Design:
        models = [*self._base.catalog.devices, *(device.model for device in self.devices.values())]
        racks = [*self._base.catalog.racks, *(rack.model for rack in self.racks.values())]
        return replace(
            self._base,
            catalog=self.catalog.keeping(models, racks),
            racks=self.racks,
            devices=self.devices,
            next_id=self._next_id,
        )

    def add_rack(self, like: Rack) -> Rack:
        """At the place of `like`, or else at the first free one further along its row."""
        model = self.catalog.racks[like.model]
        x_mm, y_mm = like.x_mm, like.y_mm
        while other := self._in_the_way(box := footprint_at(model, x_mm, y_mm, like.facing)):
            if like.facing in ("north", "south"):
                x_mm += other.right - box.left
            else:
                y_mm += other.bottom - box.top
        name = unique(like.name, self._rack_names)
        rack = replace(like, id=self._new_id(), name=name, x_mm=x_mm, y_mm=y_mm)
        self._stand(rack)
        return rack

    def find_mount(
        self, model: DeviceType, racks: Iterable[int], position: int | None = None
    ) -> Mount | None:
        """In the first of the racks with room, at `position` if that is free."""
        for key in racks:
            rack = self.catalog.racks[self.racks[key].model]
            if model.built_in and position is not None:
                return Mount(key, position)
            if (
                rack.contents
                or model.budget_w > self._spare_w[key]
                or model.kg > self._spare_kg[key]
                or model.depth_mm > rack.depth_mm
            ):
                continue
            usual = list(preferred_positions(rack, model))
            for at in [position, *usual] if position in usual else usual:
                assert at is not None
                mount = Mount(key, at, model.usual_face)
                if not self._taken[key] & _bits(mount, model):
                    return mount
        return None

    def add_device(self, like: Device, mount: Mount | None) -> Device:
        name = unique(like.name, self._device_names)
        device = replace(like, id=self._new_id(), name=name, mount=mount)
        self.devices[device.id] = device
        self._device_names.add(name)
        if mount:
            model = self.catalog.devices[device.model]
            self._taken[mount.rack] |= _bits(mount, model)
            self._spare_w[mount.rack] -= model.budget_w
            self._spare_kg[mount.rack] -= model.kg
        return device

    def _new_id(self) -> int:
        self._next_id += 1
        return self._next_id - 1

    def _stand(self, rack: Rack) -> None:
        model = self.catalog.racks[rack.model]
        self.racks[rack.id] = rack
        self._rack_names.add(rack.name)
        self._taken[rack.id] = 0
        self._spare_w[rack.id] = rack.limit_w - model.power_w
        self._spare_kg[rack.id] = model.load_kg or float("inf")
        box = footprint_at(model, rack.x_mm, rack.y_mm, rack.facing)
        for cell in _cells(box):
            self._floor[cell].append(box)

    def _in_the_way(self, box: Box) -> Box | None:
        near = (other for cell in _cells(box) for other in self._floor.get(cell, ()))
        return next((other for other in near if other.overlaps(box)), None)


def _bits(mount: Mount, model: DeviceType) -> int:
    return ((1 << model.half_units) - 1) << mount.position


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for x in range(box.left // _CELL_MM, box.right // _CELL_MM + 1):
        for y in range(box.top // _CELL_MM, box.bottom // _CELL_MM + 1):
            yield x, y
