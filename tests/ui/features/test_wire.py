"""Wire in the window: its banner, its diagram and its controls."""

import pytest
from msgspec.structs import replace

from fabricdesigner.ui.features.wire.dialog import WireDialog
from fabricdesigner.ui.widgets import prompts
from tests.generator.wiring.test_propose import placed
from tests.helpers import cluster
from tests.ui.user import PATIENCE_MS


def opened(user, nodes, **switches):
    user.document.load(placed(nodes, **switches).design)
    user.tool("wire")
    return user.dialog(WireDialog)


def test_sixteen_nodes_and_a_storage_pair_need_no_cell_corrected(user):
    user.click(user.window.start_page.cards["empty"])
    for x in (-1700, -850, 0, 850, 1700):
        user.bring("48u-800", (x, 60))
    user.tool("racks")
    for rack in ("A01", "A02", "A04", "A05"):
        for unit in (1, 9, 17, 25):
            user.bring("dgx-h100", user.in_rack(rack, unit, "dgx-h100"))
    for unit in range(48, 38, -1):
        user.bring("qm9700", user.in_rack("A03", unit, "qm9700"))
    for unit in (35, 33):
        user.bring("sn5600", user.in_rack("A03", unit, "sn5600"))

    assert [one.rule for one in user.solved().errors] == ["nic-uncabled"] * 16
    banner = user.window.not_wired
    assert banner.isVisible() and "16 nodes is not wired yet" in banner.text.text()
    assert [one for one in user.space.findings.table.rows.rows if one.severity == "error"] == []

    user.click(banner.wire_button)
    dialog = user.dialog(WireDialog)
    drawn = "Compute, 1:1: 8 leaves, 2 spines. Storage: 2 leaves."
    assert dialog.diagram.accessibleDescription() == drawn
    assert not dialog.add_missing.isVisible() and not dialog.left_out_note.isVisible()
    promised = dialog.summary.text()
    user.click(dialog.go)

    wired, design = user.solved(), user.design
    assert wired.errors == [] and not banner.isVisible()
    assert wired.networks["compute"].switches == {"leaf": 8, "spine": 2, "core": 0}
    assert f"${wired.totals.cost:,.0f}" in promised
    pair = [key for key, one in design.devices.items() if one.network == "storage"]
    for node in (key for key, one in design.devices.items() if one.role == "node"):
        assert sorted(x.z.device for x in design.device_links[node] if x.z.device in pair) == pair


def test_the_diagram_and_the_cost_follow_the_controls(user):
    dialog = opened(user, 32, qm9700=10)
    assert not dialog.add_missing.isChecked()
    assert dialog.diagram.accessibleDescription() == "Compute, 2:1: 8 leaves, 2 spines."
    cost = dialog.summary.text()
    dialog.add_missing.click()
    assert dialog.diagram.accessibleDescription() == "Compute, 1:1: 8 leaves, 4 spines."
    assert sum(one.is_new for one in dialog.diagram.networks[0].switches) == 2
    assert dialog.summary.text() != cost
    dialog.controls.ratio.choose("2")
    assert dialog.diagram.accessibleDescription() == "Compute, 2:1: 8 leaves, 2 spines."
    assert not dialog.add_missing.isVisible()
    dialog.controls.topology.choose("rail-only")
    assert "Left out: switch09 and switch10, because" in dialog.left_out_note.text()


def test_a_preset_that_cannot_be_built_says_why(user):
    dialog = opened(user, 16, qm9700=10)
    dialog.controls.presets["compute"].choose("single")
    assert not dialog.go.isEnabled() and "holds 8" in dialog.problem.text()
    dialog.controls.presets["compute"].choose("fewest")
    assert dialog.go.isEnabled()
    assert dialog.diagram.accessibleDescription() == "Compute, 1:1: 4 leaves, 2 spines."


@pytest.mark.real_workers
def test_a_large_design_is_tried_in_a_worker(user, qtbot):
    dialog = opened(user, 96, qm9700=40)
    assert dialog.diagram.networks == []
    qtbot.waitUntil(lambda: bool(dialog.diagram.networks), timeout=PATIENCE_MS)
    assert dialog.diagram.accessibleDescription() == "Compute, 1:1: 24 leaves, 16 spines."


def test_a_cabled_cluster_keeps_its_ratio_and_is_sent_from_place_to_wire(user, monkeypatch):
    built = cluster("dgx-h100", 16, "qm9700", uplinks=16)
    links = dict(list(built.links.items())[1:])
    user.document.load(replace(built, blueprint=None, links=links))
    user.solved()
    said = []
    monkeypatch.setattr(prompts, "show_error", lambda *words: said.append(words[-1]))
    user.window.commands["place"].trigger()
    assert "run Wire, then edit its blueprint" in said[0]
    user.tool("wire")
    dialog = user.dialog(WireDialog)
    assert dialog.controls.ratio.currentData() == "2"
    assert dialog.summary.text().startswith("Wire adds 1 link ")
