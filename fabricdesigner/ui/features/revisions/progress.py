"""The crew's progress: set on a selection, read from a workbook, and shown in colour."""

from collections import Counter
from itertools import chain, repeat
from pathlib import Path

from fabricdesigner.basics.words import counted
from fabricdesigner.model.issued.cable_ids import split_id
from fabricdesigner.model.issued.lookup import UNSIGNED, cable_records, sign_offs
from fabricdesigner.model.objects.links import trunk_label
from fabricdesigner.model.revision import STATUSES, Status
from fabricdesigner.revisions.progress import set_progress
from fabricdesigner.schedule.snapshot import cables_of
from fabricdesigner.ui.canvas.marks import Colouring, markings
from fabricdesigner.ui.properties.selection import devices_of, links_of
from fabricdesigner.ui.shell.files import suggested_path
from fabricdesigner.ui.shell.frame import Frame
from fabricdesigner.ui.state.document import Document, Figures
from fabricdesigner.ui.widgets import prompts

MARKED = ("link", "trunk", "device", "rack")
# A bundle is drawn in the last of its inks here, and so is a link through panels. So it looks
# tested only when all its cables are, and failed when any is.
_INKS: dict[Status, str] = {
    "tested": "rail.3",
    "pulled": "rail.2",
    "planned": "panel.line",
    "failed": "alert",
}


def folder(frame: Frame) -> Path:
    """Return the folder in which file choosers start."""
    return suggested_path(frame.document, ".xlsx").parent


def colouring(document: Document) -> Colouring:
    """Colour each link by its status, and count the cables of each status for the legend.

    A link through panels has the worst status of its cords and trunks.
    """
    signed, figures = sign_offs(document.design.progress), document.figures
    links: dict[int, str] = {}
    counts = Counter[Status]()
    if figures:
        design, analysis = figures
        # Most links are one cable. Looking these up by number is quicker than making each ID.
        split = ((split_id(name), one.status) for name, one in signed.items())
        by_number = {one[1]: status for one, status in split if one and one[0] == "C"}
        columns = analysis.links
        inks = {cable: _INKS[status] for cable, status in by_number.items()}
        link_inks = map(inks.get, columns.cable, repeat(_INKS[UNSIGNED.status]))
        links = dict(zip(columns.ids, link_inks, strict=True))
        # A link through panels has several cords and trunks.
        patched = [key for key, one in design.links.items() if one.via] if design.trunks else []
        pieces: dict[str, Status] = {}
        for link in patched:
            found = {one: signed.get(one, UNSIGNED).status for one in cables_of(*figures, link)}
            links[link] = _INKS[max(found.values(), key=list(_INKS).index)]
            pieces |= found
        direct = set(columns.cable) - {columns.cable[analysis.rows[link]] for link in patched}
        counts.update(chain(map(by_number.get, direct, repeat(UNSIGNED.status)), pieces.values()))
    legend = [(ink, f"{status.title()} ({counts[status]:,})") for status, ink in _INKS.items()]
    return Colouring(legend, links)


def mark_selection(document: Document, status: Status, reason: str = "") -> None:
    """Give the selection's cables a status, as one undo step."""
    figures = document.figures
    if figures is None or figures.design.links != document.design.links:
        document.refused.emit("the cables are still being worked out; try again in a moment")
        return
    cables, passed = _selected_cables(document, figures)
    if not cables:
        document.refused.emit("the selection has no cables")
        return
    # A link is no further on than its trunk, so the trunk moves up with it. Because other links
    # share the trunk, it never moves back, and it fails or is cleared only if it is selected.
    signed, rank = sign_offs(document.design.progress), STATUSES.index
    if status != "failed":
        cables |= {one for one in passed if rank(signed.get(one, UNSIGNED).status) < rank(status)}
    records = cable_records(document.design)
    failed = sum(bool(records[one].open_failures) for one in cables if one in records)
    told = f"Marked {counted(len(cables), 'cable')} as {status}."
    if failed and status == "tested":
        told += f" That clears {counted(failed, 'failure')}."
    elif failed and status != "failed":
        told += f" The punch list keeps {counted(failed, 'failure')} until a test is passed."
    step = f"Mark as {status}"
    if document.edit(step, lambda design: set_progress(design, cables, status, reason)):
        markings(document).colour_by("progress")
        document.told.emit(told)


def _selected_cables(document: Document, figures: Figures) -> tuple[set[str], set[str]]:
    """Return the IDs of the selection's cables, and of the trunks that its links run through."""
    design = document.design
    devices = set(devices_of(design, document.selection))
    links = links_of(design, [ref for ref in document.selection if ref.kind != "trunk"])
    carriers = {one for link in links for one in cables_of(*figures, link)}
    passed = {one for one in carriers if one.startswith("T")}
    trunks = {
        trunk_label(trunk)
        for key, trunk in design.trunks.items()
        if ("trunk", key) in document.selection or devices & {trunk.a_panel, trunk.z_panel}
    }
    return carriers - passed | trunks, passed


def write_completion_report(frame: Frame, suffix: str) -> None:
    """Ask for a file, and write the whole design's report on the paper of the last export."""
    from fabricdesigner.documents.options import ExportOptions
    from fabricdesigner.ui.features.revisions.jobs import write_completion
    from fabricdesigner.ui.state.export_choices import remembered_choices

    document, kind = frame.document, "PDF" if suffix == ".pdf" else "Workbook"
    suggested = suggested_path(document, suffix)
    suggested = suggested.with_stem(f"{suggested.stem}-completion")
    if path := prompts.file_to_write(frame.window, "Completion report", suggested, kind):
        arguments = document.design, path, ExportOptions(paper=remembered_choices().paper)
        job = frame.jobs.run("Writing the report", write_completion, *arguments)
        job.done.connect(lambda _: document.tell_written(path))


def choose_workbook(frame: Frame) -> None:
    from fabricdesigner.ui.features.revisions.returned_dialog import ReturnedSheetDialog

    if path := frame.files.choose_sheet():
        ReturnedSheetDialog(frame, path).open()
