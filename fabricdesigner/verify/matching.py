"""Matching the devices and ports in the files with those of the plan."""

from collections import Counter, defaultdict

from fabricdesigner.basics.words import counted, listed, natural
from fabricdesigner.catalog.entry import NetworkProtocol
from fabricdesigner.exchange.importers.survey import Survey, SurveyedDevice, SurveyedLink
from fabricdesigner.exchange.port_names import port_series
from fabricdesigner.verify.names import PlannedNames
from fabricdesigner.verify.plan import NO_LANE, BuiltLink, PlannedPorts, PortAddress
from fabricdesigner.verify.unknown_ends import UnknownEnds

Spelling = tuple[str, NetworkProtocol | None, str]  # a model, a protocol and a port's name
CageLanes = list[tuple[str, int]]  # each cage and lane that a name could mean

_UNKNOWN_NAME = "the files give a port a name that its model does not have"
_UNKNOWN_SWITCH = "the ports are right, but a factory name does not tell which switch it is"


class Matching:
    """Finds the plan's id for each surveyed device, and the addresses of each surveyed link.

    Devices are matched by name, and the rest by their neighbours. Then the hosts' port names that
    the catalog does not know are learnt from where most hosts have them.
    """

    def __init__(self, plan: PlannedPorts, survey: Survey) -> None:
        self._plan, self._survey = plan, survey
        self.notes: list[str] = []
        self.devices: dict[SurveyedDevice, int] = {}
        self.unmatched: dict[int, SurveyedDevice] = {}
        self.to_panels: set[PortAddress] = set()  # ports whose cable is known only up to a panel
        self._taken_for: dict[SurveyedDevice, int] = {}  # by where they are plugged in
        self._learnt: dict[Spelling, CageLanes] = {}
        self._unsure: set[Spelling] = set()  # in doubt, and on too few hosts to be learnt
        self._places: dict[tuple[str, NetworkProtocol | None, bool, str], CageLanes] = {}
        self._by_name()
        self._by_neighbours()
        self._learn_host_ports()
        self.found = self._links()

    @property
    def unidentified(self) -> int:
        """The number of adapters that give no host's name and were taken for planned ones."""
        plan = self._plan
        return sum(
            key not in plan.switches and plan.design.devices[key].role != "site"
            for device, key in (self.devices | self._taken_for).items()
            if not device.named and not device.is_switch
        )

    def _by_name(self) -> None:
        """Match devices by name.

        Several surveyed devices may be one planned device, unless two of them use the same port.
        """
        names, claims = PlannedNames(self._plan.design, self._survey.devices), defaultdict(list)
        for device in self._survey.devices:
            if key := names.find(device):
                claims[key].append(device)
        shared = {
            device: key for key, alike in claims.items() if len(alike) > 1 for device in alike
        }
        ports = Counter(
            (shared[device], port)
            for link in (self._survey.links if shared else ())
            for device, port in ((link.a, link.a_port), (link.z, link.z_port))
            if device in shared
        )
        doubled = {key for (key, _), count in ports.items() if count > 1}
        for key, alike in claims.items():
            if key not in doubled:
                self.devices |= dict.fromkeys(alike, key)

    def _by_neighbours(self) -> None:
        """Match each other device with the one that most of its matched neighbours expect.

        This is repeated in rounds, because every match helps to identify more devices.
        """
        plan, devices = self._plan, self.devices
        waiting: dict[SurveyedDevice, list[SurveyedLink]] = defaultdict(list)
        for link in self._survey.links:
            if link.a not in devices:
                waiting[link.a].append(link.turned())
            if link.z not in devices:
                waiting[link.z].append(link)
        if waiting:
            self._guess_host_ports()
        taken, renamed = set(devices.values()), []

        while waiting:
            # A device's second choice counts if a stronger offer takes its first.
            offers = [
                (count, device, key)
                for device, links in waiting.items()
                for key, count in self._votes(device, links, taken).most_common(2)
            ]
            if not offers:
                break
            offers.sort(key=lambda offer: -offer[0])
            # Weak offers wait for the next round, when more neighbours are known.
            enough = offers[0][0] / 4
            for count, device, key in offers:
                if device in waiting and count >= enough and self._is_free(device, key, taken):
                    devices[device] = key
                    taken.add(key)
                    del waiting[device]
                    if device.named:
                        renamed.append(f"{device.name} as {plan.design.devices[key].name}")
        if renamed:
            how_many = counted(len(renamed), "device")
            self.notes.append(f"Matched {how_many} by neighbours, not by name: {listed(renamed)}.")
        self._learnt.clear()  # the guessed ports have served their purpose

    def _votes(
        self, device: SurveyedDevice, links: list[SurveyedLink], taken: set[int]
    ) -> Counter[int]:
        """Count the planned devices that a device's matched neighbours expect in its place."""
        votes: Counter[int] = Counter()
        if device.is_switch is False and not device.named:
            return votes  # an adapter with no host's name is judged later, link by link
        for link in links:
            if link.a in self.devices:
                peer = self._plan.peers.get(self._address(link.a, link.a_port, link.protocol))
                key = peer[0] if peer else None
                if key and self._is_free(device, key, taken) and self._could_be(device, key):
                    votes[key] += 1
        return votes

    def _is_free(self, device: SurveyedDevice, key: int, taken: set[int]) -> bool:
        """Whether a planned device can still be this one. Many single ports may be one switch."""
        return key not in taken or (_is_one_port(device) and key in self._plan.switches)

    def _could_be(self, device: SurveyedDevice, key: int) -> bool:
        is_site = self._plan.design.devices[key].role == "site"
        is_alike = device.is_switch in (None, key in self._plan.switches)
        return is_alike and not is_site and not device.is_panel

    def _is_panel(self, device: SurveyedDevice) -> bool:
        """Whether links pass through the device. An imported plan may have links that end on it."""
        if key := self.devices.get(device):
            design = self._plan.design
            return design.devices[key].role == "panel" and not design.device_links.get(key)
        return device.is_panel

    def _host_ports(self) -> list[tuple[Spelling, SurveyedLink]]:
        """Return each link of a matched host, with the host as end A, after its port's name."""
        plan, devices = self._plan, self.devices
        planned = plan.design.devices
        hosts = {
            one: planned[key].model for one, key in devices.items() if key not in plan.switches
        }
        ends = [link for link in self._survey.links if link.a in hosts]
        ends += [link.turned() for link in self._survey.links if link.z in hosts]
        ends = [link for link in ends if link.a_port not in link.a.unnamed_ports]
        return [((hosts[link.a], link.protocol, link.a_port), link) for link in ends]

    def _guess_host_ports(self) -> None:
        """Take adapters with unknown names for the rails, in name order.

        The guess is used only while devices are matched by their neighbours.
        """
        groups: dict[tuple[str, NetworkProtocol | None, str], set[str]] = defaultdict(set)
        for (model, protocol, name), _ in self._host_ports():
            groups[model, protocol, port_series(name)].add(name)
        for (model, protocol, _), names in groups.items():
            nics = self._plan.design.catalog.devices[model].nics
            ports = [self._plan.port_names[model, protocol, False].find(name) for name in names]
            serves = {(nic.cage, nic.lane) for nic in nics}
            if len(names) == len(nics) and not all(one and one[0][:2] in serves for one in ports):
                for name, nic in zip(sorted(names, key=natural), nics, strict=True):
                    self._learnt[model, protocol, name] = [(nic.cage, nic.lane)]

    def _learn_host_ports(self) -> None:
        """Learn what each unknown port name means: the port that it is on in most such hosts."""
        plan = self._plan
        votes: dict[Spelling, Counter[tuple[str, int]]] = defaultdict(Counter)
        for spelling, link in self._host_ports():
            counts = votes[spelling]
            if link.z in self.devices:
                peer = plan.peers.get(self._address(link.z, link.z_port, link.protocol))
                if peer and peer[0] == self.devices[link.a]:
                    counts[peer[1:]] += 1
        planned = {
            (plan.design.devices[key].model, cage, lane)
            for key, cage, lane in plan.peers
            if key not in plan.switches
        }
        # One unexpected name among mlx5_0, mlx5_3 and so on puts the whole series in doubt.
        doubted: set[Spelling] = set()
        for (model, protocol, name), counts in votes.items():
            ports = plan.port_names[model, protocol, False].find(name)
            kind = plan.design.catalog.devices[model]
            best = counts.most_common(1)[0][0] if counts else None
            is_nic = bool(ports and kind.rail_at(*ports[0][:2]))
            if best and not any(port[:2] == best for port in ports):
                unplanned = not any((model, *port[:2]) in planned for port in ports)
                is_unknown = unplanned and (not ports or counts[best] > 1)
                if is_unknown or (not is_nic and name.startswith(("mlx", "HCA"))):
                    doubted.add(
                        (model, protocol, port_series(name) if kind.rail_at(*best) else name)
                    )
        offers = sorted(
            (
                (-count, natural(spelling[2]), place, spelling)
                for spelling, counts in votes.items()
                if spelling in doubted or (*spelling[:2], port_series(spelling[2])) in doubted
                for place, count in counts.items()
            ),
            key=lambda offer: offer[:3],
        )
        taken: set[tuple[object, ...]] = set()
        for minus_count, _, place, spelling in offers:
            # Names that start alike come from one tool, so only one of them can mean this port.
            model, protocol, name = spelling
            key = (model, protocol, name[:2], place)
            if spelling in self._learnt or key in taken:
                continue
            if minus_count < -1:
                self._learnt[spelling] = [place]
                taken.add(key)
            elif all(
                one[:2] != place for one in plan.port_names[model, protocol, False].find(name)
            ):
                self._unsure.add(spelling)  # one host alone would only confirm itself
        if names := sorted({name for _, _, name in self._learnt}, key=natural):
            self.notes.append(
                f"Took {listed(names)} for the ports that they are on most hosts; a mistake "
                "repeated on most hosts would not show."
            )

    def _address(
        self, device: SurveyedDevice, name: str, protocol: NetworkProtocol | None
    ) -> PortAddress:
        """Return the address of a matched device's port."""
        plan, key = self._plan, self.devices[device]
        model = plan.design.devices[key].model
        if device.unnamed_ports and (clue := device.unnamed_ports.get(name)):
            # A plan that was imported from such files has its ports under their MACs.
            is_planned = clue == "MAC address" and (key, name, 0) in plan.peers
            return key, name, 0 if is_planned else NO_LANE
        places = self._learnt.get((model, protocol, name)) if self._learnt else None
        if places is None and self._unsure and (model, protocol, name) in self._unsure:
            return key, name, NO_LANE
        if places is None:
            split = key in plan.split
            if (places := self._places.get(known := (model, protocol, split, name))) is None:
                protocols: list[NetworkProtocol | None] = [protocol]
                if not protocol:
                    protocols = [plan.design.device_type(key).protocol, "infiniband"]
                names = [plan.port_names[model, one, split] for one in protocols]
                ports = [port for one in names for port in one.find(name)]
                # A switch's management port has another protocol than the switch.
                ports = ports or plan.port_names[model, None, split].find(name)
                places = self._places[known] = list(dict.fromkeys(port[:2] for port in ports))
        if len(places) == 1:
            return key, places[0][0], places[0][1]
        # swp1s1 is another lane in each mode, and the plan has the cage in one of them.
        for cage, lane in places:
            link = plan.links.get((key, cage, lane)) or plan.links.get((key, cage, 0))
            end = link and (link.a if link.a.device == key else link.z)
            ports = plan.names(key, protocol).find(name)
            if end and any(p.lane == lane and p.mode and p.mode.lanes == end.lanes for p in ports):
                return key, cage, lane
        return (key, *places[0]) if places else (key, name, NO_LANE)

    def _doubt(self, device: SurveyedDevice, name: str, protocol: NetworkProtocol | None) -> str:
        """Return why a port that has no address may be a planned one; empty if it cannot be."""
        if clue := device.unnamed_ports.get(name):
            return f"the cable reaches the right device, but its port is known only by its {clue}"
        key = self.devices[device]
        model = self._plan.design.device_type(key)
        # An imported model has only the ports that were in use, so swp9 beside swp8 is another.
        lacks_ports = not any(bank.modes for bank in model.banks)
        is_another = lacks_ports and port_series(name) in self._plan.names(key, None).series
        return (
            "" if is_another and (model.key, protocol, name) not in self._unsure else _UNKNOWN_NAME
        )

    def _links(self) -> list[BuiltLink]:
        """Return the survey's links by address. A device with no match gets a negative id."""
        devices, ids = self.devices, dict[SurveyedDevice, int]()
        doubts: dict[PortAddress, str] = {}

        def address(
            device: SurveyedDevice, name: str, protocol: NetworkProtocol | None
        ) -> PortAddress:
            if device not in devices:
                self.unmatched[ids.setdefault(device, -1 - len(ids))] = device
                return ids[device], name, NO_LANE
            port = self._address(device, name, protocol)
            if port[2] == NO_LANE and (doubt := self._doubt(device, name, protocol)):
                doubts[port] = doubt
            return port

        plan, found = self._plan, list[BuiltLink]()
        panels = set(filter(self._is_panel, self._survey.devices))
        unsure = {one for one, key in devices.items() if key in plan.switches and _is_one_port(one)}
        if len(keys := {devices[one] for one in unsure}) == 1:
            name, unsure = plan.design.devices[keys.pop()].name, set()
            self.notes.append(f"Took the switch that has a factory name for {name}, by its ports.")
        for link in self._survey.links:
            a = address(link.a, link.a_port, link.protocol)
            z = address(link.z, link.z_port, link.protocol)
            if link.a in panels or link.z in panels:
                near = [end for end, one in ((a, link.a), (z, link.z)) if one not in panels]
                if all(end in plan.peers or end in doubts for end in near):
                    self.to_panels.update(near)
                    continue
            doubt = _UNKNOWN_SWITCH if link.a in unsure or link.z in unsure else ""
            found.append(BuiltLink(a, z, link.gbps, link.lost_planes, doubt))
        if ids or doubts:
            strangers = [min(one.a[0], one.z[0]) for one in found]
            UnknownEnds(plan, found, self.unmatched, doubts).settle()
            for key, one in zip(strangers, found, strict=True):
                if key < 0 < min(one.a[0], one.z[0]):
                    self._taken_for[self.unmatched[key]] = one.z[0]
        return found


def _is_one_port(device: SurveyedDevice) -> bool:
    """Whether it is a new device on every link, as one with a factory name in a brief table is."""
    return not device.named and not device.identity
