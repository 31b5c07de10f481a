"""The work packets and port sheets, as a crew reads them on paper."""

import re
from collections import Counter

import pytest
from msgspec.structs import replace

from fabricdesigner import analyze
from fabricdesigner.catalog.bill_rules import BillRule
from fabricdesigner.catalog.categories import NOT_IN_RACKS
from fabricdesigner.documents.drawings.drawing_set import sheet_picture, sheets_of
from fabricdesigner.documents.drawings.sheet import BORDER, TITLE_BLOCK, placed_on
from fabricdesigner.documents.export import write_documents
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import ExportOptions, Scope
from tests.documents.reading import PT_MM, read_lettering
from tests.helpers import cluster
from tests.long_names import site_design
from tests.revisions.steps import patched


@pytest.fixture(scope="module")
def hybrid(solved):
    return solved("hybrid-256", "nodes.count=6")


def lines_by_sheet(design, analysis, section):
    """Each sheet's lines of text, with a bar between the cells."""
    handover = Handover(design, analysis, ExportOptions(sections=(section,)))
    sheets, found = sheets_of(handover), {}
    for nth, sheet in enumerate(sheets):
        lines = {}
        for _, text in sheet_picture(handover, sheets, nth).texts:
            lines.setdefault(round(text.y, 1), []).append(text.text)
        found[sheet.number] = ["|".join(cells) for cells in lines.values()]
    return found


@pytest.mark.parametrize(("paper", "names"), [("A4", "usual"), ("Letter", "long")])
def test_the_packets_print_at_8_pt_or_more(hybrid, solved, tmp_path, paper, names):
    design = hybrid if names == "usual" else site_design(solved, "first")
    options = ExportOptions(paper=paper, sections=("packets",))
    [path] = write_documents(*design, tmp_path / "packets.pdf", options=options)
    inside, corner = placed_on(paper).box(BORDER), placed_on(paper).box(TITLE_BLOCK)
    sizes = [
        size
        for x, y, size in read_lettering(path)
        if inside.y < y * PT_MM < inside.y + inside.height
        and (x * PT_MM < corner.x or y * PT_MM < corner.y)
    ]
    assert len(sizes) > 1000
    assert min(sizes) >= 8


def test_each_leg_is_on_its_racks_sheets_under_its_bundle_faces_sides_and_route(hybrid):
    legs = {leg.cable: leg for leg in Handover(*hybrid).legs if leg.leg == 1}
    seen = []
    for number, lines in lines_by_sheet(*hybrid, "packets").items():
        heading = ""
        for line in lines if re.match(r"W3-\w+-\d{4}", number) else ():
            heading = line if re.match(r"B\d{4}", line) else heading
            if found := re.search(r"\|(C\d{6})(/1)?\|", line):
                seen.append(found[1])
                leg = legs[found[1]]
                a, z = (f"{e.rack} {e.face} {e.side}" if e.rack else "no rack" for e in leg[5:7])
                assert heading.startswith(leg.bundle) and f"{a} → {z}" in heading
                assert leg.route in heading
                assert lines[0] == f"Pull: from rack {leg.a.rack}"
                # Only a fibre has a box for cleaning, between those for pulling and plugging.
                assert line.count("☐") == 2 + (leg.part.medium in ("mm", "sm"))
    assert sorted(seen) == sorted(legs)


def test_every_page_on_which_fibres_are_plugged_says_to_inspect_and_clean_first(hybrid):
    pages = [
        " ".join(lines)
        for number, lines in lines_by_sheet(*hybrid, "packets").items()
        if number[:2] in ("W3", "W4")
    ]
    assert pages and all(re.search("Inspect and clean both ends.*before plug", p) for p in pages)


@pytest.mark.parametrize(
    ("section", "start"), [("packets", "W3"), ("packets", "W4"), ("ports", "P")]
)
def test_a_port_has_its_operating_systems_names_beside_it(hybrid, section, start):
    sheets = lines_by_sheet(*hybrid, section)
    text = " ".join(" ".join(lines) for number, lines in sheets.items() if number.startswith(start))
    assert "gpu001|OSFP4P2|mlx5_0, ibp24s0" in text


