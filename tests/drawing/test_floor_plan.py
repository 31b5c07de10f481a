import pytest
from msgspec.structs import replace

from fabricdesigner.drawing.elevation import cabinet_box
from fabricdesigner.drawing.floor_plan.names import FloorNames
from fabricdesigner.drawing.floor_plan.plan import plan_shapes
from fabricdesigner.drawing.floor_plan.racks import DOT_MM, dot_place, rack_body, rack_loads
from fabricdesigner.drawing.floor_plan.trays import TrayPainter
from fabricdesigner.drawing.names import rough_width, shared_start, wrapped
from fabricdesigner.drawing.shapes import Line, Rect, Text, overlap
from fabricdesigner.drawing.switch_tags import series, switch_tags
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.edits.racks import add_rack
from fabricdesigner.model.edits.room import add_obstacle
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.room import Box, footprint
from tests.long_names import site_design


def letters(text):
    wide = min(rough_width(text.text, text.size, text.bold), text.max_width or 1e9)
    before = wide / 2 * (text.anchor == "middle")
    if text.turned:
        return Rect(text.x - text.size / 2, text.y + before - wide, text.size, wide)
    return Rect(text.x - before, text.y - text.size / 2, wide, text.size)


def words(shapes):
    return [one.text for one in shapes if isinstance(one, Text)]


@pytest.mark.parametrize("name", ["A01", "DH2-R01-C07", "W" * 64, "机柜" * 9, "a b.c_d/e" * 4])
def test_a_wrapped_name_is_whole_and_stays_in_its_box(name):
    lines = wrapped(Text(0, 0, name, 260, "text", "middle", 550), 430)
    assert "".join(words(lines)) == name
    assert all(rough_width(one.text, one.size) <= 550.01 for one in lines)
    assert all(abs(one.y) + one.size / 2 <= 215 for one in lines)


def test_a_shared_start_is_whole_words_and_leaves_each_name_something():
    assert shared_start({"DH2-R01-C07", "DH2-R01-C08"}) == "DH2-R01-"
    assert shared_start({"DH2-", "DH2-A"}) == shared_start({"DH2-R01-C07"}) == ""


@pytest.mark.parametrize("facing", ["north", "east", "south", "west"])
def test_no_tray_hides_a_word_or_an_error_dot(solved, facing):
    design, analysis = site_design(solved, "start")
    racks = [
        replace(one, facing=facing, x_mm=nth * 800 * flat, y_mm=nth * 800 * (not flat))
        for flat in [facing in ("north", "south")]
        for nth, one in enumerate(design.racks.values())
    ]
    ends = [(-3000, at, 5000, at) for at in (-400, 0, 800)]
    ends += [(at, -3000, at, 5000) for at in (-400, 0, 800)]
    trays = [Tray(9000 + nth, *one, 2800, width_mm=600) for nth, one in enumerate(ends)]
    design = design.with_changed("rack", racks).with_changed("tray", trays)
    shapes = plan_shapes(design, analysis)
    bands = TrayPainter(FloorNames(design)).crossings(design.trays.values())
    assert len(bands) >= 3
    assert not words(x for x in shapes[: shapes.index(bands[-1])] if "aisle" not in str(x))
    strips = [one for one in shapes if isinstance(one, Rect) and one.fill in ("tray", "tray.bed")]
    strips = [one for one in strips if one not in bands]
    boxes = [letters(one) for one in shapes if isinstance(one, Text) and "aisle" not in one.text]
    dots = [dot_place(design, one) for one in racks]
    boxes += [Rect(x - DOT_MM, y - DOT_MM, 2 * DOT_MM, 2 * DOT_MM) for x, y in dots]
    assert strips and not any(overlap(one, box) for one in strips for box in boxes)
    assert not any(overlap(a, b) for nth, a in enumerate(boxes) for b in boxes[:nth])
    names = FloorNames(design)
    assert words(names.labels) == ["LON02-DH2-PROD-GPU-ROW01-"]
    assert all("".join(words(names.of(one))) == one.name for one in racks)


@pytest.mark.parametrize("end_mm", [450, -450])
def test_a_cross_tray_runs_on_to_the_line_of_the_rows_tray(catalog, end_mm):
    design = add_rack(empty_design(catalog), catalog, next(iter(catalog.cabinets)), 0, 0, "north")
    edge_mm = footprint(design, *design.racks.values()).bottom
    tray = Tray(9000, 0, end_mm, 0, 3000, 2800)
    [band] = TrayPainter(FloorNames(design)).crossings([tray])
    assert (band.centre[0], band.y, band.y + band.height) == (0, 0, edge_mm)


