"""An analysis as text for a terminal."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from fabricdesigner.analysis.addresses.summary import pools_table
from fabricdesigner.analysis.heat import cooling_text, row_loads
from fabricdesigner.analysis.pod_table import has_pods, pods_table
from fabricdesigner.analysis.power.totals import feed_totals, feeds_table
from fabricdesigner.analysis.result import (
    Analysis,
    Cost,
    HallHeat,
    HeatLoad,
    NetworkMetrics,
    fullest_risers,
)
from fabricdesigner.basics.table import Table, cell_text
from fabricdesigner.basics.words import (
    counted,
    kilowatts,
    listed,
    metres,
    number,
    percent_full,
    ratio,
)
from fabricdesigner.catalog.entry import PROTOCOL_NAMES
from fabricdesigner.model.blueprint import network_names
from fabricdesigner.model.design import Design
from fabricdesigner.model.room import around, footprint
from fabricdesigner.model.rows.grouping import racks_by_row, rows_of


def table(rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "") -> str:
    """Return the rows in aligned columns. `right` lists the columns that are set flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = enumerate(zip(row, widths, strict=True))
        padded = (cell.rjust(n) if at in right else cell.ljust(n) for at, (cell, n) in cells)
        lines.append(indent + "  ".join(padded).rstrip())
    return "\n".join(lines)


def titled_table(shown: Table, lead: str = "") -> str:
    """Return a table under its title, with `lead` above the rows and the notes below."""
    rows = [[cell_text(cell) for cell in row] for row in shown.lines]
    lines = [shown.title, f"  {lead}"] if lead else [shown.title]
    if shown.rows:
        right = [at for at, column in enumerate(shown.columns) if column.is_figure]
        lines.append(table(rows, right, "  "))
    return "\n".join(lines + [f"  {note}" for note in shown.notes])


def findings(analysis: Analysis) -> str:
    counts = Counter(finding.severity for finding in analysis.findings if not finding.waiver)
    lines = []
    for one in analysis.findings:
        label = "waived" if one.waiver else one.severity
        lines.append(f"{label} [{one.rule}] {one.message}\n    {one.waiver or one.remedy}")
    tally = f"{counted(counts['error'], 'error')}, {counted(counts['warning'], 'warning')}."
    return "\n".join([*lines, tally])


def report(design: Design, analysis: Analysis, sizing: dict[str, list[str]]) -> str:
    """Return the text of `report`. `sizing` has the steps that sized each network."""
    totals = analysis.totals
    counts = {
        "GPU": totals.gpus,
        "node": totals.nodes,
        "rack": totals.racks,
        "switch": totals.switches,
        "link": totals.links,
        "cable": totals.cables,
        "module": totals.modules,
    }
    feeds = feed_totals(design, analysis.power)
    overview = ", ".join(counted(count, noun) for noun, count in counts.items())
    return "\n\n".join(
        [
            f"{design.name}\n  {overview}, {kilowatts(totals.power_w)}" + _floor(design, analysis),
            *([titled_table(pods_table(design, analysis))] if has_pods(analysis) else []),
            *(_network(name, one, sizing.get(name, [])) for name, one in analysis.networks.items()),
            *([titled_table(pools_table(design, plan))] if (plan := analysis.addresses) else []),
            *([_risers(design, analysis)] if analysis.risers else []),
            *([titled_table(feeds_table(feeds))] if feeds else []),
            *([_heat(analysis.heat)] if analysis.heat else []),
            _bill(analysis, design.pricing.currency),
            "Findings\n" + findings(analysis),
        ]
    )


def _floor(design: Design, analysis: Analysis) -> str:
    """Return a line on the floor space of the racks, and on the rack nearest to its power limit."""
    if not design.racks:
        return ""
    racks = design.racks.values()
    left, top, right, bottom = around(footprint(design, rack) for rack in racks)
    size = f"{metres(right - left)} x {metres(bottom - top)}"
    size += f" in {counted(len(rows_of(design)), 'row')}"
    # A CDU always draws just its limit, which says nothing.
    loaded = [rack for rack in racks if not design.rack_type(rack.id).cooling_w] or list(racks)
    fullest = max(loaded, key=lambda rack: analysis.racks[rack.id].power_w / rack.limit_w)
    return (
        f"\n  The racks span {size}. "
        f"The nearest to its limit, {fullest.name}, draws "
        f"{kilowatts(analysis.racks[fullest.id].power_w)} of {kilowatts(fullest.limit_w)}."
    )


