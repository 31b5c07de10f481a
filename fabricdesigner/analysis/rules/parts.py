"""Links that no part serves, and parts that need a second look before they are ordered."""

from collections.abc import Iterator

from fabricdesigner.analysis.cage_group import Misfit
from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.facts import Facts
from fabricdesigner.basics.words import counted, listed, metres


def unserved_links(facts: Facts) -> Iterator[Finding]:
    """One finding for each cause and pair of racks."""
    table, routed = facts.table, facts.cables.columns.routed_mm
    alike: dict[tuple[Misfit, tuple[int, ...]], list[int]] = {}
    for misfit, rows in facts.cables.failures:
        longest = max(rows, key=routed.__getitem__)
        mounts = (facts.design.devices[ends.device[longest]].mount for ends in (table.a, table.z))
        alike.setdefault((misfit, tuple(m.rack for m in mounts if m)), []).extend(rows)
    for (misfit, _), rows in alike.items():
        longest = max(rows, key=routed.__getitem__)
        needs = f" needs {metres(routed[longest])}, and" if misfit.rule == "no-reach" else ":"
        others = f" {counted(len(rows), 'link')} have no part." if len(rows) > 1 else ""
        yield Finding(
            rule=misfit.rule,
            severity="error",
            message=f"{facts.link_text(longest)}{needs} {misfit.cause}.{others}",
            remedy=misfit.remedy,
            refs=facts.link_refs(rows),
        )


def doubtful_parts(facts: Facts) -> Iterator[Finding]:
    retired = [line.part for line in facts.bill if "retired" in line.marks]
    if retired:
        yield Finding(
            rule="retired-part",
            severity="warning",
            message=f"The maker no longer sells {listed(retired)}.",
            remedy="Confirm that there is stock, or choose a current model.",
        )
    marked = [line.part for line in facts.bill if set(line.marks) - {"retired"}]
    if marked:
        yield Finding(
            rule="unverified-part",
            severity="info",
            message=f"The bill marks {listed(marked)} as generic, unverified or to be confirmed.",
            remedy="Check the marked lines with your supplier before you order.",
        )
