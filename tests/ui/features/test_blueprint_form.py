import pytest
from msgspec import inspect
from PySide6.QtCore import QObject

from fabricdesigner import generate
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.edits.racks import add_rack
from fabricdesigner.storage.blueprints import (
    as_toml_table,
    blueprint_from,
    read_blueprint,
    template_paths,
)
from fabricdesigner.ui.features.blueprint.blueprint_form import BlueprintForm
from fabricdesigner.ui.features.blueprint.dialogs import BlueprintDialog
from fabricdesigner.ui.features.wire.dialog import WireDialog
from fabricdesigner.ui.forms.inputs import RowList
from fabricdesigner.ui.forms.model_choices import node_choices, switch_choices
from fabricdesigner.ui.properties.devices import POD
from fabricdesigner.ui.widgets.basic import Choice
from tests.helpers import named

# These are drawn, or set in the inspector, or describe a template. The form passes them on.
WITHOUT_A_FIELD = {
    "description",
    "source",
    "floor.given",
    "floor.row_kw",
    *(f"hall.{key}" for key in ("x_m", "y_m", "cdu", "obstacle", "row", "duct_m")),
}


@pytest.fixture
def filled(qapp, catalog):
    """filled(table) is the blueprint form without its dialog, which is slow to lay out."""
    owner, pages = QObject(), []

    def fill(table):
        form = BlueprintForm(table, owner, catalog)
        pages.extend(form.pages.values())
        return form

    yield fill
    for page in pages:  # no dialog owns them
        page.deleteLater()


@pytest.fixture
def dialog(user):
    user.click(user.window.start_page.cards["new"])
    dialog = user.dialog(BlueprintDialog)
    dialog.form.inputs["nodes.model"].choose("dgx-h100")
    dialog.form.inputs["network.compute.switch"].choose("qm9700")
    return dialog


def test_power_is_on_or_off_even_with_no_key_of_its_own(filled):
    assert filled({"power": {}}).table()["power"] == {}
    form = filled({"power": None})
    assert "power" not in form.table()
    form.inputs["power_on"].setChecked(True)
    form.type_in("power.feeds", "North, South")
    form.type_in("power.derate", "80")
    assert form.table()["power"] == {"feeds": ["North", "South"], "derate": 0.8}
    form.inputs["power_on"].setChecked(False)
    assert not {"power", "power_on"} & form.table().keys()


def sample(kind, default=None):
    """Return a value of a type with every key set, and none of them to its default."""
    if isinstance(kind, inspect.UnionType):
        return sample(next(one for one in kind.types if not isinstance(one, inspect.NoneType)))
    if isinstance(kind, inspect.StructType):
        return {field.name: sample(field.type, field.default) for field in kind.fields}
    if isinstance(kind, inspect.DictType):
        return {"b": sample(kind.value_type)}
    if isinstance(kind, inspect.VarTupleType):
        return [sample(kind.item_type)]
    if isinstance(kind, inspect.LiteralType):
        return next(value for value in kind.values if value not in (default, ""))
    if isinstance(kind, inspect.BoolType):
        return default is not True
    if isinstance(kind, inspect.IntType):
        return 3
    if isinstance(kind, inspect.FloatType):
        return min(1.375, 0.875 * (kind.le or 9))
    return "text"


def unreached(table, inputs, prefix=""):
    """Yield the keys of a table for which there is no input."""
    for key, value in table.items():
        rows = inputs.get(prefix + key)
        if isinstance(rows, RowList):
            line = value[0] if isinstance(value, list) else value["b"]
            cells = line if isinstance(line, dict) else {}
            yield from (f"{prefix}{key}.{cell}" for cell in cells if cell not in rows.lines[0])
        elif not rows and isinstance(value, dict) and prefix + key not in WITHOUT_A_FIELD:
            yield from unreached(value, inputs, f"{prefix}{key}.")
        elif not rows:
            yield prefix + key


