"""From a Design to its Analysis."""

from collections import Counter

from fabricdesigner.analysis import bandwidth
from fabricdesigner.analysis.bill import bill, device_optics_w, rack_totals
from fabricdesigner.analysis.cables import Cables
from fabricdesigner.analysis.lengths import measure
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.metrics import network_metrics
from fabricdesigner.analysis.planes import planes_of
from fabricdesigner.analysis.result import Analysis, Totals
from fabricdesigner.analysis.rules.facts import Facts
from fabricdesigner.analysis.rules.run import findings
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.catalog.parts import MEDIA, Medium
from fabricdesigner.model.design import TIERS, Design


def analyze(design: Design) -> Analysis:
    """Lengths, parts, metrics, the bill and findings. It reads nothing but the design."""
    with collector_paused():
        table = LinkTable(design)
        lengths = measure(table)
        cables = Cables(table, lengths)
        planes = planes_of(table)
        loads = {key: load for plane in planes for key, load in bandwidth.loads(plane).items()}
        optics_w = device_optics_w(table, cables)
        facts = Facts(
            design,
            table,
            cables,
            planes,
            loads,
            network_metrics(design, planes, loads),
            rack_totals(design, optics_w),
            bill(design, cables),
        )
        return Analysis(
            totals=_totals(facts, optics_w),
            networks=facts.networks,
            findings=findings(facts),
            bill=facts.bill,
            racks=facts.racks,
            cables_by_medium=_by_medium(cables),
            links=cables.columns,
            parts=cables.parts.parts,
            routes=lengths.routes,
            reasons=cables.reasons,
        )


def _by_medium(cables: Cables) -> dict[Medium, int]:
    counts: Counter[Medium] = Counter()
    for at, count in cables.quantities.items():
        part = cables.parts.parts[at]
        counts[part.medium] += count if part.kind == "cable" else 0
    return {medium: counts[medium] for medium in MEDIA if counts[medium]}


def _totals(facts: Facts, optics_w: dict[int, float]) -> Totals:
    design = facts.design
    devices = [(device, design.catalog.devices[device.model]) for device in design.devices.values()]
    unracked_w = sum(model.power_w + optics_w[one.id] for one, model in devices if not one.mount)
    return Totals(
        gpus=sum(model.gpus for _, model in devices),
        nodes=sum(model.kind == "node" for _, model in devices),
        racks=len(design.racks),
        switches=sum(
            model.kind == "switch" and (device.role in TIERS or not model.built_in)
            for device, model in devices
        ),
        links=len(design.links),
        cables=len(set(facts.cables.columns.cable)),
        modules=sum(line.quantity for line in facts.bill if line.kind == "module"),
        power_w=sum(rack.power_w for rack in facts.racks.values()) + round(unracked_w),
        cost_usd=round(sum(line.total_usd or 0 for line in facts.bill), 2),
        estimated_lines=sum(line.estimate for line in facts.bill),
        unpriced_lines=sum(line.unit_price_usd is None for line in facts.bill),
    )
