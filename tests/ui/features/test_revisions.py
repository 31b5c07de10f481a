import pytest
from PySide6.QtGui import QDesktopServices

from fabricdesigner import save
from fabricdesigner.drawing.inks import tint_ink
from fabricdesigner.drawing.shapes import Rect
from fabricdesigner.generator.wiring.patch_panels import patch
from fabricdesigner.model.design import Ref
from fabricdesigner.model.issued.digests import current_revision
from fabricdesigner.ui.canvas.marks import markings
from fabricdesigner.ui.canvas.schemes import striped
from fabricdesigner.ui.features.export.exporter import Exporter
from fabricdesigner.ui.features.revisions.changes_panel import ChangesPanel
from fabricdesigner.ui.features.revisions.failure_dialog import FailureDialog
from fabricdesigner.ui.features.revisions.issue_dialog import IssueDialog
from fabricdesigner.ui.features.revisions.punch_panel import PunchListPanel
from fabricdesigner.ui.features.verify.panel import FixesPanel
from fabricdesigner.ui.job_runner import JobBar
from fabricdesigner.ui.panels.inspector import Inspector
from tests.helpers import cluster
from tests.revisions.steps import issued, moved, pod, small, statuses, updated
from tests.verify.built import discovered, with_links

WAIT_MS = 40_000


def opened(user, design):
    user.document.load(design)
    user.solved()


def command(user, key):
    action = user.window.frame.actions[key]
    assert action.isEnabled()
    action.trigger()


def compared(user):
    panel = user.window.findChild(ChangesPanel)
    user.qtbot.waitUntil(
        lambda: panel.changes is not None and not user.window.jobs.busy, timeout=WAIT_MS
    )
    return panel


def test_issuing_is_one_undo_step(user):
    opened(user, pod())
    command(user, "issue")
    dialog = user.dialog(IssueDialog)
    dialog.date.setText("tomorrow")
    assert not dialog.go.isEnabled() and "not a date" in dialog.problem.text()
    dialog.date.setText("2031-03-14")
    dialog.note.setText("R&D <b>")
    user.click(dialog.go)
    user.qtbot.waitUntil(lambda: bool(user.design.revisions), timeout=WAIT_MS)
    assert current_revision(user.design) == ("A", "2031-03-14", "R&D <b>", False)
    user.document.undo()
    assert not user.design.revisions and not user.design.holds


def test_changes_follow_the_design_and_are_marked(user, pick, tmp_path, monkeypatch):
    opened(user, issued(pod()))
    user.document.select([user.ref("gpu001")])
    command(user, "mark-pulled")
    assert len(statuses(user.design)) == 8
    colouring = markings(user.document).colouring
    assert colouring.links[1] != colouring.links[9]
    command(user, "changes")
    assert compared(user).summary.text() == "Nothing changes."
    user.document.edit("Move", lambda design: moved(design, "A01", south_mm=-20_000))
    user.solved()
    panel = compared(user)
    marked = {one.label: one.refs for one in markings(user.document).highlights["revision"]}
    assert marked["Rework"] == {Ref("link", key) for key in range(1, 9)}
    assert user.ref("A01") in marked["Changed"]
    panel.cables.selectRow(0)
    assert user.document.selection == {Ref("link", int(panel.changes.cables[0].cable[1:]))}
    pick(tmp_path)
    user.click(panel.pack)
    user.qtbot.waitUntil((tmp_path / "changed-sheets.pdf").exists, timeout=WAIT_MS)
    status = user.window.findChild(Exporter)
    user.qtbot.waitUntil(lambda: "changed-sheets.pdf" in status.text.text(), timeout=WAIT_MS)
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.toLocalFile()))
    user.click(status.open_button)
    assert shown == [tmp_path.as_posix()]
    panel.hide()
    assert not markings(user.document).highlights


def test_only_new_racks_are_marked_as_new_on_the_floor(user):
    before = issued(cluster("dgx-h100", 1, "qm9700", "nodes.per_rack=2"))
    opened(user, updated(before, "nodes.count=3"))
    user.tool("floor")
    command(user, "changes")
    compared(user)
    floor, new = user.space.floor, user.design.racks.keys() - before.racks.keys()
    labels = [one.label for one in markings(user.document).highlights["revision"]]
    boxes = {label: one.boxes for label, one in zip(labels, floor.highlights, strict=True)}
    assert len(new) == 1 and boxes["New"] == floor.boxes_of([Ref("rack", *new)])
    assert floor.boxes_of([user.ref("gpu002")])[0] in boxes["Added to an existing rack"]


def test_changed_power_cords_are_listed_and_lead_to_their_device(user):
    powered = issued(cluster("dgx-h100", 1, "qm9700", "power={}", "nodes.grow_to=2"))
    opened(user, updated(powered, "nodes.count=2"))
    command(user, "changes")
    panel = compared(user)
    panel.showing.setCurrentText("Power cords (6)")
    assert panel.cords.isVisible()
    panel.cords.selectRow(0)
    assert user.document.selection == {user.ref("gpu002")}


