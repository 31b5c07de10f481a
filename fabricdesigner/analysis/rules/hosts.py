"""Host ports that are uncabled, or cabled to the wrong place."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from fabricdesigner.analysis.arrays import (
    IntColumn,
    both_ways,
    column,
    distinct,
    rows_by_group,
    rows_of,
)
from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.inputs import RuleInputs
from fabricdesigner.basics.words import listed
from fabricdesigner.model.blueprint import NETWORK_NAMES, network_names
from fabricdesigner.model.design import Ref


def nics(inputs: RuleInputs) -> Iterator[Finding]:
    """Report GPU NICs that are linked to a switch of another rail or network, or not linked.

    The subnet manager knows nothing of rails, so nothing else would find these mistakes.
    """
    design, table = inputs.design, inputs.table
    devices = list(design.devices.values())
    rail_of = column(port.rail for port in table.ports)
    rails = np.concatenate([rail_of[table.a.ports], rail_of[table.z.ports]])
    at_nic = np.flatnonzero(rails)  # the link ends that have a rail: all A ends, then all Z ends
    # One entry for each of those ends: its node, the device at the far end, and its rail.
    near, far = (owners[at_nic] for owners in both_ways(table.a.owners, table.z.owners))
    rail = rails[at_nic]
    pairs = distinct(far, rail)
    wrong = [
        devices[at].network not in ("", "compute")
        or on not in (devices[at].rails or (on,))
        or design.is_front_leaf(devices[at])
        for at, on in rows_of(far[pairs.first], rail[pairs.first])
    ]
    for at in np.flatnonzero(np.array(wrong, bool)[pairs.number]).tolist():
        row = int(at_nic[at]) % len(table.ids)
        yield _wrong_rail(inputs, row, int(rail[at]), devices[far[at]].id)
    if "compute" in design.networks or not design.networks:
        yield from _uncabled(inputs, near, rail, column(device.plane for device in devices)[far])


def _uncabled(
    inputs: RuleInputs, owner: IntColumn, rail: IntColumn, plane: IntColumn
) -> Iterator[Finding]:
    """Report nodes that lack a link on some rail in some plane.

    The columns have one entry for each link of a NIC: its node, its rail and its switch's plane.
    """
    design = inputs.design
    planes = [one.number for one in inputs.planes if one.network == "compute"] or [1]
    cabled = distinct(owner, rail, plane).first  # one entry for each node, rail and plane
    cabled = cabled[np.isin(plane[cabled], planes)]
    # The added entry makes sure that every device has a group, even an empty one.
    by_node = rows_by_group(np.append(owner[cabled], len(design.devices)))
    counts = by_node.size.tolist()
    for at, node in enumerate(design.devices.values()):
        rails = len(design.catalog.devices[node.model].nics)
        if counts[at] == rails * len(planes):
            continue
        own = cabled[by_node.of(at)]
        missing = set(product(range(1, rails + 1), planes)) - set(rows_of(rail[own], plane[own]))
        numbers = [str(one) for one in sorted({one for one, _ in missing})]
        where = [str(one) for one in sorted({one for _, one in missing})]
        in_plane = f" in plane {listed(where)}" if len(where) < len(planes) else ""
        which = f"rail {numbers[0]}" if len(numbers) == 1 else f"rails {listed(numbers, 8)}"
        yield Finding(
            rule="nic-uncabled",
            severity="error",
            message=f"{node.name} has no link on {which}{in_plane}.",
            remedy="Run Wire, or drag a link from each NIC to a leaf of its rail.",
            refs=(Ref("device", node.id),),
        )


def _wrong_rail(inputs: RuleInputs, row: int, rail: int, switch_id: int) -> Finding:
    switch = inputs.design.devices[switch_id]
    serves = "rail" if len(switch.rails) == 1 else "rails"
    serves += f" {listed([str(one) for one in switch.rails], 8)}"
    if switch.network != "compute":
        serves = f"the {switch.network} network"
    elif inputs.design.is_front_leaf(switch):
        serves = f"{network_names(inputs.design.networks['compute'].carries)} ports"
    return Finding(
        rule="wrong-rail",
        severity="error",
        message=f"{inputs.link_text(row)}: this NIC is on rail {rail}, "
        f"and {switch.name} serves {serves}.",
        remedy=f"Move the link to a leaf of rail {rail}.",
        refs=inputs.link_refs([row]),
    )


def support_ports(inputs: RuleInputs) -> Iterator[Finding]:
    """Report unlinked storage, in-band and management ports, if the design has that network."""
    design, table = inputs.design, inputs.table
    served = (one for name, metrics in inputs.networks.items() for one in (name, *metrics.carries))
    networks = [name for name in dict.fromkeys(served) if name != "compute"]
    wanted = {
        key: [cage for name in networks for cage in model.cages_for(name)]
        for key, model in design.catalog.devices.items()
    }
    is_support = np.array([not port.forwards and not port.rail for port in table.ports], bool)
    support = is_support[table.cage_ports]  # by cage
    used = {
        (table.device_ids[owner], table.ports[port].cage.name)
        for owner, port in rows_of(table.cage_owners[support], table.cage_ports[support])
    }
    has_cages = np.flatnonzero(np.bincount(table.cage_owners))
    linked = {table.device_ids[at] for at in has_cages.tolist()}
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
