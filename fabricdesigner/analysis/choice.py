"""Choosing among a cage group's candidates, once its lengths are known."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from fabricdesigner.analysis.cage_group import CageGroup, Misfit
from fabricdesigner.analysis.candidates import Candidate, Run
from fabricdesigner.analysis.result import Reason
from fabricdesigner.basics.words import metres, number
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.entry import Entry
from fabricdesigner.catalog.parts import (
    COPPER,
    MEDIA,
    MEDIUM_NAMES,
    Assembly,
    CableFamily,
    Module,
    Stock,
)
from fabricdesigner.model.settings import Cabling

_STANDING = ("", "it needs a generic part, and a named one fits", "it is no longer sold")


class Cable(NamedTuple):
    strands: tuple[int, ...]
    family: CableFamily
    stock: Stock


class Option(NamedTuple):
    """A candidate that fits and reaches, with its very parts."""

    candidate: Candidate
    cables: tuple[Cable, ...]
    modules: tuple[Module | None, ...]  # by socket
    socket_w: tuple[float, ...]
    standing: int  # into _STANDING: the worst of its parts
    cost_usd: float | None


class Choice(NamedTuple):
    option: Option | None
    reason: Reason
    misfit: Misfit | None = None


class Chooser:
    def __init__(self, catalog: Catalog, cabling: Cabling) -> None:
        self._catalog = catalog
        self._cabling = cabling

    def choose(
        self,
        group: CageGroup,
        candidates: Sequence[Candidate],
        copper_mm: Sequence[int],
        fibre_mm: Sequence[int],
    ) -> Choice:
        """The lengths are by strand. Reasons quote none, so that like groups can share them."""
        options, barred, rejected, reach_mm = [], [], [], 0
        for candidate in candidates:
            lengths = copper_mm if candidate.medium in COPPER else fibre_mm
            option = None if candidate.misfit else self._at_length(group, candidate, lengths)
            ban = self._ban(candidate)
            if option and not ban:
                options.append(option)
                continue
            why = candidate.misfit or ban
            if not why:
                reach_mm = max(reach_mm, reach := self._reach_mm(candidate))
                why = f"it reaches only {metres(reach)}"
            rejected.append((candidate.name, why))
            if option and candidate.medium not in self._cabling.media:
                barred.append(candidate)
        if not options:
            misfit = _misfit(reach_mm, barred, rejected)
            reason = Reason(summary=f"No part: {misfit.cause}.", rejected=tuple(rejected))
            return Choice(None, reason, misfit)
        best = self._best(options)
        losers = [
            (one.candidate.name, self._why_not(one, best)) for one in options if one is not best
        ]
        return Choice(best, Reason(summary=self._why(best, options), rejected=(*losers, *rejected)))

    def _ban(self, candidate: Candidate) -> str:
        if candidate.medium != "tp" and candidate.medium not in self._cabling.media:
            return f"{MEDIUM_NAMES[candidate.medium]} is not among the media allowed"
        family = candidate.runs[0].families[0] if candidate.runs else None
        if isinstance(family, Assembly) and not family.automatic:
            return "it is never chosen automatically"
        return ""

    def _at_length(
        self, group: CageGroup, candidate: Candidate, lengths: Sequence[int]
    ) -> Option | None:
        """Reach is judged at the ordered length, since that is what the light must cross."""
        shortest = max((round(m.min_m * 1000) for ms in candidate.modules for m in ms), default=0)
        cables = []
        longest = [0] * len(group.sockets)
        for run in candidate.runs:
            cable = self._cable(run, max(shortest, *(lengths[at] for at in run.strands)))
            if cable is None:
                return None
            cables.append(cable)
            for strand in (group.strands[at] for at in run.strands):
                for socket in (strand.a, strand.z):
                    longest[socket] = max(longest[socket], cable.stock.length_mm)
        modules: list[Module | None] = [None] * len(group.sockets)
        for socket, fitting in enumerate(candidate.modules):
            reaching = [one for one in fitting if one.reach_m * 1000 >= longest[socket]]
            if fitting and not reaching:
                return None
            modules[socket] = min(reaching, key=self._module_rank, default=None)
        parts: list[tuple[Entry, str]] = [(cable.family, cable.stock.part) for cable in cables]
        parts += [(module, "") for module in modules if module]
        prices = [self._catalog.price(*part)[0] for part in parts]
        return Option(
            candidate,
            tuple(cables),
            tuple(modules),
            candidate.plug_w or tuple(module.power_w if module else 0 for module in modules),
            max(_standing(entry) for entry, _ in parts),
            None if None in prices else sum(price or 0 for price in prices),
        )

    def _cable(self, run: Run, needed_mm: int) -> Cable | None:
        """The shortest stock length that is long enough, from the best family that has one."""
        found = [
            Cable(run.strands, family, stock)
            for family in run.families
            if (stock := next((one for one in family.stock if one.length_mm >= needed_mm), None))
        ]
        return min(
            found,
            key=lambda one: (
                _standing(one.family),
                self._price(one.family, one.stock.part),
                one.stock,
            ),
            default=None,
        )

    def _price(self, entry: Entry, part: str = "") -> float:
        price = self._catalog.price(entry, part)[0]
        return inf if price is None else price

    def _module_rank(self, module: Module) -> tuple[float, ...]:
        power = module.power_w if self._cabling.objective == "power" else 0
        return _standing(module), power, self._price(module), module.reach_m

    def _reach_mm(self, candidate: Candidate) -> int:
        optics = min(
            (max(m.reach_m for m in ms) * 1000 for ms in candidate.modules if ms), default=inf
        )
        return min(
            max(
                (s.length_mm for f in run.families for s in f.stock if s.length_mm <= optics),
                default=0,
            )
            for run in candidate.runs
        )

    def _best(self, options: list[Option]) -> Option:
        standing = min(option.standing for option in options)
        options = [option for option in options if option.standing == standing]
        if self._cabling.objective == "power":
            least = min(sum(option.socket_w) for option in options)
            options = [option for option in options if sum(option.socket_w) <= least + 1e-9]
        # Without a price, the simpler medium is taken to be the cheaper.
        simplest = min(
            options, key=lambda one: (MEDIA.index(one.candidate.medium), one.cost_usd is None)
        )
        if simplest.cost_usd is None:
            return simplest
        return min(options, key=lambda one: inf if one.cost_usd is None else one.cost_usd)

    def _why(self, best: Option, options: list[Option]) -> str:
        if len(options) == 1:
            why = "the only option that fits and reaches"
        elif all(one.standing > best.standing for one in options if one is not best):
            why = "the only option made of parts that are sold by name"
        elif self._cabling.objective == "power":
            why = f"the least power that fits and reaches, at {number(sum(best.socket_w))} W"
        elif best.cost_usd is None:
            why = "the simplest medium that fits and reaches; it has no price"
        else:
            why = f"the cheapest that fits and reaches, at ${best.cost_usd:,.0f}"
        return f"{best.candidate.name} is {why}."

    def _why_not(self, option: Option, best: Option) -> str:
        if option.standing > best.standing:
            return _STANDING[option.standing]
        if self._cabling.objective == "power" and sum(option.socket_w) > sum(best.socket_w):
            return f"it draws more: {number(sum(option.socket_w))} W"
        if option.cost_usd is None or best.cost_usd is None:
            return "prices are missing, and it is not the simpler medium"
        more = "the same" if option.cost_usd == best.cost_usd else "more"
        return f"it costs {more}: ${option.cost_usd:,.0f}"


def _standing(entry: Entry) -> int:
    return 2 if entry.status == "retired" else int(entry.generic)


def _misfit(reach_mm: int, barred: list[Candidate], rejected: list[tuple[str, str]]) -> Misfit:
    allow = f"allow {MEDIUM_NAMES[barred[0].medium]} in the cabling settings" if barred else ""
    if reach_mm:
        remedy = f"Bring the two ends within {metres(reach_mm)} of cable{', or ' if allow else ''}"
        return Misfit(
            "no-reach", f"the longest part that fits is {metres(reach_mm)}", f"{remedy}{allow}."
        )
    if allow:
        return Misfit(
            "no-fit", "no part of the media allowed fits these cages", allow.capitalize() + "."
        )
    nearest = f" ({rejected[-1][0]}: {rejected[-1][1]})" if rejected else ""
    remedy = "Link ports of a like kind, or add a part that fits to your catalog."
    return Misfit("no-fit", f"no part in the catalog fits these cages{nearest}", remedy)
