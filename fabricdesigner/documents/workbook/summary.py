"""The Summary sheet: what the set is, its totals, each network's figures and sizing, the heat."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from openpyxl.styles import Alignment, Border
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.analysis.heat import cooling_text, row_loads
from fabricdesigner.analysis.pod_table import has_pods, pods_side_by_side
from fabricdesigner.analysis.result import Analysis, HallHeat, HeatLoad, NetworkMetrics
from fabricdesigner.basics.table import CellValue
from fabricdesigner.basics.words import counted, number, ratio
from fabricdesigner.catalog.entry import PROTOCOL_NAMES
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.stamp import MAKER
from fabricdesigner.documents.workbook.column_widths import wrapped_lines
from fabricdesigner.documents.workbook.styles import fill, font, rule
from fabricdesigner.exchange.cells import cell
from fabricdesigner.generator.outline import sizing_steps
from fabricdesigner.model.blueprint import NETWORK_NAMES, network_names
from fabricdesigner.model.design import Design

_LABEL_WIDTH, _VALUE_WIDTH, _VALUES = 38, 19, 4
_FTREE_WORDS = {True: "accepts", False: "refuses", None: None}


class SummaryLine(NamedTuple):
    look: Literal["title", "draft", "heading", "figures", "note", "gap"]
    label: str = ""
    values: tuple[CellValue, ...] = ()
    number_format: str = "#,##0"


def summary_lines(handover: Handover) -> list[SummaryLine]:
    design, analysis, stamp = handover.design, handover.analysis, handover.stamp
    block = handover.options.title_block
    stated = (("Company", block.company), ("Project", block.project), ("Issued by", block.issuer))
    lines = [SummaryLine("title", stamp.title)]
    if stamp.draft:
        lines.append(SummaryLine("draft", f"{stamp.draft}. See the Findings sheet."))
    lines += [
        _figure("Revision", stamp.revision),
        _figure("Date", stamp.date),
        _figure("Made with", MAKER),
        *(_figure(label, value) for label, value in stated if value),
    ]
    if stamp.note:
        lines.append(_note(f"Revision note: {stamp.note}"))
    if stamp.scope:
        lines.append(_note(f"Scope: {stamp.scope}. Totals and metrics are of the whole design."))
    lines.append(_note("For a crew, print the sheet Crew list. The Pull list is for filtering."))
    lines += _totals(analysis)
    if handover.prices:
        lines += _costs(handover)
    if handover.exclusions:
        lines += [*_heading("Not in the bill"), *map(_note, handover.exclusions)]
    if has_pods(analysis):
        lines += _pods(design, analysis)
    lines += _networks(analysis.networks)
    for network, steps in sizing_steps(design).items():
        lines += _heading(f"Sizing: {NETWORK_NAMES.get(network, network)} network")
        lines += map(_note, steps)
    lines += _cooling(analysis.heat)
    return lines


def _figure(label: str, *values: CellValue, number_format: str = "#,##0") -> SummaryLine:
    return SummaryLine("figures", label, values, number_format)


def _note(text: str) -> SummaryLine:
    return SummaryLine("note", text)


def _heading(label: str, *values: CellValue) -> list[SummaryLine]:
    return [SummaryLine("gap"), SummaryLine("heading", label, values)]


def _totals(analysis: Analysis) -> Iterator[SummaryLine]:
    totals = analysis.totals
    yield from _heading("Totals")
    for label in ("GPUs", "Nodes", "Racks", "Switches", "Links", "Cables"):
        yield _figure(label, getattr(totals, label.lower()))
    for medium, cables in analysis.cables_by_medium.items():
        yield _figure(f"    {MEDIUM_NAMES[medium]} ({medium})", cables)
    yield _figure("Modules", totals.modules)
    yield _figure("Power, kW", totals.power_w / 1000, number_format="#,##0.0")
    standing = [finding.severity for finding in analysis.findings if not finding.waiver]
    yield _figure("Errors", standing.count("error"))
    yield _figure("Warnings", standing.count("warning"))
    yield _figure("Waived findings", len(analysis.findings) - len(standing))


def _pods(design: Design, analysis: Analysis) -> Iterator[SummaryLine]:
    """Yield a column for each pod, and start again below where the sheet is not wide enough."""
    for table in pods_side_by_side(design, analysis, _VALUES):
        yield from _heading("Pods", *table.headers[1:])
        for label, *values in table.rows:
            places = "#,##0.0" if "kW" in str(label) else "#,##0"
            yield _figure(str(label), *values, number_format=places)
        yield from map(_note, table.notes)


def _cooling(halls: list[HallHeat]) -> Iterator[SummaryLine]:
    def line(title: str, load: HeatLoad) -> SummaryLine:
        heat = (load.air_w, load.liquid_w, load.air_w + load.liquid_w)
        return _figure(title, *(each_w / 1000 for each_w in heat), number_format="#,##0.0")

    if halls:
        yield from _heading("Cooling", "Air kW", "Liquid kW", "Total kW")
    for hall in halls:
        yield line(hall.title, hall.load)
        yield from (line(f"    {title}", load) for title, load in row_loads(hall))
        if coolant := cooling_text(hall):
            yield _note(f"    Coolant: {coolant}.")


def _costs(handover: Handover) -> Iterator[SummaryLine]:
    lines, currency = handover.costs, handover.design.pricing.currency
    yield from _heading(
        "Cost of priced lines, with spares", currency, "Estimated lines", "Unpriced lines"
    )
    for name, cost in lines:
        yield _figure(name, cost.amount, cost.estimated_lines, cost.unpriced_lines)
    if lines[-1][1].estimated_lines or lines[-1][1].unpriced_lines:
        yield _note("The cost is no quotation: it counts estimates and leaves out unpriced lines.")


def _networks(networks: dict[str, NetworkMetrics]) -> Iterator[SummaryLine]:
    """Yield a column for each network, leaving out rows in which none has a figure."""
    if not networks:
        return
    yield from _heading("Networks", *(NETWORK_NAMES.get(name, name) for name in networks))
    hops = sorted({hop for metrics in networks.values() for hop in metrics.hops.all})
    columns = [_metrics(metrics, hops) for metrics in networks.values()]
    for label in columns[0]:
        values = [column[label] for column in columns]
        if any(value is not None for value in values):
            yield _figure(label, *values, number_format="#,##0.0##" if "Tb/s" in label else "#,##0")
    yield _note("A hop is a switch on the shortest path between two host ports; pairs are ordered.")
    for name, metrics in networks.items():
        if metrics.ftree_accepts is False:
            lists = metrics.ftree_accepts_with
            reason = metrics.ftree_reason + f"; it accepts the network with {lists}" * bool(lists)
            yield _note(f"ftree, {NETWORK_NAMES.get(name, name)}: {reason}")


def _metrics(metrics: NetworkMetrics, hops: list[int]) -> dict[str, CellValue]:
    leaf, spine = (metrics.oversubscription.get(tier) for tier in ("leaf", "spine"))
    bound, paths = metrics.bisection_is_bound, metrics.paths
    histograms = {
        "Port pairs": metrics.hops.all,
        "Same-rail pairs": metrics.hops.same_rail,
        "Cross-rail pairs": metrics.hops.cross_rail,
    }
    return {
        "Protocol": PROTOCOL_NAMES.get(metrics.protocol, metrics.protocol),
        # Rails mean nothing on a network that reaches no GPU.
        "Topology": metrics.topology if metrics.hops.same_rail or metrics.hops.cross_rail else None,
        "Also carries": network_names(metrics.carries) or None,
        "Planes": metrics.planes,
        "Leaves": metrics.switches.get("leaf") or None,
        "Spines": metrics.switches.get("spine") or None,
        "Cores": metrics.switches.get("core") or None,
        "Host-leaf links": metrics.links.get("host_leaf") or None,
        "Leaf-leaf links": metrics.peer_links or None,
        "Leaf-spine links": metrics.links.get("leaf_spine") or None,
        "Spine-core links": metrics.links.get("spine_core") or None,
        "Uplinks to the site": metrics.site_links or None,
        "Oversubscription, worst leaf": None if leaf is None else ratio(leaf),
        "Oversubscription, worst spine": None if spine is None else ratio(spine),
        "Bisection, Tb/s": None if bound else metrics.bisection_tbps,
        "Bisection, Tb/s (upper bound)": metrics.bisection_tbps if bound else None,
        **{
            f"{pairs} at {counted(hop, 'hop')}": histogram.get(hop)
            for pairs, histogram in histograms.items()
            for hop in hops
        },
        "Unreachable pairs": metrics.hops.unreachable or None,
        "Shortest paths between two leaves": (
            " to ".join(number(count) for count in sorted(set(paths))) if paths else None
        ),
        "OpenSM's ftree routing": _FTREE_WORDS[metrics.ftree_accepts],
    }


def write_summary(page: Worksheet, lines: list[SummaryLine]) -> None:
    values = max(_VALUES, *(len(line.values) for line in lines))
    page.column_dimensions["A"].width = _LABEL_WIDTH
    for nth in range(values):
        page.column_dimensions[get_column_letter(nth + 2)].width = _VALUE_WIDTH
    for row, line in enumerate(lines, 1):
        if line.look in ("title", "draft", "note"):
            _write_merged(page, row, line, values)
            continue
        texts = (line.label, *line.values) if line.look != "gap" else ()
        if line.look == "heading":
            texts += (None,) * (values - len(line.values))
        cells = [cell(page, value) for value in texts]
        words = (one for one in line.values if isinstance(one, str))
        tallest = max((wrapped_lines(one, _VALUE_WIDTH) for one in words), default=1)
        if tallest > 1:
            page.row_dimensions[row].height = tallest * 13.5 + 2.5
        for nth, one in enumerate(cells):
            one.font = font(bold=line.look == "heading")
            one.alignment = Alignment("right" if nth else "left", "center", wrap_text=tallest > 1)
            one.border = Border(bottom=rule("outline" if line.look == "heading" else "rule"))
            if line.look == "heading":
                one.fill = fill("rack.frame")
            elif one.data_type == "n":
                one.number_format = line.number_format
        page.append(cells)


def _write_merged(page: Worksheet, row: int, line: SummaryLine, values: int) -> None:
    """Write a title, a warning or a note in one cell across all columns."""
    size, ink = {"title": (16, "text"), "draft": (12, "alert")}.get(line.look, (10, "text"))
    text = cell(page, line.label)
    text.font = font(size, line.look != "note", ink)
    text.alignment = Alignment("left", "center", wrap_text=True)
    # A merged cell does not grow to fit its text.
    lines = wrapped_lines(line.label, (_LABEL_WIDTH + values * _VALUE_WIDTH) * 10 / size)
    page.row_dimensions[row].height = lines * size * 1.35 + size / 4
    page.merged_cells.add(f"A{row}:{get_column_letter(values + 1)}{row}")
    page.append([text])
