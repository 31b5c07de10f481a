"""Rows that the placer lays out itself."""

from collections import Counter
from pathlib import Path

import pytest

from fabricdesigner import analyze, load
from fabricdesigner.generator.update.apply import update
from fabricdesigner.model.aisles import lines_of, open_spans, partner_of
from fabricdesigner.model.edits.room import add_hall
from fabricdesigner.model.room import Box, around, box_of, centre, footprint
from fabricdesigner.model.trays import distance_mm, ends_of
from fabricdesigner.routing.tray_graph import TrayGraph
from fabricdesigner.storage.blueprints import changed
from tests.generator.random_rooms import check_in_its_room
from tests.helpers import cluster, named

HALL = ("hall.A.width_m=22", "hall.A.depth_m=16")
FROZEN = Path(__file__).parents[2] / "frozen" / "format-1"


def updated(design, catalog, *settings):
    return update(design, changed(design.blueprint, settings), catalog).design


def check_rows_pair_up(design):
    lines = lines_of(design)
    assert len(lines) > 1
    for line in lines:
        assert open_spans(design, line, partner_of(line, lines)) == []


def cdus(design):
    return [device for device in design.devices.values() if device.role == "cdu"]


@pytest.mark.parametrize("containment", ["hot", "cold"])
def test_rows_pair_up_across_the_contained_aisle(containment):
    design = cluster("dgx-h100", 100, "qm9700", *HALL, f"hall.A.containment={containment}")
    check_in_its_room(design)
    check_rows_pair_up(design)
    top = min(design.racks.values(), key=lambda rack: rack.y_mm)
    assert top.facing == {"hot": "north", "cold": "south"}[containment]


def test_rows_keep_their_distance_from_a_door_and_trays_pass_a_wall():
    door = '{kind="door", x_m=0, y_m=2, width_m=1.8, depth_m=1.8}'
    wall = '{kind="wall", x_m=9, y_m=0, width_m=0.2, depth_m=14}'
    design = cluster("dgx-h100", 256, "qm9700", *HALL, f"hall.A.obstacle=[{door}, {wall}]")
    for obstacle in design.obstacles.values():
        clear = box_of(obstacle).grown(1200)
        assert not any(clear.overlaps(footprint(design, rack)) for rack in design.racks.values())
    assert {rack.x_mm > 9000 for rack in design.racks.values()} == {False, True}
    assert [
        one.rule for one in analyze(design).findings if one.rule.startswith(("no-", "tray"))
    ] == []


def test_ducts_between_large_halls_go_on_in_the_cross_trays():
    halls = ("hall.A={width_m=22, depth_m=17}", "hall.B={width_m=22, depth_m=17, x_m=0, y_m=19}")
    design = cluster("dgx-h100", 960, "qm9700", *halls)
    graph = TrayGraph(design, list(design.trays.values()))
    across = [one.tray for one in graph.pieces if one.start[0] == one.end[0]]
    ducts = [tray for tray in design.trays.values() if tray.length_mm]
    assert all(duct.length_mm == distance_mm(*ends_of(duct)) for duct in ducts)
    met = [
        (end, tray)
        for duct in ducts
        for end in ends_of(duct)
        for tray in across
        if end in ends_of(tray)
    ]
    assert len(met) > 4
    for end, tray in met:
        assert graph.pieces[min(graph.within_reach(end))[1]].tray == tray
    assert analyze(design).errors == []


def test_growth_has_its_positions_and_fills_just_those(catalog):
    design = cluster("dgx-h100", 40, "qm9700", *HALL, "nodes.grow_to=128")
    check_rows_pair_up(design)
    reserved = {(one.name, centre(one)) for one in design.positions.values() if one.growth}
    grown = updated(design, catalog, "nodes.count=128")
    added = {
        (rack.name, centre(rack)) for key, rack in grown.racks.items() if key not in design.racks
    }
    assert reserved == added != set()
    assert grown.trays == design.trays


