"""Files that a release saved open whole, and give the pull list that they gave then.

The files in frozen/ are never changed or made again.
"""

import csv
import json
from pathlib import Path

import pytest

from fabricdesigner import analyze, export, load, save
from fabricdesigner.cli import main

FROZEN = Path(__file__).parent / "frozen"
DESIGNS = sorted(FROZEN.glob("*/*.fabric"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def holds(saved, frozen):
    """Whether all of the frozen data is still there; a later release may add keys."""
    if isinstance(frozen, dict):
        return all(key in saved and holds(saved[key], value) for key, value in frozen.items())
    if isinstance(frozen, list):
        return len(saved) == len(frozen) and all(map(holds, saved, frozen))
    return saved == frozen


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_pull_list_is_the_same(path, tmp_path):
    export(load(path), tmp_path / "pull.csv")
    expected = rows(path.with_suffix(".csv"))
    assert expected and holds(rows(tmp_path / "pull.csv"), expected)


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_saving_again_loses_nothing(path, tmp_path):
    save(load(path), tmp_path / "again.fabric")
    frozen = json.loads(path.read_bytes())
    del frozen["format"]
    assert holds(json.loads((tmp_path / "again.fabric").read_bytes()), frozen)


def test_one_file_uses_every_section_and_its_terms_and_revisions_still_work(capsys):
    path = FROZEN / "format-1" / "everything.fabric"
    assert [key for key, value in json.loads(path.read_bytes()).items() if not value] == []
    analysis = analyze(load(path))
    assert (analysis.totals.cost, analysis.findings[-1].waiver) == (203_398.53, "A spare")
    assert main(["diff", str(path), "--since", "A", "--json"]) == 1
    changes = json.loads(capsys.readouterr().out)
    assert (len(changes["added"]), changes["removed"], changes["moved"]) == (13, [], [])
