"""Which cables an edit changes."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, get_args

import numpy as np
from msgspec.structs import replace

from fabricdesigner.analysis.arrays import IntColumn, column, rows_of
from fabricdesigner.analysis.result import Analysis, LinkColumns, Part, part_numbers
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.links import Link

SolvedLinks = tuple[LinkColumns, list[Part]]
# The kinds are in order of importance.
LinkChangeKind = Literal["replugged", "removed", "added", "another part", "another length"]


class LinkChange(NamedTuple):
    """A link whose length, cable or modules differ after an edit."""

    link: int
    cable: int
    was_mm: int  # as routed; 0 where there is no route
    now_mm: int
    was: str  # part numbers; empty for none
    now: str
    new_modules: bool

    @property
    def reordered(self) -> bool:
        """Whether a different cable or module must be ordered."""
        return self.was != self.now or self.new_modules


def changes(before: SolvedLinks, after: SolvedLinks) -> list[LinkChange]:
    """Return the changes to the links that exist both before and after."""
    (old, old_parts), (new, new_parts) = before, after
    was, now = part_numbers(old_parts), part_numbers(new_parts)
    return [
        LinkChange(
            new.ids[row],
            new.cable[row],
            old.routed_mm[old_row],
            new.routed_mm[row],
            was[old.part[old_row]],
            now[new.part[row]],
            bool(modules),
        )
        for old_row, row, _, modules in _differing(before, after)
    ]


def link_changes(
    old: Design, was: Analysis, new: Design, now: Analysis
) -> dict[int, LinkChangeKind]:
    """Return the most important change to each link that changed, by link id."""
    found: dict[int, LinkChangeKind] = {
        now.links.ids[row]: "another part" if part or modules else "another length"
        for _, row, part, modules in _differing((was.links, was.parts), (now.links, now.parts))
    }
    if old.links is not new.links:
        for key, link in new.links.items():
            if (earlier := old.links.get(key)) is None:
                found[key] = "added"
            elif earlier is not link and {earlier.a, earlier.z} != {link.a, link.z}:
                found[key] = "replugged"
        found |= dict.fromkeys(old.links.keys() - new.links.keys(), "removed")
    return found


def by_importance(found: dict[int, LinkChangeKind], was: Analysis, now: Analysis) -> list[int]:
    """Return the changed links by kind of change, and then with the largest change of length first.

    Lengths count in whole metres, so that the cables of one bundle stay in order of id.
    """
    ranks = {kind: rank for rank, kind in enumerate(get_args(LinkChangeKind))}
    ids, kinds = column(found), column(ranks[kind] for kind in found.values())
    longer_mm = np.zeros_like(ids)
    for links, sign in ((was.links, -1), (now.links, 1)):
        _, at, rows = np.intersect1d(ids, column(links.ids), True, True)
        longer_mm[at] += sign * column(links.routed_mm)[rows]
    longer_mm[kinds < ranks["another part"]] = 0
    return list(ids[np.lexsort((ids, -(abs(longer_mm) // 1000), kinds))].tolist())


def _differing(before: SolvedLinks, after: SolvedLinks) -> Iterable[tuple[int, ...]]:
    """Return (old row, new row, cable differs, a module differs) for each changed link."""
    (old, old_parts), (new, new_parts) = before, after
    old_rows = rows = np.arange(len(new.ids))
    if old.ids != new.ids:
        _, old_rows, rows = np.intersect1d(column(old.ids), column(new.ids), True, True)
    # The two part tables differ. `was` and `now` map an index in each to a number that they share.
    shared = {number: at for at, number in enumerate(part_numbers(new_parts))}
    was = column(shared.get(number, -1) for number in part_numbers(old_parts))
    now = column(shared[number] for number in part_numbers(new_parts))
    same_parts = np.array_equal(was, now)

    def differs(name: str, of_parts: bool = True) -> IntColumn:
        """Return 1 or 0 for each link that both have: whether it differs in this column."""
        one, other = getattr(old, name), getattr(new, name)
        if old_rows is rows and (same_parts or not of_parts) and one == other:
            return np.zeros_like(rows)
        one, other = column(one)[old_rows], column(other)[rows]
        return np.where(was[one] != now[other] if of_parts else one != other, 1, 0)

    part, modules = differs("part"), differs("module_a") | differs("module_z")
    at = np.flatnonzero(differs("routed_mm", of_parts=False) | part | modules)
    return rows_of(old_rows[at], rows[at], part[at], modules[at])


def affected(design: Design, devices: Collection[int]) -> Design:
    """Return the design with only these devices' links, and those that share a cage with them."""
    links: dict[int, Link] = {link.id: link for key in devices for link in design.device_links[key]}
    cages = {(end.device, end.cage) for link in links.values() for end in (link.a, link.z)}
    for device in {device for device, _ in cages}.difference(devices):
        for link in design.device_links[device]:
            end = link.a if link.a.device == device else link.z
            if (device, end.cage) in cages:
                links[link.id] = link
    return replace(design, links=links)
