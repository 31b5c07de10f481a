import json
import random
import zlib

import pytest
from msgspec.structs import fields, replace

from fabricdesigner import FabricError, analyze
from fabricdesigner.model.edits import devices, links
from fabricdesigner.model.edits.pricing import set_list_price
from fabricdesigner.model.issued.cable_ids import cable_id, ids_in, runs_of
from fabricdesigner.model.issued.digests import DIGESTED_FIELDS, current_revision
from fabricdesigner.model.issued.lookup import issued_holds, latest, next_letter, schedule_of
from fabricdesigner.model.issued.schedule import RackRow, table
from fabricdesigner.model.objects.floor import Tray
from fabricdesigner.model.objects.links import Pin
from fabricdesigner.revisions.progress import set_progress
from fabricdesigner.schedule.snapshot import snapshot
from fabricdesigner.storage.fabric_file import dumps, loads
from tests.revisions.steps import issued, moved, patched, pod


@pytest.fixture(scope="module")
def design():
    return set_progress(issued(patched(), note="R&D <b>\n机房"), ["C000001-A", "T0001"], "tested")


def test_a_file_keeps_the_schedule_and_the_progress(design):
    loaded = loads(dumps(design).decode())
    assert loaded == design and issued_holds(loaded) == design.holds
    assert schedule_of(latest(loaded)) == snapshot(patched(), analyze(patched()))
    assert current_revision(loaded)[::2] == ("A", "R&D <b> 机房")
    assert not current_revision(loaded).changed


def test_a_schedule_takes_a_few_bytes_a_link(solved):
    design = solved("superpod-h100-4su")[0]
    assert len(latest(issued(design)).schedule) < 10 * len(design.links)


def packed(racks, format=1):
    return zlib.compress(json.dumps({"format": format, "tables": {"racks": racks}}).encode())


RACKS = {
    "id": {"steps": [7, 1]},
    "name": {"steps": [0, 1], "values": ["A01", "A02"]},
    "model": {"steps": [0, 0], "values": ["48u-800"]},
    "x_mm": {"steps": [400, -800]},
    "y_mm": {"steps": [600, 0]},
    "facing": {"steps": [1, -1], "values": ["south", "north"]},
}


def test_the_packed_format_stays_readable():
    assert table(packed(RACKS | {"from_the_future": None}), "racks") == [
        RackRow(7, "A01", "48u-800", 400, 600, "north"),
        RackRow(8, "A02", "48u-800", -400, 600, "south"),
    ]
    with pytest.raises(FabricError, match="newer Fabric Designer"):
        table(packed(RACKS, format=2), "racks")


@pytest.mark.parametrize(
    "column",
    [None, {"steps": [0]}, {"steps": [0, 0], "values": [1]}, {"steps": [0, 5], "values": ["A"]},
     {"steps": [-1, 0], "values": ["A"]}, {"steps": [0], "values": ["A"]}],
)  # fmt: skip
def test_a_damaged_column_is_named(column):
    with pytest.raises(FabricError, match="damaged at racks"):
        table(packed(RACKS | {"name": column}), "racks")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"schedule":"eJ', '"schedule":"eK', "revision A: its schedule is damaged"),
        ('"letter":"A"', '"letter":""', "cannot name a revision"),
        ('"letter":"A","date":"', '"letter":"A","date":"x', "is not a date"),
        ('"T0001"', '"T0009..T0001"', "progress: 'T0009..T0001' is neither"),
        ('"T0001"', '"C1..C999999999"', "more cables than"),
        ('"status":"tested"', '"status":"done"', "progress"),
    ],
)
def test_a_damaged_file_is_refused(design, old, new, message):
    text = dumps(design).decode()
    assert old in text
    with pytest.raises(FabricError, match=message):
        loads(text.replace(old, new))


def test_only_what_installers_would_notice_counts_as_a_change():
    design = issued(pod())

    def is_changed(one):
        return current_revision(one, analyze(one)).changed

    assert current_revision(pod()) is None
    assert not is_changed(devices.lock_devices(design, list(design.devices), True))
    assert not is_changed(set_list_price(design, "MMA4Z00-NS", 1))
    assert not is_changed(set_progress(design, ["C000001"], "pulled"))
    assert not is_changed(replace(design, cabling=replace(design.cabling, objective="power")))
    assert is_changed(moved(design, "A01", south_mm=-100))
    pinned = links.pin_links(design, [1], Pin(length_mm=30_000))
    assert is_changed(pinned) and current_revision(pinned).changed


@pytest.mark.parametrize(
    ("last", "following"), [("A", "B"), ("H", "J"), ("Y", "AA"), ("P09", "P10"), ("IFC", "A")]
)
def test_the_next_letter(design, last, following):
    named = replace(design, revisions={1: replace(latest(design), letter=last)})
    assert next_letter(named) == following


def test_a_letter_is_issued_once(design):
    with pytest.raises(FabricError, match="revision A was already issued"):
        issued(design, letter="a")


def test_runs_of_ids_give_back_the_ids():
    chance = random.Random(6)
    series = ["C", "C-A", "C-X1", "C-Z", "T"]
    ids = {cable_id(chance.choice(series), chance.randrange(1, 60)) for _ in range(200)}
    assert sorted(ids_in(runs_of(ids))) == sorted(ids)
    assert runs_of(cable_id("C", nth) for nth in range(1, 5000)) == ("C000001..C004999",)


def with_tray_width(design, width):
    trays = [replace(tray, width_mm=int(width)) for tray in design.trays.values()]
    return replace(design, trays={tray.id: tray for tray in trays})


def test_a_value_that_is_changed_back_is_no_change():
    usual = Tray(0, 0, 0, 0, 0, 1).width_mm
    floor = replace(pod().floor, row_limits_w={"A": 900_000, "B": 800_000})
    design = issued(with_tray_width(replace(pod(), floor=floor), usual))
    assert current_revision(with_tray_width(design, "600")).changed
    floor = replace(floor, row_limits_w=dict(reversed(floor.row_limits_w.items())))
    back = with_tray_width(replace(design, floor=floor), str(usual))  # equal, but another object
    assert not current_revision(back).changed
    assert not current_revision(loads(dumps(back))).changed


def test_no_other_digested_default_has_equal_copies():
    with_copies = [
        (kind, field.name)
        for kind in DIGESTED_FIELDS
        for field in fields(kind)
        if kind.__struct_config__.omit_defaults and isinstance(field.default, int | float)
        if json.loads(json.dumps(field.default)) is not field.default
    ]
    assert with_copies == [(Tray, "width_mm")]
