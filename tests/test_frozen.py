"""Files that a release saved open whole, and give the pull list that they gave then.

The files in frozen/ are never changed or made again. A file leaves out what has its default,
so each format's defaults.json is part of it.
"""

import csv
import json
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect as types

from fabricdesigner import analyze, export, load, save, sheet_rows
from fabricdesigner.catalog.loading import read_catalog
from fabricdesigner.cli import main
from fabricdesigner.drawing.diagram.layout import topology_diagram
from fabricdesigner.generator.update.apply import update
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.general import refresh_catalog
from fabricdesigner.model.issued.digests import DIGESTED_FIELDS, current_revision
from fabricdesigner.model.issued.lookup import latest, schedule_of
from fabricdesigner.revisions.change_pack.earlier_set import digests_of_sheets
from fabricdesigner.storage.upgrades.steps import FORMAT
from fabricdesigner.storage.upgrades.to_format_2 import to_format_2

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


ISSUED = [path for path in DESIGNS if json.loads(path.read_bytes())["revisions"]]


@pytest.mark.parametrize("path", ISSUED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_issued_file_does_not_read_as_changed(path):
    design = load(path)
    analysis = analyze(design)
    assert not current_revision(design).changed
    assert not current_revision(design, analysis).changed
    assert main(["diff", str(path)]) == 0
    # A revision that keeps its design can be drawn again, so its sheets may come to look different.
    issued = {row.number: row[1:] for row in schedule_of(latest(design)).sheets}
    if issued and not latest(design).design:
        assert digests_of_sheets(design, analysis) == issued


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_waiver_still_holds(path):
    design = load(path)
    waived = {one.key: one.waiver for one in analyze(design).findings if one.waiver}
    assert waived == design.waivers


def test_each_field_is_digested_or_is_known_to_change_nothing_on_site():
    left_out = {
        (kind.__name__, name)
        for kind, digested in DIGESTED_FIELDS.items()
        for name in set(kind.__struct_fields__) - set(digested.split())
    }
    assert left_out == {
        *(("Rack", "locked"), ("Rack", "use"), ("Device", "locked"), ("Link", "pin")),
        *(("Rack", "row_typed"), ("Device", "pod"), ("Tray", "existing")),
        *(("Device", "serial"), ("Device", "notes")),
        *(
            ("Cabling", "structured"),
            ("Trunk", "by_rule"),
            ("Trunk", "network"),
            ("Device", "by_rule"),
        ),
        # These show in the digest of the cables, if they change any.
        *(("Cabling", name) for name in ("copper_spare_m", "from_riser", "own_side")),
        *(("Cabling", name) for name in ("riser_fill", "plug_m", "strict")),
        *(("Hall", "floor_kg_m2"), ("Hall", "containment"), ("Hall", "cdu")),
    }


# The first is worked out on opening, and a design's catalog leaves out the second.
NEVER_SAVED = ("holds", "adapters")


def fields(kind, path=""):
    """Every field of the format, by its path."""
    for inner in getattr(kind, "types", [kind]):
        for held in (getattr(inner, name, None) for name in ("item_type", "value_type")):
            yield from fields(held, path) if held else ()
        for field in getattr(inner, "fields", ()):
            if field.name not in NEVER_SAVED:
                yield path + field.name, inner.cls, field
                yield from fields(field.type, f"{path}{field.name}.")


def default_of(field):
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def structs_in(value):
    if isinstance(value, msgspec.Struct):
        yield value
        value = msgspec.structs.astuple(value)
    if isinstance(value, dict | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from structs_in(inner)


def test_the_frozen_files_give_every_field_a_value_of_its_own():
    found = {}
    for path in DESIGNS:
        for one in structs_in(load(path)):
            found.setdefault(type(one), []).append(one)
    unused = [
        path
        for path, cls, field in fields(types.type_info(Design))
        if all(getattr(one, field.name) == default_of(field) for one in found.get(cls, ()))
    ]
    if not (FROZEN / f"format-{FORMAT}").exists():  # a format is frozen when it is released
        released = json.loads((FROZEN / f"format-{FORMAT - 1}" / "defaults.json").read_bytes())
        unused = [path for path in unused if path in released]
    assert unused == []


def defaults():
    return {
        path: json.loads(msgspec.json.encode(default_of(field)))
        for path, cls, field in fields(types.type_info(Design))
        if cls.__struct_config__.omit_defaults and not field.required
    }


@pytest.mark.parametrize("folder", sorted(one.name for one in FROZEN.iterdir()))
def test_what_a_file_leaves_out_means_what_it_meant(folder):
    frozen = json.loads((FROZEN / folder / "defaults.json").read_bytes())
    now = defaults()
    if folder == "format-1":
        upgraded = {"blueprint": {"name": "any"}}
        to_format_2(upgraded)
        now["blueprint.cabling"] |= upgraded["blueprint"]["cabling"]  # the upgrade writes these
    assert frozen and holds(now, frozen)


def test_an_issued_design_has_not_changed_since(capsys):
    assert main(["issue", str(FROZEN / "format-1" / "settings.fabric"), "--list"]) == 0
    assert capsys.readouterr().out == "P1  2026-12-01  For installation\n"


def test_a_saved_design_still_grows_without_moving_a_cable(capsys):
    path = str(FROZEN / "format-1" / "rack-scale.fabric")
    assert main(["diff", path, path, "--set", "nodes.count=2"]) == 1
    assert "Cables: add 72. No rework." in capsys.readouterr().out


def test_one_file_uses_every_section_and_its_terms_and_revisions_still_work(capsys):
    path = FROZEN / "format-1" / "everything.fabric"
    assert [key for key, value in json.loads(path.read_bytes()).items() if not value] == []
    analysis = analyze(load(path))
    assert (analysis.totals.cost, analysis.findings[-1].waiver) == (203_398.53, "A spare")
    assert main(["diff", str(path), "--since", "A", "--json"]) == 1
    changes = json.loads(capsys.readouterr().out)
    assert (len(changes["added"]), changes["removed"], changes["moved"]) == (13, [], [])


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_update_with_no_setting_changes_nothing(path, catalog):
    design = load(path)
    assert not design.blueprint or update(design, design.blueprint, catalog).design is design


# What the release that saved each design gave for it, in the design's currency.
TOTALS = {
    "format-1/everything": 203_398.53,
    "format-1/optimized": 614_075,
    "format-1/rack-scale": 397_600,
    "format-1/revisions": 267_700,
    "format-1/settings": 668_575,
    "format-1/trunks": 99_375,
    "format-1/waivers": 370_775,
    "format-2/ethernet": 464_310,
    "format-2/growth": 303_796,
    "format-2/own-hardware": 35_281,
    "format-2/room": 647_814,
    "format-2/three-tiers": 104_245,
    "format-2/upgraded": 267_700,
}


@pytest.mark.parametrize("name", TOTALS)
def test_the_total_is_the_same(name):
    assert analyze(load(FROZEN / f"{name}.fabric")).totals.cost == TOTALS[name]


def test_the_sites_records_and_the_issued_addresses_still_show(capsys):
    path = FROZEN / "format-2" / "ethernet.fabric"
    main(["progress", str(path), "--json"])
    progress = json.loads(capsys.readouterr().out)
    assert progress["totals"] == {"planned": 203, "pulled": 3, "tested": 4, "failed": 3}
    kinds = Counter(one["kind"] for one in progress["punch_list"])
    assert kinds == {"failed": 4, "missing": 1, "unexpected": 1}
    design = load(path)
    rows = [row for sheet in ("Devices", "Modules") for row in sheet_rows(design, sheet)]
    assert [row["Serial"] for row in rows if row["Serial"]] == ["MT2611X001", "MT2611-0005"]
    leaf = sheet_rows(design, "Routing")[0]
    assert (leaf["Device"], leaf["ASN"], leaf["Loopback"]) == ("leaf01", 65000, "10.1.0.1")


def test_a_change_pack_can_still_be_made_from_an_earlier_revision(tmp_path):
    path = FROZEN / "format-2" / "ethernet.fabric"
    assert main(["diff", str(path), "--since", "A", "-o", str(tmp_path / "pack")]) == 1
    assert (tmp_path / "pack" / "changes.xlsx").exists()


def test_a_moved_box_of_the_topology_is_still_one_of_its_boxes():
    design = load(FROZEN / "format-2" / "room.fabric")
    assert design.box_offsets and design.box_offsets.keys() <= topology_diagram(design).boxes.keys()


def test_own_prices_and_discounts_outlast_a_new_catalog():
    saved = load(FROZEN / "format-1" / "everything.fabric")
    prices = saved.pricing.prices | {"MFP7E10": 100}
    saved = msgspec.structs.replace(
        saved, pricing=msgspec.structs.replace(saved.pricing, prices=prices)
    )
    for design in (saved, refresh_catalog(saved, read_catalog())):
        bill = analyze(design).bill
        fibres = [line for line in bill if line.key == "MFP7E10"]
        assert len(fibres) > 1 and {line.unit_price for line in fibres} == {85}
        assert [line.unit_price for line in bill if line.part == "MMA4Z00-NS"] == [990]
    family = saved.catalog.fibres["MFP7E30"]
    assert {saved.catalog.price(family, one.part) for one in family.stock} == {(140, False)}
