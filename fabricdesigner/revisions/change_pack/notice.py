"""The change notice: which sheets to withdraw and put in, and what the pack leaves out."""

from fabricdesigner.basics.table import Column, figures
from fabricdesigner.basics.words import counted, listed
from fabricdesigner.documents.drawings.packets.large_tables import LargeTable, RowGroup, large_flow
from fabricdesigner.documents.drawings.painting.surface import BOX
from fabricdesigner.documents.drawings.sheet import DrawingSheet, series
from fabricdesigner.documents.handover import Handover
from fabricdesigner.revisions.change_pack.earlier_set import EarlierSet
from fabricdesigner.revisions.change_pack.sheets import LeftOutReason, PackSheets
from fabricdesigner.revisions.diff.result import RevisionChanges

NOT_ISSUED = "*"  # in the revision mark of changes that no revision has yet
_TITLE = "Change notice"
_SHEETS = tuple(map(Column, ("Done", "Action", "Sheet", "Title")))
_LEFT_OUT = (Column("What"), Column("Why"))
_CABLES = (Column("Action"), *figures("Cables", "Rework", "On paper"))
_MOST_NAMED = 60
_PHONES = "On each phone, send the ticks first. Then change to the site.html of this pack."
_WHY: dict[LeftOutReason, str] = {
    "packet": "This pack's work packet has all that changes. Keep your packets with their ticks.",
    "summary": "The cover, index, topology and bill sum up the design, and give no instructions.",
    "figures": "Their work is the same. Only totals, loads, or what other sheets give has changed.",
    "look": "This release draws these differently, or adds them. The work is the same. "
    "Export the drawing set if you want them.",
}


def notice(
    changes: RevisionChanges, sheets: PackSheets, letter: str, unlisted: list[tuple[str, str]]
) -> list[DrawingSheet]:
    """Return the pages of the change notice. `unlisted` is what `unlisted_changes` returns."""
    left_out = [
        (listed(numbers, _MOST_NAMED), why)
        for reason, why in _WHY.items()
        if (numbers := sheets.left_out.get(reason))
    ]
    tally = [
        (action, *(f"{count:,}" for count in (cables, rework, cables - rework)))
        for action, cables, rework in changes.tally()
    ]
    tables = [
        LargeTable("", (Column("The changes"),), [RowGroup([(changes.summary(),), (_PHONES,)])]),
        LargeTable("Sheets", _SHEETS, [RowGroup([(BOX, *one) for one in sheets.changes])], 2),
        LargeTable("Left out of this pack", _LEFT_OUT, [RowGroup(left_out + unlisted)]),
        LargeTable("Cables", _CABLES, [RowGroup(tally)] if len(tally) > 1 else []),
    ]
    marks = "changes that are not yet issued" if letter == NOT_ISSUED else "this revision"
    notes = [
        "Take each sheet to withdraw or replace out of the set, and put in those of this pack.",
        "All other sheets still stand, whichever revision they show.",
        "A cloud goes round what is new or changed, or round the place of what is gone.",
        f"The triangle with {letter} marks {marks}.",
        "Rework is a change to a cable that is already pulled.",
        "The workbook changes.xlsx lists the same work, and the parts to buy and to reuse.",
    ]
    about = f"From {changes.old} to {changes.new}"
    return series("N-1", _TITLE, _TITLE, large_flow(_TITLE, about, tables, notes))


def unlisted_changes(
    earlier: EarlierSet, new: Handover, changes: RevisionChanges
) -> list[tuple[str, str]]:
    """Say what reads differently for cables that need no work, and why it is left out."""
    if earlier.handover is None or earlier.unsure:
        return []
    changed = {cable for one in changes.cables for cable in (one.cable, one.was)}
    old = {(leg.cable, leg.leg): leg for leg in earlier.handover.all_legs}
    shifted, renamed = set(), set()
    for leg in new.all_legs:
        was = old.get((leg.cable, leg.leg))
        if was is None or leg.cable in changed:
            continue
        if (was.bundle, was.a.side, was.z.side) != (leg.bundle, leg.a.side, leg.z.side):
            shifted.add(leg.cable)
        if was.route != leg.route:
            renamed.add(leg.cable)
    rows = [
        (
            f"The new bundle or side of {counted(len(shifted), 'other cable')}",
            "Until a design is issued, these shift freely. Print the work packets again.",
        ),
        (
            f"The trays' new names in the routes of {counted(len(renamed), 'other cable')}",
            "Automatic trays are numbered anew. The directions and lengths in your packets stand.",
        ),
    ]
    return [row for row, cables in zip(rows, (shifted, renamed), strict=True) if cables]
