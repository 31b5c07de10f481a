from collections import Counter, defaultdict

import pytest
from msgspec.structs import replace

from fabricdesigner import FabricError, analyze
from fabricdesigner.model.edits import racks, trunks
from fabricdesigner.model.objects.links import Passage
from fabricdesigner.model.ports import link_network, link_rail, port_name
from fabricdesigner.schedule.legs import pull_list
from fabricdesigner.schedule.links_and_modules import link_rows
from fabricdesigner.schedule.patched_links import beyond_panels
from tests.helpers import Bench, with_old_cabling
from tests.revisions.steps import legs, patched, pod


@pytest.mark.parametrize("template", ["hybrid-256", "spectrum-x-nvl72"])
def test_rows_name_ports_networks_and_rails_as_the_model_does(solved, template):
    design, analysis = solved(template)
    for key, row in zip(analysis.links.ids, link_rows(design, analysis), strict=True):
        link = design.links[key]
        assert (row.a.port, row.z.port) == tuple(
            port_name(design, end, link.gbps) for end in (link.a, link.z)
        )
        assert (row.network, row.plane) == link_network(design, link)
        assert row.rail == link_rail(design, link)


def test_every_link_is_on_one_leg_and_each_face_splits_evenly(solved):
    design = with_old_cabling(solved("hybrid-256")[0])
    rows = legs(design)
    assert sorted(link for leg in rows for link in leg.links) == sorted(design.links)
    in_rack = {}
    for leg in rows:
        for end in (leg.a, leg.z):
            if end.rack:
                left = (end.side == "left") == (end.face == "front")
                assert in_rack.setdefault((leg.cable, end.rack), (end.face, left))[1] == left
    balance = Counter()
    for (_, rack), (face, left) in in_rack.items():
        balance[rack, face] += 1 if left else -1
    assert set(balance.values()) <= {-1, 0, 1}


def two_switches(cages, face="rear", at=(4000, 0)):
    bench = Bench()
    one, other = (bench.device(bench.rack(*xy), "qm9700", 40, face=face) for xy in ((0, 0), at))
    for cage in cages:
        bench.link((one, str(cage)), (other, str(cage)))
    return bench


@pytest.mark.parametrize("face", ["front", "rear"])
def test_sides_are_as_the_installer_faces_the_ports(face):
    sides = {leg.a.cage: leg.a.side for leg in legs(two_switches([1, 3, 29, 31], face).design)}
    assert sides == {"1": "left", "3": "left", "29": "right", "31": "right"}


def test_only_even_halves_make_cables_cross_the_middle_and_then_the_nearest():
    design = two_switches([1, 3, 5, 7, 9]).design
    assert {leg.a.side for leg in legs(design)} == {"left"}
    sides = {leg.a.cage: leg.a.side for leg in legs(with_old_cabling(design))}
    assert sides == {"1": "left", "3": "left", "5": "left", "7": "right", "9": "right"}


def test_bayed_racks_pass_cables_through_the_side_they_share():
    bench = two_switches([1, 31], "front", (800, 0))
    bench.design = replace(
        bench.design, racks={k: replace(one, bayed=True) for k, one in bench.design.racks.items()}
    )
    # The racks face north, so whoever faces their fronts has east on the left.
    found = {(leg.route, leg.a.side, leg.z.side) for leg in legs(with_old_cabling(bench.design))}
    assert found == {("through rack sides", "left", "right")}


def test_a_route_reads_from_end_a():
    bench = two_switches([1])
    assert legs(bench.design)[0].route == "tray TRA1 E 4 m"
    bench.edit(racks.move_racks, {1: (6400, 0)})
    assert legs(bench.design)[0].route == "tray TRA1 W 2.4 m"


@pytest.mark.parametrize("most", [1, 5, 8])
def test_bundles_hold_cables_that_run_together_and_start_with_the_longest(most):
    bundles = defaultdict(list)
    for leg in legs(pod(), bundle_cables=most):
        bundles[leg.bundle].append(leg)
    assert list(bundles) == sorted(bundles)
    assert max(map(len, bundles.values())) == most
    for members in bundles.values():
        ends = [[(end.rack, end.face, end.side) for end in (leg.a, leg.z)] for leg in members]
        assert all(one == ends[0] for one in ends)
        assert len({(leg.part.key, leg.network) for leg in members}) == 1
        lengths = [leg.part.length_mm for leg in members]
        assert lengths == sorted(lengths, reverse=True)
    with pytest.raises(FabricError, match="at least one"):
        legs(pod(), bundle_cables=0)


def test_cords_and_trunks_join_up_and_match_the_bill():
    design = patched()
    analysis = analyze(design)
    rows = {leg.cable: leg for leg in pull_list(design, analysis)}
    for link in (one for one in design.links.values() if one.via):
        first, last = (rows[f"C{link.id:06}-{end}"] for end in "AZ")
        trunk = rows[f"T{design.trunks[link.via[0].trunk].number:04}"]
        assert (first.a.device_id, last.z.device_id) == (link.a.device, link.z.device)
        assert {first.z.device, last.a.device} == {trunk.a.device, trunk.z.device}
        assert first.a.module and last.z.module and not first.z.module
        assert link.id in trunk.links
    billed = {line.part: line.quantity for line in analysis.bill if line.kind == "cable"}
    assert Counter(leg.part.number for leg in rows.values()) == billed


def test_a_cord_between_panels():
    bench = Bench()
    family = next(iter(patched().trunks.values())).family
    panel = next(one.model for one in patched().devices.values() if one.role == "panel")
    near, middle, far = (bench.rack(x) for x in (0, 1600, 3200))
    ends = [bench.device(rack, "qm9700", 10) for rack in (near, far)]
    at = ((near, 40), (middle, 40), (middle, 30), (far, 40))
    panels = [bench.device(rack, panel, unit) for rack, unit in at]
    link = bench.link((ends[0], "1"), (ends[1], "1"))
    bench.edit(trunks.add_trunk, family, *panels[:2])
    bench.edit(trunks.add_trunk, family, *panels[2:])
    via = tuple(Passage(key, 0) for key in bench.design.trunks)
    bench.design = replace(bench.design, links={link: replace(bench.design.links[link], via=via)})
    rows = {leg.cable: leg for leg in legs(bench.design)}
    assert set(rows) == {"C000001-A", "C000001-X1", "C000001-Z", "T0001", "T0002"}
    between = rows["C000001-X1"]
    assert [between.a.device_id, between.z.device_id, between.route] == [*panels[1:3], "in rack"]
    a, z = (f"{end.device} {end.port}" for end in (rows["C000001-A"].a, rows["C000001-Z"].z))
    assert beyond_panels(bench.design, rows.values()) == {
        "C000001-A": f"via T0001, T0002 to {z}",
        "C000001-X1": f"via T0001 to {a}; via T0002 to {z}",
        "C000001-Z": f"via T0002, T0001 to {a}",
    }


def test_progress_rises_and_can_cancel():
    seen = []
    legs(pod(), progress=lambda fraction, _: seen.append(fraction))
    assert len(seen) > 1 and seen == sorted(seen)

    def cancel(fraction, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        legs(pod(), progress=cancel)
