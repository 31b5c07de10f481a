"""A design's links as integer columns, which every solver reads in place of the objects."""

from typing import NamedTuple

from fabricdesigner.catalog.devices import Cage, DeviceType
from fabricdesigner.model.design import Design, End, Link


class PortKind(NamedTuple):
    """All that is the same for this port on every device of a model."""

    model: DeviceType
    cage: Cage
    lane: int
    lanes: int
    gbps: int
    forwards: bool  # a switch's data port, not a host's
    rail: int
    alike: int  # equal for ports that differ only in which cage of their bank they are in


class Ends(NamedTuple):
    """One end of every link."""

    device: list[int]
    cage: list[int]  # into LinkTable.cage_device and cage_port
    port: list[int]  # into LinkTable.ports


class LinkTable:
    """Rows are in order of link id."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.ids = sorted(design.links)
        self.links: list[Link] = [design.links[key] for key in self.ids]
        self.ports: list[PortKind] = []
        self.cage_device: list[int] = []
        self.cage_port: list[int] = []  # the first port seen in it
        self._models = {key: device.model for key, device in design.devices.items()}
        self._cages: dict[tuple[int, str], int] = {}
        self._ports: dict[tuple[str, str, int, int, int], int] = {}
        self._alike: dict[tuple[int, str, int, int, int], int] = {}
        gbps = [link.gbps for link in self.links]
        self.a = self._ends([link.a for link in self.links], gbps)
        self.z = self._ends([link.z for link in self.links], gbps)

    def _ends(self, ends: list[End], speeds: list[int]) -> Ends:
        models, cages, ports = self._models, self._cages, self._ports
        cage_column, port_column = [], []
        for end, gbps in zip(ends, speeds, strict=True):
            device, name = end.device, end.cage
            key = (models[device], name, end.lane, end.lanes, gbps)
            port = ports.get(key)
            if port is None:
                port = ports[key] = self._add_port(*key)
            cage = cages.get((device, name))
            if cage is None:
                cage = cages[device, name] = len(cages)
                self.cage_device.append(device)
                self.cage_port.append(port)
            cage_column.append(cage)
            port_column.append(port)
        return Ends([end.device for end in ends], cage_column, port_column)

    def _add_port(self, key: str, name: str, lane: int, lanes: int, gbps: int) -> int:
        model = self.design.catalog.devices[key]
        cage = model.cages[name]
        traits = (id(cage.bank), key, lane, lanes, gbps)
        alike = self._alike.setdefault(traits, len(self._alike))
        forwards = cage.bank.forwards and model.kind == "switch"
        rail = model.rail_at(name, lane)
        self.ports.append(PortKind(model, cage, lane, lanes, gbps, forwards, rail, alike))
        return len(self.ports) - 1