@pytest.mark.parametrize("hall", ["typed", "drawn"])
def test_growth_that_was_not_reserved_stays_inside_the_hall(catalog, hall):
    design = cluster("dgx-h100", 32, "qm9700", *HALL * (hall == "typed"))
    if hall == "drawn":
        left, top, _, _ = around(footprint(design, rack) for rack in design.racks.values())
        design = add_hall(design, Box(left - 1200, top - 1200, left + 11_000, top + 12_000))
    grown = updated(design, catalog, "nodes.count=128")
    assert design.racks.items() < grown.racks.items()
    check_in_its_room(grown)
    check_rows_pair_up(grown)
    assert analyze(grown).errors == []


def test_shrinking_leaves_fillers_which_growing_again_replaces(catalog):
    design = cluster("dgx-h100", 128, "qm9700")
    shrunk = updated(design, catalog, "nodes.count=70")
    check_rows_pair_up(shrunk)
    again = updated(shrunk, catalog, "nodes.count=128")
    assert sorted(map(centre, again.racks.values())) == sorted(map(centre, design.racks.values()))
    assert (again.positions, again.trays) == ({}, design.trays)


def test_narrowing_a_hall_leaves_the_next_one_where_it_is_and_says_what_changed(catalog):
    design = cluster("gb200-nvl72", 4, "qm9700", *HALL, "hall.B={width_m=9, depth_m=9}")
    settings = ["hall.A.width_m=15", "hall.A.cdu=none"]
    result = update(design, changed(design.blueprint, settings), catalog)
    assert [hall.left_mm for hall in result.design.halls.values()] == [0, 24_000]
    removes, changes = "Removes 2 racks and 2 devices, with 2 CDUs among them.", "Changes hall A."
    assert result.summary == f"{removes} {changes}"
    assert updated(result.design, catalog) == result.design


def test_redundant_devices_stand_in_different_racks():
    support = ("network.inband.switch=sn4600c", "network.storage.switch=sn5610")
    design = cluster("dgx-h100", 31, "qm9700", *support, managers=2)
    for one, other in (
        ("ufm01", "ufm02"),
        ("spine01", "spine04"),
        ("inband-leaf01", "inband-leaf02"),
    ):
        assert named(design, one).mount.rack != named(design, other).mount.rack


def test_liquid_racks_get_one_cdu_more_than_they_need_as_they_grow(catalog):
    design = cluster("gb200-nvl72", 4, "qm9700", "nodes.grow_to=12")
    # Each rack gives 108 kW to the coolant, and a CDU takes 600.
    assert len(cdus(design)) == 2
    assert len(cdus(updated(design, catalog, "nodes.count=12"))) == 4
    assert cdus(updated(design, catalog, "floor.cdu=none")) == []


def test_each_hall_has_its_own_cdus_unless_the_site_supplies_the_coolant():
    halls = [f"hall.{name}={{width_m=14, depth_m=9, kw=1100}}" for name in "ABC"]
    design = cluster("gb200-nvl72", 24, "qm9700", *halls, "hall.A.kw=1400", "hall.B.cdu=none")
    check_in_its_room(design)
    in_hall = Counter(design.racks[one.mount.rack].slot.split("/")[1] for one in cdus(design))
    assert in_hall == {"A": 3, "C": 3}


def test_a_rack_s_name_can_hold_its_hall_and_its_row_s_number():
    design = cluster("dgx-h100", 64, "qm9700", *HALL, "names.rack={hall}-R{row_n:02}-{place}")
    assert {"A-R01-1", "A-R02-1"} <= {rack.name for rack in design.racks.values()}


@pytest.mark.parametrize("name", ["everything", "rack-scale", "revisions", "optimized"])
def test_a_design_of_the_first_release_grows_with_nothing_moved(catalog, name):
    design = load(FROZEN / f"{name}.fabric")
    count = design.blueprint.nodes.count + 2
    grow_to = max(design.blueprint.nodes.grow_to or 0, count)
    assert updated(design, catalog) == design
    grown = updated(design, catalog, f"nodes.count={count}", f"nodes.grow_to={grow_to}")
    assert analyze(grown).totals.gpus > analyze(design).totals.gpus
    assert {key: centre(grown.racks[key]) for key in design.racks} == {
        key: centre(rack) for key, rack in design.racks.items()
    }
    assert {one.rule for one in analyze(grown).errors} <= {
        one.rule for one in analyze(design).errors
    }
    assert cdus(grown) == []
