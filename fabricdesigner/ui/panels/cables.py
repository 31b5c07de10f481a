"""The cable schedule: one row for each link, worked out only when it scrolls into sight."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit

from fabricdesigner.analysis.result import NONE, Part
from fabricdesigner.basics.words import counted, number
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import End, Link, Ref, cable_label
from fabricdesigner.model.ports import link_network, link_rail, port_name
from fabricdesigner.ui.document import Document, Figures
from fabricdesigner.ui.tables import Column, Table
from fabricdesigner.ui.widgets import Panel, column, label, row


class Cables(Panel):
    """A row of the table is a row number of the analysis's link columns."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: Figures | None = None
        self._choosing = False
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText("Filter by cable, rack, device, type or part")
        self.search.setMinimumWidth(290)
        self.only_selected = QCheckBox("Of the selection only")
        self.count = label(style="muted")
        self.table = Table[int]("Cables", self._columns())
        top = row(self.search, self.only_selected, None, self.count, margin=5, gap=12)
        self.setLayout(column(top, self.table, gap=0))
        self.search.textChanged.connect(self._show)
        self.only_selected.toggled.connect(self._show)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.table.doubleClicked.connect(document.sought)
        document.solved.connect(self._show)
        document.selected.connect(self._follow)

    @property
    def _figures(self) -> Figures:
        assert self._shown
        return self._shown

    def _link(self, at: int) -> Link:
        return self._figures.design.links[self._figures.analysis.links.ids[at]]

    def _part(self, at: int) -> Part | None:
        part = self._figures.analysis.links.part[at]
        return None if part == NONE else self._figures.analysis.parts[part]

    def _rack(self, device: int) -> str:
        mount = self._figures.design.devices[device].mount
        return self._figures.design.racks[mount.rack].name if mount else ""

    def _end_columns(self, side: str, end: Callable[[int], End]) -> list[Column[int]]:
        def port(at: int) -> str:
            return port_name(self._figures.design, end(at), self._link(at).gbps)

        def device(at: int) -> str:
            return self._figures.design.devices[end(at).device].name

        return [
            Column(f"{side} rack", 52, lambda at: self._rack(end(at).device)),
            Column(f"{side} device", 82, device),
            Column(f"{side} port", 72, port),
        ]

    def _columns(self) -> list[Column[int]]:
        def ordered(at: int) -> float:
            return part.length_mm / 1000 if (part := self._part(at)) else 0

        def routed(at: int) -> float:
            return self._figures.analysis.links.routed_mm[at] / 1000

        def rail(at: int) -> int:
            return link_rail(self._figures.design, self._link(at))

        def network(at: int) -> str:
            name = link_network(self._figures.design, self._link(at))[0]
            return NETWORK_NAMES.get(name, name)

        def medium(at: int) -> str:
            return MEDIUM_NAMES[part.medium] if (part := self._part(at)) else ""

        return [
            Column("Cable", 72, lambda at: cable_label(self._figures.analysis.links.cable[at])),
            *self._end_columns("A", lambda at: self._link(at).a),
            *self._end_columns("Z", lambda at: self._link(at).z),
            Column("Type", 108, medium),
            Column("Ordered m", 80, lambda at: number(ordered(at)) if ordered(at) else "", ordered),
            Column("Routed m", 74, lambda at: number(routed(at)) if routed(at) else "", routed),
            Column("Part", 160, lambda at: part.number if (part := self._part(at)) else "no part"),
            Column("Network", 90, network),
            Column("Rail", 48, lambda at: str(rail(at) or ""), rail),
        ]

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        before, figures = self._shown, self._document.figures
        if not (before and figures and before.analysis.links.ids == figures.analysis.links.ids):
            self.table.rows.show([])
        self._shown = figures
        total = len(figures.analysis.links.ids) if figures else 0
        rows = list(range(total))
        if rows and self.only_selected.isChecked():
            rows = self._of_selection(rows)
        for word in self.search.text().casefold().split() if rows else ():
            rows = self._matching(rows, word)
        self.table.rows.show(rows)
        self.count.setText(f"{len(rows):,} of " * (len(rows) < total) + counted(total, "link"))

    def _of_selection(self, rows: list[int]) -> list[int]:
        document, (design, analysis) = self._document, self._figures
        devices = set(document.selected_ids("device"))
        for rack in document.selected_ids("rack"):
            devices.update(device.id for device in design.rack_devices.get(rack, ()))
        links = {link.id for one in devices for link in design.device_links.get(one, ())}
        links.update(document.selected_ids("link"))
        return [at for at in rows if analysis.links.ids[at] in links]

    def _matching(self, rows: list[int], word: str) -> list[int]:
        design, analysis = self._figures
        columns = analysis.links
        devices = {
            device.id
            for device in design.devices.values()
            if word in f"{device.name} {self._rack(device.id)}".casefold()
        }
        parts = {
            nth
            for nth, part in enumerate(analysis.parts)
            if word in f"{part.number} {MEDIUM_NAMES[part.medium]}".casefold()
        }
        by_id = word.removeprefix("c").isdigit()
        return [
            at
            for at in rows
            if columns.part[at] in parts
            or (link := design.links[columns.ids[at]]).a.device in devices
            or link.z.device in devices
            or (by_id and word in cable_label(columns.cable[at]).lower())
        ]

    def _choose(self) -> None:
        if chosen := self.table.chosen():
            self._choosing = True
            self._document.select(Ref("link", self._link(at).id) for at in chosen)
            self._choosing = False

    def _follow(self) -> None:
        """Highlight the row of a link that was selected elsewhere."""
        if self._choosing or self._shown is None or not self.isVisible():
            return
        self.table.clearSelection()
        if self.only_selected.isChecked():
            self._show()
        links, rows = self._document.selected_ids("link"), self.table.rows.rows
        one = len(self._document.selection) == len(links) == 1
        if one and (at := self._figures.analysis.rows.get(links[0], NONE)) in rows:
            self.table.selectRow(rows.index(at))
