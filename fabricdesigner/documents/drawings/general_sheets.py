"""The cover, the index, the topology and the bill."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise

from fabricdesigner.analysis.pod_table import has_pods, hop_range, pods_table
from fabricdesigner.basics.table import Column, Table, cell_text, figures, with_columns
from fabricdesigner.basics.words import counted, kilowatts, number, ratio
from fabricdesigner.documents.drawings.flow import FlowedTable, filling_sheet, flow
from fabricdesigner.documents.drawings.painting.lettering import SMALL_MM, text_width
from fabricdesigner.documents.drawings.painting.surface import Surface, Viewport, legible
from fabricdesigner.documents.drawings.sheet import BODY, DrawingSheet, footnotes, heading, series
from fabricdesigner.documents.drawings.tables import role_legend, table
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.drawing.inks import tint_ink
from fabricdesigner.drawing.shapes import Line, Rect, Shape, Text
from fabricdesigner.drawing.topology import TopologyChart, topology
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.schedule.sheets.results import price_marks

_INDEX = (Column("Sheet"), Column("Title", gives_way=1, is_name=True), Column("Pages", "number"))
_LEFT, _COVER_WIDTH, _COVER_PITCH = 30, 170, 6.5
_MOST_REVISIONS = 10
_MOST_PODS = 6


def front_sheets(handover: Handover, others: Sequence[DrawingSheet]) -> list[DrawingSheet]:
    """Return the cover and the index of the other sheets.

    The index gives sheet numbers, which stay true in a binder that has had pages replaced.
    """
    starts = [nth for nth, sheet in enumerate(others) if not sheet.continues]
    rows = [
        (others[start].number, others[start].title, str(stop - start))
        for start, stop in pairwise([*starts, len(others)])
    ]
    contents = []
    for name, group in groupby(others, key=lambda sheet: sheet.section):
        sheets = list(group)
        contents.append((name, sheets[0].number, f"{len(sheets):,}"))
    note = "A sheet keeps its number in every revision. Its further pages end in .2, .3 and so on."
    index = FlowedTable(Table("", _INDEX, rows), 3, links=[row[0] for row in rows])
    if not handover.racks_by_name:
        (index,) = filling_sheet([index])
    section, draw = SECTIONS["cover"], partial(_cover, handover=handover, contents=contents)
    cover = DrawingSheet("G-1", section, "Cover", None, draw)
    return [cover, *series("G-2", section, "Index", flow("Index", "", [index], [note]))]


def _cover(pen: Surface, handover: Handover, contents: list[tuple[str, str, str]]) -> None:
    design, totals, block = handover.design, handover.analysis.totals, handover.options.title_block
    about = " · ".join(filter(None, ("Installation drawing set", block.project, block.company)))
    title = Text(_LEFT, 46, design.name, 15, "text", "start", 360, bold=True)
    subtitle = Text(_LEFT, 63, about, 5.5, "text.soft", "start", 360)
    pen.paint([title, subtitle, Line(((_LEFT, 73), (390, 73)), "outline", 0.6)])
    counts = ("GPUs", "Nodes", "Racks", "Switches", "Cables", "Modules")
    sizes = [(name, f"{getattr(totals, name.lower()):,}") for name in counts]
    sizes.append(("Power", kilowatts(totals.power_w)))
    columns = [Column("The whole design"), Column("", "number")]
    pen.paint(table(Rect(_LEFT, 84, _COVER_WIDTH, 0), columns, sizes, _COVER_PITCH))
    _networks(pen, handover)
    if has_pods(handover.analysis):
        _pods(pen, handover, 156 + (len(handover.analysis.networks) + 2) * _COVER_PITCH)
    area = Rect(220, 84, _COVER_WIDTH, 0)
    columns = [Column("Contents"), Column("First sheet"), Column("Pages", "number")]
    pen.paint(table(area, columns, contents, _COVER_PITCH))
    for nth, (_, first, _) in enumerate(contents, 1):
        pen.link(area._replace(y=area.y + nth * _COVER_PITCH, height=_COVER_PITCH), first)
    issued = [(one.letter, one.date, one.note) for _, one in sorted(design.revisions.items())]
    columns = [Column("Revision"), Column("Date"), Column("Note", gives_way=1)]
    rows = issued[-_MOST_REVISIONS:] or [("none issued", "", "")]
    top = max(156, area.y + (len(contents) + 2) * _COVER_PITCH)
    with pen.outside_digest():
        pen.paint(table(area._replace(y=top), columns, rows, _COVER_PITCH))


def _networks(pen: Surface, handover: Handover) -> None:
    """Paint the cover's table of networks. A set that release 0.1.0 issued has no ratios."""
    rows, has_ratios = [], not handover.racks_by_name
    for name, one in handover.analysis.networks.items():
        switches = [f"{one.switches.get(tier, 0):,}" for tier in ("leaf", "spine", "core")]
        row = [NETWORK_NAMES.get(name, name), *switches, f"{sum(one.links.values()):,}"]
        worst = (one.oversubscription.get(tier) for tier in ("leaf", "spine"))
        ratios = [ratio(each) if each else "none" for each in worst]
        rows.append([*row, *[*ratios, hop_range(one.hops.all)] * has_ratios])
    more = ["Leaf ratio", "Spine ratio", "Hops"] * has_ratios
    columns = [Column("Network"), *figures("Leaves", "Spines", "Cores", "Links", *more)]
    if rows:
        pen.paint(table(Rect(_LEFT, 156, _COVER_WIDTH, 0), columns, rows, _COVER_PITCH))


