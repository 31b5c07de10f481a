"""Fills the templates in for one export, and keeps what the user must be told about it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from msgspec.structs import replace

from fabricdesigner.analysis.address_plan import AddressPlan
from fabricdesigner.analysis.addresses.planning import address_plan
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import listed
from fabricdesigner.documents.configurations.devices import ConfiguredDevices
from fabricdesigner.documents.configurations.headers import CHECKED_RELEASES, header_lines
from fabricdesigner.documents.configurations.model_ports import PORT_PATTERNS, is_ethernet_switch
from fabricdesigner.documents.configurations.roce import roce_settings
from fabricdesigner.documents.configurations.safe_text import plain_text
from fabricdesigner.documents.configurations.sandbox import TemplateRunner
from fabricdesigner.documents.configurations.variables import DeviceValues
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.scope import scope_words
from fabricdesigner.exchange.exporters.tool_names import note_rewritten
from fabricdesigner.model.objects.equipment import Device
from fabricdesigner.model.settings import Addressing

_IN_LINUX = ("frr", "containerlab")
_DEFAULT_POOLS = "The design has no [addressing], so the addresses are from the default pools."
_GUESSED_ADAPTERS = "The RDMA names in NCCL_IB_HCA are guessed. Check them with ibdev2netdev."


class ConfigurationWriter:
    """Gives the text of each file of one format, and afterwards the notes about them all."""

    def __init__(self, handover: Handover, format: str) -> None:
        self.handover, self.format = handover, format
        design = handover.design
        self.devices = ConfiguredDevices(design, _plan_of(handover))
        self._release = release = tuple(
            map(int, (design.addressing or Addressing()).cumulus.split(".")[:2])
        )
        self._runner = TemplateRunner()
        self._common = {
            "design": plain_text(design.name),
            "release": release,
            "roce": roce_settings(),
        }
        self._cautions = [] if design.addressing else [_DEFAULT_POOLS]
        if format == "cumulus":
            self._cautions.append(_release_caution(release))
        self._without_speeds: dict[str, None] = {}  # models
        self._written: dict[int, Device] = {}
        self._guessed: dict[str, dict[str, None]] = defaultdict(dict)  # ports' names, by model

    def in_scope(self, devices: Iterable[Device]) -> list[Device]:
        """Return those of these switches or hosts that the export's scope takes in."""
        if self.handover.whole:
            return list(devices)
        extent, switches = self.handover.extent, self.devices.plan.switches
        # A network's scope holds the switches of other networks that it manages.
        networks = {leg.network for leg in extent.legs}
        return [
            one
            for one in devices
            if one.id in extent.devices
            and (one.id not in switches or one.id in extent.to_mount or one.network in networks)
        ]

    def nothing_to_write(self, what: str) -> FabricError:
        scope = self.handover.options.scope
        where = "this design" if self.handover.whole else f"the scope ({scope_words(scope)})"
        return FabricError(f"{where} has no {what}, so there is nothing to write as {self.format}")

    def device_text(
        self, template: str, device: Device, links: Container[int] | None = None
    ) -> str:
        """Return a template's text for a device. With `links`, it has only the ports of those."""
        values, cautions = self.devices.values(device, links), []
        self._written[device.id] = device
        if guessed := self._guessed_ports(device, values):
            self._guessed[device.model] |= dict.fromkeys(guessed)
            cautions.append(
                f"These interface names are guessed: {listed(guessed, 16)}. "
                "Check them on the device."
            )
        if self.format in PORT_PATTERNS and not all(one.lanes for one in values.ports):
            self._without_speeds[device.model] = None
            cautions.append("Some ports lack their speed and breakout, as their cages are unknown.")
        if self._names_adapters and device.id in self.devices.guessed_adapters:
            cautions.append(_GUESSED_ADAPTERS)
        role = f"{values.network} {values.role}".strip()
        what = f"{values.name}: {role}, {values.model}"
        if values.rack:
            what += f", rack {values.rack}"
        return self.text(template, what, {"device": values}, cautions)

    def text(
        self,
        template: str,
        what: str,
        variables: Mapping[str, object],
        cautions: Iterable[str] = (),
    ) -> str:
        """Return a template's text, with a header that starts with `what`."""
        is_own, stamp = self._runner.has_run_own, self.handover.stamp
        header = header_lines(stamp, what, self.format, is_own, [*self._cautions, *cautions])
        text = self._runner.text(template, {**self._common, **variables, "header": header})
        # Only running a template shows whether one of the user's own is among its parts.
        if self._runner.has_run_own != is_own:
            return self.text(template, what, variables, cautions)
        return text

    @property
    def _names_adapters(self) -> bool:
        return self.format not in _IN_LINUX

    def _guessed_ports(self, device: Device, values: DeviceValues) -> list[str]:
        if device.id not in self.devices.plan.switches:
            guessed = self.devices.guessed_ports.get(device.id, [])
            if self.format == "nccl":
                return [name for name in guessed if name == values.control_interface]
            return [] if self.format == "containerlab" else guessed
        if self.format == "frr":
            return [one.linux_name for one in values.ports if one.linux_name != one.label]
        pattern = PORT_PATTERNS.get(self.format)
        return [x.name for x in values.ports if not pattern.fullmatch(x.name)] if pattern else []

    def give_notes(self) -> None:
        """Tell the user what was assumed in the files that have been written."""
        design, devices = self.handover.design, self.devices

        def models(keys: Iterable[str]) -> str:
            return listed([f"'{design.catalog.devices[key].name}'" for key in dict.fromkeys(keys)])

        if design.addressing is None:
            give_note(
                f"{_DEFAULT_POOLS} To choose them, and to hold them at issue, use Design > Address "
                "settings, or add that table to the blueprint."
            )
        for problem in devices.plan.problems:
            give_note(problem.message)
        if self.format == "cumulus" and not _is_checked(self._release):
            give_note(self._cautions[-1])
        if self._guessed:
            names = listed(list(dict.fromkeys(x for one in self._guessed.values() for x in one)))
            has_hosts = not self._written.keys() <= devices.plan.switches.keys()
            give_note(
                f"The interface names of {models(self._guessed)} are not known, so they are "
                f"guessed as {names}. Rename them in the files"
                + (", or add os_names to the catalog." if has_hosts else ".")
            )
        if self._without_speeds:
            give_note(
                f"The cages of {models(self._without_speeds)} are not known, so speeds and "
                "breakouts are left out. Add them to the files, or choose a catalog model."
            )
        if self._names_adapters and devices.guessed_adapters:
            keys = (design.devices[key].model for key in sorted(devices.guessed_adapters))
            give_note(
                f"The catalog lacks RDMA names for the ports of {models(keys)}, so those in "
                "NCCL_IB_HCA are guessed. Check them with ibdev2netdev on a real host."
            )
        on_compute = any(one.network == "compute" for one in self._written.values())
        if self.format in PORT_PATTERNS and on_compute and devices.without_adaptive_routing:
            pairs = devices.without_adaptive_routing
            lacking = [models([key]) + f" at {gbps}G" * bool(gbps) for key, gbps in pairs]
            give_note(f"Adaptive routing is left off, as it is not known for {listed(lacking)}.")
        renamed = {one.name: devices.hostnames[key] for key, one in self._written.items()}
        if self.format not in ("netplan", "nccl"):  # these set no hostname
            note_rewritten("a hostname", "device", renamed)


def _is_checked(release: tuple[int, ...]) -> bool:
    return CHECKED_RELEASES[0] <= release <= CHECKED_RELEASES[1]


def _release_caution(release: tuple[int, ...]) -> str:
    written = f"The syntax is that for Cumulus Linux {release[0]}.{release[1]}"
    return f"{written}." if _is_checked(release) else f"{written}, which was not checked."


def _plan_of(handover: Handover) -> AddressPlan:
    """Return the design's address plan, or else the one that the default pools would give it."""
    design = handover.design
    plan = handover.analysis.addresses or address_plan(
        LinkTable(replace(design, addressing=Addressing()))
    )
    if plan is None or not plan.switches:
        has_any = any(is_ethernet_switch(design.device_type(key)) for key in design.devices)
        why = "this design has no Ethernet network"
        why += ", as no Ethernet switch has a role; Wire gives them one" * has_any
        raise FabricError(f"configurations are for Ethernet networks, and {why}")
    if plan.errors:
        problem = plan.errors[0]
        raise FabricError(f"the address plan cannot be used. {problem.message} {problem.remedy}")
    return plan
