"""An update says all that it changes, and the order of a blueprint's tables changes nothing."""

from functools import cache

import pytest
from msgspec.structs import replace

from fabricdesigner import generate
from fabricdesigner.basics.notes import FabricWarning
from fabricdesigner.generator.update.apply import update
from fabricdesigner.storage.blueprints import changed
from tests.helpers import cluster
from tests.pod_designs import pod_blueprint

PODS = {"a": ("hgx-8x400", 4), "b": ("gb200-nvl72", 1)}
HALLS = [f"hall.{name}={{width_m=12, depth_m=8}}" for name in "XY"]


@cache
def small_pods():
    return generate(pod_blueprint(*HALLS, pods=PODS))


def moved(before, after):
    return [link for key, link in before.links.items() if after.links[key] != link]


@pytest.mark.parametrize("table", ["pod", "hall"])
def test_swapping_two_named_tables_changes_nothing(catalog, table):
    design = small_pods()
    swapped = dict(reversed(getattr(design.blueprint, table).items()))
    result = update(design, replace(design.blueprint, **{table: swapped}), catalog)
    assert result.design is design and result.summary == "Nothing changes."


def test_a_new_pod_comes_last_wherever_it_is_typed(catalog):
    design = small_pods()
    last = changed(design.blueprint, ["pod.c={model='hgx-8x400', count=1}"])
    first = replace(last, pod={"c": last.pod["c"]} | last.pod)
    assert update(design, first, catalog) == update(design, last, catalog)


@pytest.mark.parametrize(
    ("setting", "summary"),
    [
        ("description=Phase one", "Changes the blueprint."),
        ("name=Other", "Changes the design's name."),
        ("names.node=n{n}", "Changes the name of 4 devices."),
        ("cabling.spares=0.1", "Changes the cabling settings."),
        ("floor.rack_kw=50", "Changes the floor settings and the power limit of 1 rack."),
        ("floor.tray_height_m=3", "Changes the floor settings and the height of 1 tray."),
    ],
)
def test_a_change_that_adds_and_removes_nothing_is_told(catalog, setting, summary):
    design = cluster("dgx-h100", 4, "qm9700")
    assert (len(design.racks), len(design.trays)) == (1, 1)
    assert update(design, changed(design.blueprint, [setting]), catalog).summary == summary


def test_growing_one_pod_says_that_the_uplinks_of_another_move(catalog):
    design = generate(pod_blueprint(pods=PODS))
    grown, summary = update(design, changed(design.blueprint, ["pod.a.count=33"]), catalog)
    links = moved(design, grown)
    of_b = sum(design.devices[link.a.device].pod == "b" for link in links)
    was, now = (sum(x.role == "spine" for x in one.devices.values()) for one in (design, grown))
    assert of_b and now > was
    assert (
        f"Moves {len(links)} links to other ports. Pod b does not change, but {of_b} of its "
        f"uplinks must move, because the pods now share {now} spines instead of {was}."
    ) in summary


@pytest.mark.parametrize(
    ("cabinets", "note"),
    [
        ({"X1": (9, 48), "P2": (4, 0)}, "changes the place, size or rack units of rack X1"),
        ({"P2": (4, 0)}, "no longer lists rack X1"),
        ({"X1": (2, 48), "P2": (4, 48)}, "lists as existing rack P2"),
    ],
)
def test_a_change_to_a_standing_cabinet_that_is_not_made_is_told(catalog, cabinets, note):
    def given(places):
        each = "{{name='{}', x_m={}, y_m=2, width_m=0.8, depth_m=1.2, height_u={}}}".format
        return f"floor.given=[{', '.join(each(name, *rest) for name, rest in places.items())}]"

    design = cluster("dgx-h100", 1, "qm9700", given({"X1": (2, 48), "P2": (4, 0)}))
    with pytest.warns(FabricWarning, match=note):
        result = update(design, changed(design.blueprint, [given(cabinets)]), catalog)
    assert result.design.racks == design.racks
