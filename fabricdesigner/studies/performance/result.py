"""What the estimates come to."""

from typing import Literal

from msgspec import Struct

from fabricdesigner.studies.figures import Estimate


class Bottleneck(Struct, frozen=True):
    kind: Literal["nvlink", "nics", "switch-links", "no-path"]
    text: str
    devices: list[int] = []
    links: list[int] = []


class Collective(Struct, frozen=True):
    name: str
    bus_gbs: Estimate
    algorithm_gbs: Estimate
    bottleneck: Bottleneck


class Latency(Struct, frozen=True):
    """One way, for a small message. The range runs from the nearest pair to the farthest."""

    us: Estimate
    mean_hops: float
    most_hops: int


class Performance(Struct, frozen=True, kw_only=True):
    kind: str  # of fabric
    nodes: int
    gpus: int
    # allreduce (ring), allreduce_sharp (where there is SHARP), allgather, reducescatter, alltoall
    collectives: dict[str, Collective]
    same_rail: Latency | None  # None where no such traffic crosses the fabric
    any_rail: Latency | None
    notes: list[str]