def _risers(design: Design, analysis: Analysis) -> str:
    """Return each rack's fullest riser and its excess. Racks with the same figures share a line."""
    fullest, alike = fullest_risers(analysis.risers), defaultdict(list)
    racks = [rack for rack in racks_by_row(design) if rack.id in fullest]
    for rack in sorted(racks, key=lambda rack: -fullest[rack.id].fill):
        one, coiled_m = fullest[rack.id], analysis.coiled_mm.get(rack.id, 0) / 1000
        fill = "OVER " * (one.fill > design.cabling.riser_fill) + percent_full(one.fill)
        alike[f"{one.face} {one.side}", fill, f"{one.cables:,}"].append((rack.name, coiled_m))
    rows = [("Racks", "Fullest riser", "Fill", "Cables", "To coil in each, m")]
    for figures, members in alike.items():
        names, lengths = zip(*members, strict=True)
        coil = dict.fromkeys(number(one, 1) for one in (min(lengths), max(lengths)))
        rows.append((listed(names, 3), *figures, " to ".join(coil)))
    total = number(sum(analysis.coiled_mm.values()) / 1000, 0)
    note = f"A riser is full at {design.cabling.riser_fill:.0%}. In all, {total} m is to be coiled."
    return f"Risers\n{table(rows, range(2, 5), '  ')}\n  {note}"


def _heat(halls: list[HallHeat]) -> str:
    def line(title: str, load: HeatLoad, coolant: str = "") -> tuple[str, ...]:
        heat = (f"{each_w / 1000:,.1f}" for each_w in (load.air_w, load.liquid_w))
        return title, f"{len(load.racks):,}", *heat, coolant

    rows: list[tuple[str, ...]] = [
        ("", "Racks", "Air kW", "Liquid kW", "Coolant" * any(map(cooling_text, halls)))
    ]
    for hall in halls:
        rows.append(line(hall.title, hall.load, cooling_text(hall)))
        rows += (line(f"  {title}", load) for title, load in row_loads(hall))
    return "Cooling\n" + table(rows, range(1, 4), "  ")


def _network(name: str, metrics: NetworkMetrics, steps: list[str]) -> str:
    def histogram(pairs: dict[int, int]) -> str:
        return ", ".join(f"{count:,} at {counted(hops, 'hop')}" for hops, count in pairs.items())

    def counts(by_name: dict[str, int]) -> str:
        return ", ".join(f"{n:,} {key.replace('_', '-')}" for key, n in by_name.items() if n)

    hops, paths = metrics.hops, metrics.paths
    pods = metrics.pods if len(metrics.pods) > 1 else {}
    ratios = [
        f"{ratio(value)} at the {tier}"
        for tier, value in metrics.oversubscription.items()
        if value is not None
    ]
    bound = "at most " if metrics.bisection_is_bound else ""
    verdict = {True: "accepts it", False: f"refuses it: {metrics.ftree_reason}", None: ""}
    others = {"leaf_leaf": metrics.peer_links, "site": metrics.site_links}
    if metrics.ftree_accepts_with:
        verdict[False] += f"; accepts it with {metrics.ftree_accepts_with}"
    rows = [
        ("Switches", counts(metrics.switches)),
        ("Links", counts(metrics.links | others)),
        ("Also carries", network_names(metrics.carries)),
        ("Oversubscription", ", ".join(ratios)),
        ("Bisection", f"{bound}{number(metrics.bisection_tbps, 3)} Tb/s each way"),
        ("Port pairs", histogram(hops.all)),
        ("  same rail", histogram(hops.same_rail)),
        ("  across rails", histogram(hops.cross_rail)),
        *((f"  within pod {pod}", histogram(one.hops)) for pod, one in pods.items()),
        ("  between pods", histogram(metrics.between_pods)),
        ("  unreachable", f"{hops.unreachable:,}" if hops.unreachable else ""),
        ("Paths between leaves", " to ".join(f"{n:,}" for n in sorted(set(paths or ())))),
        ("OpenSM's ftree", verdict[metrics.ftree_accepts]),
        *(("" if at else "Sizing", step) for at, step in enumerate(steps)),
    ]
    title = f"Network {name} ({PROTOCOL_NAMES[metrics.protocol]})"
    return title + "\n" + table([row for row in rows if row[1]], indent="  ")


def _bill(analysis: Analysis, currency: str) -> str:
    def money(amount: float | None, estimate: bool = False) -> str:
        return "unpriced" if amount is None else f"{'~' if estimate else ''}{number(amount)}"

    totals = analysis.totals
    rows = [("Part", "Quantity", "Spares", f"Unit {currency}", f"Total {currency}", "Marks")] + [
        (
            line.part,
            f"{line.quantity:,}",
            f"{line.spares:,}",
            money(line.unit_price, line.estimate),
            money(line.total, line.estimate),
            "; ".join(line.marks),
        )
        for line in analysis.bill
    ]
    whole = Cost(totals.cost, totals.estimated_lines, totals.unpriced_lines)
    sums = []
    for name, cost in (analysis.costs | {"Total": whole}).items():
        estimated = counted(cost.estimated_lines, "line")
        remark = f"{estimated} estimated (~), {cost.unpriced_lines} unpriced"
        sums.append((name or "shared", f"{money(cost.amount)} {currency}", remark))
    text = f"Bill of materials\n{table(rows, range(1, 5), '  ')}\n\n{table(sums, [1], '  ')}"
    left_out = "".join(f"\n  {sentence}" for sentence in analysis.exclusions)
    return f"{text}\n\nNot in the bill{left_out}" if left_out else text
