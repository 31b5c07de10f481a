"""Vendors' tables, reproduced by the general sizing rule."""

import re
from collections import Counter
from pathlib import Path

import pytest

import fabricdesigner
from fabricdesigner import analyze
from fabricdesigner.generator.building import build
from fabricdesigner.generator.outline import outline
from fabricdesigner.generator.placing.fit import lay_out
from tests.generator.metrics import networks_of
from tests.helpers import blueprint, cluster


def counts(metrics):
    return (*metrics.switches.values(), *metrics.links.values())


def bundles(design, lower_role):
    """The sizes of the bundles that go up from a tier."""
    pairs = Counter(
        (link.a.device, link.z.device)
        for link in design.links.values()
        if design.devices[link.a.device].role == lower_role
    )
    return set(pairs.values())


@pytest.mark.parametrize("model", ["dgx-h100", "dgx-b200"])
@pytest.mark.parametrize(
    ("nodes", "leaves", "spines", "host_links", "uplinks", "bundle"),
    [
        (31, 8, 4, 252, 256, 8),
        (63, 16, 8, 508, 512, 4),
        (95, 24, 16, 764, 768, 2),
        (127, 32, 16, 1020, 1024, 2),
    ],
)
def test_superpod_of_one_to_four_units(model, nodes, leaves, spines, host_links, uplinks, bundle):
    design = cluster(model, nodes, "qm9700", managers=2)
    analysis = analyze(design)
    assert counts(analysis.networks["compute"]) == (leaves, spines, 0, host_links, uplinks, 0)
    assert bundles(design, "leaf") == {bundle}
    assert analysis.networks["compute"].oversubscription == {"leaf": 1, "spine": None}
    assert analysis.errors == []


def test_superpod_bill_of_four_units():
    design = cluster("dgx-h100", 127, "qm9700", 'cabling.media=["mm"]', managers=2)
    bill = {line.part: line.quantity for line in analyze(design).bill}
    assert (bill["MMA4Z00-NS"], bill["MMA4Z00-NS-FLT"], bill["MMA4Z00-NS400"]) == (1536, 508, 4)
    assert bill["MQM9700-NS2F"] == 48
    assert sum(count for part, count in bill.items() if part.startswith("MFP7E10")) == 2044


@pytest.mark.parametrize(
    ("nodes", "leaves", "spines", "cores", "leaf_bundle", "spine_bundle"),
    [
        (64, 16, 8, 0, 4, None),
        (128, 32, 16, 0, 2, None),
        (256, 64, 32, 0, 1, None),
        (512, 128, 128, 64, 2, 8),
        (1024, 256, 256, 128, 1, 8),
        (2048, 512, 512, 256, 1, 4),
    ],
)
def test_large_superpods(nodes, leaves, spines, cores, leaf_bundle, spine_bundle):
    design = cluster("dgx-h100", nodes, "qm9700")
    analysis = analyze(design)
    gpus = 8 * nodes
    assert counts(analysis.networks["compute"]) == (
        leaves,
        spines,
        cores,
        gpus,
        gpus,
        gpus if cores else 0,
    )
    assert bundles(design, "leaf") == {leaf_bundle}
    assert bundles(design, "spine") == ({spine_bundle} if cores else set())
    assert analysis.networks["compute"].ftree_accepts
    assert analysis.errors == []


def test_a_spine_group_holds_one_rail():
    hops = networks_of(cluster("dgx-h100", 512, "qm9700"))["compute"].hops
    assert set(hops.same_rail) == {1, 3}
    assert set(hops.cross_rail) == {5}


def test_smaller_spine_groups_change_the_bundles_and_not_the_counts():
    design = cluster("dgx-h100", 512, "qm9700", spine_group=4)
    assert counts(networks_of(design)["compute"]) == (128, 128, 64, 4096, 4096, 4096)
    assert (bundles(design, "leaf"), bundles(design, "spine")) == ({8}, {2})


@pytest.mark.parametrize(
    ("nodes", "leaves", "spines", "bundle"),
    [(72, 8, 4, 18), (144, 16, 8, 9), (288, 32, 18, 4), (576, 64, 36, 2), (1296, 144, 72, 1)],
)
def test_b300_on_xdr(nodes, leaves, spines, bundle):
    design = cluster("dgx-b300", nodes, "q3400")
    analysis = analyze(design)
    assert counts(analysis.networks["compute"]) == (leaves, spines, 0, 8 * nodes, 8 * nodes, 0)
    assert bundles(design, "leaf") == {bundle}
    assert {link.gbps for link in design.links.values()} == {800}
    assert analysis.errors == []


def test_ufm_takes_no_data_port_of_a_switch_with_a_cage_for_it():
    design = cluster("dgx-b300", 72, "q3400", managers=2)
    metrics = analyze(design).networks["compute"]
    assert counts(metrics) == (8, 4, 0, 580, 576, 0)
    assert metrics.oversubscription["leaf"] == 1
    managed = [
        one.z for one in design.links.values() if design.devices[one.a.device].role == "manager"
    ]
    assert {end.cage for end in managed} == {"fnm1", "1G-2"}  # and the other manager


@pytest.mark.parametrize(
    ("nodes", "leaves", "spines", "bundle"),
    [(64, 16, 8, 16), (128, 32, 16, 8), (256, 64, 32, 4), (512, 128, 64, 2), (1024, 256, 128, 1)],
)
def test_b300_on_two_planes_of_spectrum_x(nodes, leaves, spines, bundle):
    design = cluster("dgx-b300", nodes, "sn5600", planes=2)
    analysis = analyze(design)
    assert counts(analysis.networks["compute"]) == (leaves, spines, 0, 16 * nodes, 16 * nodes, 0)
    assert bundles(design, "leaf") == {bundle}
    assert {link.gbps for link in design.links.values()} == {400}
    assert analysis.errors == []


