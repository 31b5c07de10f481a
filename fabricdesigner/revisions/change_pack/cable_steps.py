"""The tables of changed cables in a change pack's work packet, laid out as the pull packets are."""

from collections import defaultdict
from collections.abc import Sequence

from fabricdesigner.basics.table import Column
from fabricdesigner.basics.words import metres, number
from fabricdesigner.documents.drawings.packets.cable_tables import cable_columns, pull_table
from fabricdesigner.documents.drawings.packets.large_tables import LargeTable, RowGroup
from fabricdesigner.documents.drawings.painting.surface import BOX
from fabricdesigner.documents.handover import Handover
from fabricdesigner.model.issued.lookup import UNSIGNED
from fabricdesigner.revisions.diff.result import CableChange, ChangeAction, LegEnd
from fabricdesigner.schedule.os_ports import OsPorts
from fabricdesigner.schedule.rows import Leg
from fabricdesigner.schedule.sockets import ModuleSockets

_PULL, _CLEAN = "Pull", "Clean"  # columns of the pull packets
# The boxes to tick for each action. Up is ticked when the link comes up.
_BOXES: dict[ChangeAction, tuple[str, ...]] = {
    "replace": ("Out", _PULL, _CLEAN, "Plug", "Up"),
    "re-plug": (_CLEAN, "Plug", "Label", "Up"),
    "swap module": (_CLEAN, "Plug", "Up"),
    "reroute": ("Lay", _CLEAN, "Plug", "Up"),
    "relabel": ("Label",),
    "plug leg": (_CLEAN, "Plug", "Label", "Up"),
    "add": (_PULL, _CLEAN, "Plug", "Up"),
}
_REMOVED = (Column("Out"), *cable_columns("Port"))


class CableSteps:
    """Makes the table of each action on cables. A heading says what to do to the rows under it."""

    def __init__(self, handover: Handover, changes: Sequence[CableChange]) -> None:
        self._changes, self._os_ports = changes, OsPorts(handover.design)
        self._sockets, self._beyond = ModuleSockets(handover.design), handover.beyond_panels
        self._legs: dict[str, list[Leg]] = {one.cable: [] for one in changes}
        for leg in handover.all_legs:
            if leg.cable in self._legs:
                # The ticks that a cable has are for the work before this change.
                self._legs[leg.cable].append(leg._replace(sign_off=UNSIGNED))
        self._split = {cable for cable, legs in self._legs.items() if len(legs) > 1}

    def table(self, action: ChangeAction, title: str) -> LargeTable:
        cables = [one for one in self._changes if one.action == action]
        if action == "remove":
            return LargeTable(title, _REMOVED, _removed(cables))
        alike: dict[tuple[str, str], list[Leg]] = defaultdict(list)
        for one in cables:
            alike[one.bundle, _instruction(one)] += self._legs[one.cable]
        boxes, columns = _BOXES[action], self._pull_table([]).columns
        clean, first = ([one.header for one in columns].index(h) for h in (_CLEAN, "Cable"))
        groups = []
        for (_, instruction), legs in alike.items():
            for group in self._pull_table(legs).groups:
                rows = [
                    (*(row[clean] if box == _CLEAN else BOX for box in boxes), *row[first:])
                    for row in group.rows
                ]
                groups.append(RowGroup(rows, group.heading, _joined(instruction, group.about)))
        return LargeTable(title, (*map(Column, boxes), *columns[first:]), groups)

    def _pull_table(self, legs: Sequence[Leg]) -> LargeTable:
        return pull_table(legs, self._os_ports, self._sockets, self._split, self._beyond)


def _instruction(one: CableChange) -> str:
    rework = f"REWORK, it is {one.status}" * one.rework
    reuse = f"the old {one.reuse} can be used for it" * bool(one.reuse)
    return "; ".join(filter(None, (rework, one.detail, reuse)))


def _joined(*words: str) -> str:
    return " · ".join(filter(None, words))


def _removed(cables: Sequence[CableChange]) -> list[RowGroup]:
    """Group the cables that go by their bundle, risers and route, as they were issued."""
    rows: dict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
    for one in cables:
        length = metres(one.ordered_mm) if one.ordered_mm else ""
        for leg in one.legs:
            name = f"{one.cable}/{leg.leg}" if len(one.legs) > 1 else one.cable
            heading = f"{one.bundle}: {_riser(leg.a)} → {_riser(leg.z)}"
            row = (BOX, name, *_port(leg.a), *_port(leg.z), length, one.part)
            rows[heading, _joined(_instruction(one), leg.route)].append(row)
    return [RowGroup(alike, *words) for words, alike in rows.items()]


def _riser(end: LegEnd) -> str:
    return f"{end.rack} {end.face} {end.side}".strip() if end.rack else "no rack"


def _port(end: LegEnd) -> tuple[str, str, str]:
    return number(end.unit) if end.unit else "0U" * bool(end.rack), end.device, end.port
