"""Work packets: for each phase and zone, what to fetch from the store and what to tick off."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fabricdesigner.basics.table import Column, cell_text
from fabricdesigner.basics.words import counted
from fabricdesigner.documents.drawings.flow import FlowedTable
from fabricdesigner.documents.drawings.packets.as_issued import packets_as_issued
from fabricdesigner.documents.drawings.packets.cable_tables import link_up_table, pull_table
from fabricdesigner.documents.drawings.packets.equipment_tables import (
    Packet,
    modules_packet,
    mount_packets,
    pick_list,
)
from fabricdesigner.documents.drawings.packets.large_tables import LargeTable, RowGroup, large_flow
from fabricdesigner.documents.drawings.packets.zone_work import zone_work
from fabricdesigner.documents.drawings.painting.surface import BOX
from fabricdesigner.documents.drawings.racks.row_sheets import Zone
from fabricdesigner.documents.drawings.sheet import DrawingSheet, series
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.model.issued.cable_ids import cable_id
from fabricdesigner.schedule.crew_order import legs_by_rack
from fabricdesigner.schedule.os_ports import OsPorts
from fabricdesigner.schedule.rows import Leg
from fabricdesigner.schedule.sockets import ModuleSockets

_SIGNATURE = "Done by ______________   Date __________   Checked by ______________"
_PHASES = {
    "Mount": [
        "Fill each rack from the bottom up. X and Y are those of a rack's centre.",
        "Face is where the device's own front goes. A switch's front is its port side.",
    ],
    "Modules": ["Leave dust caps on until the fibre is plugged."],
    "Pull": [
        "Inspect and clean both ends of each fibre, and their sockets, before plugging.",
        "Left and right are as you face the port. A route starts at end A. North is up.",
    ],
    "Test": [
        "Tick Up when the link comes up. Inspect and clean both ends of a fibre before plugging "
        "it in again.",
        "A cable is in the packet of its end A, under the device at its end Z, which may be in "
        "another row.",
    ],
}
_CORDS_NOTE = "Each cord's outlet is on its rack's sheet, or else on the workbook's sheet Power."
_PANEL_NOTES = {
    "Pull": "A trunk plugs into the back of a panel, and a cord into its front. See sheet G-3.",
    "Test": "A panel has no link light: read it at the switch. Tick a trunk when all its links "
    "are up.",
}
_RACKS = (Column("Done"), Column("From rack"), Column("Sheet"), Column("Work"))


def packet_sheets(handover: Handover) -> list[DrawingSheet]:
    """Return the packets phase by phase, and in each phase zone by zone."""
    if handover.racks_by_name:
        return packets_as_issued(handover)
    zones, legs, modules = zone_work(handover, kept_with=lambda leg: leg.bundle)
    cables, sheets = _CablePackets(handover), []
    for zone, packet in zip(zones, mount_packets(handover, zones), strict=True):
        has_cords = any(rack.id in handover.analysis.power for rack in zone.racks)
        sheets += _equipment("Mount", zone, packet, _CORDS_NOTE * has_cords)
    for zone in zones:
        sheets += _equipment("Modules", zone, modules_packet(modules[zone.code]))
    for make in (cables.pull, cables.test):
        sheets += [sheet for zone in zones for sheet in make(zone, legs[zone.code])]
    return sheets


def _number(phase: str, zone: Zone) -> str:
    return f"W{[*_PHASES].index(phase) + 1}-{zone.code or 'loose'}"


def _sheets(
    phase: str, number: str, place: str, work: str, tables: Sequence[LargeTable], note: str = ""
) -> list[DrawingSheet]:
    """Return the pages of one packet, or none if it has no rows."""
    if not any(group.rows for table in tables for group in table.groups):
        return []
    title, about = f"{phase}: {place}", f"Phase {[*_PHASES].index(phase) + 1} of 4 · {work}"
    draws = large_flow(title, about, tables, [*_PHASES[phase], note, "", _SIGNATURE])
    return series(number, SECTIONS["packets"], title, draws)


def _equipment(phase: str, zone: Zone, packet: Packet, note: str = "") -> list[DrawingSheet]:
    work, blocks = packet
    return _sheets(phase, _number(phase, zone), zone.name, work, [*map(_large, blocks)], note)


def _large(block: FlowedTable) -> LargeTable:
    """Return a table in the crew's lettering, with a group for each run between its rules."""
    table = block.table
    rows = [list(map(cell_text, row)) for row in table.rows]
    at = table.headers.index(table.ruled_by) if table.ruled_by else None
    runs = groupby(rows, key=lambda row: "" if at is None else row[at])
    return LargeTable(table.title, table.columns, [RowGroup([*run]) for _, run in runs], 2)


def _work(legs: Sequence[Leg]) -> str:
    cables, bundles = {leg.cable for leg in legs}, {leg.bundle for leg in legs}
    return f"{counted(len(cables), 'cable')} in {counted(len(bundles), 'bundle')}"


class _CablePackets:
    """Makes the pull and test packets of a zone from its legs."""

    def __init__(self, handover: Handover) -> None:
        self._os_ports = OsPorts(handover.design)
        self._sockets = ModuleSockets(handover.design)
        self._split = {leg.cable for leg in handover.legs if leg.leg > 1}
        self._beyond = handover.beyond_panels
        trunks = (cable_id("T", one.number) for one in handover.design.trunks.values())
        self._at_panels = {*self._beyond, *trunks}
        self._rack_ids = {rack.name: rack.id for rack in handover.design.racks.values()}

    def pull(self, zone: Zone, legs: list[Leg]) -> Iterator[DrawingSheet]:
        """Yield the zone's pick list, and then sheets of their own for each rack's bundles."""
        first, racks = _number("Pull", zone), legs_by_rack(legs)
        numbers = {rack: f"{first}-{self._rack_ids.get(rack, 0):04}" for rack in racks}
        picks = pick_list(leg.part for leg in legs if leg.leg == 1 and leg.part)
        index = [(BOX, rack or "no rack", numbers[rack], _work(own)) for rack, own in racks.items()]
        tables = [_large(picks), LargeTable("Racks", _RACKS, [RowGroup(index)], 2)]
        yield from _sheets("Pull", first, zone.name, _work(legs), tables)
        for rack, own in racks.items():
            table = pull_table(own, self._os_ports, self._sockets, self._split, self._beyond)
            place = f"from rack {rack}" if rack else "between ends in no rack"
            note = self._panel_note("Pull", own)
            yield from _sheets("Pull", numbers[rack], place, _work(own), [table], note)

    def test(self, zone: Zone, legs: list[Leg]) -> Iterator[DrawingSheet]:
        table = link_up_table(legs, self._os_ports, self._split, self._beyond)
        work, note = counted(len(legs), "cable leg"), self._panel_note("Test", legs)
        yield from _sheets("Test", _number("Test", zone), zone.name, work, [table], note)

    def _panel_note(self, phase: str, legs: list[Leg]) -> str:
        """Return the phase's note on patch panels, if one of these legs ends at a panel."""
        at_panels = self._at_panels
        return _PANEL_NOTES[phase] if at_panels and any(x.cable in at_panels for x in legs) else ""
