"""Whole columns at a time, which is what keeps 400,000 links quick."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]

_ROOM = 2**62
_TABLE_PER_ROW = 8  # up to this many possible keys a row, a table is quicker than sorting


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
    rows = len(columns[0])
    key, size = np.zeros(rows, np.int64), 1
    for values in columns:
        least = int(values.min())
        span = int(values.max()) - least + 1
        if size * span >= _ROOM or 1 < size <= _TABLE_PER_ROW * rows < size * span:
            key, first = _numbered(key, size)
            size = len(first)
        if span > 1:
            key, size = key * span + (values - least), size * span
    return _numbered(key, size)


def _numbered(key: Column, size: int) -> Distinct:
    """Keys are below `size`."""
    if size > _TABLE_PER_ROW * len(key):
        used, key = np.unique(key, return_inverse=True)
        size = len(used)
    rows, table = np.arange(len(key)), np.full(size, len(key))
    np.minimum.at(table, key, rows)
    first = np.flatnonzero(table[key] == rows)
    table[key[first]] = rows[: len(first)]
    return Distinct(table[key], first)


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
