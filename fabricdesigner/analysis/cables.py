"""A part for every link: solve each cage group, or recall the answer for one just like it."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from fabricdesigner.analysis.cage_group import CageGroup, Misfit, describe, find_groups
from fabricdesigner.analysis.candidates import Candidate, candidates
from fabricdesigner.analysis.choice import Choice, Chooser
from fabricdesigner.analysis.lengths import UNKNOWN, Lengths
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.parts import PartTable
from fabricdesigner.analysis.result import NONE, LinkColumns, Reason
from fabricdesigner.catalog.parts import COPPER


class _Answer(NamedTuple):
    """A choice as indexes, ready to be written into the columns."""

    reason: int
    misfit: Misfit | None
    copper: bool
    strands: tuple[tuple[int, int, int, int], ...]  # first strand of its cable, part, modules
    socket_w: tuple[float, ...]
    parts: tuple[int, ...]  # every cable and module, once each


class Cables:
    def __init__(self, table: LinkTable, lengths: Lengths) -> None:
        design, count = table.design, len(table.ids)
        self._table, self._lengths = table, lengths
        self._chooser = Chooser(design.catalog, design.cabling)
        self._shapes: dict[tuple[int, ...], tuple[CageGroup | Misfit, list[Candidate]]] = {}
        self._answers: list[_Answer] = []
        self.parts = PartTable(design.catalog)
        self.reasons: list[Reason] = []
        self.failures: list[tuple[Misfit, list[int]]] = []  # with the rows of the group
        self.cage_w = [0.0] * len(table.cage_device)
        self.quantities: Counter[int] = Counter()  # by part
        self.columns = LinkColumns(
            ids=table.ids,
            cable=list(table.ids),
            routed_mm=list(lengths.fibre_mm),
            route=lengths.route,
            part=[NONE] * count,
            module_a=[NONE] * count,
            module_z=[NONE] * count,
            reason=[NONE] * count,
        )
        self._solve()

    def _solve(self) -> None:
        table, columns = self._table, self.columns
        a_cage, z_cage, ids = table.a.cage, table.z.cage, table.ids
        traits = self._link_traits()
        known: dict[tuple[int, ...], int] = {}
        uses: Counter[int] = Counter()
        for rows in find_groups(table):
            cages: dict[int, int] = {}
            signature: list[int] = []
            for row in rows:
                signature += (
                    traits[row],
                    cages.setdefault(a_cage[row], len(cages)),
                    cages.setdefault(z_cage[row], len(cages)),
                )
            at = known.get(key := tuple(signature))
            if at is None:
                at = known[key] = self._answer(rows, cages)
            uses[at] += 1
            reason, misfit, copper, strands, socket_w, _ = self._answers[at]
            for row, (first, part, module_a, module_z) in zip(rows, strands, strict=True):
                columns.cable[row] = ids[rows[first]]
                columns.part[row] = part
                columns.module_a[row] = module_a
                columns.module_z[row] = module_z
                columns.reason[row] = reason
                if copper:
                    columns.routed_mm[row] = self._lengths.copper_mm[row]
            for cage, watts in zip(cages, socket_w, strict=False):
                self.cage_w[cage] = watts
            if misfit and misfit.rule:
                self.failures.append((misfit, rows))
        for at, count in uses.items():
            for part in self._answers[at].parts:
                self.quantities[part] += count

    def _link_traits(self) -> list[int]:
        """A number for each link, equal where two differ in nothing that could change a part."""
        table, catalog = self._table, self._table.design.catalog
        families = (*catalog.assemblies.values(), *catalog.fibres.values())
        stocked = sorted({UNKNOWN, *(one.length_mm for family in families for one in family.stock)})
        copper_mm, fibre_mm = self._lengths.copper_mm, self._lengths.fibre_mm
        step = {length: bisect_left(stocked, length) for length in {*copper_mm, *fibre_mm}}
        alike = [port.alike for port in table.ports]
        numbers: dict[tuple[int, int, int, int], int] = {}
        return [
            numbers.setdefault((alike[a], alike[z], step[copper], step[fibre]), len(numbers))
            for a, z, copper, fibre in zip(
                table.a.port, table.z.port, copper_mm, fibre_mm, strict=True
            )
        ]

    def _choose(self, rows: list[int], cages: dict[int, int]) -> Choice:
        table = self._table
        shape = tuple(
            number
            for row in rows
            for ends in (table.a, table.z)
            for number in (table.ports[ends.port[row]].alike, cages[ends.cage[row]])
        )
        if shape not in self._shapes:
            group = describe(table, rows, cages)
            found = (
                [] if isinstance(group, Misfit) else list(candidates(table.design.catalog, group))
            )
            self._shapes[shape] = group, found
        group, found = self._shapes[shape]
        copper_mm = [self._lengths.copper_mm[row] for row in rows]
        if isinstance(group, CageGroup) and UNKNOWN in copper_mm:
            group = Misfit("", "the length of a link in these cages is not known")
        if isinstance(group, Misfit):
            return Choice(None, Reason(summary=f"No part: {group.cause}."), group)
        return self._chooser.choose(
            group, found, copper_mm, [self._lengths.fibre_mm[row] for row in rows]
        )

    def _answer(self, rows: list[int], cages: dict[int, int]) -> int:
        option, reason, misfit = self._choose(rows, cages)
        self.reasons.append(reason)
        strands = [(at, NONE, NONE, NONE) for at in range(len(rows))]
        parts = []
        if option:
            modules = [self.parts.module(one) if one else NONE for one in option.modules]
            parts += [module for module in modules if module != NONE]
            for cable in option.cables:
                parts.append(self.parts.cable(cable.family, cable.stock))
                for at in cable.strands:
                    a, z = (cages[ends.cage[rows[at]]] for ends in (self._table.a, self._table.z))
                    strands[at] = (cable.strands[0], parts[-1], modules[a], modules[z])
        copper = option is not None and option.candidate.medium in COPPER
        socket_w = option.socket_w if option else ()
        self._answers.append(
            _Answer(len(self.reasons) - 1, misfit, copper, tuple(strands), socket_w, tuple(parts))
        )
        return len(self._answers) - 1
