"""Racks over their limits."""

from collections.abc import Iterator

from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.facts import Facts
from fabricdesigner.basics.words import kilowatts
from fabricdesigner.model.design import Ref


def rack_limits(facts: Facts) -> Iterator[Finding]:
    for key, totals in facts.racks.items():
        rack, refs = facts.design.racks[key], (Ref("rack", key),)
        if totals.power_w > rack.limit_w:
            yield Finding(
                rule="rack-power",
                severity="error",
                message=f"Rack {rack.name} draws {kilowatts(totals.power_w)} with its optics, "
                f"and its limit is {kilowatts(rack.limit_w)}.",
                remedy="Move equipment to another rack, or raise the limit if the feeds allow.",
                refs=refs,
            )
        if totals.limit_kg and totals.kg > totals.limit_kg:
            yield Finding(
                rule="rack-weight",
                severity="error",
                message=f"Rack {rack.name} weighs {totals.kg:,} kg, "
                f"and its limit is {totals.limit_kg:,} kg.",
                remedy="Move equipment to another rack.",
                refs=refs,
            )