def test_a_link_through_panels_is_coloured_by_its_least_advanced_piece(user, catalog):
    design = pod()
    opened(user, patch(design, catalog, list(design.links)[1:9], None, None))
    through = next(link.id for link in user.design.links.values() if link.via)
    user.document.select([Ref("link", through), Ref("link", 1)])
    command(user, "mark-tested")
    user.solved()
    colouring = markings(user.document).colouring
    tested = dict(colouring.legend)[colouring.links[through]]
    assert tested == "Tested (4)"  # a cable, two cords and a trunk
    assert [key for key, ink in colouring.links.items() if ink == colouring.links[1]] == [
        1,
        through,
    ]


def test_a_cable_is_marked_as_failed_with_a_reason_and_its_trunk_is_not(user, catalog):
    design = pod()
    opened(user, patch(design, catalog, list(design.links)[1:9], None, None))
    through = next(link.id for link in user.design.links.values() if link.via)
    user.document.select([Ref("link", through)])
    command(user, "mark-failed")
    dialog = user.dialog(FailureDialog)
    dialog.reason.setText("no <light>")
    user.click(dialog.go)
    user.solved()
    colouring = markings(user.document).colouring
    assert dict(colouring.legend)[colouring.links[through]] == "Failed (2)"  # its two cords
    assert "no <light>" in user.window.findChild(Inspector).page.toPlainText()
    command(user, "mark-tested")
    assert set(statuses(user.design).values()) == {"tested"}


def test_one_failed_cable_among_many_has_a_stripe_that_can_be_seen():
    parts = ((tint_ink("rail.3"), 999), (tint_ink("alert"), 1))
    _, failed, _ = striped(Rect(0, 0, 600, 1200, None), parts)
    assert failed.width > 60


@pytest.mark.real_workers
def test_comparing_with_a_file(user, pick, tmp_path):
    save(moved(pod(), "A02", south_mm=-2400), tmp_path / "old.fabric")
    opened(user, pod())
    pick(tmp_path / "old.fabric")
    command(user, "diff")
    panel = user.window.findChild(ChangesPanel)
    user.click(user.window.statusBar().findChild(JobBar).cancel_button)
    user.qtbot.waitUntil(lambda: panel.summary.text().startswith("Cancelled"), timeout=WAIT_MS)
    command(user, "diff")
    assert [(one.action, one.name) for one in compared(user).equipment.rows.rows] == [
        ("move", "A02")
    ]


def test_reading_a_returned_workbook(user, pick, tmp_path):
    (tmp_path / "back.csv").write_text("Cable ID,Tested\nC000002,x\nC777777,x\n")
    opened(user, pod())
    pick(tmp_path / "back.csv")
    command(user, "read-progress")
    dialog = user.dialog()
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=WAIT_MS)
    assert "no cable 'C777777'" in dialog.notes.toPlainText()
    assert [one.name for one in dialog.preview.rows.rows] == ["C000002"]
    assert not user.design.progress
    user.click(dialog.go)
    assert statuses(user.design) == {"C000002": "tested"}


def test_the_punch_list_follows_results_and_recorded_differences(user, pick, tmp_path):
    def listed(count):
        user.qtbot.waitUntil(lambda: len(panel.table.rows.rows) == count, timeout=WAIT_MS)
        return sorted(one.kind for one in panel.table.rows.rows)

    (tmp_path / "a.csv").write_text("Cable ID,Result,Loss,Date\nC3,PASS,2.5,03/04/2020\n")
    opened(user, design := small())
    pick(tmp_path / "a.csv")
    command(user, "read-progress")
    dialog = user.dialog()
    user.qtbot.waitUntil(lambda: "day or the month" in dialog.notes.toPlainText(), timeout=WAIT_MS)
    dialog.dates.choose("dmy")
    dialog.dates.activated.emit(1)
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=WAIT_MS)
    assert dialog.preview.rows.rows[0][:5] == ("C000003", "planned", "failed", "2.5", "2020-04-03")
    user.click(dialog.go)
    panel = user.window.findChild(PunchListPanel)
    assert listed(1) == ["failed"]
    (tmp_path / "found.txt").write_text(discovered(with_links(design, gone=[1])))
    user.window.frame.files.choose_several = lambda *_: [tmp_path / "found.txt"]
    command(user, "verify")
    record = user.window.findChild(FixesPanel).record_button
    user.qtbot.waitUntil(record.isEnabled, timeout=WAIT_MS)
    user.click(record)
    assert listed(2) == ["failed", "missing"]
    pick(tmp_path / "done.xlsx")
    command(user, "completion-xlsx")
    user.qtbot.waitUntil((tmp_path / "done.xlsx").exists, timeout=WAIT_MS)
    panel.table.selectAll()
    user.click(panel.mended_button)
    assert listed(0) == [] and statuses(user.design) == {"C000003": "tested"}
    user.document.undo()
    assert listed(2) == ["failed", "missing"]