def test_a_tray_that_leaves_a_rows_end_is_one_unbroken_line(catalog):
    design = add_rack(empty_design(catalog), catalog, next(iter(catalog.cabinets)), 0, 0, "north")
    pieces = TrayPainter(FloorNames(design)).strip((-2000, 450), (2000, 450), 50, "tray")
    grown = [Rect(one.x - 1, one.y - 1, one.width + 2, one.height + 2) for one in sorted(pieces)]
    assert sorted(sum(overlap(a, b) for b in grown) - 1 for a in grown) == [1, 1, 2, 2, 2]


@pytest.mark.parametrize("far", [(9000, 0), (5000, -4000), (300, 6000)])
def test_no_duct_crosses_a_word(solved, far):
    design, analysis = site_design(solved, "start")
    rack = next(iter(design.racks.values()))
    x, y = rack.x_mm, rack.y_mm
    duct = Tray(9000, x, y, x + far[0], y + far[1], 2800, length_mm=30_000)
    shapes = plan_shapes(design.with_changed("tray", [duct]), analysis)
    boxes = [letters(one) for one in shapes if isinstance(one, Text)]
    lines = [one for one in shapes if isinstance(one, Line) and one.stroke == "tray"]
    spots = [
        Rect(x1 + (x2 - x1) * n / 200 - 36, y1 + (y2 - y1) * n / 200 - 36, 72, 72)
        for (x1, y1), (x2, y2) in (one.points for one in lines)
        for n in range(201)
    ]
    assert spots and not any(overlap(spot, box) for spot in spots for box in boxes)
    assert "duct, 30 m" in words(shapes)
    assert not any(overlap(a, b) for nth, a in enumerate(boxes) for b in boxes[:nth])


def test_a_rack_shows_its_contents_and_bars_against_its_limits(solved):
    design, analysis = site_design(solved, "start")
    rack = next(iter(design.racks.values()))
    totals = analysis.racks[rack.id]
    shapes = rack_loads(design, rack, totals)
    bars = {one.fill: one.width for one in shapes if isinstance(one, Rect)}
    assert words(shapes)[0] == "4 nodes"
    assert bars["load.typical"] / bars["paper"] == pytest.approx(totals.power_w / rack.limit_w)
    assert bars["load.space"] / bars["paper"] == pytest.approx(totals.used_u / 48)
    over = rack_loads(design, replace(rack, limit_w=9000), totals)
    assert "alert" in [one.fill for one in over if isinstance(one, Rect)]


def test_empty_reserved_and_existing_racks_differ_in_colour_and_word(catalog):
    design = add_rack(empty_design(catalog), catalog, "48u-800", 0, 0)
    racks = [replace(design.racks[1], **one) for one in ({}, {"use": "keep"}, {"existing": True})]
    assert len({rack_body(design, one)[0].fill for one in racks}) == 3
    said = [words(rack_loads(design, one, None)) for one in racks]
    assert said == [["empty"], ["reserved"], ["existing"]]


def test_a_rack_scale_system_reads_as_one_thing(solved):
    design = solved("two-pods")[0]
    rack = next(one for one in design.racks.values() if one.model == "gb200-nvl72")
    assert words(rack_loads(design, rack, None)) == ["18-node", "system"]


def test_a_tag_never_spans_a_switch_that_is_elsewhere(solved):
    leaf = next(one for one in site_design(solved, "start")[0].devices.values())
    runs = series([replace(leaf, name=name) for name in ("l2", "l1", "l4", "m5", "top")])
    assert [[one.name for one in run] for run in runs] == [["l1", "l2"], ["l4"], ["m5"], ["top"]]


def test_tags_from_far_away_cover_no_rack_and_count_what_they_leave_out(solved):
    design = solved("superpod-h100-hybrid")[0]
    rack = next(key for key, one in design.racks.items() if one.name == "A11")
    roomy, cramped = (switch_tags(design, rack, "rear", 160, 120, taken) for taken in (0, 600))
    assert len(words(roomy)) == 6 and "spine01–spine08" in words(roomy)
    assert words(cramped) == ["spine01–spine08", "+ 5 more"]
    assert not any(overlap(x, cabinet_box(design, rack)) for x in roomy if isinstance(x, Rect))


@pytest.mark.parametrize("turned", [False, True])
def test_a_tray_along_a_row_is_drawn_round_a_column_that_it_passes(catalog, turned):
    def at(x, y):
        return (y, x) if turned else (x, y)

    column = Box(900, -400, 1500, 200).mirrored(turned)
    design = add_obstacle(empty_design(catalog), "column", column)
    for x in (0, 2400):
        design = add_rack(design, catalog, "48u-800", *at(x, 0), "west" if turned else "north")
    lines = TrayPainter(FloorNames(design)).strip(at(0, 450), at(2400, 450), 50, "tray")

    def is_drawn(x, y):
        return any(overlap(one, Rect(*at(x, y), 1, 1)) for one in lines)

    assert not any(overlap(one, Rect(column.left, column.top, 600, 600)) for one in lines)
    assert is_drawn(400, 0) and is_drawn(1200, 450) and is_drawn(2000, 0)
