"""The VLANs and subnets of the storage, in-band and management ports.

Each switch has a subnet of its own for each use, and routes to all others. A host on two leaves is
thus in two subnets, and no pair of switches has to act as one.
"""

from typing import NamedTuple

import numpy as np

from fabricdesigner.analysis.address_plan import (
    ACCESS,
    FABRIC,
    SITE,
    SUBNET_USES,
    LeafSubnet,
    Prefix,
    SubnetUse,
)
from fabricdesigner.analysis.addresses.cabled import MOST_LANES, EthernetLinks, places_by_number
from fabricdesigner.analysis.addresses.number_ranges import (
    UNSET,
    BlockNeed,
    assign,
    assign_few,
    bits_for,
    block_ranges,
)
from fabricdesigner.analysis.addresses.pools import AddressPools
from fabricdesigner.analysis.addresses.switches import RoutedSwitches
from fabricdesigner.analysis.arrays import IntColumn, column, distinct, rows_by_group, rows_of
from fabricdesigner.basics.words import counted

_FIRST_HOST = 2  # after the subnet's own address and the gateway
_NOT_FOR_HOSTS = 3  # those two, and the broadcast address


class AccessAddresses(NamedTuple):
    subnets: list[LeafSubnet]
    subnet: IntColumn  # by link: into `subnets`, or UNSET
    addresses: IntColumn  # by link: the host's, or 0


class _SwitchPorts(NamedTuple):
    """One switch's links of one use, in the order of its ports."""

    switch: int
    rows: IntColumn


def access_addresses(
    graph: RoutedSwitches, pools: AddressPools, held_subnets: list[LeafSubnet], held: IntColumn
) -> AccessAddresses:
    """Give each switch its subnets, and each host's port an address in that of its switch."""
    cabled = graph.cabled
    found = AccessAddresses([], np.full(len(cabled.ids), UNSET), np.zeros_like(cabled.ids))
    rows = cabled.rows(ACCESS)
    rows = rows[np.argsort(cabled.position[cabled.upper_port[rows]], kind="stable")]
    kinds = distinct(cabled.lower_port[rows], cabled.upper[rows])
    firsts = rows_of(cabled.lower_port[rows[kinds.first]], cabled.upper[rows[kinds.first]])
    uses = column(SUBNET_USES.index(_use(cabled, *one)) for one in firsts)[kinds.number]
    for nth, use in enumerate(SUBNET_USES):
        if not len(own := rows[uses == nth]):
            continue
        groups, present = rows_by_group(cabled.upper[own]), set(cabled.upper[own].tolist())
        switches = [_SwitchPorts(x, own[groups.of(x)]) for x in cabled.switches if x in present]
        was = {one.switch: one.prefix for one in held_subnets if one.use == use}
        in_cage = _ports_in_a_cage(cabled, own)
        cages = _host_cages(cabled, [one.switch for one in switches])
        usual_bits = bits_for(max(map(len, cages.values())) * in_cage + _NOT_FOR_HOSTS)
        prefixes = _prefixes(graph, pools, use, switches, was, usual_bits)
        for (at, links), prefix in zip(switches, prefixes, strict=True):
            if prefix:
                vlan, key = getattr(pools.settings, f"{use}_vlan"), cabled.devices[at].id
                found.subnet[links] = len(found.subnets)
                found.subnets.append(LeafSubnet(switch=key, use=use, vlan=vlan, prefix=prefix))
                places = _port_places(cabled, links, cages[at], in_cage)
                found.addresses[links] = _hosts(prefix, places, held[links])
    return found


def _use(cabled: EthernetLinks, port: int, switch: int) -> SubnetUse:
    """Return what a host's port is used for: its own use, if its switch's network serves that."""
    own, name = cabled.places[port].use, cabled.devices[switch].network
    networks = cabled.design.networks
    # An import does not say what a network carries, but then no other network is there for it.
    is_carried = own in networks[name].carries if name in networks else False
    is_carried |= own in ("inband", "storage") and own not in networks and name != "oob"
    if name in SUBNET_USES and not is_carried:
        own = name
    return next((use for use in SUBNET_USES if use == own), "inband")


def _ports_in_a_cage(cabled: EthernetLinks, rows: IntColumn) -> int:
    """Return the most ports that a switch's cage has, in the modes that these links run in."""
    kinds = (cabled.kinds[at] for at in np.unique(cabled.upper_port[rows]))
    return max(mode.ports if (mode := x.cage.mode(x.lanes, x.gbps)) else 1 for x in kinds)