def test_every_key_of_a_blueprint_has_a_field_and_comes_back_from_it(filled):
    table = sample(inspect.type_info(Blueprint))
    form = filled(table)
    assert set(unreached(table, form.inputs)) == WITHOUT_A_FIELD
    assert form.table() == table
    hidden = [key for key, one in form.inputs.items() if one.isHidden()]
    assert all(key.startswith("nodes.") for key in hidden)  # its overrides, which are empty


def test_every_template_comes_through_the_form_unchanged(filled):
    for plan in map(read_blueprint, template_paths().values()):
        assert blueprint_from(filled(as_toml_table(plan)).table()) == plan


def test_a_field_is_shown_where_it_applies_or_holds_a_value(dialog):
    form = dialog.form

    def shown(key):
        return not form.inputs[key].isHidden()

    assert [key for key in form.inputs if key.startswith("nodes.") and shown(key)] == [
        f"nodes.{key}" for key in ("model", "count", "per_rack", "grow_to")
    ]
    form.inputs["network.inband.switch"].choose("sn5600")
    assert not shown("network.inband.topology")
    assert not shown("network.compute.manager_ports")
    form.type_in("network.compute.managers", "2")
    assert shown("network.compute.manager_ports")
    form.inputs["network.compute.switch"].choose("sn5600")
    assert shown("network.compute.managers")
    form.type_in("network.compute.managers", "")
    assert not shown("network.compute.managers")


def test_pods_are_added_renamed_and_removed(user, dialog):
    form = dialog.form
    user.click(form.pods.add_button)
    form.inputs["pod.b.model"].choose("gb200-nvl72")
    form.type_in("pod.b.count", "2")
    form.inputs["pod.b.own_sizing"].setChecked(True)
    form.type_in("pod.b.uplinks", "18")
    user.type(form.inputs["pod.b.name"], "nvl", enter=False)
    form.type_in("pod.a.name", "hgx")
    assert form.table()["pod"] == {
        "hgx": {"model": "dgx-h100", "count": 32},
        "nvl": {"model": "gb200-nvl72", "count": 2, "uplinks": 18},
    }
    assert "nodes" not in form.table()
    form.pods.bar.setCurrentIndex(0)
    user.click(form.pods.remove_button)
    assert list(form.table()["pod"]) == ["nvl"]
    assert not form.pods.remove_button.isVisible()


def test_a_pod_chooses_among_the_halls_as_they_are_typed(dialog):
    form = dialog.form
    form.pods.add_button.click()
    hall = form.inputs["pod.b.hall"]
    assert hall.isHidden()
    form.inputs["hall"].add_button.click()
    form.inputs["hall"].lines[0]["name"].setText("DH3")
    assert [hall.itemText(at) for at in range(hall.count())] == ["any", "DH3"]
    assert not hall.isHidden()


def test_an_error_marks_the_field_of_its_pod(dialog):
    form = dialog.form
    form.pods.add_button.click()
    form.type_in("pod.b.count", "0")
    dialog.check()
    assert dialog.problem.text().startswith("Pod b, how many: must be")
    assert form.inputs["pod.b.count"].property("wrong")
    assert not form.inputs["pod.a.count"].property("wrong")
    form.type_in("pod.a.name", "")
    form.type_in("pod.b.count", "4")
    form.inputs["nodes.switch"].choose("qm9790")
    dialog.check()
    assert dialog.problem.text().startswith("Pod nodes, name of the pod: is required for a pod")
    form.type_in("nodes.name", "b")
    dialog.check()
    assert dialog.problem.text() == "Pod b, name of the pod: is that of another pod"
    assert form.pods.forms[1].inputs["name"].property("wrong")


def test_storage_takes_several_models_and_an_error_names_its_tab(dialog):
    form, rows = dialog.form, dialog.form.inputs["storage.models"]
    form.inputs["network.storage.switch"].choose("qm9700")
    rows.add_button.click()
    rows.lines[0]["model"].choose("vast-ceres")
    rows.lines[0]["count"].setText("few")
    dialog.check()
    assert dialog.problem.text().startswith("Model 1, how many: ")
    assert dialog.problem.text().endswith("(on the Storage tab)")
    assert rows.lines[0]["count"].property("wrong")
    rows.lines[0]["count"].setText("3")
    assert dialog.blueprint().storage.models == {"vast-ceres": 3}


