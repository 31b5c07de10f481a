import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QMessageBox

from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.edits.room import add_hall, add_tray
from fabricdesigner.model.objects.equipment import Feeds
from fabricdesigner.model.objects.links import Pin
from fabricdesigner.model.room import Box
from fabricdesigner.model.settings import MediaLimit
from fabricdesigner.ui.panels.remedies import remedy_for
from tests.ui.user import PATIENCE_MS


def run(user, key):
    user.window.commands[key].trigger()
    return user.dialog()


def choose_finding(user, rule):
    user.solved()
    row = [one.rule for one in user.space.findings.table.rows.rows].index(rule)
    user.space.show_table("Findings")
    user.click(*user.cell(user.space.findings.table, row, 1))
    return user.space.findings


def test_the_inspector_edits_several_racks_at_once(two_racks):
    user, fields = two_racks, two_racks.space.inspector.fields
    user.document.select([user.ref("A01"), user.ref("A02")])
    user.type(fields["Row"], "West")
    user.type(fields["Row's cap, kW"], "5")
    user.type(fields["Feeds"], "3x17.3")
    QTest.keyClick(fields["U1 is at the"], Qt.Key.Key_Down)
    user.type(fields["Reserved units"], "U1-2")
    QTest.keyClick(fields["Bayed"], Qt.Key.Key_Space)
    assert {
        (rack.row, rack.feeds, rack.top_down, rack.reserved, rack.bayed)
        for rack in user.design.racks.values()
    } == {("West", Feeds(3, 17_300, 1), True, (47, 48), True)}
    assert len(user.document.history.labels[1:]) == 6
    assert "row-power" in [one.rule for one in user.solved().errors]

    user.document.select([user.ref("gpu001")])
    user.type(fields["Rack"], "a02")
    user.type(fields["U"], "3")
    assert "A02, U3 to U10" in user.space.inspector.page.toPlainText()


def test_the_inspector_edits_a_tray_and_a_hall(two_racks):
    user, fields, tray = two_racks, two_racks.space.inspector.fields, two_racks.design.next_id
    user.document.edit("", lambda d: add_hall(add_tray(d, (0, 0), (4000, 0)), Box(0, 0, 9, 9)))
    user.document.select([Ref("tray", tray)])
    for name, text in (("Height, m", "3.1"), ("Levels", "2"), ("Media", "multimode, sm")):
        user.type(fields[name], text)
    user.type(fields["Levels"], "0")
    made = user.design.trays[tray]
    assert (made.height_mm, made.levels, made.media) == (3100, 2, ("mm", "sm"))
    assert len(user.refusals) == 1
    user.document.select([Ref("hall", tray + 1)])
    user.type(fields["Power cap, kW"], "900")
    assert user.design.halls[tray + 1].limit_w == 900_000


def test_a_pin_that_cannot_work_is_an_error_with_a_button(pod):
    pod.document.select([pod.ref("gpu001")])
    dialog = run(pod, "pin")
    pod.type(dialog.form.inputs["length"], "0.25")
    assert [link.pin for link in pod.design.links.values() if link.pin] == [Pin("", 250)] * 8
    findings = choose_finding(pod, "pin")
    assert findings.remedy_button.text() == "Remove the pin"
    pod.click(findings.remedy_button)
    assert sum(bool(link.pin) for link in pod.design.links.values()) < 8


def test_swapped_rails_are_mended_with_one_button(pod):
    right, (one, *_, other) = pod.design, pod.design.device_links[pod.named("gpu001").id]
    swapped = {one.id: replace(one, z=other.z), other.id: replace(other, z=one.z)}
    pod.document.commit("Swap", replace(right, links=right.links | swapped))
    pod.click(choose_finding(pod, "wrong-rail").remedy_button)
    assert pod.design.links == right.links


def test_a_waiver_needs_a_note_and_can_be_withdrawn(two_racks):
    user = two_racks
    user.document.edit("Delete", lambda design: delete(design, [user.ref("gpu001")]))  # no banner
    user.click(choose_finding(user, "no-role").waive_button)
    user.click((dialog := user.dialog()).go)
    assert "needs a note" in dialog.problem.text()
    user.type(dialog.note, "A cold spare")
    assert list(user.design.waivers.values()) == ["A cold spare"]
    user.click(choose_finding(user, "no-role").withdraw_button)
    assert not user.design.waivers


def test_a_link_through_panels_shows_its_pieces_and_lanes(pod, qtbot):
    pod.document.select([pod.ref("gpu001")])
    dialog = run(pod, "patch")
    for end in "az":
        dialog.form.inputs[end].choose(str(pod.named("A01").id))
    pod.click(dialog.go)
    qtbot.waitUntil(dialog.go.isEnabled, timeout=PATIENCE_MS)
    assert dialog.problem.text()
    for end in "az":
        dialog.form.inputs[end].choose("")
    with qtbot.waitSignal(dialog.accepted, timeout=PATIENCE_MS):
        pod.click(dialog.go)
    link = next(one for one in pod.design.links.values() if one.via)
    pod.document.select([Ref("link", link.id)])
    pod.solved()
    text = pod.space.inspector.page.toPlainText()
    assert all(words in text for words in ("Patch cord at end A", "Trunk T0001", "Lane 4"))
    run(pod, "direct")
    assert not pod.design.links[link.id].via


