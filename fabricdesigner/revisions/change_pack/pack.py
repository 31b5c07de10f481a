"""The change pack: the workbook of changes, the sheets and labels that change, and the viewer."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import PathLike, replacing
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.progress import Progress, shares, silent
from fabricdesigner.documents.drawings.drawing_set import write_sheets
from fabricdesigner.documents.drawings.sheet import DrawingSheet
from fabricdesigner.documents.export import made_folder
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.labels.pages import write_labels
from fabricdesigner.documents.open_files import check_closed
from fabricdesigner.documents.options import DEFAULT_OPTIONS, LABEL_KINDS, ExportOptions
from fabricdesigner.documents.scope import ScopeContents
from fabricdesigner.documents.viewer.page import write_viewer
from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.digests import current_revision
from fabricdesigner.revisions.change_pack.earlier_set import earlier_set
from fabricdesigner.revisions.change_pack.notice import NOT_ISSUED, notice, unlisted_changes
from fabricdesigner.revisions.change_pack.packet import change_packet
from fabricdesigner.revisions.change_pack.sheets import SheetChange, pack_sheets
from fabricdesigner.revisions.change_pack.workbook import write_changes_book
from fabricdesigner.revisions.diff.compare import Baseline
from fabricdesigner.revisions.diff.result import RevisionChanges

FILES = ("changes.xlsx", "changed-sheets.pdf", "site.html", "changed-labels.pdf")


@collector_paused()
def write_changes(
    design: Design,
    analysis: Analysis,
    baseline: Baseline,
    changes: RevisionChanges,
    path: PathLike,
    options: ExportOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
) -> list[Path]:
    """Write the workbook alone to an .xlsx file, or the whole pack to a folder.

    Returns the files that were written. After an error, none is.
    """
    written, target = os.fspath(path), Path(path)
    if not written.strip() or "\0" in written:
        raise FabricError("name a workbook or a folder to write the changes to")
    # Only the appearance is taken from `options`. The changes decide what is in the pack.
    labels = replace(options.labels, kinds=LABEL_KINDS, skip=0, test_page=False)
    appearance = ExportOptions(
        paper=options.paper, title_block=options.title_block, labels=labels, prices=False
    )
    handover = Handover(design, analysis, appearance)
    if os.path.isdir(target) or written.endswith(("/", os.sep)) or not target.suffix:  # noqa: PTH112
        with made_folder(target):
            return _write_pack(handover, baseline, changes, target, progress)
    if target.suffix.casefold() != ".xlsx":
        raise FabricError("changes go to an .xlsx workbook or to a folder", file=written)
    check_closed(target)
    with replacing([target]) as (draft,):
        write_changes_book(changes, None, handover, draft, progress)
    return [target]


def _write_pack(
    handover: Handover,
    baseline: Baseline,
    changes: RevisionChanges,
    folder: Path,
    progress: Progress,
) -> list[Path]:
    paths = [folder / name for name in FILES]
    check_closed(paths[0])
    comparing, listing, drawing, viewing, labelling = shares(progress, [6, 1, 2, 1, 1])
    changed, sheets = pack_pages(handover, baseline, changes, comparing)
    to_label = _to_label(handover, changes)
    written = paths if any(to_label) else paths[:3]
    with replacing(written) as drafts:
        write_changes_book(changes, changed, handover, drafts[0], listing)
        write_sheets(handover, sheets, drafts[1], drawing)
        write_viewer(handover, drafts[2], viewing)
        if any(to_label):
            narrowed = Handover(handover.design, handover.analysis, handover.options)
            narrowed.whole, narrowed.extent = False, to_label
            write_labels(narrowed, drafts[3], labelling)
    if not any(to_label):
        with suppress(OSError):
            paths[3].unlink()  # an earlier pack's labels would be taken for this one's
    return written


def pack_pages(
    handover: Handover, baseline: Baseline, changes: RevisionChanges, progress: Progress = silent
) -> tuple[list[SheetChange], list[DrawingSheet]]:
    """Return what to do with each sheet, and the pages: the notice, the packet and the sheets."""
    recalling, comparing = shares(progress, [1, 2])
    current = current_revision(handover.design, handover.analysis)
    letter = current.letter if current and not current.changed else NOT_ISSUED
    earlier = earlier_set(handover, baseline, changes.old, recalling)
    sheets = pack_sheets(handover, earlier, letter, comparing)
    packet = change_packet(handover, changes, "draft" if letter == NOT_ISSUED else letter)
    sheets.changes[:0] = [SheetChange("add", page.number, page.title) for page in packet]
    front = notice(changes, sheets, letter, unlisted_changes(earlier, handover, changes))
    return sheets.changes, front + packet + sheets.marked


def _to_label(handover: Handover, changes: RevisionChanges) -> ScopeContents:
    """Return the cables, devices and racks that need new labels."""
    design = handover.design
    cables = {one.cable for one in changes.cables if one.new_labels}
    things = [one for one in changes.equipment if one.id and one.action != "change feed"]
    racks = {one.id for one in things if one.kind == "rack" and one.action != "move"}
    devices = {one.id for one in things if one.kind == "device" and design.devices[one.id].mount}
    devices |= {device.id for key in racks for device in design.rack_devices[key]}
    holding = {mount.rack for key in devices if (mount := design.devices[key].mount)}
    legs = [leg for leg in handover.all_legs if leg.cable in cables]
    return ScopeContents(legs, racks | holding, devices, devices, racks)
