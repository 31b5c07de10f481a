"""A colocation hall: four given rows of 16 positions at 40 kW."""

from pathlib import Path

import networkx as nx
import pytest
from msgspec.structs import replace

from fabricdesigner import FabricError, analyze, generate, read_blueprint
from fabricdesigner.generator.place_into import place_into
from fabricdesigner.generator.placing.fit import RoomShortage
from fabricdesigner.generator.placing.layout import NoRoom, try_lay_out
from fabricdesigner.generator.update.apply import update
from fabricdesigner.model.ports import link_network
from fabricdesigner.model.room import empty_positions, hall_of
from fabricdesigner.model.site import room_design
from fabricdesigner.storage.blueprints import changed
from fabricdesigner.storage.fabric_file import dumps, loads
from tests.generator.random_rooms import check_in_its_room
from tests.helpers import cluster, named, without


def asked(*settings):
    return read_blueprint(Path(__file__).with_name("colocation.toml"), settings)


def updated(design, catalog, *settings):
    return update(design, changed(design.blueprint, settings), catalog).design


def rack_of(design, name):
    return design.racks[named(design, name).mount.rack]


@pytest.fixture(scope="module")
def design(catalog):
    return generate(asked(), catalog)


@pytest.fixture(scope="module")
def grown(design, catalog):
    return updated(design, catalog, "nodes.count=127")


def test_it_fits_before_and_after_growth(design, grown):
    for one, nodes in ((design, 64), (grown, 127)):
        check_in_its_room(one)
        analysis = analyze(one)
        assert (analysis.totals.nodes, analysis.errors) == (nodes, [])
        assert max(rack.power_w for rack in analysis.racks.values()) <= 40_000
    assert loads(dumps(design)) == design


def test_growth_takes_just_the_positions_that_were_reserved(design, grown):
    reserved = {one.name for one in design.positions.values() if one.growth}
    added = {rack.name for key, rack in grown.racks.items() if key not in design.racks}
    assert reserved == added != set()


def test_each_unit_has_a_row_with_its_leaves_in_one_network_rack(grown):
    for unit in range(4):
        leaves = {rack_of(grown, f"leaf{8 * unit + n:02}") for n in range(1, 9)}
        assert [rack.use for rack in leaves] == ["network"]
        ids = {named(grown, f"leaf{8 * unit + n:02}").id for n in range(1, 9)}
        hosts = [grown.devices[one.a.device] for one in grown.links.values() if one.z.device in ids]
        rows = {grown.racks[host.mount.rack].row for host in hosts if host.role == "node"}
        assert rows == {leaves.pop().row}
    # The network racks of the middle row fill first, and then those across its aisle.
    assert {rack_of(grown, f"spine{n:02}").row for n in range(1, 17)} == {"R01", "R02"}
    assert {rack_of(grown, f"array{n:02}").use for n in range(1, 13)} == {"storage"}


@pytest.mark.parametrize("network", ["compute", "storage", "inband"])
def test_losing_a_rack_without_compute_leaves_cuts_off_no_node_outside_it(design, grown, network):
    for one in (design, grown):
        links = [link for link in one.links.values() if link_network(one, link)[0] == network]
        for rack, devices in one.rack_devices.items():
            if any((device.network, device.role) == ("compute", "leaf") for device in devices):
                continue
            lost = {device.id for device in devices}
            left = [link for link in links if not {link.a.device, link.z.device} & lost]
            switches, of_host = nx.Graph(), {}
            for link in left:
                if one.devices[link.a.device].role in ("leaf", "spine"):
                    switches.add_edge(link.a.device, link.z.device)
                else:
                    of_host.setdefault(link.a.device, set()).add(link.z.device)
            main = max(nx.connected_components(switches), key=len)
            nodes = {key for key, device in one.devices.items() if device.role == "node"} - lost
            assert all(of_host.get(key, set()) & main for key in nodes), one.racks[rack].name
            if network == "inband":
                assert named(one, "inband-site").id in main


