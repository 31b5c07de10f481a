"""The pods' figures in words and as a table, for the terminal, the window and the documents."""

from collections.abc import Mapping, Sequence

from fabricdesigner.analysis.result import Analysis, PodTotals
from fabricdesigner.basics.table import CellValue, Column, Table, figures
from fabricdesigner.basics.words import counted, listed, plural, ratio
from fabricdesigner.model.blueprint import pod_name
from fabricdesigner.model.design import Design

POWER_NOTE = "A pod's power is that of its nodes and its own switches, with their optics."


def has_pods(analysis: Analysis) -> bool:
    """Tell whether the design has pods to show: more than the one that `[nodes]` makes."""
    return bool(analysis.pods.keys() - {pod_name("")})


def pod_figures(design: Design, analysis: Analysis, name: str) -> dict[str, CellValue]:
    """Return one pod's figures by their titles. A figure that it does not have is None."""
    pod, compute = analysis.pods[name], analysis.networks.get("compute")
    fabric = compute.pods.get(name) if compute else None
    ratios = fabric.oversubscription if fabric else {}
    leaf, spine = ratios.get("leaf"), ratios.get("spine")
    return {
        "Model": listed([design.catalog.entries[key].name for key in pod.models]),
        "Systems": pod.systems or None,
        "Nodes": pod.nodes,
        "GPUs": pod.gpus,
        "Rails": pod.rails,
        "NIC links": _speeds(pod.nic_gbps) or None,
        "Leaves": fabric.leaves if fabric else 0,
        "Uplinks": _speeds(pod.uplink_gbps) or None,
        "Leaf ratio": None if leaf is None else ratio(leaf),
        "Spine ratio": None if spine is None else ratio(spine),
        "Hops within": (hop_range(fabric.hops) or None) if fabric else None,
        "Power, kW": round(pod.power_w / 1000, 1),
    }


def pods_table(design: Design, analysis: Analysis) -> Table:
    """Return a row for each pod, without the columns in which none has a figure."""
    by_pod = {name: pod_figures(design, analysis, name) for name in analysis.pods}
    first = next(iter(by_pod.values()))
    titles = [key for key in first if any(one[key] is not None for one in by_pod.values())]
    rows = [[name, *(one[key] for key in titles)] for name, one in by_pod.items()]
    columns = [Column("Pod"), Column(titles[0], gives_way=1), *figures(*titles[1:])]
    notes = [POWER_NOTE]
    if between := hops_between(analysis):
        notes.insert(0, f"GPUs of different pods are {between} hops apart.")
    return Table("Pods", columns, rows, notes=notes)


def pods_side_by_side(design: Design, analysis: Analysis, across: int) -> list[Table]:
    """Return tables with a column for each pod, and at most `across` pods in each."""
    whole = pods_table(design, analysis)
    pods, tables = list(whole.rows), []
    for start in range(0, len(pods), across):
        names, *values = zip(*pods[start : start + across], strict=True)
        rows = [(title, *own) for title, own in zip(whole.headers[1:], values, strict=True)]
        notes = whole.notes if start + across >= len(pods) else ()
        tables.append(Table("Pods", [Column("Pod"), *figures(*names)], rows, notes=notes))
    return tables


def hops_between(analysis: Analysis) -> str:
    """Return the range of hops between GPUs of different pods; empty if no path joins any."""
    compute = analysis.networks.get("compute")
    return hop_range(compute.between_pods) if compute else ""


def hop_range(pairs: Mapping[int, int]) -> str:
    """Return the fewest and the most hops of some pairs of ports, such as '1 to 3'."""
    return " to ".join(map(str, sorted({min(pairs), max(pairs)}))) if pairs else ""


def size_text(pod: PodTotals) -> str:
    """Return a pod's size, such as '144 GPUs in 36 nodes', and on a second line its systems."""
    systems = f"\n{counted(pod.systems, 'rack-scale system')}" * bool(pod.systems)
    return f"{counted(pod.gpus, 'GPU')} in {counted(pod.nodes, 'node')}{systems}"


def links_text(pod: PodTotals) -> str:
    """Return a pod's rails, such as '8 rails at 400G', and on a second line its uplinks."""
    nics = f" at {_speeds(pod.nic_gbps)}" * bool(pod.nic_gbps)
    uplinks = f"\nuplinks at {_speeds(pod.uplink_gbps)}" * bool(pod.uplink_gbps)
    return counted(pod.rails, "rail") + nics + uplinks


def ratios_text(oversubscription: Mapping[str, float | None]) -> list[str]:
    """Return the ratio of each tier that has uplinks, such as '7:1 at spines'."""
    return [f"{ratio(one)} at {plural(tier)}" for tier, one in oversubscription.items() if one]


def _speeds(gbps: Sequence[int]) -> str:
    return listed([f"{one}G" for one in gbps])
