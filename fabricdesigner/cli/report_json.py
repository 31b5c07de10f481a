"""An analysis as the JSON of `report` and `check`."""

from typing import Any

from fabricdesigner.analysis.result import Analysis, Finding, NetworkMetrics
from fabricdesigner.model.design import Design

Json = dict[str, Any]


def report(design: Design, analysis: Analysis, sizing: dict[str, list[str]]) -> Json:
    totals = analysis.totals
    return {
        "name": design.name,
        "totals": {
            "gpus": totals.gpus,
            "nodes": totals.nodes,
            "racks": totals.racks,
            "switches": totals.switches,
            "links": totals.links,
            "cables": totals.cables,
            "modules": totals.modules,
            "power_kw": totals.power_w / 1000,
            "cost_usd": totals.cost_usd,
            "cost": totals.cost,
            "estimated_lines": totals.estimated_lines,
            "unpriced_lines": totals.unpriced_lines,
        },
        "currency": design.pricing.currency,
        "costs": {
            name or "shared": {
                "cost": cost.amount,
                "estimated_lines": cost.estimated_lines,
                "unpriced_lines": cost.unpriced_lines,
            }
            for name, cost in analysis.costs.items()
        },
        "networks": {
            name: _network(metrics) | {"sizing": sizing.get(name, [])}
            for name, metrics in analysis.networks.items()
        },
        "bom": [
            {
                "part": line.part,
                "kind": line.kind,
                "description": line.description,
                "quantity": line.quantity,
                "spares": line.spares,
                "unit_price_usd": line.unit_price_usd,
                "unit_price": line.unit_price,
                "price_is_estimate": line.estimate,
                "order_code": line.order_code,
                "marks": list(line.marks),
            }
            for line in analysis.bill
        ],
    } | check(design, analysis)


def check(design: Design, analysis: Analysis) -> Json:
    return {"findings": [_finding(design, finding) for finding in analysis.findings]}


def _finding(design: Design, finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "remedy": finding.remedy,
        "objects": [design.name_of(ref) for ref in finding.refs],
        "waiver": finding.waiver or None,
    }


def _network(metrics: NetworkMetrics) -> Json:
    hops = metrics.hops
    histograms = {"all": hops.all, "same_rail": hops.same_rail, "cross_rail": hops.cross_rail}
    ftree = {"accepted": metrics.ftree_accepts, "reason": metrics.ftree_reason or None}
    return {
        "protocol": metrics.protocol,
        "topology": metrics.topology,
        "planes": metrics.planes,
        "switches": metrics.switches,
        "links": metrics.links,
        "site_links": metrics.site_links,
        "oversubscription": metrics.oversubscription,
        "bisection_tbps": metrics.bisection_tbps,
        "bisection_is_bound": metrics.bisection_is_bound,
        "hops": {
            name: {str(switches): pairs for switches, pairs in histogram.items()}
            for name, histogram in histograms.items()
        }
        | {"unreachable": hops.unreachable},
        "paths": metrics.paths and {"fewest": metrics.paths[0], "most": metrics.paths[1]},
        "ftree": None if metrics.ftree_accepts is None else ftree,
    }
