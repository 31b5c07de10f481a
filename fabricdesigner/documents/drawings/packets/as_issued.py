"""The work packets of release 0.1.0, for a design whose crew still holds them."""

from collections.abc import Sequence

from fabricdesigner.basics.table import Column, Table
from fabricdesigner.basics.words import counted, metres, natural
from fabricdesigner.documents.drawings.flow import FlowedTable, flow
from fabricdesigner.documents.drawings.packets.cable_tables import unit_text
from fabricdesigner.documents.drawings.packets.equipment_tables import (
    Packet,
    modules_packet,
    mount_packets,
    pick_list,
)
from fabricdesigner.documents.drawings.packets.zone_work import zone_work
from fabricdesigner.documents.drawings.painting.surface import BOX, TICKED
from fabricdesigner.documents.drawings.sheet import DrawingSheet, series
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import SECTIONS
from fabricdesigner.schedule.crew_order import face_and_side
from fabricdesigner.schedule.rows import CableEnd, Leg

_SIGNATURE = (
    "Done by ______________________    Date ______________    Checked by ______________________"
)
_PHASES = {
    "Mount": "Fill each rack from the bottom up. Face is where the device's own front goes.",
    "Modules": "Leave dust caps on until the fibre is plugged.",
    "Pull": "A cable is in the packet of its A end. Side is as you face the port. North is up.",
    "Test": "Inspect and clean each optical connector before it is plugged.",
}
_NAME = Column("Device", gives_way=1, is_name=True)
_PULL = (
    *(Column(header) for header in ("Pulled", "Plugged", "Bundle", "Cable", "Part", "Length")),
    *(
        column
        for end in "AZ"
        for column in (
            Column(f"{end} rack", gives_way=1, is_name=True),
            Column("U"),
            Column("Face, side"),
            _NAME,
            Column("Port"),
        )
    ),
    Column("Route", gives_way=2),
)
_TEST = (Column("Clean"), Column("Link up"), Column("Cable"), _NAME, Column("Port"))


def packets_as_issued(handover: Handover) -> list[DrawingSheet]:
    zones, legs, modules = zone_work(handover, kept_with=lambda leg: leg.cable)
    by_phase = (
        mount_packets(handover, zones),
        [modules_packet(modules[zone.code]) for zone in zones],
        [_pull(legs[zone.code]) for zone in zones],
        [_test(legs[zone.code]) for zone in zones],
    )
    sheets = []
    for nth, ((phase, note), packets) in enumerate(zip(_PHASES.items(), by_phase, strict=True), 1):
        for zone, (work, blocks) in zip(zones, packets, strict=True):
            if any(block.table.rows for block in blocks):
                title = f"{phase}: {zone.name}"
                notes, first = [note, "", "", _SIGNATURE], f"W{nth}-{zone.code or 'loose'}"
                draws = flow(title, f"Phase {nth} of 4 · {work}", blocks, notes)
                sheets += series(first, SECTIONS["packets"], title, draws)
    return sheets


def _pull(legs: Sequence[Leg]) -> Packet:
    split = {leg.cable for leg in legs if leg.leg > 1}
    rows = [
        (
            BOX if leg.status == "planned" else TICKED,
            TICKED if leg.sign_off.plugged else BOX,
            leg.bundle,
            f"{leg.cable} leg {leg.leg}" if leg.cable in split else leg.cable,
            leg.part.number if leg.part else "no part chosen",
            metres(leg.part.length_mm) if leg.part else "",
            *_end(leg.a),
            *_end(leg.z),
            leg.route,
        )
        for leg in legs
    ]
    cables = [leg.part for leg in legs if leg.leg == 1]
    bundles = {leg.bundle for leg in legs}
    work = f"{counted(len(cables), 'cable')} in {counted(len(bundles), 'bundle')}"
    steps = FlowedTable(Table("Pull", _PULL, rows, ruled_by="Bundle"))
    return work, [pick_list(filter(None, cables)), steps]


def _end(end: CableEnd) -> tuple[str, ...]:
    return end.rack, unit_text(end), face_and_side(end), end.device, end.port


def _test(legs: Sequence[Leg]) -> Packet:
    """Return the test packet, in order of the device at end Z, where link lights are read."""
    rows = []
    for leg in sorted(legs, key=lambda leg: (natural(leg.z.device), natural(leg.z.port))):
        box = TICKED if leg.status == "tested" else BOX
        rows.append((box, box, leg.cable, leg.z.device, leg.z.port))
    steps = FlowedTable(Table("", _TEST, rows, ruled_by="Device"), 3)
    return counted(len(rows), "cable leg"), [steps]
