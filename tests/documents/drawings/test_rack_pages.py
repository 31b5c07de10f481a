"""What a rack's page tells a crew about risers, bundles and feeds."""

from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from fabricdesigner import analyze, load
from fabricdesigner.catalog.devices import UNIT_MM
from fabricdesigner.documents.drawings.drawing_set import sheet_picture, sheets_of
from fabricdesigner.documents.drawings.racks.rack_tables import bundle_tables
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import ExportOptions
from fabricdesigner.drawing.elevation import device_box, units_box
from fabricdesigner.drawing.riser_gauges import riser_box, riser_gauge
from fabricdesigner.drawing.shapes import Rect, Text, overlap
from fabricdesigner.generator.power_edits import set_power, with_pdus
from fabricdesigner.model.edits.devices import add_device
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.edits.links import PickedPort, connect
from fabricdesigner.model.edits.racks import add_rack
from fabricdesigner.model.objects.equipment import Mount
from fabricdesigner.model.settings import Power
from fabricdesigner.schedule.legs import pull_list

FROZEN = Path(__file__).parents[2] / "frozen" / "format-1"


def pages(design, rack_id, analysis=None):
    """The texts on each page of a rack's sheet."""
    handover = Handover(design, analysis or analyze(design), ExportOptions(sections=("racks",)))
    sheets = sheets_of(handover)
    return [
        [text.text for _, text in sheet_picture(handover, sheets, nth).texts]
        for nth, sheet in enumerate(sheets)
        if sheet.number.startswith(f"R-{rack_id:04}")
    ]


def test_a_gauge_is_filled_from_the_port_to_the_roof_on_the_port_s_side(pair):
    (riser,) = (one for one in analyze(pair).risers if one.rack == 2)
    riser = replace(riser, fills=[0.0] * 40 + [0.25] * 4 + [0.75] * 4, roof_fill=0.5)
    box, units = riser_box(pair, 2, "rear", "left"), units_box(pair, 2)
    assert (riser.face, riser.side) == ("rear", "left")
    assert box.x + box.width < units.x
    shapes = riser_gauge(pair, riser)
    filled = [one for one in shapes if isinstance(one, Rect) and one.fill][1:]
    assert [one.fill for one in filled] == ["load.typical", "alert", "load.typical"]
    assert [one.width / box.width for one in filled] == pytest.approx([0.25, 0.75, 0.5])
    tops = [units.y + 4 * UNIT_MM, units.y, box.y]
    assert [one.y for one in filled] == pytest.approx(tops)
    assert [one.x + one.width for one in filled] == pytest.approx([box.x + box.width] * 3)


@pytest.mark.parametrize("model", ["42u-600", "48u-750", "48u-800"])
@pytest.mark.parametrize("strips", [0, 1, 3])
def test_a_gauge_hides_neither_a_0u_pdu_nor_a_unit_s_number(catalog, pair, model, strips):
    design = add_rack(empty_design(catalog), catalog, model, 0, 0)
    for place in range(strips):
        design = add_device(design, catalog, "px3-5747v", Mount(1, place, "rear", "left"))
    height_u = design.rack_type(1).height_u
    riser = replace(analyze(pair).risers[0], rack=1, side="right", fills=[0.9] * height_u)
    box = riser_box(design, 1, "rear", "right")
    assert box.width >= 45
    assert not any(overlap(box, device_box(design, one, "rear")) for one in design.devices.values())
    units = units_box(design, 1)
    covers_numbers = box.x < units.x + units.width + 27
    written = [one for one in riser_gauge(design, riser) if isinstance(one, Text)]
    assert len(written) == height_u * covers_numbers


def test_the_page_says_that_a_device_s_face_is_not_that_of_its_ports(pair):
    text = str(pages(pair, next(iter(pair.racks))))
    assert "“Mounted” is where a device" in text and "'Mounted'" in text and "'Face'" not in text


def test_the_page_gives_each_riser_its_bundles_and_the_excess(pair):
    analysis = analyze(pair)
    (page,) = pages(pair, 2, analysis)
    assert {"<1% full", "1 cable", "rear left", "B0001"} <= set(page)
    assert page.count("empty") == 3
    assert any(text.startswith("A01, rear ") for text in page)
    assert f"Excess to coil: {round(analysis.coiled_mm[2] / 1000, 1):g} m" in page
    model = replace(pair.rack_type(2), roof_opening_mm2=10)
    tight = replace(pair, catalog=replace(pair.catalog, racks={model.key: model}))
    assert "71% TOO FULL" in pages(tight, 2)[0]  # a 3 mm fibre takes 7.1 mm²


