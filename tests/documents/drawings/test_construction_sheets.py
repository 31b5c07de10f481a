"""The notes, the setting-out and tray plans, the aisle section and the typical details."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace

from fabricdesigner import analyze, generate, load, read_blueprint, save
from fabricdesigner.basics.notes import FabricWarning
from fabricdesigner.cli import main
from fabricdesigner.documents.drawings.drawing_set import sheet_digests, sheet_picture, sheets_of
from fabricdesigner.documents.drawings.painting.text_layout import text_box
from fabricdesigner.documents.drawings.sheet import BORDER
from fabricdesigner.documents.export import write_documents
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import ExportOptions, LabelOptions, Scope
from fabricdesigner.drawing.shapes import overlap
from fabricdesigner.generator.update.apply import update
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.edits.racks import set_rack_options
from fabricdesigner.schedule.legs import pull_list
from fabricdesigner.storage.blueprints import changed
from tests.documents.reading import read_pages
from tests.helpers import cluster
from tests.long_names import site_design

FROZEN = Path(__file__).parents[2] / "frozen" / "format-1"
NEW = ("notes", "dimensions", "trays", "aisles", "details")
HALLS = """
nodes = { model = "dgx-h100", count = 20 }
network.compute.switch = "qm9700"
[hall.East]
width_m = 9
depth_m = 8
duct_m = { West = 14 }
obstacle = [{ kind = "column", x_m = 2.5, y_m = 0.3, width_m = 0.6, depth_m = 0.6 }]
row.A = { x_m = 2.1, y_m = 2.3, positions = 2, facing = "north" }
row.B = { x_m = 2.1, y_m = 5.0, positions = 2, facing = "south" }
[hall.West]
width_m = 7
depth_m = 9
row.C = { x_m = 1.7, y_m = 1.9, positions = 3, facing = "east" }
"""


@pytest.fixture(scope="module")
def halls(no_user_catalog, tmp_path_factory):
    path = tmp_path_factory.mktemp("halls") / "halls.toml"
    path.write_text(HALLS)
    design = generate(read_blueprint(path))
    return design, analyze(design)


def texts(design, analysis=None, sections=NEW, **options):
    handover = Handover(
        design, analysis or analyze(design), ExportOptions(sections=sections, **options)
    )
    sheets = sheets_of(handover)
    return {
        sheet.number: [text for _, text in sheet_picture(handover, sheets, nth).texts]
        for nth, sheet in enumerate(sheets)
    }


def words(*solved, **options):
    return {key: [one.text for one in page] for key, page in texts(*solved, **options).items()}


def line_of(page, first):
    """The cells of the last line of a table that starts with this word."""
    y = [one.y for one in page if one.text == first][-1]
    return [one.text for one in sorted(page, key=lambda one: one.x) if abs(one.y - y) < 0.01]


def sheet_of(design, letter, hall):
    return f"{letter}-{next(one.id for one in design.halls.values() if one.name == hall):04}"


def test_rows_are_dimensioned_from_the_walls_of_their_own_hall(halls):
    pages = texts(*halls, sections=("dimensions",))
    east, west = (pages[sheet_of(halls[0], "S", name)] for name in ("East", "West"))
    down = sorted((one for one in east if one.turned and one.text.isdigit()), key=lambda t: t[:2])
    assert [one.text for one in down] == ["8000", "2300", "1200", "1500", "1200", "1800"]
    clear = ["1400 to column 1", "1500 to row B"]
    assert line_of(east, "A")[2:] == [
        "north",
        "no",
        "2 × 800",
        *clear,
        "2100",
        "2300",
        "1600",
        "1200",
    ]
    clear = ["4100 to the wall", "1700 to the wall"]
    assert line_of(west, "C")[2:] == [
        "east",
        "no",
        "3 × 800",
        *clear,
        "1700",
        "1900",
        "2400",
        "1200",
    ]
    in_feet = words(*halls, sections=("dimensions",), feet=True)[sheet_of(halls[0], "S", "East")]
    assert "26 ft 3 in" in in_feet and "8000" not in in_feet


def test_the_set_says_which_racks_are_bayed(halls):
    design, analysis = halls
    ids = {rack.name: rack.id for rack in design.racks.values()}
    bayed = set_rack_options(design, [ids[name] for name in ("A01", "A02", "B02")], bayed=True)
    sections = ("notes", "dimensions", "details")
    east = texts(bayed, analysis, sections)[sheet_of(design, "S", "East")]
    assert [line_of(east, row)[3] for row in "AB"] == ["yes", "B02"]
    before, after = (words(one, analysis, sections) for one in (design, bayed))
    assert "No rack is bayed" in " ".join(before["G-3"]) and "bayed" not in " ".join(before["D-1"])
    assert "plan says which" in " ".join(after["G-3"]) and "bayed" in " ".join(after["D-1"])


def test_a_line_of_fillers_is_not_called_a_row():
    hall = "hall.H={width_m=7, depth_m=20, containment='hot'}"
    design = cluster("dgx-h100", 5, "qm9700", hall, "floor.racks_per_row=1")
    pages = words(design, sections=("dimensions",)).values()
    assert any("1200 to the filler" in page for page in pages)


def test_each_tray_of_a_route_is_tagged_on_a_plan_and_listed(halls):
    routes = {leg.route for leg in pull_list(*halls)}
    named = {name for route in routes for name in re.findall(r"TR\w+", route)}
    assert len(named) > 3 and any(re.search(r"TR\d+ duct 14 m", route) for route in routes)
    found = [one for page in texts(*halls, sections=("trays",)).values() for one in page]
    assert named <= {one.text.split(" · ")[0] for one in found if one.bold}
    assert named <= {one.text for one in found if not one.bold}


def test_a_stack_of_trays_shows_its_size_tiers_and_fill(solved):
    design = solved("superpod-h100-1su", "nodes.count=8", "nodes.grow_to=8")[0]
    (tray,) = design.trays.values()
    small = replace(tray, width_mm=50, depth_mm=8, levels=2, height_mm=2700)
    design = replace(design, trays={tray.id: small})
    analysis = analyze(design)
    cables = max(one.cables for one in analysis.stretches)
    pages = texts(design, analysis, sections=("trays", "aisles"))
    row = line_of(pages["C-1"], f"TR{tray.id}")
    assert row[-5:-2] == ["50 × 8", "2", "2700, 3000"]
    fill = 100 * cables * 7.07 / (2 * 50 * 8)  # a 3 mm fibre takes 7.07 mm²
    assert fill <= int(row[-2].rstrip("%")) < fill + 5
    assert ("OVERFILLED" in row) == (fill > 50)
    section = {one.text for one in pages["X-1"]}
    assert {"+2700  tier 1", "+3000  tier 2", "+2258  top of rack", "442"} <= section


def test_a_section_looks_along_its_aisle(halls):
    pages = words(*halls, sections=("aisles",))
    east, west = (pages[sheet_of(halls[0], "X", name)] for name in ("East", "West"))
    assert "looking east" in east[1] and "looking north" in west[1]
    assert [one for one in east if one.endswith(" aisle")] == [
        "cold aisle",
        "hot aisle",
        "cold aisle",
    ]
    assert {"1500", "1800 to the wall"} <= set(east)
    assert [one for one in west if one.endswith(" aisle")] == ["hot aisle", "cold aisle"]


def test_the_notes_follow_the_settings_and_the_labels(halls, pair):
    def notes(design, analysis, **options):
        return " ".join(words(design, analysis, sections=("notes",), **options)["G-3"])

    design, analysis = halls
    cabling = replace(design.cabling, tray_fill=0.4, riser_fill=0.35, fibre_slack_m=1.25)
    text = notes(replace(design, cabling=cabling), analysis)
    for fact in ("no tray beyond 40%", "no riser beyond 35%", "1.25 m for fibre", "A duct is"):
        assert fact in text
    assert "Inspect both ends" in text
    assert re.search(r"(\d+)\.(\d) and \1/\2 are the same port", text)
    assert "same port" not in notes(*halls, labels=LabelOptions(pattern="{rack}:{port}"))
    assert "A duct is" not in notes(pair, None)


def test_the_details_give_sides_sockets_and_rails_and_say_what_is_unverified(halls):
    pages = texts(*halls, sections=("details",))
    details = {one.text for one in pages["D-1"]}
    assert {"cages 1 to 16: left", "cages 17 to 32: right"} <= details
    assert "UNVERIFIED: which side is socket 1" in details
    assert line_of(pages["D-1"], "NVIDIA DGX H100")[-2:] == ["OSFP1P1", "OSFP1P2"]
    assert line_of(pages["D-1"], "multimode") == ["multimode", "rule of thumb", "3", "30"]
    node = pages["D-DGX-H100"]
    assert "OSFP4: rails 4, 1" in {one.text for one in node}
    row = ["OSFP4", "OSFP4P2", "OSFP", "compute", "1", "400G", "mlx5_0, ibp24s0"]
    assert " ".join(row) in " ".join(line_of(node, "OSFP4P2"))


def test_a_chassis_is_dressed_card_by_card(solved):
    made = solved("amd-mi300x-512", "nodes.count=4", "network.compute.switch='7808'")
    details = words(*made, sections=("details",))["D-1"]
    assert {"Arista 7808 chassis: one line card", "cages 1 to 18: left"} <= set(details)


def test_a_stated_bend_radius_is_used(halls):
    design, analysis = halls
    fibres = {key: replace(one, bend_mm=45) for key, one in design.catalog.fibres.items()}
    design = replace(design, catalog=replace(design.catalog, fibres=fibres))
    page = texts(design, analysis, sections=("details",))["D-1"]
    assert line_of(page, "multimode") == ["multimode", "catalog", "3", "45"]


def test_a_scope_takes_its_hall_s_sheets_as_they_are(halls):
    whole, part = (
        sheet_digests(*halls, ExportOptions(sections=NEW, scope=scope))
        for scope in (Scope(), Scope(halls=("West",)))
    )
    assert part.items() < whole.items()
    assert whole.keys() - part.keys() == {sheet_of(halls[0], one, "East") for one in "SCX"}


def test_one_more_node_in_a_standing_rack_changes_none_of_these_sheets(catalog, solved):
    design, analysis = solved("superpod-h100-1su", "nodes.count=10", "nodes.grow_to=12")
    grown = update(design, changed(design.blueprint, ["nodes.count=11"]), catalog).design
    assert len(grown.links) > len(design.links)
    options = ExportOptions(sections=NEW)
    assert sheet_digests(grown, analyze(grown), options) == sheet_digests(design, analysis, options)


@pytest.mark.parametrize("kind", ["halls", "feet", "names", "two-pods", "everything", "imported"])
def test_no_words_cover_others_or_leave_the_sheet_or_are_cut(kind, halls, solved):
    if kind in ("everything", "imported"):
        made = (load(FROZEN / f"{kind}.fabric"),)
    else:
        made = {
            "names": lambda: site_design(solved, "first"),
            "two-pods": lambda: solved(kind),
        }.get(kind, lambda: halls)()
    for number, page in texts(*made, feet=kind == "feet").items():
        inside = [one for one in page if BORDER.y < one.y < BORDER.y + BORDER.height]
        boxes = [(text_box(one), one.text) for one in inside]
        covered = [
            (a, b) for (one, a), (other, b) in combinations(boxes, 2) if overlap(one, other, -0.3)
        ]
        assert not covered, number
        assert all(BORDER.x < one.x < BORDER.x + BORDER.width - one.width for one, _ in boxes), (
            number
        )
        assert not [one.text for one in page if "…" in one.text or one.size < 2.49], number


def test_an_empty_design_has_only_the_notes(catalog):
    assert list(words(empty_design(catalog))) == ["G-3"]


def test_a_set_that_the_first_release_issued_gains_them_only_on_request(tmp_path):
    design = load(FROZEN / "revisions.fabric")
    analysis, options = analyze(design), ExportOptions(sections=("cover", "floor", *NEW))
    with pytest.warns(FabricWarning, match="as it was issued"):
        write_documents(design, analysis, tmp_path / "set.pdf", options=options)
    assert len(read_pages(tmp_path / "set.pdf")) == 3
    assert "G-3" in words(design, analysis)
    assert list(words(design, analysis, sections=options.sections, sheets=("g-3",))) == ["G-3"]


def test_the_signature_boxes_come_from_a_template_and_from_flags(halls, tmp_path):
    save(halls[0], tmp_path / "pair.fabric")
    (tmp_path / "block.toml").write_text('drawn_by = "A. Roy"\nchecked_by = "nobody"')
    flags = ["--title-block", tmp_path / "block.toml", "--checked-by", "B. Li", "--sheet", "D-1"]
    command = ["export", tmp_path / "pair.fabric", "-o", tmp_path / "one.pdf", *flags]
    assert main([*map(str, command), "--approved-by", "C. Ng 2027-01-04"]) == 0
    (page,) = read_pages(tmp_path / "one.pdf")
    assert re.search(r"Drawn\s+A. Roy\s+Checked\s+B. Li\s+Approved\s+C. Ng 2027-01-04", page)
