"""Each link's cages, lanes and speed on the models that were chosen."""

from collections import defaultdict
from itertools import product

from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import CageMode, DeviceType
from fabricdesigner.catalog.entry import NetworkProtocol
from fabricdesigner.catalog.speeds import pairings
from fabricdesigner.exchange.importers.survey import SurveyedDevice, SurveyedLink
from fabricdesigner.exchange.importers.to_design.roles import RoleGuesser
from fabricdesigner.exchange.port_names import ModelPort, PortNameIndex
from fabricdesigner.model.ports import lane_mask

ModePairs = list[tuple[CageMode, CageMode]]
_PortChoices = dict[str, list[ModelPort]]  # what each of a device's port names can mean
_CabledPorts = tuple[tuple[str, NetworkProtocol | None], ...]  # each name, with its link's protocol


class PortResolver:
    """Finds the cage, lane and mode that each port name means on a catalog model.

    A generic model needs none of this, as it has a cage for every name.
    """

    def __init__(
        self,
        roles: RoleGuesser,
        known: dict[SurveyedDevice, DeviceType],
        port_names: PortNameIndex,
        catalog: Catalog,
    ) -> None:
        self._roles, self._known, self._catalog = roles, known, catalog
        self._port_names = port_names
        self._choices: dict[SurveyedDevice, _PortChoices] = {}
        # Most devices are cabled like many others, so each of these is worked out once.
        self._fitted: dict[tuple[str, bool, _CabledPorts], _PortChoices | str] = {}
        self._best: dict[tuple[object, ...], tuple[int, int]] = {}
        # By device and cage: the mode, once a link has decided it.
        self._modes: dict[tuple[SurveyedDevice, str], CageMode | None] = {}
        self._cabled: dict[tuple[int, int, NetworkProtocol | None], ModePairs] = {}
        # By device: why it cannot be the model that the files name.
        self.incompatible: dict[SurveyedDevice, str] = {}
        for device, model in known.items():
            if why := self._fit(device, model):
                self.incompatible[device] = why

    def protocol(self, link: SurveyedLink) -> NetworkProtocol | None:
        roles = self._roles
        for device, port in ((link.a, link.a_port), (link.z, link.z_port)):
            if (protocol := roles.protocols.get(device)) and roles.forwards(device, port):
                return protocol
        return link.protocol

    def _fit(self, device: SurveyedDevice, model: DeviceType) -> str:
        """Record what each of a device's port names can mean; return why not, if one cannot."""
        ends = self._roles.ends[device]
        whole = max(self._port_names[model.key, model.protocol, False].numbers.values(), default=0)
        numbers = [int(one.port) for one in ends if one.port.isdecimal() and len(one.port) < 4]
        split = (
            model.protocol == "infiniband" and max([device.port_count - 1, *numbers]) > whole + 8
        )
        cabled = tuple((one.port, self.protocol(one.link)) for one in ends)
        if (key := (model.key, split, cabled)) not in self._fitted:
            self._fitted[key] = self._choices_on(model, split, cabled)
        if isinstance(choices := self._fitted[key], str):
            return choices
        self._choices[device] = choices
        return ""

    def _choices_on(
        self, model: DeviceType, split: bool, cabled: _CabledPorts
    ) -> _PortChoices | str:
        """Return what each port name can mean on a model, or else why the names do not fit it."""
        cages: dict[str, _PortChoices] = defaultdict(dict)
        for name, protocol in cabled:
            if not (ports := self._port_names[model.key, protocol, split].find(name)):
                return f"has no port '{name}'"
            cages[ports[0].cage][name] = [port for port in ports if port.cage == ports[0].cage]
        choices = {}
        for cage, named in cages.items():
            offered = model.cages[cage].bank.modes or (None,)
            modes = [mode for mode in offered if _all_apart(named, mode)]
            if not modes:
                return f"cannot run the ports {', '.join(named)} together"
            for name, ports in named.items():
                choices[name] = [port for port in ports if port.mode in modes]
        return choices

    def resolve(self, link: SurveyedLink) -> tuple[ModelPort, ModelPort, int]:
        """Choose both ports of a link, and return them with the link's speed.

        That is the stated speed if both ports offer it, and else the best speed that they share.
        """
        a, z = self._candidates(link.a, link.a_port), self._candidates(link.z, link.z_port)
        one, other = self._best_pair(link, a, z) if len(a) * len(z) > 1 else (a[0], z[0])
        self._modes[link.a, one.cage], self._modes[link.z, other.cage] = one.mode, other.mode
        speeds = [port.mode.gbps for port in (one, other) if port.mode]
        return one, other, min(speeds) if speeds else link.gbps

    def _best_pair(
        self, link: SurveyedLink, a: list[ModelPort], z: list[ModelPort]
    ) -> tuple[ModelPort, ModelPort]:
        """Return the two ports whose modes suit each other and the link best."""
        cabled = self._pairings(link, a[0], z[0])

        def rank(places: tuple[int, int]) -> tuple[object, ...]:
            both = (a[places[0]].mode, z[places[1]].mode)
            modes = [mode for mode in both if mode]
            return (
                len({mode.gbps for mode in modes}) > 1,
                bool(link.gbps) and any(mode.gbps != link.gbps for mode in modes),
                any(m and n and m.lanes != n for m, n in zip(both, link.lanes, strict=True)),
                cabled.index(both) if both in cabled else len(cabled),
            )

        offered = [id(port.mode) for port in a + z]
        key = (link.gbps, link.lanes, id(cabled) if cabled else 0, len(a), *offered)
        if key not in self._best:
            self._best[key] = min(product(range(len(a)), range(len(z))), key=rank)
        at_a, at_z = self._best[key]
        return a[at_a], z[at_z]

    def _candidates(self, device: SurveyedDevice, name: str) -> list[ModelPort]:
        """Return the ports that a name can still mean, given the mode that its cage has."""
        ports = self._choices.get(device, {}).get(name) or [ModelPort(name, 0, None)]
        fixed = self._modes.get((device, ports[0].cage))
        return [port for port in ports if port.mode is fixed] if fixed else ports

    def _pairings(self, link: SurveyedLink, a: ModelPort, z: ModelPort) -> ModePairs:
        """Return the pairs of modes that the catalog can cable between two cages, best first."""
        if not a.mode or not z.mode:
            return []
        banks = self._known[link.a].cages[a.cage].bank, self._known[link.z].cages[z.cage].bank
        protocol = self.protocol(link)
        if (key := (id(banks[0]), id(banks[1]), protocol)) not in self._cabled:
            self._cabled[key] = list(pairings(self._catalog, *banks, protocol))
        return self._cabled[key]


def _all_apart(named: dict[str, list[ModelPort]], mode: CageMode | None) -> bool:
    """Whether this mode has all the named ports, with no lane used twice."""
    used = 0
    for ports in named.values():
        port = next((port for port in ports if port.mode is mode), None)
        mask = lane_mask(port.lane, mode.lanes if mode else 1) if port else 0
        if not mask or mask & used:
            return False
        used |= mask
    return True
