"""Paths through patch panels: gender, polarity, the number of panels, and loss."""

from collections import defaultdict
from collections.abc import Iterator

from fabricdesigner.analysis.cabling.panels import keeps_polarity
from fabricdesigner.analysis.result import Finding, Segment, Severity
from fabricdesigner.analysis.rules.inputs import RuleInputs
from fabricdesigner.basics.words import counted, listed, metres, number
from fabricdesigner.catalog.parts import Module, TrunkFamily
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Ref
from fabricdesigner.model.objects.links import trunk_label
from fabricdesigner.model.ports import link_layer, link_network
from fabricdesigner.routing.panel_ways import loss_db
from fabricdesigner.routing.route import NONE
from fabricdesigner.routing.trunk_rules import TOO_FAR, Obstruction, TrunkRules, fibres_of

_RATED_PANELS = 2

Fault = tuple[str, Severity, str, str]  # rule, severity, what is wrong, remedy


def trunks(inputs: RuleInputs) -> Iterator[Finding]:
    """Report trunks that are too long, have no route or are of the wrong gender."""
    design = inputs.design
    for key, trunk in design.trunks.items():
        family = design.catalog.trunks[trunk.family]
        for rule, severity, what, remedy in _trunk_faults(family, inputs.cables.trunks[key]):
            message = f"Trunk {trunk_label(trunk)} {what}."
            yield Finding(rule, severity, message, remedy, refs=(Ref("trunk", key),))


def _trunk_faults(family: TrunkFamily, solved: Segment) -> Iterator[Fault]:
    if solved.part == NONE and solved.routed_mm:
        longest = metres(family.stock[-1].length_mm)
        what = f"needs {metres(solved.routed_mm)}, and the longest sold is {longest}"
        yield "no-reach", "error", what, "Bring the panels closer, or use single-mode."
    elif solved.part == NONE:
        what = "has no tray between its panels"
        yield "no-route", "error", what, "Draw a tray that joins their racks."
    if family.gender != "male":
        what = "is female, like the patch cords, so neither side of a joint has pins"
        yield "gender", "error", what, "Use a male trunk."


def panel_paths(inputs: RuleInputs) -> Iterator[Finding]:
    """Report faults of links through panels: one finding for each fault and series of trunks."""
    alike: dict[tuple[Fault, tuple[int, ...]], list[int]] = defaultdict(list)
    for row, link in enumerate(inputs.table.links if inputs.design.trunks else ()):
        for fault in _path_faults(inputs, row) if link.via else ():
            alike[fault, tuple(passage.trunk for passage in link.via)].append(row)
    for ((rule, severity, what, remedy), passed), rows in alike.items():
        labels = listed([trunk_label(inputs.design.trunks[key]) for key in passed])
        others = f" So it is for {counted(len(rows), 'link')}." if len(rows) > 1 else ""
        message = f"{inputs.link_text(rows[0])}, through {labels}: {what}.{others}"
        yield Finding(rule, severity, message, remedy, refs=inputs.link_refs(rows))


def _path_faults(inputs: RuleInputs, row: int) -> Iterator[Fault]:
    link, cables = inputs.table.links[row], inputs.cables
    if not keeps_polarity(inputs.design, link):
        what = "an even number of Type B segments brings each transmitter to a transmitter"
        yield "polarity", "error", what, "Use Type B trunks throughout."
    panels = 2 * len(link.via)
    if panels > _RATED_PANELS:
        what = f"it passes {panels} panels, and rated reach assumes {_RATED_PANELS}"
        yield "panel-count", "warning", what, "Use one trunk, or have the path's loss measured."
    if link.id not in cables.cords:
        return
    ends = (cables.columns.module_a[row], cables.columns.module_z[row])
    modules = [
        one for at in ends if at != NONE and isinstance(one := cables.parts.entries[at], Module)
    ]
    if not modules:
        return  # no loss budget is published for co-packaged optics
    length_mm = sum(cables.parts.parts[one.part].length_mm for one in cables.segments(link))
    lost_db = loss_db(modules[0].medium, modules[0].connector, panels, length_mm)
    budget_db = min((module.budget_db for module in modules if module.budget_db), default=0)
    if budget_db and lost_db > budget_db:
        what = (
            f"it may lose {number(lost_db, 1)} dB, against a budget of {number(budget_db)} dB "
            "(unverified)"
        )
        yield "loss", "warning", what, "Use fewer panels, or single-mode."


_ISSUED = Obstruction(
    "the direct cables were issued",
    "To replace them, select the links and route them through patch panels.",
)
_NO_PANELS = Obstruction(
    "no panels are placed for them",
    "Press Update in Design > Blueprint, or run Wire. If that adds none, make room for panels in a "
    "rack of each row.",
)
# These could be patched with other settings or more room. The rest never can, or stay by choice.
_AVOIDABLE = (TOO_FAR, _NO_PANELS)


def unpatched_links(inputs: RuleInputs) -> Iterator[Finding]:
    """Report links that leave their row directly, though their tier is structured."""
    design = inputs.design
    if not design.cabling.structured:
        return
    rules = TrunkRules(inputs.cables.router)
    direct = {
        link.id: row
        for row, link in enumerate(inputs.table.links)
        if not link.via and rules.is_wanted(link)
    }
    alike: dict[tuple[str, str, Obstruction], list[int]] = defaultdict(list)
    for group in rules.groups([design.links[key] for key in direct]):
        for legs in fibres_of(group):
            if rows := [direct[link.id] for link in legs if link.id in direct]:
                why = rules.obstruction(legs, group)
                if not why and rows[0] in inputs.cables.needs.issued:
                    why = _ISSUED
                why = why or (_NO_PANELS if rules.offers(legs, group) else TOO_FAR)
                alike[link_network(design, legs[0])[0], link_layer(design, legs[0]), why] += rows
    for (network, tier, why), rows in alike.items():
        rows.sort()
        links = counted(len(rows), f"{NETWORK_NAMES.get(network, network)} {tier} link".strip())
        message = (
            f"No trunk carries {links} between rows, such as {inputs.link_text(rows[0])}: "
            f"{why.cause}."
        )
        severity: Severity = "warning" if why in _AVOIDABLE else "info"
        yield Finding("unpatched", severity, message, why.remedy, refs=inputs.link_refs(rows))
