"""Hop counts and path diversity. No loop here runs over pairs of hosts."""

from collections import Counter
from typing import NamedTuple

from fabricdesigner.analysis.planes import Plane
from fabricdesigner.analysis.result import Hops


class _Pairs(NamedTuple):
    """Ordered pairs of host ports."""

    every: int
    gpu: int
    same_rail: int


def _between(one: Counter[int], other: Counter[int]) -> _Pairs:
    """Ports are counted by rail, with 0 for those that serve no GPU."""
    ones, others = one.total(), other.total()
    return _Pairs(
        ones * others,
        (ones - one[0]) * (others - other[0]),
        sum(count * other[rail] for rail, count in one.items() if rail),
    )


class HopCounter:
    def __init__(self) -> None:
        self._pairs: dict[int, list[int]] = {}  # by switches crossed; 0 for no way at all
        self._paths: set[int] = set()

    def _add(self, hops: int, pairs: _Pairs, sign: int = 1) -> None:
        sums = self._pairs.setdefault(hops, [0, 0, 0])
        for at, count in enumerate(pairs):
            sums[at] += sign * count

    def count(self, plane: Plane) -> None:
        import networkx as nx

        weights: dict[int, Counter[int]] = {}
        with_hosts: Counter[int] = Counter()
        for switch, ports in plane.hosts.items():
            at = plane.twin_class[switch]
            weights.setdefault(at, Counter()).update(ports)
            with_hosts[at] += 1
            # Pairs on one switch are taken out of their class's, which are three switches apart.
            self._add(3, _between(ports, ports), -1)
            self._add(1, _between(ports, ports))
            self._add(1, _Pairs(ports.total(), *[ports.total() - ports[0]] * 2), -1)
        sizes = [len(members) for members in plane.twins]
        for source, ports in weights.items():
            steps = nx.single_source_shortest_path_length(plane.folded, source)
            paths = Counter({source: 1})
            for at, step in steps.items():
                onward = paths[at] * (1 if at == source else sizes[at])
                for further in plane.folded[at]:
                    if steps[further] > step:
                        paths[further] += onward
            for target, others in weights.items():
                hops = 3 if target == source else steps.get(target, -1) + 1
                self._add(hops, _between(ports, others))
                if target != source and target in paths:
                    self._paths.add(paths[target])
            if with_hosts[source] > 1:
                self._paths.add(len(plane.links[plane.twins[source][0]]))

    @property
    def hops(self) -> Hops:
        found = sorted((hops, sums) for hops, sums in self._pairs.items() if hops)
        return Hops(
            all={hops: every for hops, (every, _, _) in found if every},
            same_rail={hops: same for hops, (_, _, same) in found if same},
            cross_rail={hops: gpu - same for hops, (_, gpu, same) in found if gpu > same},
            unreachable=self._pairs.get(0, [0])[0],
        )

    @property
    def paths(self) -> tuple[int, int] | None:
        """Parallel links count as one path, since they fail with the same switch."""
        return (min(self._paths), max(self._paths)) if self._paths else None
