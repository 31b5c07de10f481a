import pytest
from msgspec.structs import replace

from fabricdesigner import analyze, generate
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.room import hall_of
from fabricdesigner.studies.assumptions import Assumptions
from fabricdesigner.studies.compare.compare import compare
from fabricdesigner.studies.compare.tables import side_by_side
from fabricdesigner.studies.compare.total_cost import with_total_costs
from fabricdesigner.studies.failures.parts import FailableParts
from fabricdesigner.studies.failures.sweep import sweep
from fabricdesigner.studies.failures.tables import what_if_table, what_if_text
from fabricdesigner.studies.failures.what_if import what_if
from fabricdesigner.studies.optimize.growth import grown_in_full
from fabricdesigner.studies.optimize.move_rules import MoveRules
from fabricdesigner.studies.performance.estimate import estimate
from tests.helpers import cluster
from tests.pod_designs import nodes_of, pod_blueprint, two_pods

ETHERNET_ONLY = "as-8125gs"
SMALL = {"a": ("hgx-8x400", 8), "b": ("gb200-nvl72", 1)}


def bus(performance, collective="allreduce"):
    return performance.collectives[collective].bus_gbs.value


def test_a_pod_alone_performs_as_a_cluster_of_its_own():
    design, analysis = two_pods()
    whole = estimate(design, analysis, Assumptions())
    assert (whole.pods, whole.gpus) == (["a", "b"], 400)
    for pod, (model, count) in {"a": ("hgx-8x400", 32), "b": ("gb200-nvl72", 2)}.items():
        own = cluster(model, count, "qm9700")
        expected = estimate(own, analyze(own), Assumptions())
        chosen = estimate(design, analysis, Assumptions(), nodes_of(design, pod))
        assert chosen == whole.by_pod[pod]
        assert bus(chosen) == pytest.approx(bus(expected), rel=0.01)
    assert bus(whole.by_pod["b"]) > 1.5 * bus(whole.by_pod["a"])


def test_a_job_across_pods_runs_at_the_pace_of_the_slowest_and_says_so():
    whole = estimate(*two_pods(), Assumptions())
    assert bus(whole) == pytest.approx(bus(whole.by_pod["a"]), rel=0.02)
    notes = " ".join(whole.notes)
    assert "among 8 GPUs of hgx-8x400" in notes and "among 72 GPUs of gb200-tray" in notes
    assert "spans pods a and b" in notes and "takes any rail" in notes
    slower = estimate(*two_pods("pod.a.gbps=200"), Assumptions())
    assert bus(slower) == pytest.approx(bus(whole) / 2, rel=0.03)
    assert bus(slower.by_pod["b"]) == pytest.approx(bus(whole.by_pod["b"]), rel=0.01)


def test_a_failure_names_its_pod_and_leaves_the_other_pods_estimate():
    design, analysis = two_pods()
    parts = FailableParts(design, analysis)
    outcome = what_if(design, analysis, [parts.named("a-leaf01")], Assumptions())
    assert outcome.impact.pods == (("a", 32),)
    assert "takes 1 rail from 32 nodes of pod a" in what_if_text(outcome)
    rows = {title: (was, now) for title, was, now in what_if_table(outcome).rows}
    a, b = (rows[f"Pod {pod} alone: All-reduce, ring: estimate, GB/s"] for pod in "ab")
    assert a[0] != a[1] and b[0] == b[1]
    both = [parts.named("a-gpu001"), parts.named("b-gpu001")]
    text = what_if_text(what_if(design, analysis, both, Assumptions()))
    assert "cuts off 2 nodes (8 GPUs of pod a and 4 GPUs of pod b)" in text


def test_the_sweep_keeps_equal_harm_to_two_pods_apart():
    design = generate(pod_blueprint(pods=SMALL))
    nics = [one for one in sweep(design, analyze(design)) if one.kind == "nic"]
    assert {one.impact.pods: len(one.names) for one in nics} == {(("a", 1),): 64, (("b", 1),): 72}


def leaf_models(design):
    leaves = (d for d in design.devices.values() if (d.role, d.network) == ("leaf", "compute"))
    return {(one.pod, one.model) for one in leaves}


def test_every_option_has_every_pod_and_keeps_a_pods_own_switch_of_its_kind(catalog):
    design = generate(pod_blueprint('pod.b.switch="qm9790"', pods=SMALL))
    found = compare(design, catalog, Assumptions())
    assert found.unbuilt == []
    for option in found.options:
        gpus = {pod: one.gpus for pod, one in option.performance.by_pod.items()}
        assert (gpus, option.errors) == ({"a": 64, "b": 72}, 0)
    assert leaf_models(found.option("infiniband").design) == {("a", "qm9700"), ("b", "qm9790")}
    assert leaf_models(found.option("roce").design) == {("a", "7060x6"), ("b", "7060x6")}
    assert "Ring all-reduce in pod b alone" in [row[0] for row in side_by_side(found).rows]


def test_a_pod_of_another_kind_changes_and_keeps_its_ratio(catalog):
    settings = ('pod.b.switch="7060x6"', "pod.b.oversubscription=3")
    design = generate(pod_blueprint(*settings, pods=SMALL, switch="sn5600"))
    option = compare(design, catalog, Assumptions()).option("spectrum-x")
    assert leaf_models(option.design) == {("a", "sn5600"), ("b", "sn5610")}
    assert option.design.blueprint.pod["b"].oversubscription == 3


def test_an_option_names_the_pod_that_it_cannot_link(catalog):
    pods = {"a": ("hgx-8x400", 4), "b": (ETHERNET_ONLY, 4)}
    found = compare(generate(pod_blueprint(pods=pods, switch="sn5610")), catalog, Assumptions())
    assert [one.key for one in found.unbuilt] == ["infiniband", "hybrid"]
    assert found.unbuilt[0].reason.startswith("pod b: the NICs of Supermicro")


def test_optimize_leaves_room_for_the_growth_of_every_pod(catalog):
    design = generate(pod_blueprint("pod.a.grow_to=12", "pod.b.grow_to=2", pods=SMALL))
    grown = grown_in_full(design, catalog)
    assert [len(nodes_of(grown, pod)) for pod in "ab"] == [12, 36]
    assert grown_in_full(two_pods()[0], Catalog()) is None


def test_optimize_keeps_a_pods_leaves_in_its_hall():
    halls = [f"hall.{name}={{width_m=20, depth_m=12}}" for name in ("East", "West")]
    design, _ = two_pods(*halls, 'pod.a.hall="East"', 'pod.b.hall="West"')
    rules = MoveRules(design)
    for pod, name in (("a", "East"), ("b", "West")):
        leaves = [k for k, one in design.devices.items() if (one.role, one.pod) == ("leaf", pod)]
        open_racks = [r for key, r in design.racks.items() if rules.suits(leaves[0], key)]
        assert {hall_of(design, rack).name for rack in open_racks} == {name}


def test_a_difference_in_speed_that_is_too_small_to_mean_anything_costs_no_gpu_time(catalog):
    option = compare(cluster("dgx-h100", 2, "qm9700"), catalog, Assumptions()).options[0]

    def slower_by(share):
        ring = option.performance.collectives["allreduce"]
        rings = {"allreduce": replace(ring, bus_gbs=ring.bus_gbs.times(1 - share))}
        return replace(option, performance=replace(option.performance, collectives=rings))

    _, alike, slower = with_total_costs([option, slower_by(2e-6), slower_by(0.01)], Assumptions())
    assert alike.costs["GPU time lost"] == 0 < slower.costs["GPU time lost"]
