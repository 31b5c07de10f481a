"""What the design report says, whichever file it goes into: the review, and then its details."""

import math

from fabricdesigner.analysis.pod_table import has_pods, pods_side_by_side, pods_table, ratios_text
from fabricdesigner.basics.table import CellValue, Column, Table
from fabricdesigner.basics.words import counted, kilowatts, listed, number, ratio
from fabricdesigner.documents.report import charts, pictures
from fabricdesigner.documents.report.blocks import (
    COLUMN_MM,
    PAGE_MM,
    PlainBlock,
    ReportBlock,
    ReportColumns,
    ReportPoints,
    ReportSection,
    ReportSubject,
)
from fabricdesigner.documents.report.checklist import checklist
from fabricdesigner.documents.report.cost import bill_blocks, cost_blocks, money, unpriced_names
from fabricdesigner.documents.report.growth import growth_blocks
from fabricdesigner.documents.report.networks import network_blocks, worst_ratio
from fabricdesigner.documents.report.power import power_blocks
from fabricdesigner.documents.report.risks import risk_blocks, worst_text
from fabricdesigner.studies.compare import tables
from fabricdesigner.studies.failures.tables import sweep_table, what_if_table, what_if_text
from fabricdesigner.studies.figures import usd
from fabricdesigner.studies.performance.tables import estimates_table

_FAILURES_ON_PAPER = 24
_PODS_ACROSS = 4


def sections(subject: ReportSubject, on_paper: bool) -> list[ReportSection]:
    """Return the report's sections, without those that have nothing to say.

    Paper starts with the drawings, and lists fewer failures. A workbook starts with the summary.
    """
    summary = ReportSection("Summary", _summary(subject), math.inf if subject.comparison else 78)
    review = [
        ReportSection("Oversubscription and hops", network_blocks(subject)),
        ReportSection("Pods", _pods(subject, on_paper), 42),
        ReportSection("Power and cooling", power_blocks(subject)),
        ReportSection("Cost", cost_blocks(subject)),
        ReportSection("Risks", risk_blocks(subject, on_paper)),
        ReportSection("Growth", growth_blocks(subject)),
    ]
    if on_paper:
        drawings = [
            ReportSection("Diagram", [*_opening(subject), *pictures.diagram_blocks(subject)]),
            ReportSection("The floor", pictures.floor_blocks(subject)),
            ReportSection("A typical rack", pictures.rack_blocks(subject)),
        ]
        found = [*drawings, *review, summary, *_options(subject)]
    else:
        found = [summary, *_options(subject), *review]
    return [one for one in (*found, *_details(subject, on_paper)) if one.blocks]


def _opening(subject: ReportSubject) -> list[ReportBlock]:
    """Return the figures that head the first page."""
    totals, compute = subject.analysis.totals, subject.analysis.networks.get("compute")
    tiles = [
        (f"{totals.gpus:,}", f"GPUs in {counted(totals.nodes, 'node')}"),
        (f"{totals.racks:,}", "rack" if totals.racks == 1 else "racks"),
        (f"{totals.switches:,}", "switch" if totals.switches == 1 else "switches"),
    ]
    if compute and (worst := worst_ratio(compute)):
        tiles.append((ratio(worst), "compute oversubscription"))
    if compute and compute.hops.all:
        most = max(compute.hops.all)
        tiles.append((counted(most, "hop"), "at most, on compute"))
    tiles.append((kilowatts(totals.power_w), "typical power"))
    if subject.prices and totals.cost:
        left_out = f"without {counted(totals.unpriced_lines, 'unpriced line')}"
        whole = "estimated cost" if totals.estimated_lines else "cost, with spares"
        tiles.append(
            (money(subject.design, totals.cost), left_out if totals.unpriced_lines else whole)
        )
    blocks: list[ReportBlock] = [pictures.headline_tiles(tiles)]
    if comparison := subject.comparison:
        best = comparison.option(comparison.recommendation.key).name
        which = "the recommended one" if best == subject.option else f"where {best} is recommended"
        options = counted(len(comparison.options), "option")
        blocks.insert(0, f"Of {options} compared, this report shows {subject.option}, {which}.")
    return blocks


def _pods(subject: ReportSubject, on_paper: bool) -> list[ReportBlock]:
    if not has_pods(subject.analysis):
        return []
    if on_paper:
        return [pods_table(subject.design, subject.analysis)]
    return [*pods_side_by_side(subject.design, subject.analysis, _PODS_ACROSS)]


def _options(subject: ReportSubject) -> list[ReportSection]:
    if not (comparison := subject.comparison):
        return []
    speeds: list[PlainBlock] = [*charts.speed_charts(comparison, COLUMN_MM)]
    disputed = tables.disagreements(comparison)._replace(notes=())
    drawn = ReportColumns([charts.flip_chart(comparison, COLUMN_MM)], speeds)
    return [
        ReportSection("Options", [tables.side_by_side(comparison)._replace(title="Options")]),
        ReportSection("Trade-offs", [drawn, disputed, tables.sources_table()]),
    ]


