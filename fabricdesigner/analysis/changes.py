"""Which cables an edit changes."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.analysis.cables import Cables
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.result import LinkColumns, Part
from fabricdesigner.analysis.router import Router
from fabricdesigner.model.design import Design, Link

Solved = tuple[LinkColumns, list[Part]]


class Change(NamedTuple):
    link: int
    cable: int
    was_mm: int  # as routed; 0 where there is no route
    now_mm: int
    was: str  # part numbers; empty for none
    now: str
    new_modules: bool

    @property
    def reordered(self) -> bool:
        return self.was != self.now or self.new_modules


def changes(before: Solved, after: Solved) -> list[Change]:
    """Of the links that both have."""
    (old, old_parts), (new, new_parts) = before, after
    # The empty name comes last, where the index NONE finds it.
    was, now = ([*(part.number for part in parts), ""] for parts in (old_parts, new_parts))
    rows: Collection[int | None] = range(len(new.ids))
    if old.ids != new.ids:
        rows = list(map(dict(zip(old.ids, range(len(old.ids)), strict=True)).get, new.ids))
    old_mm, old_part, old_a, old_z = old.routed_mm, old.part, old.module_a, old.module_z
    columns = zip(
        rows, new.ids, new.cable, new.routed_mm, new.part, new.module_a, new.module_z, strict=True
    )
    return [
        Change(link, cable, old_mm[row], mm, was[old_part[row]], now[part], modules)
        for row, link, cable, mm, part, a, z in columns
        if row is not None
        and (
            (modules := was[old_a[row]] != now[a] or was[old_z[row]] != now[z])
            or old_mm[row] != mm
            or was[old_part[row]] != now[part]
        )
    ]


def affected(design: Design, devices: Collection[int]) -> Design:
    """The design with only the links of these devices, and those that share a cage with them."""
    links: dict[int, Link] = {link.id: link for key in devices for link in design.device_links[key]}
    cages = {(end.device, end.cage) for link in links.values() for end in (link.a, link.z)}
    for device in {device for device, _ in cages}.difference(devices):
        for link in design.device_links[device]:
            end = link.a if link.a.device == device else link.z
            if (device, end.cage) in cages:
                links[link.id] = link
    return replace(design, links=links)


def foresee(before: Design, after: Design) -> list[Change]:
    """Quicker than two analyses, for it solves only cables, and takes no tray to be full."""
    return changes(_solved(before), _solved(after))


def _solved(design: Design) -> Solved:
    cables = Cables(LinkTable(design), Router(design), {})
    return cables.columns, cables.parts.parts
