"""Whole columns at a time, which is what keeps 400,000 links quick."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]

_ROOM = 2**62


def column(values: Iterable[int], count: int = -1) -> Column:
    return np.fromiter(values, np.int64, count)


class Distinct(NamedTuple):
    number: Column  # of each row's kind, from 0 in order of first appearance
    first: Column  # the first row of each kind

    @property
    def counts(self) -> Column:
        return np.bincount(self.number, minlength=len(self.first))


def distinct(*columns: Column) -> Distinct:
    """Rows are of one kind if they are equal in every column."""
    if not len(columns[0]):
        return Distinct(column(()), column(()))
    key, size = np.zeros(len(columns[0]), np.int64), 1
    for values in columns:
        least = int(values.min())
        span = int(values.max()) - least + 1
        if size * span >= _ROOM:
            key = np.unique(key, return_inverse=True)[1]
            size = len(key)
        key, size = key * span + (values - least), size * span
    _, first, kind = np.unique(key, return_index=True, return_inverse=True)
    order = np.argsort(first)
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    return Distinct(number[kind], first[order])


def rows_of(*columns: Column) -> Iterable[tuple[int, ...]]:
    """As plain Python integers."""
    return zip(*(values.tolist() for values in columns), strict=True)


class Runs(NamedTuple):
    """Rows sorted by a number that they share, keeping their order within it."""

    order: Column
    start: Column  # of each number's run in `order`
    size: Column

    def rows(self, number: int) -> list[int]:
        rows: list[int] = self.order[
            self.start[number] : self.start[number] + self.size[number]
        ].tolist()
        return rows

    def places(self) -> Column:
        """Each row's place within its run."""
        places = np.empty_like(self.order)
        places[self.order] = np.arange(len(self.order)) - np.repeat(self.start, self.size)
        return places


def runs(numbers: Column) -> Runs:
    size = np.bincount(numbers)
    return Runs(np.argsort(numbers, kind="stable"), np.cumsum(size) - size, size)