@pytest.mark.parametrize(
    ("racks", "leaves", "spines", "cores", "leaf_bundle", "spine_bundle"),
    [
        (8, 32, 9, 0, 2, None),
        (16, 64, 48, 18, 3, 8),
        (32, 128, 96, 36, 3, 4),
        (64, 256, 192, 72, 3, 2),
        (128, 512, 384, 144, 3, 1),
    ],
)
def test_gb200_on_ndr(racks, leaves, spines, cores, leaf_bundle, spine_bundle):
    three = {"tiers": 3, "spine_group": 8, "group_spines": 6} if cores else {}
    design = cluster("gb200-nvl72", racks, "qm9700", **three)
    analysis = analyze(design)
    gpus = 72 * racks
    assert counts(analysis.networks["compute"]) == (
        leaves,
        spines,
        cores,
        gpus,
        gpus,
        gpus if cores else 0,
    )
    assert bundles(design, "leaf") == {leaf_bundle}
    assert bundles(design, "spine") == ({spine_bundle} if cores else set())
    assert analysis.totals.switches == leaves + spines + cores
    assert analysis.errors == []


@pytest.mark.parametrize(
    ("racks", "leaves", "spines", "bundle"),
    [(16, 16, 8, 9), (32, 32, 18, 4), (64, 64, 36, 2), (128, 128, 72, 1)],
)
def test_gb300_on_xdr(racks, leaves, spines, bundle):
    design = cluster("gb300-nvl72", racks, "q3400")
    analysis = analyze(design)
    assert counts(analysis.networks["compute"]) == (leaves, spines, 0, 72 * racks, 72 * racks, 0)
    assert bundles(design, "leaf") == {bundle}
    assert (analysis.totals.gpus, analysis.totals.nodes) == (72 * racks, 18 * racks)


def test_a_rack_scale_system_is_billed_powered_and_weighed_once():
    design = cluster("gb300-nvl72", 1, "q3400")
    analysis = analyze(design)
    system = next(key for key, rack in design.racks.items() if rack.model == "gb300-nvl72")
    assert analysis.racks[system].power_w == 135_000 + 72 * 18
    assert analysis.racks[system].kg == 1580
    objects = [line for line in analysis.bill if line.key not in design.catalog.rules]
    others = [line.part for line in objects if line.kind in ("node", "other")]
    assert others == ["GENERIC-CABLE-MANAGER-1U"]  # of the leaves
    assert {line.part: line.quantity for line in analysis.bill}["GB300 NVL72"] == 1


@pytest.mark.parametrize(
    ("gpus", "leaves", "spines", "cores"),
    [
        (256, 4, 2, 0),
        (512, 8, 4, 0),
        (1024, 16, 8, 0),
        (2048, 32, 16, 0),
        (4096, 64, 32, 0),
        (8192, 128, 64, 0),
        (16384, 256, 256, 128),
        (32768, 512, 512, 256),
    ],
)
def test_hgx_on_spectrum_x(catalog, gpus, leaves, spines, cores):
    design = build(lay_out(blueprint("hgx-8xbf3", gpus // 8, "sn5600"), catalog))
    metrics = networks_of(design)["compute"]
    assert counts(metrics) == (leaves, spines, cores, gpus, gpus, gpus if cores else 0)


def test_a_small_spectrum_x_unit_puts_two_rails_on_a_leaf_with_uplinks_from_cage_33():
    design = cluster("dgx-h100", 32, "sn5600")
    assert [one.rails for one in design.devices.values() if one.role == "leaf"] == [
        (1, 2),
        (3, 4),
        (5, 6),
        (7, 8),
    ]
    up = [link.a for link in design.links.values() if design.devices[link.a.device].role == "leaf"]
    assert min(int(end.cage) for end in up) == 33


@pytest.mark.parametrize(("planes", "gpus"), [(1, 2048), (2, 8192), (4, 32768)])
def test_planes_multiply_what_two_tiers_hold(catalog, planes, gpus):
    full = outline(blueprint("dgx-b300", gpus // 8, "sn5600", planes=planes), catalog)
    assert full.switches["compute"] == {"leaf": gpus // 32, "spine": gpus // 64, "core": 0}
    beyond = outline(blueprint("dgx-b300", gpus // 8 + 1, "sn5600", planes=planes), catalog)
    assert beyond.switches["compute"]["core"] > 0


def test_nvl72_on_two_planes_of_spectrum_x():
    design = cluster("gb300-nvl72", 8, "sn5600", planes=2, unit_nodes=36)
    assert counts(networks_of(design)["compute"]) == (32, 12, 0, 1152, 1152, 0)
    assert bundles(design, "leaf") == {6}


def test_sizing_explains_itself(catalog):
    steps = outline(blueprint("dgx-h100", 95, "qm9700"), catalog).steps["compute"]
    why = "16 are used, so that a leaf's uplinks divide evenly among them."
    assert f"24 leaves x 32 uplinks need 12 spines; {why}" in steps


def test_no_solver_names_a_model(catalog):
    models = [key for key in (*catalog.devices, *catalog.systems) if re.search(r"\d", key)]
    package = Path(fabricdesigner.__file__).parent
    for layer in ("generator", "analysis", "model"):
        for path in (package / layer).rglob("*.py"):
            assert not [key for key in models if key in path.read_text()], path
