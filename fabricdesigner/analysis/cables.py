"""A part for every link: solve each cage group, or recall the answer for one just like it."""

from collections import Counter
from typing import NamedTuple

from fabricdesigner.analysis.cage_group import CageGroup, Misfit, describe, find_groups
from fabricdesigner.analysis.candidates import Candidate, candidates
from fabricdesigner.analysis.choice import Choice, Chooser
from fabricdesigner.analysis.lengths import UNKNOWN, measure
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.needs import Needs
from fabricdesigner.analysis.parts import PartTable
from fabricdesigner.analysis.result import NONE, LinkColumns, Reason, Segment
from fabricdesigner.analysis.router import Router
from fabricdesigner.analysis.structured import panel_path, solve_trunks
from fabricdesigner.catalog.parts import Medium


class _Answer(NamedTuple):
    """A choice as indexes, ready to be written into the columns."""

    reason: int
    misfit: Misfit | None
    medium: Medium
    strands: tuple[tuple[int, int, int, int], ...]  # first strand of its cable, part, modules
    socket_w: tuple[float, ...]
    parts: tuple[int, ...]  # every cable and module, once each


class Cables:
    def __init__(
        self, table: LinkTable, router: Router, detours: dict[int, tuple[Medium, int]]
    ) -> None:
        design, count = table.design, len(table.ids)
        self._table = table
        self._lengths = measure(table, router, detours)
        self._chooser = Chooser(design)
        self._shapes: dict[tuple[int, ...], tuple[CageGroup | Misfit, list[Candidate]]] = {}
        self.parts = PartTable(design)
        self.trunks = solve_trunks(router, self.parts)
        self._paths = {
            row: panel_path(router, link, self.trunks, self.parts)
            for row, link in enumerate(table.links if design.trunks else ())
            if link.via
        }
        self.needs = Needs(table, self._lengths, self._paths)
        self.cords: dict[int, tuple[Segment, ...]] = {}  # by link id
        self.reasons: list[Reason] = []
        self.failures: list[tuple[Misfit, list[int]]] = []  # with the rows of the group
        self.cage_w = [0.0] * len(table.cage_device)
        self.quantities: Counter[tuple[int, str]] = Counter()  # by part and network
        self.columns = LinkColumns(
            ids=table.ids,
            cable=list(table.ids),
            routed_mm=[UNKNOWN] * count,
            route=[NONE] * count,
            part=[NONE] * count,
            module_a=[NONE] * count,
            module_z=[NONE] * count,
            reason=[NONE] * count,
        )
        self._solve()
        self._finish_panel_paths()
        self._keep_issued_ids()

    def _solve(self) -> None:
        table, traits = self._table, self.needs.traits()
        a_cage, z_cage, ids, upper = table.a.cage, table.z.cage, table.ids, table.z.device
        _, cable, routed_mm, route, part, module_a, module_z, reason = (
            getattr(self.columns, name) for name in LinkColumns.__struct_fields__
        )
        networks = {key: device.network for key, device in table.design.devices.items()}
        known: dict[tuple[int, ...], int] = {}
        answers: list[_Answer] = []
        uses = []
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
                at = known[key] = len(answers)
                answers.append(self._answer(rows, cages))
            uses.append((at, networks[upper[rows[0]]]))
            why, misfit, medium, strands, socket_w, _ = answers[at]
            lengths, routes = self._lengths.routed_mm[medium], self._lengths.route[medium]
            for row, strand in zip(rows, strands, strict=True):
                first, part[row], module_a[row], module_z[row] = strand
                cable[row], reason[row] = ids[rows[first]], why
                routed_mm[row], route[row] = lengths[row], routes[row]
            for cage, watts in zip(cages, socket_w, strict=False):
                self.cage_w[cage] = watts
            if misfit:
                self._fail(misfit, rows)
        for (at, network), count in Counter(uses).items():
            for used in answers[at].parts:
                self.quantities[used, network] += count

    def _fail(self, misfit: Misfit, rows: list[int]) -> None:
        for row in rows:
            self.columns.routed_mm[row] = max(self.columns.routed_mm[row], UNKNOWN)
        if misfit.rule:
            self.failures.append((misfit, rows))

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
        needs = [self.needs.of(row) for row in rows]
        if isinstance(group, CageGroup) and any(need.routed_mm["sm"] == UNKNOWN for need in needs):
            group = Misfit("", "the length of a link in these cages is not known")
        if isinstance(group, Misfit):
            return Choice(None, Reason(summary=f"No part: {group.cause}."), group)
        return self._chooser.choose(group, found, needs)

    def _answer(self, rows: list[int], cages: dict[int, int]) -> _Answer:
        option, reason, misfit = self._choose(rows, cages)
        self.reasons.append(reason)
        strands = [(at, NONE, NONE, NONE) for at in range(len(rows))]
        if option is None:
            return _Answer(len(self.reasons) - 1, misfit, "sm", tuple(strands), (), ())
        modules = [self.parts.module(one) if one else NONE for one in option.modules]
        parts = [module for module in modules if module != NONE]
        for cable in option.cables:
            cords = [self.parts.cable(*cord) for cord in cable.cords]
            parts += cords
            for at in cable.strands:
                a, z = (cages[ends.cage[rows[at]]] for ends in (self._table.a, self._table.z))
                strands[at] = (cable.strands[0], cords[0], modules[a], modules[z])
                if path := self._paths.get(rows[at]):
                    self.cords[self._table.ids[rows[at]]] = tuple(
                        map(Segment, cords, path.cords_mm, path.cord_routes)
                    )
        medium = option.candidate.medium
        return _Answer(
            len(self.reasons) - 1, None, medium, tuple(strands), option.socket_w, tuple(parts)
        )

    def _finish_panel_paths(self) -> None:
        """The columns hold such a link's first cord, or its whole length if it has no parts."""
        columns, design = self.columns, self._table.design
        networks: dict[int, str] = {}
        for row, path in self._paths.items():
            cords = self.cords.get(self._table.ids[row])
            whole_mm = max(sum(path.cords_mm) + sum(path.trunks_mm), UNKNOWN)
            columns.routed_mm[row], columns.route[row] = (
                (cords[0].routed_mm, cords[0].route) if cords else (whole_mm, NONE)
            )
            networks |= {
                one.trunk: design.devices[self._table.z.device[row]].network for one in path.via
            }
        for key, trunk in self.trunks.items():
            if trunk.part != NONE:
                self.quantities[trunk.part, networks.get(key, "")] += 1

    def _keep_issued_ids(self) -> None:
        """A cable keeps the ID that one of its links was issued under, unless another has it."""
        cable = self.columns.cable
        present = set(cable) if self.needs.held else set()
        wanted = {cable[row]: held.cable for row, held in reversed(self.needs.held.items())}
        renamed: dict[int, int] = {}
        for own, issued in wanted.items():
            if issued not in present:
                renamed[own] = issued
                present.add(issued)
        if renamed:
            cable[:] = [renamed.get(one, one) for one in cable]
