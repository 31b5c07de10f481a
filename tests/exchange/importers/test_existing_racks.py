import pytest

from fabricdesigner import FabricError
from fabricdesigner.exchange.importers.existing_racks import import_racks
from fabricdesigner.exchange.tables.rack_list import read_rack_list
from fabricdesigner.model.edits import room
from fabricdesigner.model.integrity import check_design
from fabricdesigner.model.room import Box
from tests.helpers import Bench, cluster, named

HEADERS = "Rack;Hall;X m;Y m;Height U;Limit kW;Occupied units"
TWO_HALLS = [f"A{n};{hall};{0.6 * n:.1f};1;48;30;" for hall in ("E", "W") for n in (1, 2, 3)]


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "racks.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_rack_list(tmp_path / "racks.csv")

    return read


@pytest.fixture
def site(read, catalog):
    """Two halls with the same names and origin, and a node in the first rack."""
    bench = Bench(catalog)
    bench.design = import_racks(bench.design, read(HEADERS, *TWO_HALLS)).design
    bench.device(named(bench.design, "E.A1").id, "dgx-h100", 1)
    return bench.design


@pytest.mark.parametrize("header", ["Use", "Purpose", "Rack type", "Reserved for"])
def test_uses_are_read_in_the_words_of_sites(read, header):
    words = {
        "GPU": "compute",
        "AI, liquid-cooled": "compute",
        "Reserved for network": "network",
        "MDA": "network",
        "NAS": "storage",
        "In-row CDU": "cooling",
        "Reserved": "keep",
        "Storage (other tenant)": "keep",
        "Lab": "",
    }
    found = read(f"Rack;{header}", *(f"R{n};{word}" for n, word in enumerate(words)))
    assert [one.use for one in found.racks] == list(words.values())
    assert any("left out 'Lab'" in note for note in found.notes)


@pytest.mark.parametrize(
    ("header", "bare", "cabinet"),
    [
        ("Has a cabinet", "no", "yes"),
        ("Cabinet", "N", "Y"),
        ("Cabinet installed", "none", "existing"),
        ("Bare position", "x", ""),
        ("Type", "Footprint", "48U cabinet"),
        ("Height U", "0", "48"),
    ],
)
def test_a_line_can_be_a_bare_position(read, header, bare, cabinet):
    listed = read(f"Rack;{header}", f"P;{bare}", f"C;{cabinet}")
    design = import_racks(Bench().design, listed).design
    assert [one.name for one in (*design.positions.values(), *design.racks.values())] == ["P", "C"]
    assert len(design.positions) == 1


def test_position_numbers_order_a_row_leave_gaps_and_give_names(read):
    listed = read("Row;Position;Limit kW", "B;4.0;30", "B;1;30", "B;2;30")
    racks = import_racks(Bench().design, listed).design.racks.values()
    assert {one.name: one.x_mm for one in racks} == {"B01": 300, "B02": 900, "B04": 2100}


@pytest.mark.parametrize(
    ("header", "cell", "kg_m2"),
    [
        ("Floor load (kg/m²)", "1,500", 1500),
        ("Floor rating kN/m2", "12", 1224),
        ("Floor loading", "250 psf", 1221),
        ("Floor rating", "1200", 1200),
        ("Floor load kg", "900", 0),
    ],
)
def test_a_hall_takes_its_floor_rating(read, header, cell, kg_m2):
    design = import_racks(Bench().design, read(f"Rack;Hall;{header}", f"A;H;{cell}")).design
    assert [hall.floor_kg_m2 for hall in design.halls.values()] == [kg_m2]


def test_a_position_column_may_hold_the_names(read):
    listed = read("Position;Cabinet;X m;Y m", "P1;no;0.3;1", "P2;no;0.9;1")
    design, notes = import_racks(Bench().design, listed)
    assert {one.name: one.width_mm for one in design.positions.values()} == {"P1": 600, "P2": 600}
    assert any(note.startswith("Narrower than 0.8 m: P1 and P2.") for note in notes)


def test_the_same_list_again_changes_nothing(site, read):
    assert import_racks(site, read(HEADERS, *TWO_HALLS)).design is site


