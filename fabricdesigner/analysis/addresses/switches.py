"""The switches' loopbacks and ASNs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

import numpy as np

from fabricdesigner.analysis.address_plan import (
    ACCESS,
    FABRIC,
    RAIL,
    SITE,
    AddressProblem,
    SwitchNumbers,
)
from fabricdesigner.analysis.addresses.cabled import EthernetLinks, places_by_number
from fabricdesigner.analysis.addresses.number_ranges import (
    POWERS_OF_TWO,
    UNSET,
    BlockNeed,
    assign_few,
    block_ranges,
)
from fabricdesigner.analysis.addresses.pools import AddressPools
from fabricdesigner.analysis.arrays import count_rows
from fabricdesigner.basics.words import counted
from fabricdesigner.model.settings import PRIVATE_ASNS, asn_range

_ASN_STEPS = tuple(10**n for n in range(6, -1, -1))
_MOST_LOOPBACKS = 4096  # that are kept for one tier to grow into


class RoutedSwitches:
    """The switches that route, by their index among the devices, and which of them are linked."""

    def __init__(self, cabled: EthernetLinks) -> None:
        self.cabled = cabled
        devices = cabled.devices

        def tier(at: int) -> tuple[object, ...]:
            return devices[at].network, devices[at].role, devices[at].plane, devices[at].pod

        self.tiers = [list(members) for _, members in groupby(cabled.switches, tier)]
        self.neighbours: dict[int, set[int]] = {at: set() for at in cabled.switches}
        rows = cabled.rows(FABRIC)
        for lower, upper, _ in count_rows(cabled.lower[rows], cabled.upper[rows]):
            self.neighbours[lower].add(upper)
            self.neighbours[upper].add(lower)
        self.islands = list(self.joined(cabled.switches, set(cabled.switches)))

    def of_role(self, role: str) -> list[int]:
        return [at for at in self.cabled.switches if self.cabled.devices[at].role == role]

    def joined(self, starts: Iterable[int], among: set[int]) -> Iterator[set[int]]:
        """Yield each set of the switches `among` that are linked together and hold a start."""
        unseen = set(among)
        for start in starts:
            if start in unseen:
                unseen.remove(start)
                found = [start]
                for at in found:  # the list grows as the walk goes on
                    found += (more := unseen & self.neighbours[at])
                    unseen -= more
                yield set(found)

    def only_rails(self) -> dict[int, tuple[int, ...]]:
        """Return the rails that a switch's links lead to, where those are not all of its plane."""
        cabled, rows = self.cabled, self.cabled.rows(RAIL)
        own: dict[int, set[int]] = defaultdict(set)
        for at, rail, _ in count_rows(cabled.upper[rows], cabled.rail[rows]):
            own[at].add(rail)
        every = set[int]().union(*own.values())
        found: dict[int, tuple[int, ...]] = {}
        for island in self.islands:
            rails = set[int]().union(*(own[at] for at in island))
            if rails != every:
                found |= dict.fromkeys(island, tuple(sorted(rails)))
        return found


def loopbacks(
    graph: RoutedSwitches, pools: AddressPools, held: dict[int, SwitchNumbers]
) -> dict[int, int]:
    """Return each switch's loopback, by its index."""
    devices, switches = graph.cabled.devices, graph.cabled.switches
    if not switches:
        return {}
    # The pool's first address is left out, as some tools take it for the name of the network.
    grown = int(graph.cabled.multiples[switches].sum())
    pool = pools.take("loopbacks", len(switches) + 1, grown=grown + 1)
    first, capacity = pool.first + 1, pool.size - 1
    tiers = [[[at] for at in tier] for tier in graph.tiers]
    wanted = _wanted(graph.cabled, tiers, capacity, POWERS_OF_TWO, _MOST_LOOPBACKS)
    was = [
        held[key].loopback - first if (key := devices[at].id) in held else UNSET for at in switches
    ]
    given = assign_few(was, wanted, capacity)
    if UNSET in given:
        pools.too_small("loopbacks", counted(len(switches), "switch"))
    elif _is_displaced(graph.cabled, was, wanted, given):
        pools.too_tight("loopbacks", "switches")
    return {at: first + n if n != UNSET else 0 for at, n in zip(switches, given, strict=True)}


def _is_displaced(
    cabled: EthernetLinks, held: list[int], wanted: list[int], given: list[int]
) -> bool:
    """Tell whether anything that is not held has no place in its own block, with growth to come."""
    numbers = zip(held, wanted, given, strict=True)
    return cabled.may_grow and any(want == UNSET and was != got for was, want, got in numbers)


def _wanted(
    cabled: EthernetLinks,
    tiers: list[list[list[int]]],
    capacity: int,
    steps: tuple[int, ...],
    most: int,
) -> list[int]:
    """Return the number that each group of switches has by its place in its tier's block."""
    needs, places = [], []
    for groups in tiers:
        firsts = [cabled.devices[group[0]] for group in groups]
        by_number = firsts[0].role != "site" and all(len(group) == 1 for group in groups)
        places.append(places_by_number(firsts) if by_number else list(range(len(groups))))
        needs.append(BlockNeed(places[-1][-1] + 1, cabled.growth(firsts[0])))
    blocks = block_ranges(needs, capacity, steps, most)
    return [
        block[place] if place < len(block) and block[place] < capacity else UNSET
        for block, own in zip(blocks, places, strict=True)
        for place in own
    ]


