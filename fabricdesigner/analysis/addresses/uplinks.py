"""The /31s of the links to the site, and with `numbered` of those between switches."""

import numpy as np

from fabricdesigner.analysis.address_plan import FABRIC, SITE
from fabricdesigner.analysis.addresses.cabled import places_by_number
from fabricdesigner.analysis.addresses.number_ranges import (
    POWERS_OF_TWO,
    UNSET,
    BlockNeed,
    assign,
    block_ranges,
    within,
)
from fabricdesigner.analysis.addresses.pools import AddressPools
from fabricdesigner.analysis.addresses.switches import RoutedSwitches
from fabricdesigner.analysis.arrays import IntColumn, rows_by_group
from fabricdesigner.basics.words import counted


def uplink_addresses(
    graph: RoutedSwitches, pools: AddressPools, held: IntColumn
) -> tuple[IntColumn, IntColumn]:
    """Return the rows of the links that get a /31, and the address of each one's lower end.

    The site's links have the first block, so `numbered` does not change them. Then each tier has a
    block for its uplinks, in which each switch has a run for its ports.
    """
    cabled = graph.cabled
    rows = np.flatnonzero(np.isin(cabled.kind, (SITE, FABRIC)[: 1 + pools.settings.numbered]))
    if not len(rows):
        return rows, rows
    grown = np.where(cabled.kind[rows] == SITE, 1, cabled.multiples[cabled.lower[rows]]).sum()
    pool = pools.take("uplinks", 2 * len(rows), grown=2 * int(grown))
    capacity = pool.size // 2
    tier, place = np.zeros((2, len(cabled.devices)), np.int64)
    for nth, members in enumerate(graph.tiers):
        tier[members] = nth
        place[members] = places_by_number([cabled.devices[at] for at in members])
    lower, to_site = cabled.lower[rows], cabled.kind[rows] == SITE
    order = np.lexsort((cabled.position[cabled.lower_port[rows]], place[lower], tier[lower]))
    rows, lower, to_site = rows[order], lower[order], to_site[order]
    port = rows_by_group(2 * lower + to_site).places()  # each link's place among its switch's
    parts, needs = [(to_site, np.arange(to_site.sum()))], [BlockNeed(int(to_site.sum()))]
    for nth, members in enumerate(graph.tiers):
        if (own := ~to_site & (tier[lower] == nth)).any():
            places = place[lower[own]] * (port[own].max() + 1) + port[own]
            parts.append((own, places))
            growth = cabled.growth(cabled.devices[members[0]])
            needs.append(BlockNeed(int(places.max()) + 1, growth))
    wanted = np.full(len(rows), UNSET)
    blocks = block_ranges(needs, capacity, POWERS_OF_TWO[1:], capacity)
    for (own, places), block in zip(parts, blocks, strict=True):
        wanted[own] = within(block, places)
    was = (held[rows] - pool.first) // 2
    given = assign(was, wanted, capacity)
    if (given == UNSET).any():
        pools.too_small("uplinks", f"the ends of {counted(len(rows), 'link')}")
    elif cabled.may_grow and ((wanted == UNSET) & (given != was)).any():
        pools.too_tight("uplinks", "links")
    return rows, np.where(given == UNSET, 0, pool.first + 2 * given)
