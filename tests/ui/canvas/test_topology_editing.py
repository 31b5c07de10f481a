"""Designing in the Topology view, with the mouse."""

from collections import Counter

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt

from fabricdesigner.drawing.diagram.notes import note_rect
from fabricdesigner.generator.by_hand.devices import NewSwitchRole, add_and_rack, add_several
from fabricdesigner.generator.by_hand.links import link_devices, link_sides
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.ui.canvas.gestures.navigation import Pan
from fabricdesigner.ui.canvas.views.topology import TopologyView
from fabricdesigner.ui.features.topology_editing import adding
from fabricdesigner.ui.state.document import Document
from tests.ui.user import CTRL, SHIFT


def box(user, role, network=None):
    boxes = user.view.diagram.boxes.values()
    return next(one for one in boxes if one.role == role and network in (None, one.network))


def grip(user, role, network=None):
    """A point of a box that is on none of its devices."""
    one = box(user, role, network)
    rect = one.rect
    return rect.x + rect.width / 4, rect.y + (8 if one.level else rect.height - 8)


def settle(user):
    """Wait for the findings, as their banner changes the size of the view."""
    user.solved()
    user.picture()


def answer(user, text=None):
    """Fill in the dialog's field, and press its button. Return what the dialog had said."""
    dialog = user.dialog()
    if text is not None:
        user.type(next(iter(dialog.fields.values())), text, enter=False)
        dialog.update_preview()
    said = dialog.preview.text()
    user.click(dialog.go)
    settle(user)
    return said


def add(user, model, at, more=0):
    user.bring(model, at)
    if more:
        user.window.commands["add_more"].trigger()
        answer(user, str(more))
    settle(user)


@pytest.fixture
def topology(pod):
    pod.tool("topology")
    return pod


def test_a_fabric_is_designed_from_nothing(user, catalog):
    user.document.load(empty_design(catalog))
    user.tool("topology")
    add(user, "dgx-h100", user.view.centre, 15)
    add(user, "qm9700", user.view.centre, 7)
    x, y = box(user, "leaf").rect[:2]
    add(user, "qm9700", (x + 300, y - 15))
    add(user, "qm9700", box(user, "spine").rect.centre)
    roles = Counter((one.role, one.network) for one in user.design.devices.values())
    del roles["cable-manager", ""]
    assert roles == {("node", ""): 16, ("leaf", "compute"): 8, ("spine", "compute"): 2}
    assert all(one.mount for one in user.design.devices.values())

    user.drag(grip(user, "node"), grip(user, "leaf"))
    assert answer(user).startswith("Adds 128 × 400G, with 16 on each of the 8 leaves.")
    leaves = box(user, "leaf").devices
    assert [user.design.devices[key].rails for key in leaves] == [(n,) for n in range(1, 9)]
    before = user.design
    user.drag(grip(user, "spine"), grip(user, "leaf"))
    assert answer(user, "8") == "Adds 64 × 400G, with 32 on each of the 2 spines."
    assert {one.label for one in user.view.diagram.ribbons} == {"128 × 400G", "64 × 400G, 2:1"}
    assert not user.solved().errors and not user.refusals
    user.key(Qt.Key.Key_Z, CTRL)
    assert user.design.links == before.links

    whole = user.view.diagram.bounds
    add(user, "qm9700", (whole.centre[0], whole.y + whole.height + 8))
    assert user.named("storage-leaf01").network == "storage"


@pytest.fixture
def unlinked(catalog):
    """A design, its node and its two leaves."""
    design, ids = empty_design(catalog), []
    for model in ("dgx-h100", "qm9700", "qm9700"):
        ids.append(design.next_id)
        role = NewSwitchRole("compute", "leaf") if model == "qm9700" else None
        design = add_and_rack(design, catalog, model, role)
    return design, *ids


def test_a_leaf_takes_on_only_rails_that_no_other_serves(unlinked):
    design, node, first, second = unlinked
    for leaf, each in (first, 1), (second, 2), (first, 1):
        design = link_devices(design, link_sides(design, [node], [leaf]), each)
    assert [design.devices[key].rails for key in (first, second)] == [(1, 4), (2, 3)]


