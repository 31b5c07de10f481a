"""Issuing a design as it stands."""

import datetime
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.analysis.schedule import BUNDLE_CABLES
from fabricdesigner.analysis.schedule.rows import Progress
from fabricdesigner.analysis.schedule.snapshot import snapshot
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.words import counted
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.revisions import add_revision, check_new_revision, with_sign_offs
from fabricdesigner.model.issued import SignOff
from fabricdesigner.model.revisions import digests_of, next_letter, sign_offs
from fabricdesigner.model.schedule import SheetRow
from fabricdesigner.studies.diff.compare import Edition, as_issued, compare
from fabricdesigner.studies.diff.result import CableChange, Changes


class Heading(NamedTuple):
    letter: str = ""  # by default the next
    date: str = ""  # by default today
    note: str = ""


class Issue(NamedTuple):
    design: Design
    summary: str


def settled(design: Design, heading: Heading) -> Heading:
    """With its defaults, and checked."""
    letter = heading.letter.strip().upper() or next_letter(design)
    date = heading.date.strip() or datetime.date.today().isoformat()
    check_new_revision(design, letter, date)
    return Heading(letter, date, heading.note)


@collector_paused()
def issue(
    design: Design,
    analysis: Analysis,
    heading: Heading,
    sheets: Mapping[str, tuple[str, str]],
    bundle_cables: int = BUNDLE_CABLES,
    progress: Progress | None = None,
) -> Issue:
    """`sheets` gives each drawing's title and digest by its number."""
    heading = settled(design, heading)
    schedule = snapshot(design, analysis, bundle_cables, progress)._replace(
        sheets=[SheetRow(number, *sheet) for number, sheet in sheets.items()]
    )
    issued = add_revision(design, *heading, schedule, digests_of(design, analysis))
    cables = counted(sum(leg.leg == 1 for leg in schedule.legs), "cable")
    summary = f"Issued revision {heading.letter} with {cables}."
    if not design.revisions:
        return Issue(issued, summary)
    old = as_issued(design)
    changes = compare(old, Edition("", schedule, old.revisions, design.progress, False))
    if any(one.rework and one.action not in ("remove", "relabel") for one in changes.cables):
        summary += " Cables that need rework must be signed off again."
    carried = _carried_over(sign_offs(design.progress), changes)
    return Issue(with_sign_offs(issued, carried), f"{summary} {changes.summary()}")


def _carried_over(signed: dict[str, SignOff], changes: Changes) -> dict[str, SignOff]:
    """A tick must not vouch for work that is still to do. The revision keeps the old ticks."""
    taken = [(one, signed.pop(one.was, None)) for one in changes.cables]
    return signed | {
        one.cable: _after(one, sign_off)
        for one, sign_off in taken
        if sign_off and one.action != "remove"
    }


def _after(change: CableChange, sign_off: SignOff) -> SignOff:
    if change.action == "replace":
        return SignOff(notes=sign_off.notes)
    if change.action == "relabel" or sign_off.status == "planned":
        return sign_off
    return replace(sign_off, status="pulled", plugged=False)
