"""Names devices, racks, rows and halls in the messages of findings."""

from collections.abc import Iterable

from fabricdesigner.basics.words import hall_named, listed, natural
from fabricdesigner.model.aisles import RackLine
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Ref
from fabricdesigner.model.objects.equipment import Device, Rack
from fabricdesigner.model.objects.floor import Hall


def device_refs(devices: Iterable[Device]) -> tuple[Ref, ...]:
    return tuple(Ref("device", key) for key in dict.fromkeys(one.id for one in devices))


def devices_text(devices: Iterable[Device]) -> str:
    """Name devices, as in "leaf01, leaf02, leaf03, leaf04 and 4 more"."""
    return listed(sorted({one.name for one in devices}, key=natural))


def network_text(network: str) -> str:
    return f"the {NETWORK_NAMES.get(network, network)} network"


def rack_refs(racks: Iterable[Rack]) -> tuple[Ref, ...]:
    return tuple(Ref("rack", key) for key in sorted({rack.id for rack in racks}))


def racks_text(racks: Iterable[Rack]) -> str:
    """Name racks, as in "rack A01" or "racks A01, A02, A03, A04 and 9 more"."""
    return _named("rack", {rack.name for rack in racks})


def lines_text(lines: Iterable[RackLine]) -> str:
    """Name lines by their rows, as in "rows A and C", or by their racks if one has no row."""
    members = [one for line in lines for _, one in line.members if one.name]
    if all(one.row for one in members):
        return _named("row", {one.row for one in members})
    return _named("rack", {one.name for one in members})


def _named(noun: str, names: set[str]) -> str:
    return f"{noun}{'s' * (len(names) > 1)} {listed(sorted(names, key=natural))}"


def in_hall(hall: Hall | None, statement: str) -> str:
    """Make a sentence of a statement, which starts with the hall if there is one."""
    return (
        f"In {hall_named(hall.name)}, {statement}."
        if hall
        else f"{statement[0].upper()}{statement[1:]}."
    )
