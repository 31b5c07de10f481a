"""The fabric file of ibsim, on which the real subnet manager can judge a design."""

import re
from collections import defaultdict

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.model.design import Design, End
from fabricdesigner.model.ports import cage_of, forwards, link_network, link_protocol, port_name

_NAME_LENGTH = 63
# ibsim 0.10 knows no faster link, and runs one that it does not know at its slowest.
_SPEED = "# lid 0 4xHDR"

Node = tuple[int, str]  # a device, and the adapter in it if it is a host


def ibsim_text(design: Design) -> str:
    """Every InfiniBand link. The tools attach at the first record, and see only its subnet."""
    links = [link for link in design.links.values() if link_protocol(design, link) == "infiniband"]
    links = [one for one in links if design.device_type(one.z.device).kind != "site"]
    if not links:
        raise FabricError("ibsim simulates InfiniBand, and this design has no InfiniBand link")
    links.sort(key=lambda link: (link_network(design, link)[0] != "compute", link.id))
    split = {
        end.device
        for link in links
        for end in (link.a, link.z)
        if _is_split(design, end, link.gbps)
    }
    names = _Names(design)
    records: dict[Node, dict[int, tuple[Node, int]]] = defaultdict(dict)
    for link in links:
        a, z = (_port(design, end, link.gbps, end.device in split) for end in (link.a, link.z))
        records[a[0]][a[1]] = z
        records[z[0]][z[1]] = a
    blocks = []
    for node, ports in records.items():
        model = design.device_type(node[0])
        kind = "Hca 1" if node[1] else f"Switch {_port_count(model, node[0] in split)}"
        lines = [f'{kind} "{names.of(node)}"']
        lines += [
            f'[{n}] "{names.of(far)}"[{at}] {_SPEED}' for n, (far, at) in sorted(ports.items())
        ]
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def _is_split(design: Design, end: End, gbps: int) -> bool:
    cage = cage_of(design, end)
    mode = cage.mode(end.lanes, gbps)
    return bool(mode and cage.bank.forwards and mode.ports > cage.bank.modes[0].ports)


def _cage_ports(model: DeviceType, split: bool) -> dict[str, int]:
    """One split cage renumbers the whole switch, as the split-ready profile does."""
    return {
        name: max((mode.ports for mode in cage.bank.modes[: None if split else 1]), default=1)
        for name, cage in model.cages.items()
        if cage.bank.forwards
    }


def _port_count(model: DeviceType, split: bool) -> int:
    return sum(_cage_ports(model, split).values())


def _port(design: Design, end: End, gbps: int, split: bool) -> tuple[Node, int]:
    model = design.device_type(end.device)
    if not forwards(design, end):
        rail = model.rail_at(end.cage, end.lane)
        return (end.device, (rail and model.nics[rail - 1].rdma) or port_name(design, end, gbps)), 1
    before = 0
    for name, ports in _cage_ports(model, split).items():
        if name == end.cage:
            break
        before += ports
    lanes = max((mode.ports * mode.lanes for mode in model.cages[end.cage].bank.modes), default=1)
    return (end.device, ""), before + end.lane * ports // lanes + 1


class _Names:
    """Unique, short, and free of what would end a name in this format."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._given: dict[Node, str] = {}
        self._taken: set[str] = set()

    def of(self, node: Node) -> str:
        if node not in self._given:
            words = (self._design.devices[node[0]].name, node[1])
            name = " ".join(re.sub(r'[^!-~]|["#@\\]', "_", word) for word in words if word)
            if len(name) > _NAME_LENGTH or name in self._taken:
                tail = f"~{len(self._given)}"
                name = name[: _NAME_LENGTH - len(tail)] + tail
            self._given[node] = name
            self._taken.add(name)
        return self._given[node]
