"""The addresses of the links between GPUs' NICs and their leaves, by NVIDIA's rail scheme."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fabricdesigner.analysis.address_plan import (
    RAIL,
    AddressPlan,
    AddressProblem,
    Prefix,
    RailLayout,
)
from fabricdesigner.analysis.addresses.cabled import (
    EthernetLinks,
    in_number_order,
    places_by_number,
)
from fabricdesigner.analysis.addresses.number_ranges import (
    UNSET,
    BlockNeed,
    assign,
    bits_for,
    block_ranges,
    within,
)
from fabricdesigner.analysis.addresses.pools import LEFT_BY_RAILS, AddressPools
from fabricdesigner.analysis.arrays import IntColumn, column, count_rows, distinct, rows_of
from fabricdesigner.basics.words import counted
from fabricdesigner.model.objects.equipment import Device

UNIT_HOSTS = 128  # a unit has a /24 in each rail, and a host a /31 of it
_TWO_TIERS, _THREE_TIERS = Prefix.parse("172.16.0.0/12"), Prefix.parse("10.0.0.0/8")


class RailAddresses(NamedTuple):
    layout: RailLayout | None
    hosts: dict[int, int]  # each host's number within a rail, by device id
    addresses: IntColumn  # of the host, for each rail link
    summaries: dict[int, list[Prefix]]  # by the switch's index


class _PodHosts(NamedTuple):
    """The hosts of one pod, with the place of each in the pod and in its unit."""

    hosts: list[int]  # indexes into the devices
    places: IntColumn
    units: IntColumn
    in_unit: IntColumn
    final: int  # its nodes at `grow_to`, or 0

    @property
    def size(self) -> int:
        return max(int(self.places.max()) + 1, self.final) if self.final else len(self.hosts)


def scheme(has_cores: bool, has_planes: bool) -> RailLayout:
    """Return NVIDIA's layout for a fabric. The host's bits hold its pod, its unit and itself."""
    pool = _THREE_TIERS if has_cores else _TWO_TIERS
    plane_bits = 2 * has_planes
    rail_bits = 4 if has_planes and not has_cores else 3
    return RailLayout(
        first=pool.first,
        plane_bits=plane_bits,
        rail_bits=rail_bits,
        host_bits=31 - pool.length - plane_bits - rail_bits,
        pod_units=256 >> plane_bits if has_cores else 1,
    )


def rail_addresses(
    cabled: EthernetLinks, pools: AddressPools, held: AddressPlan | None
) -> RailAddresses:
    """Address the rail links. `held` is the issued plan, unless the pool has changed."""
    rows = cabled.rows(RAIL)
    if not len(rows):
        return RailAddresses(None, {}, rows, {})
    host, leaf, rail = cabled.lower[rows], cabled.upper[rows], cabled.rail[rows]
    plane = column(one.plane for one in cabled.devices)[leaf]
    pods = _pods(cabled, host, leaf, plane, rail)
    planes, rails, size = int(plane.max()), int(rail.max()), sum(pod.size for pod in pods)
    needed = 2 << (bits_for(planes) + bits_for(rails) + bits_for(size))
    layout = held.rails if held else None
    if not (layout and _holds(layout, planes, rails, sum(len(pod.hosts) for pod in pods))):
        layout, held = _layout(cabled, pools, pods, planes, rails), None
    pool = pools.take("rails", needed, None if pools.settings.rails else layout.whole)
    users = f"{counted(size, 'host')} on {counted(rails, 'rail')}"
    users += f" and {planes} planes" * (planes > 1) + ", with growth," * cabled.may_grow
    if not (pool.holds(layout.whole) and _holds(layout, planes, rails, 0 if held else size)):
        pools.too_small("rails", users)
        return RailAddresses(None, {}, np.zeros_like(rows), {})
    hosts = column(at for pod in pods for at in pod.hosts)
    ids: list[int] = cabled.device_ids[hosts].tolist()
    capacity = _capacity(layout, pools, planes, rails)
    wanted = _wanted(layout, pods, capacity)
    was = column(held.hosts.get(key, UNSET) if held else UNSET for key in ids)
    numbers = assign(was, wanted, capacity)
    if (numbers == UNSET).any():
        pools.too_small("rails", users)
        return RailAddresses(None, {}, np.zeros_like(rows), {})
    if ((wanted == UNSET) & (was == UNSET)).any():
        _note_outliers(pools, pods, int((wanted == UNSET).sum()))
    number = np.zeros(len(cabled.devices), np.int64)
    number[hosts] = numbers
    nth = ((plane - 1) << layout.rail_bits) + rail - 1
    addresses = layout.first + (((nth << layout.host_bits) + number[host]) << 1)
    _drop_repeats(cabled, pools, rows, addresses)
    by_id = dict(zip(ids, numbers.tolist(), strict=True))
    return RailAddresses(layout, by_id, addresses, _summaries(layout, leaf, addresses))


def _holds(layout: RailLayout, planes: int, rails: int, hosts: int) -> bool:
    fields = (layout.plane_bits, planes), (layout.rail_bits, rails), (layout.host_bits, hosts)
    return all(bits_for(count) <= bits for bits, count in fields)


def _capacity(layout: RailLayout, pools: AddressPools, planes: int, rails: int) -> int:
    """Count the hosts that a rail can number, short of what is left to the other pools."""
    capacity, last = 1 << layout.host_bits, layout.of_rail(planes, rails)
    if pools.settings.rails is None and last.holds(LEFT_BY_RAILS):
        return (LEFT_BY_RAILS.first - last.first) // 2
    return capacity


def _layout(
    cabled: EthernetLinks, pools: AddressPools, pods: list[_PodHosts], planes: int, rails: int
) -> RailLayout:
    """Take NVIDIA's layout if the pool and the fabric allow. If not, make the fields to measure."""
    switches = (cabled.devices[at] for at in cabled.switches)
    has_cores = any((one.network, one.role) == ("compute", "core") for one in switches)
    usual, size = scheme(has_cores, planes > 1), sum(pod.size for pod in pods)
    pool = Prefix.parse(pools.settings.rails) if pools.settings.rails else usual.whole
    fits_scheme = _holds(usual, planes, rails, size)
    if fits_scheme and pool.length <= usual.whole.length:
        return replace(usual, first=pool.first)
    if pool.holds(LEFT_BY_RAILS) and not pools.settings.rails:
        pool = pool._replace(length=pool.length + 1)  # so that no rail reaches the other pools
    plane_bits, rail_bits = bits_for(planes), bits_for(rails)
    host_bits = max(31 - pool.length - plane_bits - rail_bits, 0)
    units = sum(int(pod.units.max()) + 1 for pod in pods)
    # How many units a pod will have at `grow_to` cannot be told from its links.
    by_unit = not cabled.may_grow and bits_for(units * UNIT_HOSTS) <= host_bits
    if bits_for(size) <= host_bits:
        fabric = f"{counted(size, 'host')} on {counted(rails, 'rail')}"
        fabric += f" and {planes} planes" * (planes > 1)
        cause = f"which needs a /{usual.whole.length}" if fits_scheme else f"as there are {fabric}"
        _note_scheme(
            pools,
            f"The rails' addresses in {pool} do not follow NVIDIA's scheme, {cause}. Each rail "
            f"has a /{31 - host_bits}, and its hosts are numbered "
            f"{'unit by unit' if by_unit else 'straight through'}.",
        )
    return RailLayout(
        first=pool.first,
        plane_bits=plane_bits,
        rail_bits=rail_bits,
        host_bits=host_bits,
        pod_units=int(by_unit),
    )