def asns(
    graph: RoutedSwitches, pools: AddressPools, held: dict[int, SwitchNumbers]
) -> dict[int, int]:
    """Return the ASN of each switch and of each router of the site, by its index."""
    cabled, settings = graph.cabled, pools.settings
    numbers = asn_range(settings.first_asn)
    leader = {group[0]: group for group in _sharing(graph)}
    tiers = [groups for tier in graph.tiers if (groups := [leader[x] for x in tier if x in leader])]
    sites: list[int] = np.unique(cabled.upper[cabled.rows(SITE)]).tolist()
    tiers += [[sites]] if sites else []
    groups = [group for tier in tiers for group in tier]
    places = _wanted(cabled, tiers, len(numbers), _ASN_STEPS, _ASN_STEPS[0])
    # Switches that were issued with different ASNs keep them, even if they could now share one.
    parts: list[tuple[list[int], int, int]] = []
    for group, place in zip(groups, places, strict=True):
        issued = {at: held[key].asn for at in group if (key := cabled.devices[at].id) in held}
        usual = next(iter(issued.values()), 0)
        for asn in dict.fromkeys([usual, *issued.values()]):
            members = [at for at in group if issued.get(at, usual) == asn]
            parts.append((members, asn - numbers.start if asn in numbers else UNSET, place))
    # If a group that was issued has split, its larger part keeps the ASN.
    parts.sort(key=lambda one: -len(one[0]) * (one[1] != UNSET))
    found = {}
    if sites and settings.site_asn:
        parts = [one for one in parts if one[0][0] not in sites]
        found = dict.fromkeys(sites, settings.site_asn)
        if settings.site_asn in numbers:
            parts.insert(0, (sites, settings.site_asn - numbers.start, UNSET))
    was, wanted = [one[1] for one in parts], [one[2] for one in parts]
    given = assign_few(was, wanted, len(numbers))
    for (members, _, _), number in zip(parts, given, strict=True):
        found |= dict.fromkeys(members, numbers[number] if number != UNSET else 0)
    if UNSET not in given and _is_displaced(cabled, was, wanted, given):
        pools.too_tight("first_asn", "switches")
    pools.problems += _asn_problems(numbers, len(parts))
    return found


def _asn_problems(numbers: range, needed: int) -> Iterator[AddressProblem]:
    short, long = PRIVATE_ASNS
    if needed > len(numbers):
        yield AddressProblem(
            rule="address-pool",
            severity="error",
            message=f"The switches need {needed:,} ASNs, and the range from {numbers[0]} to "
            f"{numbers[-1]} has {len(numbers):,}.",
            remedy=f"Set addressing.first_asn lower, or to {long.start}.",
        )
    if needed and numbers.start not in short and numbers.start not in long:
        yield AddressProblem(
            rule="address-public",
            severity="warning",
            message=f"The ASNs from {numbers.start} on are public, and belong to other networks.",
            remedy=f"Set addressing.first_asn to {short.start} or {long.start}.",
        )


def _sharing(graph: RoutedSwitches) -> list[list[int]]:
    """List the groups of switches that share an ASN. Every switch is in just one.

    BGP takes no path through one ASN twice, so sharing stops traffic from going down to a leaf and
    up again. The spines over a set of leaves share one, and so do the cores over a set of spines.
    """
    cabled = graph.cabled
    with_hosts = set(cabled.upper[np.isin(cabled.kind, (RAIL, ACCESS))].tolist())
    leaves, spines, cores = (graph.of_role(role) for role in ("leaf", "spine", "core"))
    groups = [[at] for at in leaves]
    order = {at: nth for nth, at in enumerate(cabled.switches)}
    group_of = {at: at for at in leaves}
    for tier, below in ((spines, set(leaves)), (cores, set(spines))):
        members = set(tier)
        trees = graph.joined(tier, members | below) if tier is spines else graph.islands
        idle = {at for at in tier if not graph.neighbours[at] & below}
        found = _idle_groups(graph, [at for at in tier if at in idle])
        for tree in trees:
            own = sorted(tree & members - idle, key=order.__getitem__)
            is_whole = _joins_all_pairs(graph, own, below, group_of)
            # Traffic from a switch's own hosts, or over a link in its tier, crosses two of them.
            alone = {at for at in own if at in with_hosts or graph.neighbours[at] & members}
            shared = [at for at in own if is_whole and at not in alone]
            found += [shared] * bool(shared) + [[at] for at in set(own).difference(shared)]
        groups += found
        group_of |= {at: group[0] for group in found for at in group}
    return groups


def _joins_all_pairs(
    graph: RoutedSwitches, tier: list[int], below: set[int], group_of: dict[int, int]
) -> bool:
    """Tell whether every two groups below have a switch of this tier in common."""
    above: dict[int, set[int]] = defaultdict(set)
    for at in tier:
        for lower in graph.neighbours[at] & below:
            above[group_of[lower]].add(at)
    kinds = set(map(frozenset, above.values()))
    return not any(one.isdisjoint(other) for one, other in combinations(kinds, 2))


def _idle_groups(graph: RoutedSwitches, idle: list[int]) -> list[list[int]]:
    """Group the switches that have nothing below them yet, as growth will join them.

    The first spine under each set of cores is in one group, the second in the next, and so on.
    """
    seen: Counter[frozenset[int]] = Counter()
    groups: dict[object, list[int]] = defaultdict(list)
    for at in idle:
        one, above = graph.cabled.devices[at], frozenset(graph.neighbours[at])
        roles = {graph.cabled.devices[key].role for key in above}
        is_waiting = one.role == "spine" and roles == {"core"}
        island = next(nth for nth, own in enumerate(graph.islands) if at in own)
        groups[(island, one.pod, seen[above]) if is_waiting else at].append(at)
        seen[above] += 1
    return list(groups.values())
