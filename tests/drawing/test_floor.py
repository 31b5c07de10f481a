import pytest

from fabricdesigner.drawing.floor import (
    floor_bounds,
    rack_plan,
    rack_role,
    room_key,
    room_plan,
    tray_plan,
)
from fabricdesigner.drawing.floor_plan.aisles import aisle_plan
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.floor_plan.plan import floor_words
from fabricdesigner.drawing.shapes import Line, Rect, Text, overlap
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.edits.racks import add_rack
from fabricdesigner.model.edits.room import add_hall, add_obstacle
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import Box
from tests.helpers import Bench


def floor(catalog, *racks, model="48u-800"):
    design = empty_design(catalog)
    for x_mm, y_mm, facing in racks:
        design = add_rack(design, catalog, model, x_mm, y_mm, facing)
    return design


def aisles(design):
    return sorted((s.fill, *s[:4]) for s in aisle_plan(design) if isinstance(s, Rect))


@pytest.mark.parametrize(
    ("facing", "way"), [("north", (0, -1)), ("south", (0, 1)), ("east", (1, 0)), ("west", (-1, 0))]
)
def test_the_front_is_marked_and_has_the_cold_aisle(catalog, facing, way):
    design = floor(catalog, (0, 0, facing))
    _, front, name = rack_plan(design, design.racks[1])
    [cold] = [s for s in aisle_plan(design) if isinstance(s, Rect) and s.fill == "aisle.cold"]
    for box in (front, cold):
        middle = (box.x + box.width / 2, box.y + box.height / 2)
        assert tuple((along > 0) - (along < 0) for along in middle) == way
    letters = Rect(name.x - name.size / 2, name.y - name.size / 2, name.size, name.size)
    assert not any(overlap(letters, box) for box in (front, *tray_plan(design)))


def test_rows_that_face_each_other_share_one_cold_aisle(catalog):
    design = floor(catalog, (0, 0, "south"), (800, 0, "south"), (0, 2400, "north"))
    assert [a for a in aisles(design) if a[0] == "aisle.cold"] == [
        ("aisle.cold", -400, 600, 1600, 1200)
    ]


def test_an_exhaust_that_meets_an_intake_splits_the_aisle(catalog):
    between = [
        a for a in aisles(floor(catalog, (0, 0, "north"), (0, 2400, "north"))) if a[4] == 600
    ]
    assert between == [("aisle.cold", -400, 1200, 800, 600), ("aisle.hot", -400, 600, 800, 600)]


@pytest.mark.parametrize(
    ("model", "ink"), [("48u-800", "rack.empty"), ("gb300-nvl72", "role.node")]
)
def test_a_rack_is_coloured_by_its_contents(catalog, model, ink):
    design = floor(catalog, (0, 0, "north"), model=model)
    assert rack_plan(design, design.racks[1])[0].fill == ink


def test_the_bounds_hold_everything(catalog):
    design = floor(catalog, (-9000, 0, "east"), (4000, 20_000, "south"))
    bounds = floor_bounds(design)
    for box in (s for s in (*aisle_plan(design), *tray_plan(design)) if isinstance(s, Rect)):
        assert bounds.left <= box.x <= box.x + box.width <= bounds.right
        assert bounds.top <= box.y <= box.y + box.height <= bounds.bottom


def test_a_tray_that_crosses_a_row_is_broken_at_the_names(catalog):
    design = floor(catalog, (0, 0, "south"), (0, 2400, "north"))
    trays = tray_plan(design)
    assert any(overlap(Rect(-1, 1199, 2, 2), tray) for tray in trays)
    for rack in design.racks.values():
        name = rack_plan(design, rack)[-1]
        letters = Rect(name.x - 300, name.y - name.size / 2, 600, name.size)
        assert not any(overlap(letters, tray) for tray in trays)


def test_an_empty_position_shows_its_name_use_and_limit_until_a_rack_covers_it(catalog):
    given = Position(9, "R01-C08", 0, 0, 800, 1200, limit_w=40_000, use="network", given=True)
    growth = Position(10, "R01-C09", 800, 0, 800, 1200, growth=True)
    filler = Position(11, "", 1600, 0, 800, 1200)
    design = empty_design(catalog).with_changed("position", [given, growth, filler])
    words = [shape.text for shape in room_plan(design) if isinstance(shape, Text)]
    assert words == ["R01-C08", "network", "40 kW", "R01-C09", "growth"]
    assert [text for _, text in room_key(design)][1:] == ["Kept for growth (1)", "Filler (1)"]
    covered = add_rack(design, catalog, "48u-800", 0, 0)
    assert [text for _, text in room_key(covered)] == ["Kept for growth (1)"]


@pytest.mark.parametrize(
    ("kind", "top", "words"),
    [("column", 0, ["C08"]), ("column", -600, []), ("keep-out", 0, ["C08", "blocked"])],
)
def test_a_blocked_position_is_not_free_and_has_no_words_over_a_column(catalog, kind, top, words):
    given = Position(9, "C08", 0, 0, 800, 1200, limit_w=40_000, given=True)
    design = add_obstacle(empty_design(catalog), kind, Box(0, top, 600, top + 600))
    design = design.with_changed("position", [given])
    for shapes in (room_plan(design), floor_words(design, FloorNames(design))):
        assert [shape.text for shape in shapes if isinstance(shape, Text)] == words
    assert room_key(design) == [("position.blocked", "Blocked position (1)")]


@pytest.mark.parametrize(
    ("box", "hinges"),
    [
        (Box(0, 3000, 900, 4800), [(0, 3000), (0, 4800)]),
        (Box(2000, 8100, 2900, 9000), [(2000, 9000)]),
    ],
)
def test_a_door_is_hinged_on_the_halls_wall(catalog, box, hinges):
    design = add_obstacle(add_hall(empty_design(catalog), Box(0, 0, 9000, 9000)), "door", box)
    lines = [one for one in room_plan(design) if isinstance(one, Line)]
    assert [one.points[0] for one in lines if one.stroke == "door.line" and one.width] == hinges


def test_a_rack_takes_its_colour_from_panels_only_if_it_has_no_switch(catalog):
    bench = Bench(catalog)
    rack = bench.rack()
    for unit in (1, 3):
        bench.device(rack, "mpo-panel", unit)
    assert rack_role(bench.design, bench.design.racks[rack]) == "panel"
    bench.device(rack, "qm9700", 10, "leaf")
    assert rack_role(bench.design, bench.design.racks[rack]) == "leaf"