def _note_scheme(pools: AddressPools, message: str) -> None:
    remedy = "Take the addresses from the Addresses sheet, and not from a tool that works them out."
    pools.problems.append(
        AddressProblem(rule="address-scheme", severity="info", message=message, remedy=remedy)
    )


def _note_outliers(pools: AddressPools, pods: list[_PodHosts], count: int) -> None:
    _note_scheme(
        pools,
        f"NVIDIA's scheme has no place for {counted(count, 'host')}, as there are too many units "
        f"or more than {UNIT_HOSTS} hosts in one. They have the last free addresses of each rail.",
    )
    if len(pods) > 1 and any(pod.final for pod in pods):
        pools.too_tight("rails", "units")


def _wanted(layout: RailLayout, pods: list[_PodHosts], capacity: int) -> IntColumn:
    """Return the number that each host has by its position, or UNSET if the layout has none."""
    if not layout.pod_units:
        starts = np.cumsum([0, *(pod.size for pod in pods)])
        places = (pod.places if pod.final else np.arange(len(pod.hosts)) for pod in pods)
        return np.concatenate([own + start for own, start in zip(places, starts, strict=False)])
    needs = [BlockNeed(int(pod.units.max()) + 1, pod.final) for pod in pods]
    units, step = capacity // UNIT_HOSTS, layout.pod_units
    # In three tiers each pod has the next place for a pod. One pod alone may run on past its own.
    most = step if step > 1 and len(pods) > 1 else units
    numbers = []
    for pod, block in zip(pods, block_ranges(needs, units, (step, 1), most), strict=True):
        unit = within(block, pod.units)
        has_place = (unit != UNSET) & (unit < units) & (pod.in_unit < UNIT_HOSTS)
        numbers.append(np.where(has_place, unit * UNIT_HOSTS + pod.in_unit, UNSET))
    return np.concatenate(numbers)


