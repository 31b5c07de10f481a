"""Host ports that are uncabled, or cabled to the wrong place."""

from collections import defaultdict
from collections.abc import Iterator

from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.facts import Facts
from fabricdesigner.basics.words import listed
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Ref


def nics(facts: Facts) -> Iterator[Finding]:
    """The subnet manager cannot see rails, so this is the only check that they get."""
    design, table = facts.design, facts.table
    rails = [port.rail for port in table.ports]
    cabled: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for near, far in ((table.a, table.z), (table.z, table.a)):
        for row in [row for row, port in enumerate(near.port) if rails[port]]:
            rail, other = rails[near.port[row]], design.devices[far.device[row]]
            cabled[near.device[row]].add((rail, other.plane))
            if other.network not in ("", "compute") or (other.rails and rail not in other.rails):
                yield _misplaced(facts, row, rail, other.id)
    if design.networks and "compute" not in design.networks:
        return
    planes = [plane.number for plane in facts.planes if plane.network == "compute"] or [1]
    wanted = {
        key: {(rail, plane) for rail in range(1, len(model.nics) + 1) for plane in planes}
        for key, model in design.catalog.devices.items()
    }
    for node in design.devices.values():
        if missing := wanted[node.model] - cabled[node.id]:
            numbers = [str(rail) for rail in sorted({rail for rail, _ in missing})]
            where = [str(plane) for plane in sorted({plane for _, plane in missing})]
            in_plane = f" in plane {listed(where)}" if len(where) < len(planes) else ""
            which = f"rail {numbers[0]}" if len(numbers) == 1 else f"rails {listed(numbers, 8)}"
            yield Finding(
                rule="nic-uncabled",
                severity="error",
                message=f"{node.name} has no link on {which}{in_plane}.",
                remedy="Run Wire, or drag a link from each NIC to a leaf of its rail.",
                refs=(Ref("device", node.id),),
            )


def _misplaced(facts: Facts, row: int, rail: int, switch_id: int) -> Finding:
    switch = facts.design.devices[switch_id]
    serves = f"rail {listed([str(one) for one in switch.rails], 8)}"
    if switch.network != "compute":
        serves = f"the {switch.network} network"
    return Finding(
        rule="wrong-rail",
        severity="error",
        message=f"{facts.link_text(row)}: this NIC is on rail {rail}, "
        f"and {switch.name} serves {serves}.",
        remedy=f"Move the link to a leaf of rail {rail}.",
        refs=facts.link_refs([row]),
    )


def support_ports(facts: Facts) -> Iterator[Finding]:
    """Storage, in-band and management ports, where the design has a network for them."""
    design, table = facts.design, facts.table
    networks = [name for name in facts.networks if name != "compute"]
    wanted = {
        key: [cage for name in networks for cage in model.cages_for(name)]
        for key, model in design.catalog.devices.items()
    }
    used = {
        (device, table.ports[port].cage.name)
        for device, port in zip(table.cage_device, table.cage_port, strict=True)
        if networks
    }
    linked = set(table.cage_device)
    for device in design.devices.values():
        free = [cage for cage in wanted[device.model] if (device.id, cage.name) not in used]
        if free:
            ports = listed([f"{cage.name} ({NETWORK_NAMES[cage.bank.use]})" for cage in free])
            message = f"{device.name} has no link on {ports}."
        elif device.role in ("storage", "service", "manager") and device.id not in linked:
            message = f"{device.name} is linked to no network."
        else:
            continue
        yield Finding(
            rule="port-uncabled",
            severity="warning",
            message=message,
            remedy="Run Wire with that network chosen, or link the ports by hand.",
            refs=(Ref("device", device.id),),
        )
