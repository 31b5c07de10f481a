"""Adaptive routing, which evens out the load on a set of equal uplinks.

Without it, damage at a nearly empty leaf would skew every other leaf's uplinks, and further
damage that happened to even it out would seem to raise the bandwidth.
"""

from collections import defaultdict

import networkx as nx

from fabricdesigner.analysis.planes import Plane
from fabricdesigner.studies.performance.spread import Bundle

_MOST_RELIEF = 2  # traffic with few ways to go cannot be moved, so a bundle keeps half its load


def pools(plane: Plane) -> list[list[Bundle]]:
    """The uplinks of each leaf and of each spine group, each way, where all bundles are equal."""
    below_core = (at for at, members in enumerate(plane.twins) if plane.tier(members[0]) < 3)
    groups = nx.connected_components(plane.folded.subgraph(below_core))
    group_of = {at: min(group) for group in groups for at in group}
    uplinks: dict[tuple[int, int], list[Bundle]] = defaultdict(list)
    tiers = {switch: plane.tier(switch) for switch in plane.switches}
    for switch, tier in tiers.items():
        owner = switch if tier == 1 else group_of.get(plane.twin_class[switch], -switch)
        uplinks[tier, owner] += [(switch, far) for far in plane.gbps[switch] if tiers[far] > tier]
    even = [one for one in uplinks.values() if len({plane.gbps[a][z] for a, z in one}) == 1]
    return even + [[(z, a) for a, z in pool] for pool in even]


def even_out(times: dict[Bundle, float], pool: list[Bundle]) -> None:
    mean = sum(times.get(bundle, 0) for bundle in pool) / len(pool)
    if mean:
        times |= {bundle: max(mean, times.get(bundle, 0) / _MOST_RELIEF) for bundle in pool}
