"""Shares out a range of numbers so that growth and edits change as few of them as possible."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fabricdesigner.analysis.arrays import IntColumn, column

UNSET = -1
POWERS_OF_TWO = tuple(2**n for n in range(8, -1, -1))
# While anything is to grow, rounding up the complete blocks may take this share of the range.
_ROUNDING_SHARE = 4


class BlockNeed(NamedTuple):
    """What one tier asks of a range."""

    size: int  # now
    growth: int = 0  # its weight among the blocks that are to grow; 0 if it is complete


def block_ranges(
    needs: Sequence[BlockNeed], capacity: int, steps: Sequence[int], most: int
) -> list[range]:
    """Lay blocks one after another, each at a multiple of the largest of `steps` that suits.

    Those that are to grow share what the others leave, up to `most` each. Their present size is
    not looked at, so growth moves no block. In a small range they may be too short.
    """
    weights = [one.growth for one in needs if one.growth]
    limit = capacity // _ROUNDING_SHARE if weights else capacity
    for step in steps:
        sizes = [0 if one.growth else -(-one.size // step) * step for one in needs]
        spare = max(capacity - sum(sizes), 0)
        shares = [min(spare * one.growth // max(sum(weights), 1), most) for one in needs]
        has_room = all(n >= step for n, one in zip(shares, needs, strict=True) if one.growth)
        if sum(sizes) <= limit and has_room:
            break
    blocks, start = [], 0
    for size, share in zip(sizes, shares, strict=True):
        blocks.append(range(start, start := start + size + share // step * step))
    return blocks


def within(block: range, places: IntColumn) -> IntColumn:
    """Return the numbers at these places of a block, and UNSET for places past its end."""
    return np.where(places < len(block), places + block.start, UNSET)


def assign(held: IntColumn, wanted: IntColumn, capacity: int) -> IntColumn:
    """Give each item a number of its own below `capacity`, or UNSET if none is left.

    An item gets the number that it holds, or else the one that it wants, or else the highest that
    is free. The highest is the last that growth would want.
    """
    given = np.full(len(wanted), UNSET)
    for asked in (held, wanted):
        rows = np.flatnonzero((given == UNSET) & (asked >= 0) & (asked < capacity))
        if (given != UNSET).any():
            rows = rows[~np.isin(asked[rows], given)]
        numbers, first = np.unique(asked[rows], return_index=True)
        given[rows[first]] = numbers
    rows = np.flatnonzero(given == UNSET)
    if len(rows):
        highest = np.arange(capacity - 1, max(capacity - len(given), 0) - 1, -1)
        free = highest[~np.isin(highest, given)][: len(rows)]
        given[rows[: len(free)]] = free
    return given


def assign_few(held: Sequence[int], wanted: Sequence[int], capacity: int) -> list[int]:
    """Do as `assign`, for plain lists."""
    given: list[int] = assign(column(held), column(wanted), capacity).tolist()
    return given


def bits_for(count: int) -> int:
    """Return the number of bits that can tell so many things apart."""
    return max(count - 1, 0).bit_length()
