import openpyxl
import pytest
from PySide6.QtWidgets import QFileDialog

from fabricdesigner import save
from fabricdesigner.model.design import Ref
from fabricdesigner.ui.features.studies.compare import CompareDialog
from fabricdesigner.ui.features.studies.estimates import EstimatesPanel
from fabricdesigner.ui.features.studies.failures import SweepPanel, WhatIfPanel
from tests.pod_designs import two_pods


@pytest.fixture
def finish(pod, qtbot):
    return lambda: qtbot.waitUntil(lambda: not pod.window.jobs.busy, timeout=60_000)


def ask(user, key, kind):
    user.window.commands[key].trigger()
    return user.window.findChild(kind)


def test_compare_follows_assumptions_reports_and_opens_an_option(pod, finish, pick, tmp_path):
    dialog = ask(pod, "compare", CompareDialog)
    finish()
    assert dialog.table.columnCount() == 5
    before = dialog.comparison.option("roce").tco_usd
    assert f"Plain RoCE\xa0${before:,.0f}" in dialog.totals.text()
    fields = dialog.form.fields
    pod.qtbot.waitUntil(fields["prices.qm9700"].isVisible)
    assert not fields["prices.dgx-h100"].isVisible()
    dialog.form.show_unpriced.click()
    assert fields["prices.dgx-h100"].isVisible()
    pod.type(dialog.form.fields["tco.years"], "many")
    assert "must be a number" in dialog.message.text()
    pod.type(dialog.form.fields["tco.years"], "2")
    assert not dialog.open_button.isEnabled()
    finish()
    assert dialog.comparison.option("roce").tco_usd < before
    pick(tmp_path / "case.pdf")
    dialog.report_button.click()
    finish()
    assert (tmp_path / "case.pdf").read_bytes().startswith(b"%PDF")
    dialog.choice.setCurrentText("Plain RoCE")
    dialog.open_button.click()
    assert pod.design.blueprint.network.compute.switch == "7060x6"
    assert pod.document.history.dirty


def test_compare_with_a_saved_design(pod, finish, solved, monkeypatch, tmp_path):
    save(solved("hybrid-256")[0], tmp_path / "bigger.fabric")
    answer = ([str(tmp_path / "bigger.fabric")], "")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: answer)
    dialog = ask(pod, "compare-saved", CompareDialog)
    finish()
    assert [dialog.table.item(0, column).text() for column in (1, 2)] == ["128", "256"]


def test_estimates_for_a_job_show_their_bottleneck(pod, finish):
    pod.document.select([pod.ref("gpu001"), pod.ref("gpu002")])
    panel = ask(pod, "estimate", EstimatesPanel)
    finish()
    assert "16 GPUs" in panel.summary.text()
    panel.table.selectRow(0)
    assert len(pod.document.selected_ids("link")) == 16
    panel.whole_button.click()
    panel.job.cancel()
    finish()
    assert (panel.summary.text(), panel.table.rowCount()) == ("Cancelled.", 0)


def test_a_click_fails_a_part_and_changes_nothing(pod, finish, solved):
    design = pod.design
    panel = ask(pod, "what-if", WhatIfPanel)
    rack = design.racks[pod.named("gpu001").mount.rack].name
    pod.click(*pod.pixel(pod.on_floor(rack)))
    finish()
    assert "cuts off 4 nodes" in panel.summary.text()
    failed, lost = pod.view.highlights
    assert failed.ink == lost.ink == "alert" and (len(failed.crossed), len(lost.crossed)) == (1, 0)
    panel.show_button.click()
    assert len(pod.document.selected_ids("device")) == 4
    for piece, effect in (("A module", "2 rails from 1 node"), ("NIC", "1 rail from 1 node")):
        panel.piece.setCurrentText(piece)
        pod.document.select([])
        pod.document.select([Ref("link", design.device_links[pod.named("gpu001").id][0].id)])
        finish()
        assert effect in panel.summary.text()
    panel.fail_named("gpu001:OSFP9")
    finish()
    assert "no cabled cage" in panel.summary.text() and not pod.view.highlights
    sweep = ask(pod, "sweep", SweepPanel)
    finish()
    sweep.table.cellActivated.emit(0, 0)
    finish()
    assert f"{panel.outcome.impact.gpus:,}" == sweep.table.item(0, 2).text()
    assert pod.design is design and not pod.document.history.dirty
    pod.document.load(solved("hybrid-256")[0])
    assert (panel.outcome, sweep.table.rowCount()) == (None, 0)


def test_estimates_are_for_the_pod_that_is_chosen(pod, finish):
    panel = ask(pod, "estimate", EstimatesPanel)
    finish()
    assert panel.pod.isHidden()
    pod.document.load(two_pods()[0])
    panel = ask(pod, "estimate", EstimatesPanel)
    finish()
    assert "400 GPUs across pods a and b" in panel.summary.text()
    assert not panel.pod.isHidden()
    panel.pod.activated.emit(panel.pod.findText("Pod b"))
    finish()
    assert "144 GPUs in pod b" in panel.summary.text()
    assert panel.pod.currentText() == "Pod b"


def test_the_design_report_can_leave_out_the_prices(pod, finish, monkeypatch, tmp_path):
    def choose(_parent, _title, _start, kinds):
        return str(tmp_path / "review"), kinds.split(";;")[-1]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    pod.window.commands["design-report"].trigger()
    finish()
    sheets = openpyxl.load_workbook(tmp_path / "review.xlsx").sheetnames
    assert "Risks" in sheets and "Cost" not in sheets
