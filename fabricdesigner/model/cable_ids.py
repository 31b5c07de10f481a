"""Cable IDs as they are printed: C000123, the patch cord C000123-A, and the trunk T0012.

An ID is a number in a series, here `C`, `C-A` and `T`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from fabricdesigner.basics.errors import FabricError

_ID = re.compile(r"([CT])([0-9]{1,9})(-(?:A|Z|X[1-9][0-9]{0,2}))?")
_RUN = ".."


def cable_id(series: str, number: int) -> str:
    return f"T{number:04}" if series == "T" else f"C{number:06}{series[1:]}"


def cord_series(nth: int, cords: int) -> str:
    """Counted from 0 at end A."""
    return "C-A" if nth == 0 else "C-Z" if nth == cords - 1 else f"C-X{nth}"


def split_id(text: str) -> tuple[str, int] | None:
    """Series and number; None for what is no cable ID."""
    found = _ID.fullmatch(text)
    if not found or (found[1] == "T" and found[3]):
        return None
    return found[1] + (found[3] or ""), int(found[2])


def runs_of(ids: Iterable[str]) -> tuple[str, ...]:
    """Consecutive IDs are written as the first and the last."""
    split = sorted(filter(None, map(split_id, ids)))
    runs = []
    for _, run in groupby(enumerate(split), key=lambda one: (one[1][0], one[1][1] - one[0])):
        members = [one for _, one in run]
        ends = dict.fromkeys((members[0], members[-1]))
        runs.append(_RUN.join(cable_id(*end) for end in ends))
    return tuple(runs)


def read_run(run: str) -> tuple[str, range]:
    start, _, stop = run.partition(_RUN)
    first, last = split_id(start), split_id(stop or start)
    if not first or not last or first[0] != last[0] or first[1] > last[1]:
        raise FabricError(f"'{run}' is neither a cable ID nor a run of them")
    return first[0], range(first[1], last[1] + 1)


def ids_in(runs: Iterable[str]) -> Iterator[str]:
    for series, numbers in map(read_run, runs):
        yield from (cable_id(series, number) for number in numbers)
