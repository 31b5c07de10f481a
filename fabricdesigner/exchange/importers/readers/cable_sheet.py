"""Reading the rows of a cable sheet as links."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import compress

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, listed
from fabricdesigner.exchange.importers.readers.sheet_ends import (
    SheetEnd,
    SheetEndReader,
    leg_of,
    legs,
)
from fabricdesigner.exchange.importers.readers.sheet_figures import SheetFigures
from fabricdesigner.exchange.importers.readers.sheet_size import check_sheet_size
from fabricdesigner.exchange.importers.readers.survey_builder import SurveyBuilder
from fabricdesigner.exchange.importers.readers.trunk_runs import ports_in_run
from fabricdesigner.exchange.importers.survey import SurveyedDevice, SurveyedLink
from fabricdesigner.exchange.tables.cable_sheet_details import AREAS
from fabricdesigner.exchange.tables.grids import Grid
from fabricdesigner.exchange.tables.headers import BadRows, header_words
from fabricdesigner.exchange.tables.layout import SheetLayout, column_name
from fabricdesigner.exchange.tables.left_out import LeftOut
from fabricdesigner.exchange.tables.quantities import is_blank
from fabricdesigner.exchange.vocabulary import cord_at_port, cord_of_type, is_splitter_type
from fabricdesigner.model.issued.cable_ids import split_id

_IDLE = re.compile(r"(spare|unused|empty|free|reserved|open|n/?c|not (used|connected))?", re.I)
_DITTO = ('"', "〃")
# NetBox's own export writes a port that has a label as "OSFP4P2 (mlx5_0)".
_TERMINATION = re.compile(r"termination [ab]", re.IGNORECASE)
_NETBOX_LABEL = re.compile(r"(?<=\S) \([^()]*\)(?=,|$)")
_RowCells = dict[str, str]  # by field, without the blank ones


class CableSheet:
    """Reads one sheet into a survey, and collects its invalid rows in `bad`."""

    def __init__(
        self, grid: Grid, layout: SheetLayout, builder: SurveyBuilder, bad: BadRows
    ) -> None:
        self._grid, self._layout, self._builder, self._bad = grid, layout, builder, bad
        self._left_out = LeftOut()
        self._figures = SheetFigures(grid, layout)
        self._ends = [
            SheetEndReader(
                side, layout.columns, self._figures.values(f"{side}_port"), builder.known_names
            )
            for side in "az"
        ]
        self._rows: dict[tuple[SurveyedDevice, str], int] = {}  # of each link, by its end A
        # What the last row said of each device, if it gave the device's whole place.
        self._stated: dict[SurveyedDevice, tuple[object, ...]] = {}
        self._cords: dict[str, int] = defaultdict(int)
        self._merged: list[str] = []
        headers = map(header_words, layout.headers)
        self._rail_columns = [n for n, one in enumerate(headers) if one == "rail"][:1]

    def read(self) -> list[str]:
        """Add the links of every row. Return notes of all that was left out or guessed."""
        check_sheet_size(self._grid, self._layout)
        # The rows of splitters that have one for each leg. They are read when all are known.
        splitters: list[tuple[int, _RowCells, SheetEnd, SheetEnd]] = []
        runs: list[tuple[int, _RowCells, list[tuple[SheetEnd, SheetEnd]]]] = []
        a_reader, z_reader = self._ends
        for at, cells in self._cable_rows():
            try:
                pairs = legs(a_reader.ends(cells), z_reader.ends(cells))
            except FabricError as error:
                self._bad.add(self._grid.place(at), error.cause)
                continue
            if len(pairs) == 1 and (run := self._pairs_in_run(at, *pairs[0])):
                runs.append((at, cells, run))
            elif len(pairs) == 1 and is_splitter_type(cells.get("cable_type", "")):
                splitters.append((at, cells, *pairs[0]))
            else:
                self._add(at, cells, pairs)
        numbered = _numbered_legs([(a, z) for _, _, a, z in splitters])
        for (at, cells, *_), pair in zip(splitters, numbered, strict=True):
            self._add(at, cells, [pair])
        self._add_runs(runs)
        self._left_out.table(
            self._grid, self._layout, [*self._figures.also_used, *self._rail_columns]
        )
        for note in self._notes():
            self._left_out.note(self._grid, note)
        return self._left_out.notes()

    def _cable_rows(self) -> Iterator[tuple[int, _RowCells]]:
        """Yield each row that holds a network cable, and account for the others."""
        grid, layout = self._grid, self._layout
        headings = grid.rows[max(layout.start - 2, 0) : layout.start]
        columns = list(layout.columns.items())
        known = self._builder.known_names
        devices = [(field, n) for field, n in columns if known and field.endswith("_device")]
        terminations = {n for n, one in enumerate(layout.headers) if _TERMINATION.fullmatch(one)}
        labelled = {field for field, n in columns if n in terminations}
        above: _RowCells = {}
        for at, row in enumerate(grid.rows[layout.start :], layout.start):
            cells = {field: row[n] for field, n in columns if n < len(row) and not is_blank(row[n])}
            for field in labelled & cells.keys():
                cells[field] = _NETBOX_LABEL.sub("", cells[field])
            if "a_port" in cells and "z_port" in cells:
                cells |= {field: row[n] for field, n in devices if n < len(row) and row[n] in known}
                _fill_down(cells, above, known)
            above = cells if "a_port" in cells or "z_port" in cells else {}
            if row in headings:
                reason, above = "repeats the headers", {}
            elif cord := _cord_in(cells):
                self._cords[cord] += 1
                reason = f"{cord}, not a network cable"
            elif above:
                reason = "a port with nothing at the other end" * _has_one_end(cells)
            else:
                reason = "no port at either end"
                if "a_device" in cells and "z_device" in cells:
                    names = f"{cells['a_device']}' to '{cells['z_device']}"
                    self._bad.add(grid.place(at), f"'{names}' has no ports")
            if reason:
                self._left_out.row(grid, at, reason)
            else:
                yield at, cells

    def _add(self, at: int, cells: _RowCells, pairs: list[tuple[SheetEnd, SheetEnd]]) -> None:
        """Add the links of one row."""
        try:
            gbps, protocol, length_mm = self._figures.read(cells, self._grid.rows[at])
        except FabricError as error:
            self._bad.add(self._grid.place(at), error.cause)
            return
        for a, z in pairs:
            one, other, lanes = self._device(a), self._device(z), (a.lanes, z.lanes)
            link = SurveyedLink(one, a.port, other, z.port, gbps, protocol, length_mm, lanes)
            old = self._builder.link_at(one, a.port)
            if clash := self._builder.link(link):
                self._bad.add(self._grid.place(at), clash)
                return
            if old:
                self._account_for_repeat(at, link, old)
            else:
                self._rows[one, a.port] = at
            if len(pairs) == 1 and (rail := self._rail(at)) is not None:
                one.port_rails[a.port] = other.port_rails[z.port] = rail

    def _rail(self, at: int) -> int | None:
        """Return the number in a row's Rail column, if it has one."""
        row = self._grid.rows[at]
        for column in self._rail_columns:
            if column < len(row) and row[column].isdecimal() and len(row[column]) < 4:
                return int(row[column])
        return None

    def _pairs_in_run(self, at: int, a: SheetEnd, z: SheetEnd) -> list[tuple[SheetEnd, SheetEnd]]:
        """Pair the ports of a trunk, or of any row with a run such as '1 to 12' at both ends."""
        if at not in self._trunk_rows and not ports_in_run(a.port):
            return []
        here, there = (
            [end._replace(port=port) for port in ports_in_run(end.port)] or [end] for end in (a, z)
        )
        return list(zip(here, there, strict=True)) if len(here) == len(there) else []

    @cached_property
    def _trunk_rows(self) -> set[int]:
        """The rows with a trunk's ID. Any sheet may have a cable T1, so cords must be there too."""
        headers = list(map(header_words, self._layout.headers))
        if "cable id" not in headers:
            return set()
        column, rows = headers.index("cable id"), enumerate(self._grid.rows)
        ids = {at: row[column] for at, row in rows if column < len(row)}
        if not any(text.endswith(("-A", "-Z")) and split_id(text) for text in ids.values()):
            return set()
        return {at for at, text in ids.items() if text.startswith("T") and split_id(text)}

    def _add_runs(self, runs: list[tuple[int, _RowCells, list[tuple[SheetEnd, SheetEnd]]]]) -> None:
        """Add each run as a trunk, or as plain links if nothing shows that it joins panels.

        Only a panel's port takes two cables, one at the front and one at the back.
        """
        builder, positions = self._builder, self._builder.trunk_positions
        ends = [(self._device(end), end.port) for *_, run in runs for two in run for end in two]
        panels = {device for device, port in ends if builder.link_at(device, port)}
        for at, cells, run in runs:
            one, other = map(self._device, run[0])
            if at not in self._trunk_rows and not panels & {one, other}:
                self._add(at, cells, run)
                continue
            with self._bad.at(self._grid.place(at)):
                figures = self._figures.read(cells, self._grid.rows[at])
                positions += (SurveyedLink(one, a.port, other, z.port, *figures) for a, z in run)

    def _account_for_repeat(self, at: int, link: SurveyedLink, old: SurveyedLink) -> None:
        """Note a row whose link is known already, and anything that tells the two rows apart."""
        first = self._rows.get((old.a, old.a_port))
        figures = {"speed": (link.gbps, old.gbps), "length": (link.length_mm, old.length_mm)}
        apart = [f"the {name}" for name, (x, y) in figures.items() if x and y and x != y]
        if first is not None:
            apart += self._unused_that_differ(first, at, turned=old.a is not link.a)
        where = "another sheet or file" if first is None else "an earlier row"
        self._left_out.row(self._grid, at, f"the same link as in {where}")
        if apart:
            earlier = where if first is None else f"row {first + 1}"
            self._merged.append(f"row {at + 1} differs from {earlier} in {listed(apart)}")

    def _unused_that_differ(self, first: int, second: int, turned: bool) -> list[str]:
        """Name the unused columns in which two rows differ. `turned` rows list the ends swapped."""
        one, other = (dict(enumerate(self._grid.rows[at])) for at in (first, second))
        unused = sorted({*one, *other} - {*self._layout.columns.values()})
        old, new = ([row.get(column, "") for column in unused] for row in (one, other))
        differ = (y not in old if turned else x != y for x, y in zip(old, new, strict=True))
        return [f"column {column_name(self._layout.headers, n)}" for n in compress(unused, differ)]

    def _notes(self) -> Iterator[str]:
        if self._cords:
            cords = [counted(count, cord) for cord, count in self._cords.items()]
            yield f"Left out {listed(cords)}."
        if self._merged:
            yield (
                f"Merged {counted(len(self._merged), 'row')} into a link with the same ports, "
                f"though {listed(self._merged)}. The first row counts. If a column is a part of "
                "the port, map it as the tray, slot or module."
            )
        if names := [f"'{name}'" for end in self._ends for name in end.shared_out]:
            yield f"Read as several devices, which take the row's ports in order: {listed(names)}."
        if dates := [f"'{x}' as {y}" for end in self._ends for x, y in end.restored.items()]:
            yield (
                f"Excel had turned {counted(len(dates), 'port')} into dates; check how they were "
                f"read: {listed(dates)}."
            )
        yield from self._figures.notes()

    def _device(self, end: SheetEnd) -> SurveyedDevice:
        """Find or add the device at one end of a row.

        Two devices may share a name if they stand apart. But a chassis spans several units, so one
        device may also be listed at more than one unit.
        """
        named = self._builder.called(end.name)
        stated = end.rack, end.unit, end.area, end.model, end.role, end.joined
        if named and self._stated.get(named[0]) == stated:
            return named[0]  # most rows only repeat what is known of their devices
        in_rack = [
            one
            for one in named
            if (end.rack in ("", one.rack) or not one.rack) and one.could_be_in(end.area)
        ]
        device = next(
            (one for one in in_rack if end.unit in (None, one.unit) or not one.unit), None
        )
        if device is None:
            on_card = len(named) == 1 and re.match(r"(?i)blade|slot|leaf|l?\d+/", end.port)
            near = (
                one for one in in_rack if on_card or abs((one.unit or 0) - (end.unit or 0)) <= 1
            )
            device = next((one for one in near if self._is_free_named_port(one, end.port)), None)
        device = device or self._builder.add(SurveyedDevice(end.name))
        device.rack, device.model = device.rack or end.rack, device.model or end.model
        device.unit, device.surveyed = device.unit or end.unit, True
        device.role = device.role or ("" if "." in end.role else end.role)
        device.is_panel |= end.role in ("dcim.frontport", "dcim.rearport")
        device.joined_ports |= end.joined
        if device.area != end.area:
            device.area = tuple(x or y for x, y in zip(device.area, end.area, strict=True))
        if (device.rack, device.unit, device.area) == (end.rack, end.unit, end.area):
            self._stated[device] = stated
        else:
            self._stated.pop(device, None)
        return device

    def _is_free_named_port(self, device: SurveyedDevice, port: str) -> bool:
        """Whether the port has no link yet and is more than a number, as on a line card."""
        return not port.isdigit() and self._builder.link_at(device, port) is None