def test_models_are_listed_under_headings_that_cannot_be_chosen(qapp, catalog):
    nodes, switches = Choice(node_choices(catalog)), Choice(switch_choices(catalog))

    def headings(choice):
        return [choice.itemText(at) for at in range(choice.count()) if not choice.itemData(at)]

    assert headings(switches) == ["InfiniBand", "Ethernet"]
    assert {"Dell", "NVIDIA", "Rack-scale systems"} <= set(headings(nodes))
    assert not nodes.model().item(0).isEnabled()
    assert nodes.currentData() in catalog.devices
    assert set(switch_choices(catalog)) == set(catalog.of_kind("switch"))


@pytest.fixture
def two_pods(user, catalog):
    pods = {"a": {"model": "dgx-h100", "count": 6}, "b": {"model": "dgx-b200", "count": 6}}
    network = {"compute": {"switch": "qm9700", "managers": 2}}
    user.document.load(generate(blueprint_from({"pod": pods, "network": network}), catalog))
    return user


def test_the_preview_lists_the_pods_and_says_what_the_managers_cost(user, dialog):
    dialog.form.type_in("network.compute.managers", "2")
    dialog.form.inputs["network.compute.manager_ports"].choose("node")
    dialog.check()
    assert "31" in dialog.preview.page.toPlainText()
    dialog.form.inputs["network.compute.manager_ports"].choose("")
    dialog.form.pods.add_button.click()
    dialog.form.inputs["pod.b.model"].choose("gb200-nvl72")
    dialog.form.type_in("pod.b.count", "2")
    dialog.check()
    assert "Pod b: 2 × NVIDIA GB200 NVL72, 144 GPUs on " in dialog.preview.page.toPlainText()
    user.click(dialog.go)
    assert user.solved().totals.gpus == 400


def test_the_offer_shrinks_the_pod_that_the_shortage_names(user, dialog):
    form = dialog.form
    form.type_in("nodes.count", "8")
    form.pods.add_button.click()
    form.type_in("pod.b.count", "24")
    form.inputs["hall"].add_button.click()
    for key, text in {"width_m": "12", "depth_m": "9", "kw": "250"}.items():
        form.inputs["hall"].lines[0][key].setText(text)
    dialog.check()
    assert dialog.preview.offer.text().endswith("nodes in pod b")
    user.click(dialog.preview.offer)
    assert dialog.preview.verdict.text().startswith("It fits")
    assert dialog.blueprint().pod["a"].count == 8 < dialog.blueprint().pod["b"].count < 24


def test_renaming_a_pod_moves_no_link(two_pods):
    user, before = two_pods, two_pods.design
    user.tool("blueprint")
    dialog = user.dialog(BlueprintDialog)
    dialog.form.type_in("pod.a.name", "east")
    user.click(dialog.go)
    assert user.design.links == before.links
    assert user.design.devices[named(before, "a-leaf01").id].name == "east-leaf01"
    assert user.design.blueprint.network.compute.manager_pod == "east"


def test_wire_says_that_it_makes_a_pod_and_the_inspector_shows_it(pod, catalog):
    pod.document.load(add_rack(pod.design, catalog, "gb200-nvl72", 300, 4800))
    pod.tool("wire")
    dialog = pod.dialog(WireDialog)
    assert "pod b (1 × NVIDIA GB200 NVL72)" in dialog.pods_note.text()
    assert "leaves for pod b" in dialog.missing_note.text()
    dialog.add_missing.click()
    assert dialog.may_move.isVisible()
    pod.click(dialog.go)
    assert pod.solved().errors == []
    trays = [one.id for one in pod.design.devices.values() if one.model == "gb200-tray"]
    assert {POD.shown(pod.design, key) for key in trays} == {"b"}
    moved = POD.set(pod.design, trays[:1], "c")
    assert {moved.devices[key].pod for key in trays} == {"c"}
