"""Each plane of each network as a graph of switches, with its hosts as weights."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import networkx as nx

from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.model.design import TIERS, Device


@dataclass
class Plane:
    """As cabled. Hosts never forward, so they are not in the graph."""

    network: str
    number: int
    switches: dict[int, Device] = field(default_factory=dict)
    hosts: dict[int, Counter[int]] = field(default_factory=dict)  # ports by switch and rail
    host_gbps: Counter[int] = field(default_factory=Counter)  # leaving out managers' own cages
    # Between switches, both ways round.
    links: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    gbps: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    site_links: int = 0

    def tier(self, switch: int) -> int:
        return TIERS[self.switches[switch].role]

    @cached_property
    def twins(self) -> list[list[int]]:
        """Switches with the same neighbours at the same speeds, which can be treated as one."""
        classes: dict[object, list[int]] = {}
        for switch in self.switches:
            classes.setdefault(frozenset(self.gbps[switch].items()) or switch, []).append(switch)
        return list(classes.values())

    @cached_property
    def twin_class(self) -> dict[int, int]:
        return {switch: at for at, members in enumerate(self.twins) for switch in members}

    @cached_property
    def folded(self) -> "nx.Graph[int]":
        """The graph with each class of twins as one node."""
        graph: nx.Graph[int] = nx.Graph()
        graph.add_nodes_from(range(len(self.twins)))
        of = self.twin_class
        for at, members in enumerate(self.twins):
            graph.add_edges_from(
                (at, other) for other in {of[far] for far in self.gbps[members[0]]}
            )
        return graph

    @cached_property
    def islands(self) -> list[list[int]]:
        """The connected sets of switches that have hosts, the one with the most first."""
        found = [
            sorted(switch for at in classes for switch in self.twins[at])
            for classes in nx.connected_components(self.folded)
        ]
        ports = {
            island[0]: sum(self.hosts[s].total() for s in island if s in self.hosts)
            for island in found
        }
        return sorted((one for one in found if ports[one[0]]), key=lambda one: -ports[one[0]])


def planes_of(table: LinkTable) -> list[Plane]:
    design = table.design
    planes: dict[tuple[str, int], Plane] = {}
    plane_of: dict[int, Plane] = {}
    for device in design.devices.values():
        if device.role in TIERS:
            key = (device.network, device.plane)
            if key not in planes:
                planes[key] = Plane(*key)
            planes[key].switches[device.id] = device
            plane_of[device.id] = planes[key]
    # A link of unknown speed counts as a usual one, so that ratios still hold.
    known = Counter(port.gbps for port in table.ports if port.gbps)
    usual = known.most_common(1)[0][0] if known else 1
    # What matters of a port here; a switch's data ports are all alike but for their speed.
    traits = [
        (
            port.forwards,
            port.gbps or usual,
            port.rail,
            port.cage.bank.use,
            port.model.kind == "site",
        )
        for port in table.ports
    ]
    kinds = list(dict.fromkeys(traits))
    kind_of = [kinds.index(one) for one in traits]
    a_forwards = [port.forwards for port in table.ports]
    bundles = Counter(
        (a if a_forwards[a_port] else 0, kind_of[a_port], z, kind_of[z_port])
        for a, a_port, z, z_port in zip(
            table.a.device, table.a.port, table.z.device, table.z.port, strict=True
        )
    )
    for (a, a_kind, z, z_kind), count in bundles.items():
        if not kinds[z_kind][0]:
            a, a_kind, z, z_kind = z, z_kind, a, a_kind
        forwards, gbps, rail, _, is_site = kinds[a_kind]
        plane = plane_of.get(z) if kinds[z_kind][0] else None
        if plane is None:
            continue
        if is_site:
            plane.site_links += count
        elif not forwards:
            plane.hosts.setdefault(z, Counter())[rail] += count
            plane.host_gbps[z] += 0 if kinds[z_kind][3] == "manager" else gbps * count
        elif plane_of.get(a) is plane and a != z:
            plane.links[a][z] = plane.links[z][a] = plane.links[a].get(z, 0) + count
            plane.gbps[a][z] = plane.gbps[z][a] = plane.gbps[a].get(z, 0) + gbps * count
    return [planes[key] for key in sorted(planes)]
