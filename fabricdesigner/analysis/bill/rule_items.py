"""Applies the bill's rules to what was counted."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.analysis.bill.census import Census, CountedThings
from fabricdesigner.analysis.result import BillLine
from fabricdesigner.basics.words import counted, number
from fabricdesigner.catalog.bill_rules import COUNTABLES, BillRule
from fabricdesigner.model.design import Design


class RuleItem(NamedTuple):
    """What one rule gives for one line of the bill."""

    entry: BillRule  # with the line's own part number and name
    networks: dict[str, int]
    counted_from: str
    tallies: list[CountedThings]


def rule_items(census: Census) -> Iterator[RuleItem]:
    """Yield an item for each rule that is on and counts anything, or for each of its models."""
    for rule in census.design.catalog.rules.values():
        for entry, tallies in rule_lines_of(rule, census):
            if networks := _quantities(rule, tallies):
                yield RuleItem(entry, networks, _sentence(rule, tallies), tallies)


def rule_lines_of(rule: BillRule, census: Census) -> Iterator[tuple[BillRule, list[CountedThings]]]:
    """Yield the rule with the part number and name of each of its lines, and what that counts."""
    lines: dict[str, list[CountedThings]] = defaultdict(list)
    for tally in tallies_for(rule, census):
        if not rule.is_included_with(tally.model):
            lines[rule.part_for(tally.model)].append(tally)
    for part, tallies in sorted(lines.items()):
        name = f"{rule.name}: {tallies[0].name}" if rule.by_model else rule.name
        yield replace(rule, part=part, name=name), tallies


def quantity_for(rule: BillRule, amount: float) -> int:
    """Return how many to buy when a rule has counted this much in all."""
    return _quantity(rule, amount) if math.ceil(amount) >= rule.least else 0


def tallies_for(rule: BillRule, census: Census) -> list[CountedThings]:
    """Return what a rule with lines of its own applies to, even if the item comes with it."""
    tallies = census.of(rule.counts) if rule.enabled and not rule.spare else ()
    return [one for one in tallies if rule.applies_to(one.model, one.kind, one.protocol)]


def with_spare_devices(design: Design, line: BillLine) -> BillLine:
    """Give a device's line the spares that the rules ask for. A chassis gets only spare cards."""
    model = design.catalog.devices.get(line.key)
    if model is None or model.slots:
        return line
    asked = (
        (_quantity(rule, line.quantity) * rule.pack, rule.rate_text)
        for rule in design.catalog.rules.values()
        if rule.enabled and rule.spare and line.quantity >= rule.least
        if rule.applies_to(model.key, model.kind, model.protocol)
    )
    spares, rate = max(asked, default=(0, ""))
    words = f"{line.counted_from} Spares: {rate}." if spares else line.counted_from
    return replace(line, spares=spares, counted_from=words)


def _quantity(rule: BillRule, amount: float) -> int:
    # Floating-point error is removed first, so that it cannot add a pack.
    return math.ceil(round(amount * rule.each / rule.per / rule.pack, 9))


def _quantities(rule: BillRule, tallies: list[CountedThings]) -> dict[str, int]:
    """Return the quantity by network. If the networks share a pack, it is all in none."""
    amounts: dict[str, float] = defaultdict(float)
    for tally in tallies:
        amounts[tally.network] += tally.amount
    total = quantity_for(rule, sum(amounts.values()))
    if not total:
        return {}
    shares = +Counter({network: _quantity(rule, amount) for network, amount in amounts.items()})
    return dict(shares) if shares.total() == total else {"": total}


def _sentence(rule: BillRule, tallies: list[CountedThings]) -> str:
    """Say what was counted, as in "310 empty rack units in 38 racks, at 1 for each."."""
    amount, words = sum(one.amount for one in tallies), COUNTABLES[rule.counts]
    text = f"{number(amount, 1)} {words.one if amount == 1 else words.many}"
    if rule.counts == "empty-units":
        text += f" in {counted(sum(len(one.ids) for one in tallies), 'rack')}"
    elif rule.counts == "cable-legs" and rule.kinds:
        text += f" ({', '.join(rule.kinds)})"
    elif rule.counts.startswith("tray-") and rule.counts != "tray-drops":
        text += " over all levels"
    return f"{text}, at {rule.rate_text}."
