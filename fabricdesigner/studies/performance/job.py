"""The nodes of a job as the fabric sees them: NVLink domains, and where their NICs are cabled."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.planes import planes_of
from fabricdesigner.analysis.result import Analysis
from fabricdesigner.model.design import Design
from fabricdesigner.studies.performance.pools import pools
from fabricdesigner.studies.performance.spread import Bundle, Ways
from fabricdesigner.studies.switch_links import switch_links


class Port(NamedTuple):
    plane: int  # into Job.ways
    rail: int
    switch: int


class Domain(NamedTuple):
    """GPUs that share NVLink. Those cabled alike are equal, and are counted rather than listed."""

    gpus: int
    gbps: tuple[tuple[Port, int], ...]


class Job:
    def __init__(self, design: Design, analysis: Analysis, nodes: Collection[int] | None) -> None:
        """`design` may lack links that `analysis` has, as it does after a failure."""
        self.design = design
        table = LinkTable(design)
        planes = planes_of(table)
        self.ways = [Ways(plane) for plane in planes]
        self.pools = [pool for plane in planes for pool in pools(plane)]
        self._plane_of = {key: at for at, plane in enumerate(planes) for key in plane.switches}
        wanted = {
            key
            for key in (design.devices if nodes is None else nodes)
            if key in design.devices and design.device_type(key).gpus
        }
        self.length_mm = dict(zip(analysis.links.ids, analysis.links.routed_mm, strict=True))
        self.node_links: dict[int, list[int]] = defaultdict(list)
        self._bundles: dict[Bundle, list[int]] = defaultdict(list)
        self._gbps: dict[int, Counter[Port]] = defaultdict(Counter)
        self._read(table, wanted)
        self.left_out = sorted(wanted - self._gbps.keys())  # with no NIC cabled
        self.members = self._domains()
        self.gpus = sum(domain.gpus for domain, _ in self.members)

    def _read(self, table: LinkTable, wanted: set[int]) -> None:
        known = Counter(port.gbps for port in table.ports if port.gbps)
        usual = known.most_common(1)[0][0] if known else 0
        for link, a, lower, z in switch_links(table, self._plane_of):
            if lower.forwards:
                self._bundles[min(a, z), max(a, z)].append(link)
            elif lower.rail and a in wanted and usual:
                self._gbps[a][Port(self._plane_of[z], lower.rail, z)] += lower.gbps or usual
                self.node_links[a].append(link)

    def _domains(self) -> list[tuple[Domain, list[int]]]:
        """With their nodes, in the order of a ring that a scheduler has laid out leaf by leaf."""
        design = self.design
        together: dict[int, list[int]] = defaultdict(list)
        for node in sorted(self._gbps):
            mount = design.devices[node].mount
            together[mount.rack if mount and design.device_type(node).built_in else node] += [node]
        found = []
        for nodes in together.values():
            gbps: Counter[Port] = Counter()
            for node in nodes:
                gbps.update(self._gbps[node])
            gpus = sum(design.device_type(node).gpus for node in nodes)
            found.append((Domain(gpus, tuple(sorted(gbps.items()))), nodes))
        return sorted(found, key=lambda one: min(port.switch for port, _ in one[0].gbps))

    def bundle_links(self, bundle: Bundle) -> list[int]:
        return self._bundles[min(bundle), max(bundle)]

    def mean_m(self, links: Collection[int]) -> float:
        return sum(self.length_mm.get(link, 0) for link in links) / len(links) / 1000