def test_a_list_corrects_renames_and_adds_and_says_what_it_could_not(site, read):
    design, notes = import_racks(
        site,
        read(
            HEADERS, "A1;E;0.6;1;48;8;1-4", "B2;E;1.2;1;48;30;", "A3;W;1.8;3;42;30;", "A4;W;2.4;1"
        ),
    )
    check_design(design)
    assert design.devices == site.devices
    for sentence in (
        "Added 1 cabinet.",
        "Changed the limit to 8 kW: E.A1.",
        "Renamed E.A2 to B2.",
        "Could not change the size or the occupied units of E.A1: gpu001 would lose its place.",
        "Changed the place: W.A3.",
        "Kept what the list does not have: E.A3, W.A1 and W.A2.",
    ):
        assert sentence in notes
    assert any(note.startswith("Now over the limit") for note in notes)
    was, now = named(site, "W.A3"), named(design, "W.A3")
    assert (now.x_mm, now.y_mm, design.rack_type(now.id).height_u) == (was.x_mm, 3000, 42)


def test_only_an_empty_cabinet_becomes_a_bare_position(site, read):
    listed = read("Rack;Hall;Has a cabinet", "A1;E;no", "A2;E;no")
    design, notes = import_racks(site, listed)
    assert [(one.x_mm, one.width_mm, one.limit_w) for one in design.positions.values()] == [
        (1200, 600, 30_000)
    ]
    assert "Could not make E.A1 a bare position: this design already uses it." in notes


def test_places_that_cannot_be_are_refused(site, read):
    with pytest.raises(FabricError, match=r"would overlap: E.A2 and E.A1"):
        import_racks(site, read(HEADERS, "A1;E;1.5;1"))
    drawn = room.add_hall(Bench().design, Box(0, 0, 5000, 5000), "H")
    with pytest.raises(FabricError, match="hall H: A2 would stand outside"):
        import_racks(drawn, read(HEADERS, "A1;H;1;1", "A2;H;7;1"))
    drawn = room.add_hall(Bench().design, Box(0, 0, 5000, 5000), "Hall 1")
    with pytest.raises(FabricError, match=r"(?<!hall )Hall 1: A2 would stand outside"):
        import_racks(drawn, read(HEADERS, "A1;Hall 1;1;1", "A2;Hall 1;7;1"))


def test_guessed_sizes_limits_and_walls_are_said(read):
    lines = "Rack;Hall;Limit kW;Depth mm", "A1;DH1;17;1070", "A2;DH1;;1070"
    design, notes = import_racks(Bench().design, read(*lines))
    limit_kw = named(design, "A2").limit_w // 1000
    assert {
        "Took cabinets as 0.6 m wide where the list does not say.",
        f"The list gives no power limit for A2. A cabinet there gets the floor's {limit_kw} kW.",
        "Drew the walls of DH1 1.2 m from its racks.",
    } <= set(notes)
    assert import_racks(design, read(*lines)).notes == ["The room does not change."]


def test_a_listed_height_makes_an_imported_rack_the_sites_cabinet(read, catalog):
    bench = Bench(catalog)
    rack = bench.rack(model="42u-800")
    bench.device(rack, "dgx-h100", 1)
    name = bench.design.racks[rack].name
    limited = import_racks(bench.design, read("Rack;Limit kW", f"{name};35")).design
    assert not limited.racks[rack].existing
    design, notes = import_racks(bench.design, read("Rack;Height U", f"{name};48"))[:2]
    assert design.racks[rack].existing and design.rack_type(rack).height_u == 48
    assert design.devices == bench.design.devices and "width" in design.rack_type(rack).unverified
    assert f"Now the site's own cabinets, and so not on the bill: {name}." in notes
    check_design(design)


def test_a_generated_rack_keeps_its_height_and_a_note_says_so(read):
    design = cluster("dgx-h100", 1, "qm9700")
    after, notes = import_racks(design, read("Rack;Height U", "A01;42"))[:2]
    assert after.racks == design.racks
    assert "Could not change the height of A01, which is a new rack of this design." in notes
