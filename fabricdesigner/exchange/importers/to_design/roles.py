"""Which devices are switches, and their tiers, networks and planes, from how they are linked."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import networkx as nx

from fabricdesigner.basics.words import natural
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.catalog.entry import NetworkProtocol
from fabricdesigner.exchange.importers.survey import Survey, SurveyedDevice, SurveyedLink
from fabricdesigner.exchange.port_names import PortNameIndex
from fabricdesigner.model.blueprint import NETWORKS
from fabricdesigner.model.objects.equipment import TIERS

_TIER_WORDS = {"core": r"core|super.?spine", "spine": r"spine|aggr", "leaf": r"leaf|\btor(\b|\d)"}
_HOST_WORDS = re.compile(r"server|host|node|compute|gpu|dgx|storage|service|manager|pdu", re.I)
_SWITCH_NAME = re.compile(r"sw(itch|\b|\d)", re.I)
_SWITCH_PORT = re.compile(r"(swp|sw\d+p|ethernet|[a-z]{0,3}-?\d+/\d+[/\d:]*$|blade)", re.I)
_HOST_PORT = re.compile(
    r"mlx\d|hca|ib[ps\d]|ib port|en[ops]\d|eth\d+$|rail|nic|osfp|bmc|slot\d", re.I
)
_MANAGEMENT_PORT = re.compile(
    r"(eth0|mgmt ?\d*|management ?\d*|ma1|bmc|ipmi|idrac|ilo|oob\w*"
    r"|(em|me|fxp)0|re\d:mgmt-\d)$",
    re.I,
)
_SUBNET_PORT = re.compile(r"mlx\d_|hca-|ib[ps\d ]|sw\d+p\d", re.I)
_MOST_HOST_PORTS = 16


class LinkFromEnd(NamedTuple):
    """A link as one of its ends sees it."""

    port: str
    far: SurveyedDevice
    far_port: str
    link: SurveyedLink


class RoleGuesser:
    """Sets the role, network and plane of the survey's devices, where the files state none.

    An island is a group of switches that are linked to one another.
    """

    def __init__(
        self, survey: Survey, known: dict[SurveyedDevice, DeviceType], port_names: PortNameIndex
    ) -> None:
        self._known, self._port_names = known, port_names
        self.ends: dict[SurveyedDevice, list[LinkFromEnd]] = {
            device: [] for device in survey.devices
        }
        for link in survey.links:
            self.ends[link.a].append(LinkFromEnd(link.a_port, link.z, link.z_port, link))
            self.ends[link.z].append(LinkFromEnd(link.z_port, link.a, link.a_port, link))
        self.protocols: dict[SurveyedDevice, NetworkProtocol] = {}
        self._find_switches()
        self.hosts: dict[SurveyedDevice, list[LinkFromEnd]] = defaultdict(list)  # by switch
        graph: nx.Graph[SurveyedDevice] = nx.Graph()
        for device, ends in self.ends.items():
            if device.is_switch and device.role != "site":
                graph.add_node(device)
                for one in (one for one in ends if self.forwards(device, one.port)):
                    if not self.forwards(one.far, one.far_port):
                        self.hosts[device].append(one)
                    elif one.far.role != "site" and one.far is not device:
                        graph.add_edge(device, one.far)
        order = {device: at for at, device in enumerate(survey.devices)}
        islands = [sorted(one, key=order.__getitem__) for one in nx.connected_components(graph)]
        for island in islands:
            self._give_tiers(island, graph)
        self._give_networks(islands)

    def forwards(self, device: SurveyedDevice, port: str) -> bool:
        """Whether this is a data port of a switch, not a management port or a host's port."""
        if not device.is_switch:
            return False
        model = self._known.get(device)
        if model and port in model.cages:
            return model.cages[port].bank.forwards
        return not _is_for_management(port)

    def _find_switches(self) -> None:
        """Decide which devices are switches, using the most reliable evidence first."""
        for device, ends in self.ends.items():
            stated, model = device.role.casefold(), self._known.get(device)
            if stated in ("exit", "site"):
                device.role, device.is_switch = "site", True
            elif model:
                device.is_switch = model.kind in ("switch", "site")
                device.role = "site" if model.kind == "site" else device.role
            elif device.is_switch is not None:
                continue
            elif _tier_in(stated) or "switch" in stated or _HOST_WORDS.search(stated):
                device.is_switch = bool(_tier_in(stated)) or "switch" in stated
            elif any(_HOST_PORT.match(one.port) and one.port != "eth0" for one in ends):
                device.is_switch = False
            elif _tier_in(device.name) or len(ends) > _MOST_HOST_PORTS:
                device.is_switch = True
            elif _HOST_WORDS.search(device.name) or all(
                _MANAGEMENT_PORT.match(e.port) for e in ends
            ):
                device.is_switch = False
            elif _SWITCH_NAME.search(device.name) or (
                not device.joined_ports and any(_SWITCH_PORT.match(e.port) for e in ends)
            ):
                device.is_switch = True
        # Of two that nothing tells apart, the one with more links is the switch.
        for device in sorted(self.ends, key=lambda one: -len(self.ends[one])):
            if device.is_switch is None:
                device.is_switch = any(not one.far.is_switch for one in self.ends[device])

    def _give_tiers(self, island: list[SurveyedDevice], graph: "nx.Graph[SurveyedDevice]") -> None:
        """Set each switch's tier by its distance from the leaves, which have the hosts."""
        hosts = {device: len(self.hosts[device]) for device in island}
        stated = {device: _tier_in(device.role) or _tier_in(device.name) for device in island}
        # A manager or two on a spine does not make it a leaf.
        leaves = []
        for device in island:
            most_nearby = max((hosts[far] for far in graph[device]), default=0)
            if stated[device] == "leaf" or (not stated[device] and 4 * hosts[device] > most_nearby):
                leaves.append(device)
        if not leaves:
            near = nx.single_source_shortest_path_length(graph, island[0])
            sides = [[device for device in island if near[device] % 2 == odd] for odd in (0, 1)]
            leaves = max(sides, key=len)
        uplinks = {frozenset(graph[leaf]) for leaf in leaves}
        for depth, layer in enumerate(nx.bfs_layers(graph, leaves)):
            for device in layer:
                above = frozenset(graph[device])
                is_empty_leaf = depth == 2 and any(above <= other for other in uplinks)
                guess = "leaf" if is_empty_leaf else list(TIERS)[min(depth, 2)]
                device.role = stated[device] or guess

    def _give_networks(self, islands: list[list[SurveyedDevice]]) -> None:
        """Set the network, plane and protocol of each island.

        Where the hosts' models do not tell, the compute network is the island with the most host
        bandwidth, and any island that is cabled just like it.
        """
        hosts = [[one for device in island for one in self.hosts[device]] for island in islands]
        weights = [sum(one.link.gbps or 100 for one in attached) for attached in hosts]
        compute: tuple[object, ...] = ()
        names: set[str] = set()
        planes: Counter[str] = Counter()
        for at in sorted(range(len(islands)), key=lambda at: -weights[at]):
            island, attached = islands[at], hosts[at]
            protocol = self._protocol(island)
            ports = Counter(one.far_port for one in attached)
            stem = re.sub(r"\d+", "", ports.most_common(1)[0][0]) if ports else ""
            flat = all(device.role == "leaf" for device in island)
            kind = (protocol, stem, flat or len(ports))
            uses = Counter(self._use(one, protocol) for one in attached[:2000])
            network, plane = uses.most_common(1)[0][0] if uses else ("", 1)
            if not network:
                alike = kind == compute or (names & ports.keys() and compute[0] == protocol)
                network = "storage" if protocol == "infiniband" else "inband"
                network = "compute" if alike or not compute or not ports else network
            if network == "compute":
                compute, names = compute or kind, names | ports.keys()
            elif not flat:
                planes[network] += 1
                plane = planes[network]
            for device in island:
                model = self._known.get(device)
                self.protocols[device] = (model and model.protocol) or protocol
                device.network = device.network if device.network in NETWORKS else network
                device.plane = max(device.plane, 0) or plane

    def _protocol(self, island: list[SurveyedDevice]) -> NetworkProtocol:
        """Return an island's protocol: from its models, its links, or else from names."""
        for device in island:
            if (model := self._known.get(device)) and model.protocol:
                return model.protocol
        ends = [
            one for device in island for one in self.ends[device] if self.forwards(device, one.port)
        ]
        if stated := next((one.link.protocol for one in ends if one.link.protocol), None):
            return stated
        if any(one.port.startswith(("swp", "Ethernet")) for one in ends):
            return "ethernet"
        subnet = any(_SUBNET_PORT.match(one.far_port) for one in ends) or any(
            re.search(r"(?<![A-Za-z])(IB|ib)|IB\d|QM\d", f"{device.name} {device.model}")
            for device in island
        )
        return "infiniband" if subnet else "ethernet"

    def _use(self, one: LinkFromEnd, protocol: NetworkProtocol) -> tuple[str, int]:
        """Return the network and plane that a host's port is meant for; no network if unknown."""
        model = self._known.get(one.far)
        ports = self._port_names[model.key, protocol, False].find(one.far_port) if model else []
        if not model or not ports:
            is_oob = _MANAGEMENT_PORT.match(one.far_port) and one.far_port != "eth0"
            return ("oob" if is_oob else ""), _stated_plane(one.far, one.far_port)
        at_speed = (port for port in ports if port.mode and port.mode.gbps == one.link.gbps)
        cage, lane, mode = next(at_speed, ports[0])
        use, rail = model.cages[cage].bank.use, model.rail_at(cage, lane)
        plane = (lane - model.nics[rail - 1].lane) // mode.lanes + 1 if rail and mode else 1
        return (use if use in NETWORKS else ""), plane


@lru_cache(maxsize=4096)
def _is_for_management(port: str) -> bool:
    return bool(_MANAGEMENT_PORT.match(port))


def _stated_plane(host: SurveyedDevice, port: str) -> int:
    """Return a port's place among those that a sheet gives the same rail, which is its plane."""
    if port not in host.port_rails:
        return 1
    alike = (one for one, rail in host.port_rails.items() if rail == host.port_rails[port])
    return sorted(alike, key=natural).index(port) + 1


def _tier_in(text: str) -> str:
    """Return the tier that a name or role mentions; empty for none."""
    return next((tier for tier, words in _TIER_WORDS.items() if re.search(words, text, re.I)), "")