def test_media_limits_and_stock_lengths_reach_the_design(pod):
    dialog = run(pod, "cabling")
    limits = dialog.form.inputs["cabling.limit"]
    limits.add_button.click()
    limits.lines[0]["tier"].choose("leaf-spine")
    for box in limits.findChildren(QCheckBox):
        box.setChecked(box.objectName() == "sm")
    pod.type(dialog.form.inputs["cabling.stock_m.mm"], "10, 30")
    assert pod.design.cabling.limit == (MediaLimit(media=("sm",), tier="leaf-spine"),)
    cables = [part for part in pod.solved().parts if part.kind == "cable" and part.medium == "mm"]
    assert {part.length_mm for part in cables} <= {10_000, 30_000}
    assert pod.solved().cables_by_medium["sm"] == 128


def test_a_price_list_and_terms_reach_the_bill(pod, pick, tmp_path):
    (sheet := tmp_path / "quote.csv").write_text("Part;Price EUR\nMMA4Z00-NS;900\nmug;3\n")
    pick(sheet)
    dialog = run(pod, "price_list")
    pod.qtbot.waitUntil(lambda: "how many EUR" in dialog.problem.text(), timeout=30_000)
    assert not dialog.go.isEnabled()
    pod.type(dialog.rate, "0,9", enter=False)
    assert "left out: mug" in dialog.summary.text()
    pod.click(dialog.go)
    dialog = run(pod, "pricing")
    (extras := dialog.form.inputs["extras"]).add_button.click()
    pod.type(extras.lines[0]["description"], "Labour", enter=False)
    pod.type(extras.lines[0]["unit_price"], "5,000", enter=False)
    pod.type(dialog.form.inputs["discounts.module"], "10%")
    prices = {line.part: line.unit_price for line in pod.solved().bill}
    assert (prices["MMA4Z00-NS"], prices["Labour"]) == (810, 5000)
    assert pod.space.bill.total.text() == f"€{pod.solved().totals.cost:,.0f}"
    assert "unpriced and left out (nodes" in pod.space.bill.note.text()


def test_a_bill_with_no_network_lists_no_shares(two_racks):
    two_racks.solved()
    two_racks.space.show_table("Bill")
    assert two_racks.space.bill.note.text().startswith("The total includes spares. 1 line")


def test_listed_racks_are_filled_or_the_dialog_says_what_is_short(user, pick, tmp_path):
    rows = "".join(f"R{n},48,35\n" for n in range(4))
    (sheet := tmp_path / "racks.csv").write_text("Rack,Height U,Limit kW\n" + rows)
    pick(sheet)
    dialog = run(user, "rack_list")
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=30_000)
    user.click(dialog.go)
    dialog = run(user, "place")
    dialog.form.inputs["nodes.model"].choose("dgx-h100")
    dialog.form.inputs["network.compute.switch"].choose("qm9700")
    user.click(dialog.go)
    assert dialog.problem.text()
    user.type(dialog.form.inputs["nodes.count"], "4")
    assert user.dialog() is None, dialog.problem.text()
    assert (user.solved().totals.nodes, len(user.design.racks)) == (4, 4)


@pytest.mark.real_workers
def test_optimize_can_be_cancelled_or_taken_as_one_step(user, solved, qtbot):
    design, before = solved("superpod-h100-4su", "nodes.count=40")
    user.document.load(design)
    run(user, "optimize").reject()
    dialog = run(user, "optimize")
    qtbot.waitUntil(lambda: dialog.outcome is not None, timeout=PATIENCE_MS)
    assert user.design is design
    assert dialog.plans[1].marked
    user.click(dialog.go)
    assert user.solved().totals.cost < before.totals.cost
    assert user.document.history.labels[1:] == ["Optimize"]


def test_a_job_that_fails_says_why(user, qtbot, tmp_path):
    from fabricdesigner.storage.recovery import keep

    job = user.window.jobs.run("Keeping", keep, user.design, None, tmp_path / "gone" / "a.fabric")
    with qtbot.waitSignal(job.ended, timeout=PATIENCE_MS):
        pass
    assert "there is no folder" in user.dialog(QMessageBox).text()


def test_suppliers_and_lead_times_are_set_under_pricing_and_in_the_bill(pod):
    dialog = run(pod, "pricing")
    (terms := dialog.form.inputs["terms"]).add_button.click()
    pod.type(terms.lines[0]["lines"], "cabel", enter=False)
    pod.type(terms.lines[0]["supplier"], "Acme", enter=False)
    pod.click(dialog.go)
    assert "no part or category 'cabel'" in dialog.problem.text()
    pod.type(terms.lines[0]["lines"], "Cables")
    assert {line.supplier for line in pod.solved().bill if line.category == "cable"} == {"Acme"}

    pod.window.commands["table_bill"].trigger()
    table = pod.space.bill.table
    pod.space.bill.columns.choose("Ordering")
    titles = [
        table.model().headerData(at, Qt.Orientation.Horizontal)
        for at in range(table.model().columnCount())
    ]
    for title, text in (("Supplier", "Globex"), ("Lead weeks", "12")):
        pod.click(*pod.cell(table, 0, titles.index(title)))
        QTest.keyClick(table, Qt.Key.Key_F2)
        pod.type_in_cell(table, text)
        pod.solved()
    assert 12 in [line.lead_weeks for line in pod.solved().bill if line.supplier == "Globex"]


def test_a_retired_switch_gets_its_successor_in_one_step(user, solved):
    user.document.load(solved("superpod-h100-hybrid", "nodes.count=4")[0])
    (finding,) = (one for one in user.solved().findings if one.rule == "retired-part")
    remedy = remedy_for(finding, user.document)
    assert remedy.text == "Use the SN5610"
    remedy.run()
    assert "Replaces 2 SN5600 by SN5610" in user.dialog(QMessageBox).text()
    assert user.design.blueprint.network.storage.switch == "sn5610"
    assert user.document.history.labels[1:] == ["Use the SN5610"]