def _pods(pen: Surface, handover: Handover, top: float) -> None:
    """Paint the cover's table of pods. The last row counts those for which there is no room."""
    headers = ("Pod", "Model", "Nodes", "GPUs", "Rails", "Leaves", "Power, kW")
    pods = with_columns(pods_table(handover.design, handover.analysis), headers)
    rows = [[cell_text(cell) for cell in row] for row in pods.rows]
    if len(rows) > _MOST_PODS:
        rest = f"and {len(rows) - _MOST_PODS + 1:,} more"
        rows[_MOST_PODS - 1 :] = [[rest, *[""] * (len(headers) - 1)]]
    pen.paint(table(Rect(_LEFT, top, _COVER_WIDTH, 0), pods.columns, rows, _COVER_PITCH))


def _bundle_lines(chart: TopologyChart) -> list[Line]:
    """Return the lines of a topology's links, in a pale ink where they are crowded."""
    return [
        one.line._replace(stroke=tint_ink(one.line.stroke)) if one.crowded else one.line
        for one in chart.bundles
    ]


def paint_first_topology(pen: Surface, handover: Handover) -> None:
    """Paint the topology as release 0.1.0 did, for a design that is still as it was issued then."""
    design = handover.design
    chart = topology(design)
    box = chart.bounds
    scale = max(box.width / BODY.width, box.height / BODY.height)
    x = BODY.x + (BODY.width - box.width / scale) / 2 - box.x / scale
    view = Viewport(x, BODY.y + (BODY.height - box.height / scale) / 2 - box.y / scale, scale)
    least = SMALL_MM * scale

    def readable(shape: Shape) -> bool:
        if not isinstance(shape, Text) or shape.ink != "text":
            return True
        return shape.size >= 0.7 * least and text_width(shape.text, least) <= (shape.max_width or 0)

    pen.paint([*_bundle_lines(chart), *legible(filter(readable, chart.shapes), scale)], view)
    roles = {design.devices[key].role for key in chart.boxes}
    notes = ["A line stands for all the links between two devices or blocks."]
    about = f"{counted(len(design.links), 'link')} in {counted(len(design.networks), 'network')}"
    pen.paint([*heading("Topology", about), *footnotes(notes), *role_legend(BODY.x, roles)])


def _money(amount: float | None) -> str:
    return "" if amount is None else f"{amount:,.2f}"


def bill_sheets(handover: Handover) -> list[DrawingSheet]:
    priced, currency = handover.prices, handover.design.pricing.currency
    columns = [
        Column("Part", gives_way=1, is_name=True),
        Column("Kind"),
        Column("Description", gives_way=2),
    ]
    headers = ["Quantity", "Spares", *["List price", "Discount", "Unit price", "Total"] * priced]
    columns += [*figures(*headers), Column("Marks", gives_way=1)]
    rows = []
    for line in handover.bill:
        discount = f"{number(100 * line.discount)}%" if line.discount else ""
        prices = (_money(line.list_price), discount, _money(line.unit_price), _money(line.total))
        marks = "; ".join([*price_marks(line) * priced, *line.marks])
        counts = (f"{line.quantity:,}", f"{line.spares:,}")
        # A design without rules prints as release 0.1.0 issued it.
        kind = line.category if handover.design.catalog.rules else line.kind
        rows.append((line.part, kind, line.description, *counts, *prices * priced, marks))
    if not rows:
        return []
    blocks = [FlowedTable(Table("", columns, rows, ruled_by="Kind"), pitch=4.8)]
    about = "Installers' copy, without prices"
    if priced:
        about = f"Prices are in {currency}. Total includes spares; Quantity does not."
        totals = [
            (name, _money(cost.amount), str(cost.estimated_lines), str(cost.unpriced_lines))
            for name, cost in handover.costs
        ]
        columns = [Column("For"), *figures(currency, "Estimated lines", "Unpriced lines")]
        blocks.append(FlowedTable(Table("Totals", columns, totals), pitch=4.8))
    return series("B-1", SECTIONS["bill"], SECTIONS["bill"], flow(SECTIONS["bill"], about, blocks))