def _pods(
    cabled: EthernetLinks, host: IntColumn, leaf: IntColumn, plane: IntColumn, rail: IntColumn
) -> list[_PodHosts]:
    devices = cabled.devices
    pod = column(cabled.pod_rank(one.pod) for one in devices)[host]
    unit_of = _units(cabled, host, leaf, distinct(pod, plane, rail).number)
    by_pod: dict[str, list[int]] = defaultdict(list)
    for at in sorted(unit_of, key=lambda at: in_number_order(devices[at])):
        by_pod[devices[at].pod].append(at)
    found = []
    for name in sorted(by_pod, key=cabled.pod_rank):
        hosts = by_pod[name]
        own, units = [devices[at] for at in hosts], column(map(unit_of.__getitem__, hosts))
        places = column(places_by_number(own))
        in_unit = _places_in_units(own, places, units)
        found.append(_PodHosts(hosts, places, units, in_unit, cabled.final_nodes(name)))
    return found


def _units(
    cabled: EthernetLinks, host: IntColumn, leaf: IntColumn, tree: IntColumn
) -> dict[int, int]:
    """Return each host's unit. `tree` is the same for the links of one pod, plane and rail.

    The first leaf of each rail is in unit 0, the second in unit 1, and so on. A host is in the unit
    that most of its leaves are in, so one stray cable changes nothing.
    """
    order = {at: nth for nth, at in enumerate(cabled.switches)}
    pairs = distinct(tree, leaf)
    served = list(rows_of(tree[pairs.first], leaf[pairs.first], np.bincount(pairs.number)))
    busiest: Counter[int] = Counter()
    for _, at, links in served:
        busiest[at] = max(busiest[at], links)
    seen: Counter[int] = Counter()
    unit = np.full(len(served), UNSET)
    for nth in sorted(range(len(served)), key=lambda nth: order[served[nth][1]]):
        own_tree, at, links = served[nth]
        if 2 * links > busiest[at]:  # a leaf with a few strays of a rail is not one of its leaves
            unit[nth] = seen[own_tree]
            seen[own_tree] += 1
    votes = count_rows(host, unit[pairs.number])
    ranked = sorted(votes, key=lambda one: (one[1] != UNSET, one[2], -one[1]))
    return {at: max(own_unit, 0) for at, own_unit, _ in ranked}


def _places_in_units(hosts: list[Device], places: IntColumn, units: IntColumn) -> IntColumn:
    """Return each host's place in its unit. Where numbers run unit by unit, gaps are kept."""
    members = [np.flatnonzero(units == unit) for unit in np.unique(units)]
    is_numbered = np.array([one.number > 0 for one in hosts])
    numbered = [places[own[is_numbered[own]]] for own in members]
    size = max((int(own[-1] - own[0]) + 1 for own in numbered if len(own)), default=0)
    size = max(size, int(numbered[0].max(initial=0)) + 1)
    found = np.zeros_like(places)
    for own, known in zip(members, numbered, strict=True):
        start = int(units[own[0]]) * size
        is_regular = len(known) and start <= known[0] and known[-1] < start + size
        first = known - start if is_regular and size <= UNIT_HOSTS else np.arange(len(known))
        later = np.arange(len(own) - len(known)) + first.max(initial=-1) + 1
        found[own] = np.concatenate([first, later])
    return found


def _drop_repeats(
    cabled: EthernetLinks, pools: AddressPools, rows: IntColumn, addresses: IntColumn
) -> None:
    """Take the address from a NIC's second port in one plane, which would repeat its first."""
    kinds = distinct(addresses)
    repeats = np.flatnonzero(kinds.first[kinds.number] != np.arange(len(rows)))
    if not len(repeats):
        return
    addresses[repeats] = 0
    row = rows[repeats[0]]
    first = f"{cabled.devices[cabled.lower[row]].name} {cabled.places[cabled.lower_port[row]].name}"
    pools.problems.append(
        AddressProblem(
            rule="address-none",
            severity="error",
            message=f"No address is planned for {counted(len(repeats), 'NIC port')}, such as "
            f"{first}, because the NIC has another port in the same plane.",
            remedy="Link each port of a NIC to another plane, or correct the leaves' planes.",
            links=tuple(cabled.ids[rows[repeats]].tolist()),
        )
    )


def _summaries(
    layout: RailLayout, leaf: IntColumn, addresses: IntColumn
) -> dict[int, list[Prefix]]:
    """Find the units' blocks whose links are all on one switch."""
    found: dict[int, list[Prefix]] = defaultdict(list)
    if layout.pod_units:
        pairs = list(count_rows(addresses >> 8, leaf))
        switches = Counter(block for block, _, _ in pairs)
        for block, at, _ in sorted(pairs):
            if block and switches[block] == 1:
                found[at].append(Prefix(block << 8, 24))
    return found
