"""Links that no part serves, and parts that need a second look before they are ordered."""

from collections.abc import Iterator

import numpy as np

from fabricdesigner.analysis.arrays import column, count_rows
from fabricdesigner.analysis.cabling.cage_group import Incompatibility
from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.inputs import RuleInputs
from fabricdesigner.basics.words import counted, listed, metres
from fabricdesigner.catalog.parts import Assembly, Fibre, Module
from fabricdesigner.model.prices import EQUIVALENT_MARK
from fabricdesigner.routing.route import NONE

_INFINIBAND_MM = 50_000


def unserved_links(inputs: RuleInputs) -> Iterator[Finding]:
    """Report links that no part can serve: one finding for each cause and pair of racks."""
    table, routed = inputs.table, inputs.cables.columns.routed_mm
    alike: dict[tuple[Incompatibility, tuple[int, ...]], list[int]] = {}
    for incompatibility, rows in inputs.cables.failures:
        longest = max(rows, key=routed.__getitem__)
        mounts = (inputs.design.devices[ends.device[longest]].mount for ends in (table.a, table.z))
        alike.setdefault((incompatibility, tuple(m.rack for m in mounts if m)), []).extend(rows)
    for (incompatibility, _), rows in alike.items():
        longest = max(rows, key=routed.__getitem__)
        needs = (
            f" needs {metres(routed[longest])}, and" if incompatibility.rule == "no-reach" else ":"
        )
        others = f" {counted(len(rows), 'link')} have no part." if len(rows) > 1 else ""
        yield Finding(
            rule=incompatibility.rule,
            severity="error",
            message=f"{inputs.link_text(longest)}{needs} {incompatibility.cause}.{others}",
            remedy=incompatibility.remedy,
            refs=inputs.link_refs(rows),
        )


def doubtful_parts(inputs: RuleInputs) -> Iterator[Finding]:
    """Report parts on the bill that are retired, generic or unverified."""
    retired = [line.part for line in inputs.bill if "retired" in line.marks]
    if retired:
        models = inputs.design.catalog.devices
        followed = (models.get(line.key) for line in inputs.bill if "retired" in line.marks)
        offers = [f"{x.successor} follows {x.key}" for x in followed if x and x.successor]
        remedy = "Confirm that there is stock, or choose a current model."
        if offers:
            remedy += (
                f" In the catalog, {listed(offers)}. To swap them, press this finding's button in "
                "the window, or run `update --successors`."
            )
        yield Finding(
            rule="retired-part",
            severity="warning",
            message=f"The maker no longer sells {listed(retired)}.",
            remedy=remedy,
            about=_first_parts(retired),
        )
    marked = [
        line.part
        for line in inputs.bill
        if line.key not in inputs.design.catalog.rules  # these are stand-ins by their nature
        if any(not one.startswith(("retired", "customer-", EQUIVALENT_MARK)) for one in line.marks)
    ]
    if marked:
        yield Finding(
            rule="unverified-part",
            severity="info",
            message=f"The bill marks {listed(marked)} as generic, unverified or to be confirmed.",
            remedy="Check the marked lines with your supplier before you order.",
            about=_first_parts(marked),
        )


def other_brands(inputs: RuleInputs) -> Iterator[Finding]:
    """Point out branded modules and cables in the switches of a maker that prefers its own."""
    table, columns, parts = inputs.table, inputs.cables.columns, inputs.cables.parts
    if not any(port.cage.bank.brand for port in table.ports):
        return
    found: dict[tuple[str, str], set[str]] = {}  # by model and the part's brand: catalog keys
    for ends, modules in ((table.a, columns.module_a), (table.z, columns.module_z)):
        plugged = np.where(column(modules) == NONE, columns.part, modules)
        for port, at, _ in count_rows(ends.ports, plugged):
            kind, part = table.ports[port], parts.entries[at] if at != NONE else None
            wanted = kind.cage.bank.brand
            if not wanted or not isinstance(part, Module | Assembly) or part.generic:
                continue
            if part.brand != wanted:
                found.setdefault((kind.model.name, part.brand), set()).add(part.key)
    for (model, brand), keys in sorted(found.items()):
        whose = f"{brand}'s" if brand else "another or an unknown maker's"
        yield Finding(
            rule="other-brand",
            severity="info",
            message=f"The bill puts {whose} {listed(sorted(keys))} in the {model}.",
            remedy="Ask the switch's maker whether it supports these parts, or order its "
            "equivalents and add them to your catalog.",
            about=(model, *sorted(keys)),
        )


def _first_parts(parts: list[str]) -> tuple[str, ...]:
    """Return what a waiver of these parts is for: the first four, and how many more there are."""
    return (*parts[:4], f"{len(parts) - 4:,}") if len(parts) > 4 else tuple(parts)


def long_infiniband(inputs: RuleInputs) -> Iterator[Finding]:
    """Report InfiniBand links that are longer than advised: one finding for each network."""
    table, cables = inputs.table, inputs.cables
    infiniband = [port.forwards and port.model.protocol == "infiniband" for port in table.ports]
    if not any(infiniband):
        return
    lengths = cables.columns.routed_mm
    if cables.cords:
        # The column holds only the first cord of a link through panels.
        whole = (sum(one.routed_mm for one in cables.segments(link)) for link in table.links)
        lengths = [whole_mm or length for length, whole_mm in zip(lengths, whole, strict=False)]
    by_network: dict[str, list[int]] = {}
    routed_mm = column(lengths) if inputs.design.trunks else cables.routed_mm
    for row in np.flatnonzero(routed_mm > _INFINIBAND_MM).tolist():
        if infiniband[table.z.port[row]]:
            by_network.setdefault(inputs.design.devices[table.z.device[row]].network, []).append(
                row
            )
    for rows in by_network.values():
        longest = max(rows, key=lengths.__getitem__)
        yield Finding(
            rule="long-infiniband",
            severity="warning",
            message=f"NVIDIA advises InfiniBand paths within {metres(_INFINIBAND_MM)}. Longer "
            f"than that: {counted(len(rows), 'link')}, up to {metres(lengths[longest])} for "
            f"{inputs.link_text(longest)}.",
            remedy="Bring the racks closer, or accept the added latency.",
            refs=inputs.link_refs(rows),
        )


def splitter_legs(inputs: RuleInputs) -> Iterator[Finding]:
    """Point out that a module on a leg of a fibre splitter runs at a lower speed."""
    entries, parts = inputs.cables.parts.entries, inputs.cables.columns.part
    splitters = {
        at
        for at, one in enumerate(entries)
        if isinstance(one, Fibre) and one.tails > one.heads and one.head == one.tail
    }
    if rows := [row for row, part in enumerate(parts if splitters else ()) if part in splitters]:
        gbps = inputs.table.links[rows[0]].gbps
        yield Finding(
            rule="splitter-leg",
            severity="info",
            message="A module on a splitter's leg lights only that leg's lanes, so it runs at "
            f"{gbps}G: {counted(len(rows), 'link')}.",
            remedy="Set the switch ports to the same split; it is not detected.",
            refs=inputs.link_refs(rows),
        )