def _host_cages(cabled: EthernetLinks, switches: list[int]) -> dict[int, IntColumn]:
    """List the cages of each switch that can take hosts: those that lead to no other switch."""
    is_leaf = np.array([one.role == "leaf" for one in cabled.devices], bool)
    onwards = np.isin(cabled.kind, (FABRIC, SITE))
    to_peer = onwards & is_leaf[cabled.upper]
    owners = np.concatenate([cabled.lower[onwards], cabled.upper[to_peer]])
    ports = np.concatenate([cabled.lower_port[onwards], cabled.upper_port[to_peer]])
    wanted = np.isin(owners, switches)
    taken = set(rows_of(owners[wanted], cabled.position[ports[wanted]] // MOST_LANES))
    found = {}
    for at in switches:
        cages = enumerate(cabled.design.catalog.devices[cabled.devices[at].model].cages.values())
        found[at] = column(n for n, cage in cages if cage.bank.forwards and (at, n) not in taken)
    return found


def _prefixes(
    graph: RoutedSwitches,
    pools: AddressPools,
    use: SubnetUse,
    switches: list[_SwitchPorts],
    held: dict[int, Prefix],
    usual_bits: int,
) -> list[Prefix | None]:
    """Return each switch's subnet. They are smaller than usual only if the pool needs that."""
    cabled, pool = graph.cabled, Prefix.parse(getattr(pools.settings, use))
    kept: dict[int, Prefix] = {}
    for at, rows in switches:
        was = held.get(cabled.devices[at].id)
        if was and pool.holds(was) and len(rows) + _NOT_FOR_HOSTS <= was.size:
            kept[at] = was
    least = bits_for(max(len(one.rows) for one in switches) + _NOT_FOR_HOSTS)
    # Growth may fill any switch, so then they all keep room for that.
    least = max(least, usual_bits) if cabled.may_grow else least
    grown = int(cabled.multiples[[one.switch for one in switches]].sum())
    pools.take(use, len(switches) << least, grown=grown << least)
    for bits in range(max(usual_bits, least), least - 1, -1):
        capacity = pool.size >> bits
        # The places that issued subnets lie in go first, as items of their own.
        blocked = {
            place
            for one in kept.values()
            for start in [one.first - pool.first]
            for place in range(start >> bits, ((start + one.size - 1) >> bits) + 1)
        }
        wanted = _wanted(graph, [one.switch for one in switches], capacity)
        new = [at for at, _ in switches if at not in kept]
        asked = [UNSET] * len(blocked) + [wanted[at] for at in new]
        places = assign_few([*blocked, *[UNSET] * len(new)], asked, capacity)[len(blocked) :]
        if UNSET not in places:
            break
    if UNSET in places:
        subnets = f"{counted(len(switches), 'subnet')} of /{32 - least}, one for each switch,"
        pools.too_small(use, subnets if len(switches) > 1 else "the ports of one switch")
    elif cabled.may_grow and any(wanted[at] == UNSET for at in new):
        pools.too_tight(use, "subnets")
    for at, place in zip(new, places, strict=True):
        if place != UNSET:
            kept[at] = Prefix(pool.first + (place << bits), 32 - bits)
    return [kept.get(at) for at, _ in switches]


def _wanted(graph: RoutedSwitches, switches: list[int], capacity: int) -> dict[int, int]:
    """Return the place of each switch's subnet in its tier's block."""
    cabled, present = graph.cabled, set(switches)
    tiers = [own for tier in graph.tiers if (own := [at for at in tier if at in present])]
    places = [places_by_number([cabled.devices[at] for at in tier]) for tier in tiers]
    needs = [
        BlockNeed(own[-1] + 1, cabled.growth(cabled.devices[tier[0]]))
        for tier, own in zip(tiers, places, strict=True)
    ]
    blocks = block_ranges(needs, capacity, (1,), capacity)
    return {
        at: block[place] if place < len(block) else UNSET
        for tier, own, block in zip(tiers, places, blocks, strict=True)
        for at, place in zip(tier, own, strict=True)
    }


def _port_places(
    cabled: EthernetLinks, rows: IntColumn, cages: IntColumn, in_cage: int
) -> IntColumn:
    """Return the place of each link's port among those that its switch has for hosts."""
    position = cabled.position[cabled.upper_port[rows]]
    cage, lane = position // MOST_LANES, position % MOST_LANES
    lanes = column(cabled.kinds[at].lanes for at in cabled.upper_port[rows].tolist())
    places: IntColumn = np.searchsorted(cages, cage) * in_cage + lane // lanes
    return places


def _hosts(prefix: Prefix, places: IntColumn, held: IntColumn) -> IntColumn:
    """Address the hosts of one subnet by their ports' places, or in a small one without gaps."""
    first, capacity = prefix.first + _FIRST_HOST, prefix.size - _NOT_FOR_HOSTS
    wanted = places if places.max() < capacity else np.arange(len(places))
    return first + assign(held - first, wanted, capacity)
