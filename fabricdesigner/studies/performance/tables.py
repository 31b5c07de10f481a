"""Estimates as a table and as JSON."""

from typing import Any

from fabricdesigner.basics.words import counted, number
from fabricdesigner.studies.figures import Cell, Estimate, Table
from fabricdesigner.studies.performance.kinds import fabrics
from fabricdesigner.studies.performance.result import Performance

CAUTION = "These are estimates from the wiring. Nothing was measured on hardware."


def estimates_table(performance: Performance) -> Table:
    """Its first rows are the collectives, in their order."""
    rows: list[list[Cell]] = [
        [
            f"{one.name}, GB/s",
            round(one.bus_gbs.value, 1),
            one.bus_gbs.span(0),
            one.algorithm_gbs.text(0),
            one.bottleneck.text,
        ]
        for one in performance.collectives.values()
    ]
    for name, latency in (("same rail", performance.same_rail), ("any rail", performance.any_rail)):
        if latency:
            hops = f"hops: {number(latency.mean_hops)} on average, {latency.most_hops} at most"
            us = latency.us
            rows.append([f"Latency, {name}, µs", round(us.value, 2), us.span(1), None, hops])
    kind = fabrics().kind[performance.kind].name
    return Table(
        f"Estimates for {counted(performance.gpus, 'GPU')} on {kind}",
        ["Figure", "Estimate", "Range", "Algorithm", "Limited by"],
        rows,
        right=[1, 2, 3],
        notes=[
            f"{CAUTION} A collective's estimate is its bus bandwidth, as nccl-tests counts it.",
            *performance.notes,
        ],
    )


def estimate_json(estimate: Estimate) -> dict[str, float]:
    return {
        "estimate": round(estimate.value, 3),
        "low": round(estimate.low, 3),
        "high": round(estimate.high, 3),
    }


def estimates_json(performance: Performance | None) -> dict[str, Any] | None:
    if performance is None:
        return None
    latencies = {"same_rail": performance.same_rail, "any_rail": performance.any_rail}
    return {
        "kind": performance.kind,
        "nodes": performance.nodes,
        "gpus": performance.gpus,
        "collectives": {
            key: {
                "bus_gbs": estimate_json(one.bus_gbs),
                "algorithm_gbs": estimate_json(one.algorithm_gbs),
                "bottleneck": {"kind": one.bottleneck.kind, "text": one.bottleneck.text},
            }
            for key, one in performance.collectives.items()
        },
        "latency_us": {key: one and estimate_json(one.us) for key, one in latencies.items()},
        "notes": [CAUTION, *performance.notes],
    }
