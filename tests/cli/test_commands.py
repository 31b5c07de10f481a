import json
import subprocess
import sys
from pathlib import Path

import pytest

from fabricdesigner import load
from fabricdesigner.basics import limits
from fabricdesigner.basics.bundled import template_paths
from fabricdesigner.cli import main

SMALL = ("superpod-h100-1su", "--set", "nodes.count=3")
TOO_FAR = (*SMALL, "--set", 'cabling.media=["dac"]')


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(arguments)
        return status, *capsys.readouterr()

    return run


def test_templates_come_one_to_a_line_name_first(run):
    status, out, _ = run("templates")
    assert (status, [line.split()[0] for line in out.splitlines()]) == (0, list(template_paths()))


def test_report_gives_each_rack_s_fullest_riser_and_excess(run, solved):
    design, analysis = solved("superpod-h100-1su", "nodes.count=8")
    command = ("report", "superpod-h100-1su", "--set", "nodes.count=8")
    racks = json.loads(run(*command, "--json")[1])["racks"]
    riser = max(analysis.risers, key=lambda one: one.fill)
    fullest = max(racks, key=lambda rack: rack["riser_fill"])
    assert (fullest["rack"], fullest["riser_fill"]) == (design.racks[riser.rack].name, riser.fill)
    assert fullest["coiled_m"] == analysis.coiled_mm[riser.rack] / 1000
    first = run(*command)[1].partition("\nRisers\n")[2].splitlines()[1].split()
    assert first[:4] == [fullest["rack"], *fullest["fullest_riser"].split(), f"{riser.fill:.0%}"]


def test_report_as_json(run):
    status, out, err = run(
        "report",
        "superpod-h100-4su",
        "--set",
        "nodes.count=128",
        "--set",
        "network.compute.managers=0",
        "--json",
    )
    report = json.loads(out)
    assert (status, err) == (0, "")
    assert (
        report["totals"].items()
        >= {
            "gpus": 1024,
            "nodes": 128,
            "switches": 48,
            "links": 2048,
            "cables": 2048,
            "modules": 2048,
        }.items()
    )
    assert (
        report["networks"]["compute"].items()
        >= {
            "protocol": "infiniband",
            "switches": {"leaf": 32, "spine": 16, "core": 0},
            "links": {"host_leaf": 1024, "leaf_spine": 1024, "spine_core": 0},
            "oversubscription": {"leaf": 1.0, "spine": None},
            "bisection_tbps": 204.8,
            "hops": {
                "all": {"1": 31744, "3": 1015808},
                "same_rail": {"1": 31744, "3": 98304},
                "cross_rail": {"3": 917504},
                "unreachable": 0,
            },
        }.items()
    )
    line = next(line for line in report["bom"] if line["part"] == "MMA4Z00-NS")
    assert (
        line.items()
        >= {"kind": "module", "quantity": 1536, "spares": 31, "unit_price_usd": 1200}.items()
    )
    assert report["totals"]["cost_usd"] == sum(
        (one["quantity"] + one["spares"]) * (one["unit_price_usd"] or 0) for one in report["bom"]
    )


def test_report_as_text_shows_the_sizing_and_the_marks(run):
    _, out, _ = run("report", "superpod-h100-4su", "--set", "nodes.count=95")
    why = "16 are used, so that a leaf's uplinks divide evenly among them."
    assert f"24 leaves x 32 uplinks need 12 spines; {why}" in out
    assert "confirm availability" in out and "unpriced" in out


def test_a_design_with_errors_is_saved_reported_and_exported(run, tmp_path):
    status, out, err = run("new", *TOO_FAR, "-o", "far.fabric")
    assert (status, out, "errors" in err) == (0, "", True)
    status, out, _ = run("check", "far.fabric", "--json")
    finding = json.loads(out)["findings"][0]
    assert (status, finding["severity"], finding["objects"][0]) == (1, "error", "L000001")
    assert run("report", "far.fabric")[0] == run("export", "far.fabric", "-o", "far.xlsx")[0] == 1
    assert (tmp_path / "far.xlsx").exists()


def test_update_says_what_moves_and_a_dry_run_writes_nothing(run, tmp_path):
    run("new", "superpod-h100-1su", "-o", "pod.fabric")
    before = (tmp_path / "pod.fabric").read_bytes()
    arguments = ("update", "pod.fabric", "--set", "nodes.count=63", "-o", "pod.fabric")
    status, _, err = run(*arguments, "--dry-run")
    assert (status, "Existing cables: " in err, (tmp_path / "pod.fabric").read_bytes()) == (
        0,
        True,
        before,
    )
    assert run(*arguments)[0] == 0
    assert load(tmp_path / "pod.fabric").blueprint.nodes.count == 63


