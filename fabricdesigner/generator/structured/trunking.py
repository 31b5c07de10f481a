"""Gives fibres their trunk positions: free ones where there are any, and else new trunks."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.catalog.parts import TrunkFamily
from fabricdesigner.generator.structured.panel_racks import PanelRacks
from fabricdesigner.model.design import Design
from fabricdesigner.model.mounts import cage_face
from fabricdesigner.model.objects.links import End, Link, Passage, Trunk
from fabricdesigner.model.ports import cage_of


class TrunkRun(NamedTuple):
    """The racks at ends A and Z of some links or trunks, and the trunks' family and network."""

    a_rack: int
    z_rack: int
    family: str
    network: str


Fibres = dict[TrunkRun, list[list[Link]]]  # each fibre as the links that it carries


class TrunkLayer:
    def __init__(self, design: Design, racks: PanelRacks) -> None:
        self._design, self._racks = design, racks
        self._new: list[Trunk] = []  # with IDs below 0, until all panels have theirs
        self._links: dict[int, Link] = {}
        self._free: dict[TrunkRun, list[Passage]] = defaultdict(list)
        self._between_rows: dict[object, list[TrunkRun]] = defaultdict(list)  # see `_rows_of`
        for trunk in (one for one in design.trunks.values() if one.by_rule):
            self._offer(trunk)

    def _offer(self, trunk: Trunk) -> None:
        ends = map(self._racks.rack_of, (trunk.a_panel, trunk.z_panel))
        run = TrunkRun(next(ends), next(ends), trunk.family, trunk.network)
        if run not in self._free:
            self._between_rows[self._rows_of(run)].append(run)
        self._free[run] += (
            Passage(trunk.id, position)
            for position in range(self._design.catalog.trunks[trunk.family].positions)
            if (trunk.id, position) not in self._design.trunk_links
        )

    def _rows_of(self, run: TrunkRun) -> object:
        """Return what runs have in common if they may share trunks: rows, family and network."""
        return *map(self._racks.rows.get, run[:2]), run.family, run.network

    def lay(self, fibres: Fibres) -> Design:
        """Return the design with these fibres in trunks, but for those that find no room."""
        waiting = {run: self._fill(run, some) for run, some in fibres.items()}
        for run, some in waiting.items():
            while some and (found := self._trunks_for(run, some[0][0])):
                some = self._fill(found, some)
        design = self._racks.finish()
        ids = {trunk.id: key for key, trunk in enumerate(self._new, design.next_id)}
        links = {
            key: replace(
                link, via=tuple(replace(x, trunk=ids.get(x.trunk, x.trunk)) for x in link.via)
            )
            for key, link in self._links.items()
        }
        return replace(
            design,
            links=self._design.links | links,
            trunks=design.trunks | {ids[x.id]: replace(x, id=ids[x.id]) for x in self._new},
            next_id=design.next_id + len(ids),
            next_trunk_number=design.next_trunk_number + len(ids),
        )

    def _fill(self, run: TrunkRun, fibres: list[list[Link]]) -> list[list[Link]]:
        """Put fibres in a run's free positions, and return those that are left."""
        free = self._free.get(run, [])
        count = min(len(free), len(fibres))
        for passage, legs in zip(free, fibres, strict=False):
            self._links.update((link.id, replace(link, via=(passage,))) for link in legs)
        del free[:count]
        return fibres[count:]

    def _trunks_for(self, run: TrunkRun, link: Link) -> TrunkRun | None:
        """Return a run with free positions for links between two racks, adding a trunk if need be.

        The links of a rack with no room for panels share the trunks of others in its row.
        """
        racks, own = self._racks, run[:2]
        family = self._design.catalog.trunks[run.family]
        is_full = [not racks.has_room(rack, family) for rack in own]
        shared = [
            other
            for other in (self._between_rows[self._rows_of(run)] if any(is_full) else ())
            if self._free[other]
            and all(full or at == rack for at, rack, full in zip(other, own, is_full, strict=False))
        ]
        if shared:
            return min(shared, key=lambda other: sum(map(racks.apart_mm, other[:2], own)))
        a_rack = racks.home_for(run.a_rack, family)
        if not (a_rack and (z_rack := racks.home_for(run.z_rack, family))):
            return None
        a, z = self._ports(a_rack, family, link.a), self._ports(z_rack, family, link.z)
        number = self._design.next_trunk_number + len(self._new)
        self._new.append(
            Trunk(-number, number, run.family, *a, *z, by_rule=True, network=run.network)
        )
        self._offer(self._new[-1])
        return run._replace(a_rack=a_rack, z_rack=z_rack)

    def _ports(self, rack: int, family: TrunkFamily, served: End) -> tuple[int, int]:
        mount = self._design.devices[served.device].mount
        assert mount
        return self._racks.take_ports(rack, family, cage_face(mount, cage_of(self._design, served)))