def _cord_in(cells: _RowCells) -> str:
    """Return "power cord" or "console cable" if a row holds one, and else empty text."""
    return (
        cord_of_type(cells.get("cable_type", ""))
        or cord_at_port(cells.get("a_port", ""), cells.get("a_role", ""))
        or cord_at_port(cells.get("z_port", ""), cells.get("z_role", ""))
    )


def _has_one_end(cells: _RowCells) -> bool:
    """Whether a row lists a free port, as a port map does."""
    return any(
        f"{side}_port" not in cells and _IDLE.fullmatch(cells.get(f"{side}_device", ""))
        for side in "az"
    )


def _numbered_legs(pairs: list[tuple[SheetEnd, SheetEnd]]) -> Iterator[tuple[SheetEnd, SheetEnd]]:
    """Yield the ends of splitters' legs. A port that several legs share becomes 7/1, 7/2 and on."""
    far_ends: dict[SheetEnd, dict[SheetEnd, int]] = defaultdict(dict)
    for a, z in pairs:
        for near, far in ((a, z), (z, a)):
            far_ends[near].setdefault(far, len(far_ends[near]) + 1)

    def numbered(near: SheetEnd, far: SheetEnd) -> SheetEnd:
        return leg_of(near, far_ends[near][far]) if len(far_ends[near]) > 1 else near

    return ((numbered(a, z), numbered(z, a)) for a, z in pairs)


def _fill_down(cells: _RowCells, above: _RowCells, known_names: frozenset[str]) -> None:
    """Copy a device and its place from the row above, where the cell is empty or a ditto mark.

    Some sheets write a name only where it changes.
    """
    for side in "az":
        name = cells.get(f"{side}_device", "")
        if name in ("", *_DITTO) and name not in known_names and f"{side}_device" in above:
            cells[f"{side}_device"] = above[f"{side}_device"]
            for key in (f"{side}_{what}" for what in ("rack", "u", *AREAS)):
                if key in above and cells.get(key, '"') in _DITTO:
                    cells[key] = above[key]