def test_place_into_the_drawn_room_gives_the_same_racks(design, catalog):
    room = room_design(asked(), catalog, (800, 1200))
    placed = place_into(room, replace(asked(), hall={}), catalog)

    def mounts(one):
        mounted = (device for device in one.devices.values() if device.mount)
        return {d.name: (one.racks[d.mount.rack].name, d.mount.position) for d in mounted}

    assert mounts(placed) == mounts(design)
    assert analyze(placed).totals == analyze(design).totals


@pytest.mark.parametrize("how", ["emptied", "kept"])
def test_growth_leaves_alone_a_rack_that_was_emptied_or_is_kept(catalog, how):
    design = generate(asked("nodes.count=4"), catalog)
    rack, nodes = rack_of(design, "gpu004"), 8
    if how == "emptied":
        design, nodes = without(design, named(design, "gpu004")), 7
    else:
        design = design.with_changed("rack", [replace(rack, use="keep")])
    grown = updated(design, catalog, "nodes.count=8")
    assert grown.rack_devices[rack.id] == design.rack_devices[rack.id]
    assert (analyze(grown).totals.nodes, analyze(grown).errors) == (nodes, [])


def test_growth_beyond_what_was_reserved_takes_free_positions(catalog):
    grown = updated(
        generate(asked("nodes.grow_to=", "nodes.count=31"), catalog), catalog, "nodes.count=120"
    )
    check_in_its_room(grown)
    assert analyze(grown).errors == []


def test_a_changed_row_changes_its_positions_and_their_racks(design, catalog):
    result = updated(design, catalog, "hall.DH2.row.R01.rack_kw=41", "hall.DH2.width_m=30")
    assert {rack.limit_w for rack in result.racks.values() if rack.row == "R01"} == {41_000}
    assert [hall.right_mm for hall in result.halls.values()] == [30_000]
    assert result.links == design.links


def test_a_position_that_was_marked_to_keep_in_the_window_is_not_filled(design, catalog):
    kept = next(one for one in empty_positions(design) if one.growth and not one.use)
    grown = updated(
        design.with_changed("position", [replace(kept, use="keep")]), catalog, "nodes.count=127"
    )
    check_in_its_room(grown)
    assert kept.name not in {rack.name for rack in grown.racks.values()}


def test_what_does_not_fit_spills_whole_units_into_the_next_hall(catalog):
    second = ["hall.DH3.width_m=12", "hall.DH3.depth_m=25", "hall.DH3.duct_m.DH2=12"]
    design = generate(asked("nodes.count=191", "nodes.grow_to=", *second), catalog)
    check_in_its_room(design)
    halls = [hall_of(design, rack_of(design, f"gpu{n:03}")).name for n in range(1, 192)]
    assert halls == ["DH2"] * 128 + ["DH3"] * 63
    assert {tray.length_mm for tray in design.trays.values()} == {None, 12_000}
    assert analyze(design).errors == []


@pytest.mark.parametrize(
    ("setting", "short"),
    [
        ("nodes.grow_to=255", "positions"),
        ("hall.DH2.kw=900", "kW"),
        ("hall.DH2.floor_kg_m2=500", "floor rating"),
    ],
)
def test_a_refusal_says_what_is_short_and_how_many_would_fit(catalog, setting, short):
    with pytest.raises(RoomShortage, match=f"is short of {short}.*nodes would fit") as refusal:
        generate(asked(setting), catalog)
    most = refusal.value.most
    assert (
        analyze(generate(asked(setting, f"nodes.count={most}", "nodes.grow_to="), catalog)).errors
        == []
    )
    with pytest.raises(FabricError):
        generate(asked(setting, f"nodes.count={most + 1}", "nodes.grow_to="), catalog)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("hall.DH2.row.R04.y_m=14.5", r"hall.DH2.row.R04: reaches .* outside hall DH2"),
        (
            "hall.DH2.row.R02.y_m=3",
            r"hall.DH2.row.R02: its DH2-R02-C01 overlaps .* hall.DH2.row.R01",
        ),
        ("hall.DH2.row.R01.use.keep=17", "hall.DH2.row.R01.use.keep: names position 17 of 16"),
        ("hall.DH2.row.R01.use.keep=8", "position 8 is already for network"),
        ("hall.DH2.row.R01.rack_kw=[40, 30]", "R01.rack_kw: lists 2, and the row has 16"),
        ("hall.DH2.row.R01.pitch_m=0.6", "R01.pitch_m: is less than a rack's 0.8 m"),
        ("hall.B={width_m=9, depth_m=9, x_m=20}", "B: overlaps hall DH2.*B.x_m must be 24 or"),
        ("hall.DH2.duct_m.DH9=5", "hall.DH2.duct_m.DH9: must name another hall"),
        ("hall.DH2.cdu=kettle", "hall.DH2.cdu: there is no CDU 'kettle'"),
        ("hall.DH2.obstacle={x_m=30, y_m=1, width_m=1, depth_m=1}", r"obstacle\[1\]: lies outside"),
    ],
)
def test_bad_geometry_is_refused_with_its_key(catalog, setting, message):
    with pytest.raises(FabricError, match=message):
        generate(asked(setting), catalog)