def test_a_patched_link_can_be_traced_from_either_end():
    design = patched()
    analysis = analyze(design)
    legs = {leg.cable: leg for leg in Handover(design, analysis).legs}
    a, z = legs["C000001-A"], legs["C000001-Z"]
    [trunk] = [name for name, leg in legs.items() if name[0] == "T" and a.links[0] in leg.links]
    up, down = (f"via {trunk} to {end.device} {end.port}" for end in (z.z, a.a))
    assert (a.a.device, z.z.device) == ("gpu001", "leaf01")
    sheets = {}
    for section in ("ports", "packets", "notes"):
        sheets |= lines_by_sheet(design, analysis, section)

    def beyond(start, cord):
        text = "|".join(x for key, lines in sheets.items() if key.startswith(start) for x in lines)
        return re.search(rf"{cord.cable}\|.*?(via [^|]*)", text)[1]

    assert [beyond(start, a) for start in ("W3", "W4")] == [up, up]
    assert [beyond(start, z) for start in ("P", "W3", "W4")] == [down, down, down]
    assert "back of a panel" in " ".join(sheets["G-3"])


def test_long_names_leave_no_small_lettering_on_a_port_sheet_with_os_names(solved):
    handover = Handover(*site_design(solved, "first"), ExportOptions(sections=("ports",)))
    texts = [text for _, text in sheet_picture(handover, sheets_of(handover), 0).texts]
    assert "OS name" in [text.text for text in texts]
    assert min(text.size for text in texts) >= 2.5


def test_both_legs_of_a_splitter_name_the_one_socket_that_they_share(solved):
    """In a cage split in four, port s1 is on socket 1. In one split in two, it is on socket 2."""
    hybrid = solved("superpod-h100-hybrid", "nodes.count=4")
    legs = Handover(*hybrid).legs
    shared = next(leg for leg in legs if leg.leg == 2 and leg.z.port.endswith("s1"))
    whole = next(leg for leg in legs if leg.a.device == "gpu002" and leg.z.port.endswith("s1"))
    maps, pulls, details = (
        "\n".join(line for lines in lines_by_sheet(*hybrid, section).values() for line in lines)
        for section in ("ports", "packets", "details")
    )
    assert f"{shared.z.port}|{shared.z.module}|1|{shared.z.side}|{shared.cable}/2|" in maps
    assert f"{whole.z.port}|{whole.z.module}|2|{whole.z.side}|{whole.cable}|" in maps
    assert f"|{shared.z.device}|{shared.z.port}, socket 1|" in pulls
    assert "split in four|swp1s0, swp1s1|swp1s2, swp1s3" in details


def test_an_uplink_says_that_its_route_is_to_be_agreed_and_its_length_assumed(hybrid):
    sheets = lines_by_sheet(*hybrid, "packets").values()
    headings = [line for lines in sheets for line in lines if "→ no rack" in line]
    assert headings
    assert all("agree the route on site: the length is assumed" in line for line in headings)


@pytest.mark.parametrize("scope", [Scope(), Scope(rows=("A",)), Scope(networks=("compute",))])
def test_the_pick_lists_add_up_to_the_bill(scope):
    hall = "hall.H={width_m=7, depth_m=20, containment='hot'}"
    design = cluster("hgx-8x400", 6, "qm9700", hall, "power={}")
    nuts = BillRule(key="nuts", name="Cage nuts", source="", counts="devices", each=4, pack=1000)
    rules = design.catalog.rules | {"nuts": nuts}
    design = replace(design, catalog=replace(design.catalog, rules=rules))
    handover = Handover(design, analyze(design), ExportOptions(sections=("packets",), scope=scope))
    sheets, picked = sheets_of(handover), Counter()
    for nth in range(len(sheets)):
        texts = [text.text for _, text in sheet_picture(handover, sheets, nth).texts if text.text]
        is_pick_list = False
        for at, text in enumerate(texts):
            is_pick_list = text == "Picked" or (is_pick_list and text != "Done")
            if is_pick_list and text == "☐":
                picked[texts[at + 2]] += int(texts[at + 1].replace(",", ""))
    needed = [line for line in handover.bill if line.category not in NOT_IN_RACKS]
    assert picked == {line.part: line.quantity for line in needed}
    if scope == Scope():
        assert {"rail-kit", "blanking-panel", "filler-panel", "nuts"} <= {x.key for x in needed}
        assert "power-cord" in {line.category for line in needed}


def test_a_port_map_and_a_racks_tables_are_as_large_as_their_room_allows(hybrid):
    def size_of(section, words):
        handover = Handover(*hybrid, ExportOptions(sections=(section,), paper="A4"))
        texts = sheet_picture(handover, sheets_of(handover), 0).texts
        return min(text.size for _, text in texts if text.text == words) / PT_MM

    assert size_of("racks", "Device") > 6.5 and size_of("ports", "Cable") > 6.5