def _details(subject: ReportSubject, on_paper: bool) -> list[ReportSection]:
    found, performance = [], subject.performance
    if performance:
        chart = charts.collectives_chart(performance, PAGE_MM)
        found.append(ReportSection("Performance", [chart, estimates_table(performance)]))
    most = _FAILURES_ON_PAPER if on_paper else None
    failures: list[ReportBlock] = [sweep_table(subject.ranked, most)]
    if any(one.impact.gpus for one in subject.ranked):
        failures.insert(0, charts.failure_chart(subject.ranked, PAGE_MM))
    found.append(ReportSection("Failures", failures))
    if outcome := subject.outcome:
        found.append(ReportSection("What if", [what_if_text(outcome), what_if_table(outcome)]))
    steps = checklist(subject.design, subject.analysis, performance)
    return [
        *found,
        ReportSection("Bill of materials", bill_blocks(subject), 60),
        ReportSection("Bring-up checklist", [steps], 60),
        ReportSection("Assumptions", _assumptions(subject, on_paper), 120),
    ]


def _assumptions(subject: ReportSubject, on_paper: bool) -> list[ReportBlock]:
    comparison, performance = subject.comparison, subject.performance
    assumed = list(comparison.assumptions.values()) if comparison else []
    if performance and not comparison:
        given = subject.assumptions
        kinds = dict.fromkeys(one.kind for one in (performance, *performance.by_pod.values()))
        assumed = [*given.section("model").values()]
        names = ("efficiency", "endpoint_us", "switch_ns")
        assumed += [given.section(kind)[name] for kind in kinds for name in names]
    if not assumed:
        return []
    table = tables.assumptions_table(one for one in assumed if one.value is not None)
    if on_paper:  # leave out the last column, which has the keys for typing an assumption
        table = table._replace(columns=table.columns[:-1], rows=[row[:-1] for row in table.rows])
    if comparison:
        return [table._replace(notes=["Sources A to E are listed under Trade-offs."])]
    return [table._replace(notes=()), tables.sources_table()]


def _summary(subject: ReportSubject) -> list[ReportBlock]:
    if not (comparison := subject.comparison):
        return [_at_a_glance(subject)]
    advice = comparison.recommendation
    best = comparison.option(advice.key)
    years, left_out = number(comparison.assumed("tco.years")), best.totals.unpriced_lines
    lead = (
        f"Recommended: {best.name}, at {usd(best.totals.cost_usd)} to buy and "
        f"{usd(best.tco_usd)} over {years} years"
        + f", without {counted(left_out, 'unpriced line')}" * bool(left_out)
        + "."
    )
    why: list[PlainBlock] = [ReportPoints("Why", advice.reasons)]
    why.append(charts.cost_chart(comparison, COLUMN_MM))
    return [lead, ReportColumns(why, [_at_a_glance(subject)])]


def _at_a_glance(subject: ReportSubject) -> Table:
    totals = subject.analysis.totals
    rows: list[list[CellValue]] = [
        ["Size", f"{counted(totals.gpus, 'GPU')} in {counted(totals.nodes, 'node')}"],
        ["Floor", f"{counted(totals.racks, 'rack')}, drawing {kilowatts(totals.power_w)}"],
        [
            "Network",
            f"{counted(totals.switches, 'switch')}, {counted(totals.cables, 'cable')}, "
            f"{counted(totals.modules, 'module')}",
        ],
    ]
    if subject.prices:
        purchase = (
            f"{money(subject.design, totals.cost)} with spares; of the bill's lines, "
            f"{totals.estimated_lines} estimated and {totals.unpriced_lines} unpriced"
        )
        rows.append(["Purchase", purchase])
        if names := unpriced_names(subject):
            rows.append(["Not in these costs", f"{listed(names, 3)}, which have no price"])
    compute = subject.analysis.networks.get("compute")
    if compute and (ratios := ratios_text(compute.oversubscription)):
        rows.append(["Oversubscription", ", ".join(ratios)])
    if subject.performance:
        ring = subject.performance.collectives["allreduce"].bus_gbs
        across = " across all pods" * bool(subject.performance.by_pod)
        rows.append(["Ring all-reduce", f"an estimated {ring.text(0)} GB/s{across}"])
    if worst := worst_text(subject):
        rows.append(["Failures", worst])
    rows.append(["Checks", counted(len(subject.analysis.errors), "error")])
    title = f"{subject.option} at a glance" if subject.option else "At a glance"
    notes = [f"All but the options and trade-offs is about {subject.option}."] * bool(
        subject.option
    )
    return Table(title, [Column("Item"), Column("Figures")], rows, notes=notes)
