"""Every rule, and the order in which their findings are shown."""

from collections.abc import Callable, Iterator
from typing import get_args

from msgspec.structs import replace

from fabricdesigner.analysis.result import Finding, Severity
from fabricdesigner.analysis.rules import breakouts, fabric, hosts, parts, racks
from fabricdesigner.analysis.rules.facts import Facts

RULES: tuple[Callable[[Facts], Iterator[Finding]], ...] = (
    parts.unserved_links,
    breakouts.breakout_limits,
    racks.rack_limits,
    hosts.nics,
    fabric.split_fabrics,
    fabric.missing_uplinks,
    hosts.support_ports,
    fabric.stray_switches,
    fabric.subnet_manager,
    parts.doubtful_parts,
)
MOST_OF_A_RULE = 100  # further ones are folded into a single finding


def findings(facts: Facts) -> list[Finding]:
    by_rule: dict[tuple[str, Severity], list[Finding]] = {}
    for rule in RULES:
        for finding in rule(facts):
            by_rule.setdefault((finding.rule, finding.severity), []).append(finding)
    shown = [finding for alike in by_rule.values() for finding in _folded(alike)]
    return sorted(shown, key=lambda finding: get_args(Severity).index(finding.severity))


def _folded(alike: list[Finding]) -> list[Finding]:
    rest = alike[MOST_OF_A_RULE:]
    if len(rest) < 2:
        return alike
    refs = tuple(ref for finding in rest for ref in finding.refs)
    message = f"{len(rest):,} more of this kind, the first being: {rest[0].message}"
    return [*alike[:MOST_OF_A_RULE], replace(rest[0], message=message, refs=refs)]