@pytest.mark.parametrize("setting", ["cabling.riser='both'", "cabling.riser='front'"])
def test_the_bundles_of_a_riser_add_up_to_its_cables(solved, setting):
    design, analysis = solved("superpod-h100-1su", "nodes.count=8", setting)
    listed = Counter()
    for rack, table in bundle_tables(design, pull_list(design, analysis)).items():
        for riser, _, cables, *_ in table.rows:
            listed[rack, riser] += int(cables)
    assert listed == {
        (design.racks[one.rack].name, f"{one.face} {one.side}"): one.cables
        for one in analysis.risers
    }


def test_bundles_that_do_not_fit_beside_the_drawing_are_all_on_the_next_page(catalog):
    design = add_rack(empty_design(catalog), catalog, "48u-800", 0, 0)
    for unit in range(48):
        design = add_device(design, catalog, "qm9700", Mount(1, 2 * unit, "rear"))
    for cage in range(1, 5):
        design = connect(design, PickedPort(2, str(cage)), PickedPort(1 + 9 * cage, "32"))
    first, second = pages(design, 1)
    bundles = {leg.bundle for leg in pull_list(design, analyze(design))}
    assert "Its bundles and parts are on the next page." in first
    assert bundles <= set(second)


def test_the_page_lists_each_pdu_with_its_feed_and_loads(catalog, pair):
    design = with_pdus(set_power(pair, catalog, Power()), catalog)
    analysis = analyze(design)
    (page,) = pages(design, 1, analysis)
    sources = analysis.power[1].sources
    assert [one.feed for one in sources] == ["A", "B", "C"]
    for one in sources:
        assert f"{one.name}, feed {one.feed}" in page
    for field in ("usable_w", "typical_w", "max_w", "worst_w"):
        assert page.count(f"{getattr(sources[0], field) / 1000:.1f}") >= 3
    assert "5.1" in page  # half of a DGX H100's 10.2 kW, once one of three feeds is lost


def test_a_design_as_the_first_release_issued_it_shows_no_riser():
    design = load(FROZEN / "revisions.fabric")
    analysis = analyze(design)
    rack = analysis.risers[0].rack
    assert not any("riser" in text or "coil" in text for text in pages(design, rack, analysis)[0])
    unissued = replace(design, revisions={})
    assert any("riser" in text for text in pages(unissued, rack)[0])


def test_a_rack_scale_system_has_its_whips_and_bundles_on_one_page(catalog, solved):
    design = set_power(solved("superpod-gb300-2su")[0], catalog, Power())
    rack = next(key for key in design.racks if design.rack_type(key).contents)
    (page,) = pages(design, rack)
    assert {"9 built in", "19–27", "PDU or whip", "Bundle"} <= set(page)
    assert sum("nvlink-tray" in text for text in page) == 9  # on the drawing


def test_spare_room_shows_the_outlets_and_the_rack_from_above(catalog, pair):
    design = with_pdus(set_power(pair, catalog, Power()), catalog)
    analysis = analyze(design)
    (page,) = pages(design, 1, analysis)
    cords = analysis.power[1].cords
    assert len(cords) == 6
    assert all(f"{one.supply} → {one.outlet}" in " ".join(page) for one in cords)
    (riser,) = (one for one in analysis.risers if one.rack == 1)
    tray = pull_list(design, analysis)[0].route.split()[1]
    assert {f"rear {riser.side}: 1 cable", "front left: empty"} <= set(page)
    assert any(text.startswith("Tray overhead:") and tray in text for text in page)


def test_a_design_with_the_first_release_s_rules_shows_its_bundles_where_they_fit(pair):
    (page,) = pages(replace(pair, cabling=replace(pair.cabling, own_side=False)), 2)
    assert "B0001" in page


def test_a_full_racks_outlets_are_on_its_further_page(solved):
    design, analysis = solved("superpod-h100-1su")
    rack = next(one.mount.rack for one in design.devices.values() if one.name == "leaf01")
    first, second = pages(design, rack, analysis)
    assert "Supply → outlet" not in first
    assert all(f"{x.supply} → {x.outlet}" in " ".join(second) for x in analysis.power[rack].cords)


@pytest.mark.parametrize(("x_mm", "gaps"), [(800, 0), (1600, 2)])
def test_a_rows_elevation_shows_a_gap_between_racks_on_both_faces(catalog, x_mm, gaps):
    design = add_rack(empty_design(catalog), catalog, "48u-800", 0, 0)
    design = add_rack(design, catalog, "48u-800", x_mm, 0)
    handover = Handover(design, analyze(design), ExportOptions(sections=("rows",)))
    texts = [one.text for _, one in sheet_picture(handover, sheets_of(handover), 0).texts]
    assert texts.count("gap in the row") == gaps