def test_optimize_saves_a_cheaper_design(run):
    settings = ("nodes.count=40", "network.compute.managers=0")
    flags = [f"--set={one}" for one in settings]
    status, out, _ = run("optimize", "superpod-h100-4su", *flags, "-o", "cheap.fabric")
    assert (status, "% less" in out, run("check", "cheap.fabric")[0]) == (0, True, 0)


def test_a_catalog_file_is_taken(run, tmp_path):
    (tmp_path / "own.toml").write_text("[prices]\ndgx-h100 = 7")
    bom = json.loads(run("report", *SMALL, "--catalog", "own.toml", "--json")[1])["bom"]
    assert next(line for line in bom if line["kind"] == "node")["unit_price_usd"] == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ("new", *SMALL, "--set", "nodes.count=0", "-o", "kept.fabric"),
            "superpod-h100-1su: nodes.count: must be",
        ),
        (("new", *SMALL, "--set", "nodes.modle=x", "-o", "kept.fabric"), "did you mean 'model'?"),
        (
            ("new", *SMALL, "--set", "nodes.model=dgx-h1000", "-o", "kept.fabric"),
            "superpod-h100-1su: nodes.model: there is no node model",
        ),
        (("new", *SMALL, "--set", "floor.rack_kw=5", "-o", "kept.fabric"), "fits no rack"),
        (("new", *SMALL, "--set", "nodes.count", "-o", "kept.fabric"), "KEY=VALUE"),
        (("new", *SMALL, "-o", "no/such/pod.fabric"), "there is no folder"),
        (("new", *SMALL, "-o", "kept.fabric/pod.fabric"), "cannot be written"),
        (("new", *SMALL, "-o", "."), "cannot be written"),
        (("new", *SMALL, "-o", ""), "cannot be written"),
        (("new", *SMALL, "-o", "x" * 300), "cannot be written"),
        (("new", *SMALL, "-o", "pod.toml"), "saved as a .fabric file"),
        (("new", "superpod-h100-4u", "-o", "pod.fabric"), "did you mean 'superpod-h100-4su'?"),
        (("check", "gone.fabric"), "gone.fabric: cannot be read: no such file"),
        (("check", "x" * 300 + ".toml"), "cannot be read"),
        (("check", "."), "cannot be read"),
        (("export", "kept.fabric", "-o", "out"), "kept.fabric: line 1: ends too early"),
        (("export", *SMALL, "-o", "out", "--format", "visio"), "visio"),
        (("update", "superpod-h100-1su", "-o", "pod.fabric"), "is not a saved design"),
        (("help",), "did you mean '--help'?"),
        (("update", "kept.fabric", "--set", "nodes.count=2"), "with -o"),
        (("verify", *SMALL[:1], "kept.fabric", "-o", "./kept.fabric"), "is read by this command"),
        (("reprot", "kept.fabric"), "did you mean 'report'?"),
    ],
)
def test_bad_input_gets_one_line_exit_2_and_touches_no_file(run, tmp_path, arguments, message):
    (tmp_path / "kept.fabric").write_text('{"format": 1, "name": "cut sh')
    status, out, err = run(*arguments)
    assert (status, out, message in err, err.count("\n")) == (2, "", True, 1), err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("kept.fabric", '{"format": 1, "name": "cut sh')
    ]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], ["PySide6", "networkx", "openpyxl", "reportlab", "msgspec"]),
        (["export", *SMALL, "--set", "nodes.count=1", "-o", "out"], ["PySide6"]),
    ],
)
def test_commands_load_no_more_than_they_need(tmp_path, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "fabricdesigner", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    assert [name for name in unwanted if name in done.stderr] == []


@pytest.mark.parametrize("command", ["new", "optimize", "issue"])
def test_no_command_but_update_moves_issued_cables(run, tmp_path, command):
    run("new", *SMALL, "-o", "pod.fabric")
    assert run("issue", "pod.fabric")[0] == 0
    status, _, err = run(command, "pod.fabric", "--set", "nodes.count=2", "-o", "less.fabric")
    assert (status, "--move-issued" in err, (tmp_path / "less.fabric").exists()) == (2, True, False)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_one_line_and_no_traceback():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "fabricdesigner", "templates"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        2,
        "fabricdesigner: standard output: No space left on device\n",
    )


