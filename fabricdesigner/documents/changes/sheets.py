"""Which drawings change, and the notice that tells the crew which pages to withdraw."""

from typing import Literal, NamedTuple

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.analysis.result import Analysis
from fabricdesigner.documents.changes.issuing import digests_of_sheets
from fabricdesigner.documents.pdf.flow import Block, flow
from fabricdesigner.documents.pdf.sheet import Sheet, series
from fabricdesigner.documents.pdf.surface import BOX
from fabricdesigner.documents.pdf.tables import Column
from fabricdesigner.documents.progress import Progress, shares
from fabricdesigner.model.design import Design
from fabricdesigner.model.revisions import find_revision
from fabricdesigner.model.schedule import table
from fabricdesigner.studies.diff.compare import Baseline
from fabricdesigner.studies.diff.result import Changes

_TITLE = "Change notice"
_SHEETS = (Column("Done"), Column("Action"), Column("Sheet"), Column("Title", gives_way=1))
_CABLES = (Column("Action"), *(Column(one, "end") for one in ("Cables", "Rework", "On paper")))
_EQUIPMENT = (
    *(Column(one) for one in ("Done", "Action", "Kind")),
    Column("Name", gives_way=1, is_name=True),
    Column("Change", gives_way=2),
)
_REWORK = (
    *(Column(one) for one in ("Done", "Action", "Cable", "Was")),
    Column("Ends", gives_way=1),
    Column("Change", gives_way=2),
)


class SheetChange(NamedTuple):
    action: Literal["withdraw", "replace", "add"]
    number: str
    title: str


def sheet_changes(
    design: Design, analysis: Analysis, baseline: Baseline, progress: Progress
) -> list[SheetChange]:
    first, second = shares(progress, [1, 1])
    earlier = baseline.other or design
    if baseline.letter is not None:
        old = _as_issued(earlier, baseline.letter)
    elif baseline.other:
        old = digests_of_sheets(earlier, analyze(earlier), first)
    else:
        old = _as_issued(design, design.revisions[max(design.revisions)].letter)
    new = digests_of_sheets(design, analysis, second)
    gone = [
        SheetChange("withdraw", key, title) for key, (title, _) in old.items() if key not in new
    ]
    return gone + [
        SheetChange("replace" if key in old else "add", key, sheet[0])
        for key, sheet in new.items()
        if old.get(key) != sheet
    ]


def _as_issued(design: Design, letter: str) -> dict[str, tuple[str, str]]:
    rows = table(find_revision(design, letter).schedule, "sheets")
    return {row.number: (row.title, row.digest) for row in rows}


def notice(changes: Changes, sheets: list[SheetChange]) -> list[Sheet]:
    tally = [
        (action, *(f"{count:,}" for count in (cables, rework, cables - rework)))
        for action, cables, rework in changes.tally()
    ]
    rework = [
        (BOX, one.action, one.cable, one.status, one.ends, one.detail)
        for one in changes.cables
        if one.rework
    ]
    equipment = [(BOX, one.action, one.kind, one.name, one.detail) for one in changes.equipment]
    blocks = [
        Block("Sheets", _SHEETS, [(BOX, *one) for one in sheets], 2),
        Block("Equipment", _EQUIPMENT, equipment),
        Block("Cables", _CABLES, tally),
        Block("Rework", _REWORK, rework),
    ]
    notes = [
        "Take each sheet to withdraw or replace out of the set, and put in those of this pack.",
        "Sheets that are not listed still stand, whichever revision they show.",
        "The workbook changes.xlsx lists every cable, and the parts to buy and to reuse.",
    ]
    about = f"From {changes.old} to {changes.new}. {changes.summary()}"
    return series("N-1", _TITLE, _TITLE, flow(_TITLE, about, blocks, notes))
