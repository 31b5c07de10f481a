"""The choices made for cage groups, kept for as long as the catalog and the settings stand."""

from bisect import bisect_left
from collections.abc import Hashable

from fabricdesigner.analysis.cage_group import CageGroup, Misfit
from fabricdesigner.analysis.candidates import Candidate, candidates
from fabricdesigner.analysis.choice import Choice, Chooser
from fabricdesigner.analysis.lengths import UNKNOWN
from fabricdesigner.analysis.needs import length_steps
from fabricdesigner.analysis.options import Need
from fabricdesigner.analysis.result import Reason
from fabricdesigner.model.design import Design


def _terms(design: Design) -> Design:
    """The chooser sees only this much, so nothing else can outdate its choices."""
    return Design(catalog=design.catalog, cabling=design.cabling, pricing=design.pricing)


class Choices:
    def __init__(self, design: Design) -> None:
        self._terms = _terms(design)
        self._chooser = Chooser(self._terms)
        self._steps = length_steps(design.catalog)
        self._groups: dict[CageGroup, tuple[list[Candidate], dict[Hashable, Choice]]] = {}

    def hold_for(self, design: Design) -> bool:
        catalog, own = design.catalog, self._terms.catalog
        # Of two options that cost the same, the catalog's earlier one is chosen.
        return self._terms == _terms(design) and all(
            list(getattr(catalog, kind)) == list(getattr(own, kind))
            for kind in ("assemblies", "modules", "fibres")
        )

    def of(self, group: CageGroup | Misfit, needs: list[Need]) -> Choice:
        if isinstance(group, CageGroup) and any(need.routed_mm["sm"] == UNKNOWN for need in needs):
            group = Misfit("", "the length of a link in these cages is not known")
        if isinstance(group, Misfit):
            return Choice(None, Reason(summary=f"No part: {group.cause}."), group)
        if (known := self._groups.get(group)) is None:
            known = self._groups[group] = list(candidates(self._terms.catalog, group)), {}
        found, made = known
        if any(need.path for need in needs):
            return self._chooser.choose(group, found, needs)
        key = tuple(map(self._traits, needs))
        if key not in made:
            made[key] = self._chooser.choose(group, found, needs)
        return made[key]

    def _traits(self, need: Need) -> Hashable:
        steps = (bisect_left(self._steps, length) for length in need.routed_mm.values())
        return (*steps, need.media, need.pin, need.issued)