def test_two_lengths_for_one_duct_are_refused(catalog):
    halls = "hall.B={width_m=9, depth_m=9, duct_m={DH2=50}}"
    with pytest.raises(FabricError, match=r"DH2.duct_m.B: is 25 m, and hall.B.duct_m.DH2 is 50 m"):
        generate(asked(halls, "hall.DH2.duct_m.B=25"), catalog)
    assert len(room_design(asked(halls, "hall.DH2.duct_m.B=50"), catalog, (800, 1200)).halls) == 2


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        (
            "depth_m=1.2, kw=40",
            r"kW at each position: .*NVL72 needs 1\d\d kW, and the best has 40 kW",
        ),
        ("depth_m=1.2, kw=200, height_u=48", "comes in its own rack, and no bare position"),
        ("depth_m=0.9, kw=200", "no position for compute is as large"),
    ],
)
def test_a_refusal_says_why_no_place_takes_a_rack_scale_system(place, cause):
    given = f'floor.given=[{{name="A1", x_m=2, y_m=2, width_m=0.8, {place}}}]'
    with pytest.raises(RoomShortage, match=f"{cause}.*none would fit"):
        cluster("gb200-nvl72", 1, "qm9700", given)


def test_update_gives_a_duct_its_new_length(catalog):
    def lengths_mm(design):
        return {tray.length_mm for tray in design.trays.values()} - {None}

    halls = [f"hall.{name}={{width_m=9, depth_m=7, kw=70}}" for name in "AB"]
    design = cluster("dgx-h100", 8, "qm9700", *halls, "hall.A.duct_m.B=25")
    assert lengths_mm(design) == {25_000}
    assert lengths_mm(updated(design, catalog, "hall.A.duct_m.B=60")) == {60_000}
    (measured,) = lengths_mm(updated(design, catalog, "hall.A.duct_m="))
    assert 2000 < measured < 20_000


def test_a_refusal_explains_halls_whose_power_would_do_in_sum(catalog):
    halls = "hall.A={width_m=2, depth_m=2, kw=500}", "hall.B={width_m=9, depth_m=7, kw=50}"
    with pytest.raises(RoomShortage, match="hall B has 50 kW, not all of which can be used"):
        cluster("dgx-h100", 8, "qm9700", *halls)


@pytest.mark.parametrize("growth", [[], ["nodes.grow_to=12"]])
def test_no_position_among_the_nodes_stays_empty_unless_it_is_kept_for_growth(growth):
    hall = "hall.H={width_m=17, depth_m=6, row={A={x_m=2, y_m=2, positions=16}}}"
    networks = "network.inband.switch=sn5600", "network.storage.switch=qm9700"
    design = cluster("dgx-h100", 8, "qm9700", hall, *networks, *growth)
    idle = [one.x_mm for one in empty_positions(design) if not one.growth]
    kept = [one.x_mm for one in empty_positions(design) if one.growth]
    assert min(idle) > max(*kept, *(rack.x_mm for rack in design.racks.values()))
    assert len(kept) == len(growth) and analyze(design).errors == []


def test_a_trial_layout_gives_up_before_it_fills_racks_that_have_no_place(catalog):
    def homeless(**how):
        with pytest.raises(NoRoom) as refusal:
            try_lay_out(asked("nodes.grow_to=", "nodes.count=160"), catalog, **how)
        return refusal.value.homeless

    assert homeless(is_trial=True) == 1 < homeless()