def test_names_that_xml_cannot_hold_still_export(run):
    assert (
        run(
            "export",
            *SMALL,
            "--set",
            "names.node=n\uffff{n}",
            "--format",
            "graphml",
            "-o",
            "a.graphml",
        )[0]
        == 0
    )


def test_planes_count_against_the_largest_design(run):
    settings = ("--set", "nodes.count=20000", "--set", "network.compute.planes=4")
    assert (
        "at most 131,072 GPUs; use 16,384 nodes"
        in run("check", "superpod-b300-spectrum-x", *settings)[2]
    )


def test_the_report_says_how_much_floor_and_power_the_racks_take(run):
    settings = ("nodes.count=8", "nodes.per_rack=2", "floor.rack_kw=30", "floor.racks_per_row=3")
    _, out, _ = run("report", SMALL[0], *(f"--set={one}" for one in settings))
    # Five racks of 0.8 x 1.2 m, in two rows across a 1.2 m aisle, with two nodes of 10.2 kW.
    assert "The racks span 2.4 m x 3.6 m in 2 rows." in out
    assert "draws 20.5 kW of 30 kW" in out


@pytest.mark.parametrize("command", ["new", "optimize", "compare"])
def test_generating_again_does_not_wipe_what_was_issued(run, tmp_path, command):
    assert run("new", *SMALL, "-o", "pod.fabric")[0] == 0
    assert run(command, *SMALL, "-o", "pod.fabric")[0] == run("issue", "pod.fabric")[0] == 0
    issued = (tmp_path / "pod.fabric").read_bytes()
    status, _, err = run(command, *SMALL, "-o", "pod.fabric")
    assert (status, "revision A, which would be lost" in err) == (2, True)
    assert (tmp_path / "pod.fabric").read_bytes() == issued


def test_update_says_that_the_floor_stays(run):
    run("new", *SMALL, "-o", "pod.fabric")
    for setting, told in (("floor.racks_per_row=1", True), ("nodes.count=2", False)):
        status, _, err = run("update", "pod.fabric", "--set", setting, "--dry-run")
        assert (status, "only racks that are added" in err) == (0, told)


def test_a_dump_in_the_design_s_place_is_named_as_such(run):
    run("export", *SMALL, "-o", "built.topo", "--format", "topo")
    assert "built.topo: is not a design or a blueprint" in run("verify", "built.topo", "a")[2]


def test_two_blueprints_may_both_use_your_catalog(run, tmp_path):
    (tmp_path / "own.toml").write_text('[device.mine]\nlike = "dgx-h100"')
    (tmp_path / "a.toml").write_text(
        'nodes = {model = "mine", count = 2}\nnetwork.compute.switch = "qm9700"'
    )
    arguments = ("diff", "a.toml", "a.toml", "--catalog", "own.toml", "--set", "nodes.count=3")
    status, out, _ = run(*arguments)
    assert (status, "New cables" in out, "not yet pulled" in out) == (1, True, False)


def test_only_a_terminal_is_shown_progress(run, monkeypatch):
    assert "%" not in run("export", *SMALL, "-o", "a.xlsx")[2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    *steps, wiped, last = run("export", *SMALL, "-o", "a.xlsx")[2].split("\r")
    assert ("%" in steps[1], wiped.strip(), last) == (True, "", "Wrote a.xlsx\n")


def test_an_assumed_code_page_is_said_once_for_each_file(run):
    cluster = 'nodes = { model = "dgx-h100", count = 1 }\nnetwork.compute.switch = "qm9700"'
    Path("site.toml").write_text(f'name = "Зал"\n{cluster}', "cp1251")
    Path("parts.toml").write_text('[device.mine]\nlike = "qm9700"\nname = "Zürich"', "cp1252")
    _, out, err = run("report", "site.toml", "--catalog", "parts.toml", "--json")
    assert json.loads(out)["totals"]["nodes"] == 1
    assert [line.partition(" is not Unicode")[0] for line in err.splitlines()] == [
        "site.toml",
        "parts.toml",
    ]


@pytest.mark.parametrize(("what", "most"), [("racks", 2), ("racks", 3), ("devices", 4)])
def test_a_design_too_large_to_save_is_refused_before_it_is_wired(run, monkeypatch, what, most):
    monkeypatch.setitem(limits.COUNTS, what, most)
    monkeypatch.setattr("fabricdesigner.generator.generate.build", pytest.fail)
    status, _, err = run("new", *SMALL, "--set", "nodes.per_rack=1", "-o", "a.fabric")
    assert status == 2
    assert f"{what} or more, and a saved design holds at most {most}," in err
