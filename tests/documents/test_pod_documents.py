import json

import pytest
from openpyxl import load_workbook

from fabricdesigner import analyze, save
from fabricdesigner.cli import main
from fabricdesigner.drawing.shapes import Text
from fabricdesigner.drawing.topology import topology
from fabricdesigner.exchange.importers.to_design.design import import_files
from tests.helpers import cluster
from tests.pod_designs import two_pods


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(two_pods()[0], "pods.fabric")

    def run(command, *arguments):
        status = main([command, "pods.fabric", *arguments])
        return status, *capsys.readouterr()

    return run


def test_the_report_lists_the_pods_and_estimates_for_one(run):
    found = json.loads(run("report", "--json", "--pod", "b")[1])
    pods = {name: (one["model"], one["nodes"], one["gpus"]) for name, one in found["pods"].items()}
    assert pods == {"a": ("hgx-8x400", 32, 256), "b": ("gb200-nvl72", 36, 144)}
    assert (found["estimates"]["pods"], found["estimates"]["gpus"]) == (["b"], 144)
    assert found["networks"]["compute"]["hops_between_pods"] == {"3": 2 * 256 * 144}
    text = run("report")[1]
    assert "GPUs of different pods are 3 hops apart." in text and "Pod b alone" in text


def test_a_pod_that_is_not_there_is_refused(run):
    status, _, error = run("report", "--pod", "c")
    assert status == 2 and "there is no pod 'c'; choose from a or b" in error
    assert "none of the nodes" in run("report", "--pod", "a", "--job", "b-gpu001")[2]


@pytest.mark.parametrize("name", ["pods.xlsx", "pods.graphml"])
def test_pods_come_back_from_the_devices_sheet_and_from_graphml(run, name, tmp_path, catalog):
    run("export", "-o", name, "--format", "xlsx" if name.endswith("xlsx") else "graphml")
    if name.endswith("xlsx"):
        book = load_workbook(name)
        summary = [row[:3] for row in book["Summary"].values]
        assert ("Pods", "a", "b") in summary and ("GPUs", 256, 144) in summary
        names = (catalog.entries[key].name for key in ("hgx-8x400", "gb200-nvl72"))
        assert ("Model", *names) in summary
        assert next(row for row in book["Summary"] if row[0].value == "Model")[
            1
        ].alignment.wrap_text
        book.save(name)  # which drops its copy of the design
    design = import_files([tmp_path / name], catalog).design
    assert design.blueprint is None

    def pods(one):
        return {d.name: d.pod for d in one.devices.values() if d.pod}

    assert pods(design) == pods(two_pods()[0])
    assert analyze(design).networks["compute"].pods == two_pods()[1].networks["compute"].pods


def test_slurm_names_units_by_pod_and_says_what_its_blocks_leave_out(run, tmp_path):
    _, out, error = run("export", "-o", "topology.conf", "--format", "slurm")
    text = (tmp_path / "topology.conf").read_text()
    assert "SwitchName=a-su1 Nodes=a-gpu[001-032]" in text and "SwitchName=b-su1 Nodes=b-" in text
    assert "leave out 32 other nodes" in out + error


def test_the_topology_groups_and_names_the_pods():
    design = two_pods()[0]
    chart = topology(design)
    assert all(len({design.devices[k].pod for k in one.members}) == 1 for one in chart.blocks)
    texts = [one.text for one in chart.shapes if isinstance(one, Text) and "Pod" in one.text]
    assert [text.split(" · ")[:2] for text in texts] == [
        *(["Pod a", "400G up"], ["Pod b", "400G up"]),
        *(["Pod a", "hgx-8x400"], ["Pod b", "gb200-nvl72"]),
    ]


def test_managers_on_spines_are_drawn_beside_the_leaves():
    design = cluster("dgx-h100", 32, "qm9700", managers=2, manager_ports="spine")
    boxes = topology(design).boxes
    rows = {boxes[k].y for k, one in design.devices.items() if one.role in ("manager", "leaf")}
    assert len(rows) == 1