def test_the_speed_of_new_links_can_be_chosen(user, catalog):
    design = empty_design(catalog)
    for role in ("leaf", "spine"):
        design = add_and_rack(design, catalog, "sn5600", NewSwitchRole("compute", role))
    user.document.load(design)
    user.tool("topology")
    settle(user)
    user.drag(grip(user, "leaf"), grip(user, "spine"))
    user.dialog().fields["Speed"].choose("200")
    assert answer(user, "2").startswith("Adds 2 × 200G")
    assert [link.gbps for link in user.design.links.values()] == [200, 200]


def test_the_banner_waits_for_the_end_of_a_drag(user, unlinked):
    user.document.load(unlinked[0])
    user.view.begin(Pan(user.view, user.view.centre))
    user.solved()
    assert not user.window.not_wired.isVisible()
    user.view.cancel_gesture()
    user.qtbot.waitUntil(user.window.not_wired.isVisible)


def test_a_worker_adds_to_a_large_design_and_loses_no_drop(topology, catalog, monkeypatch):
    user, before = topology, topology.design
    monkeypatch.setattr(adding, "is_large", lambda design: True)
    for _ in range(2):
        user.view.add_asked.emit("dgx-h100", None)
    assert user.design is before
    user.qtbot.waitUntil(lambda: not user.window.jobs.busy)
    once = add_and_rack(before, catalog, "dgx-h100")
    assert user.design == add_and_rack(once, catalog, "dgx-h100")
    assert user.design == add_several(before, catalog, "dgx-h100", None, 2).applied_to(before)
    assert all(user.design.links[key] is link for key, link in before.links.items())


def test_what_cannot_be_is_refused(topology):
    user, before = topology, topology.design
    user.bring("sn5600", box(user, "leaf", "compute").rect.centre)
    assert "the compute network is InfiniBand" in user.refusals[-1]
    x, y = grip(user, "spine", "compute")
    user.drag((x, y), (x, box(user, "leaf", "compute").rect.y - 20))
    assert "a free place" in user.refusals[-1]
    user.drag(grip(user, "node"), grip(user, "leaf", "compute"))
    answer(user)
    assert user.dialog() and user.design is before
    user.dialog().reject()


def test_a_box_is_moved_and_put_back(topology):
    user, before = topology, topology.design
    was, (x, y) = box(user, "spine", "compute").rect, grip(user, "spine", "compute")
    user.drag((x, y), (x + 2, y - 40))
    now = box(user, "spine", "compute").rect
    assert (now.x, now.y) == (was.x, pytest.approx(was.y - 40, abs=4))
    assert user.design.devices is before.devices
    user.window.commands["reset_boxes"].trigger()
    assert box(user, "spine", "compute").rect == was
    user.key(Qt.Key.Key_Z, CTRL)
    assert box(user, "spine", "compute").rect == now


def test_a_note_is_added_moved_reworded_and_deleted(topology):
    user = topology

    def note():
        (one,) = user.design.topology_notes.values()
        return one

    user.key(Qt.Key.Key_N, SHIFT)
    user.click(*user.pixel((900, 20)))
    answer(user, "Phase 2")
    assert "Phase 2" in [getattr(one, "text", "") for one in user.view.diagram.captions]
    middle = QPointF(*note_rect(note()).centre)
    user.drag(middle, middle + QPointF(100, 0))
    assert note().x == pytest.approx(1000, abs=6)
    user.double_click(*user.pixel(note_rect(note()).centre))
    answer(user, "<b>Phase 3")
    assert note().text == "<b>Phase 3" and not user.design.notes
    user.key(Qt.Key.Key_Delete)
    assert not user.design.topology_notes


def test_the_diagram_follows_a_newer_catalog(qtbot, catalog, solved):
    design = solved("hybrid-256", "nodes.count=4")[0]
    document = Document(catalog)
    qtbot.addWidget(view := TopologyView(document))
    document.load(design)
    view.catch_up()
    models = {key: replace(one, name="Renamed") for key, one in design.catalog.devices.items()}
    document.commit("Update", replace(design, catalog=replace(design.catalog, devices=models)))
    view.catch_up()
    assert "Renamed" in repr(view.diagram)
