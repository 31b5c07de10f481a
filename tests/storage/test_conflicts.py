"""Files that a person or a merge has made contradict themselves."""

import json

import pytest

from fabricdesigner import FabricError
from fabricdesigner.storage.fabric_file import dumps, loads
from tests.fuzz.own_files import sound_design


def changed(change):
    raw = json.loads(dumps(sound_design()))
    change(raw)
    return json.dumps(raw)


def first(section, **values):
    return lambda raw: raw[section][0].update(values)


def twin(section, **values):
    def add(raw):
        raw[section].append(raw[section][0] | {"id": raw["next_id"], **values})
        raw["next_id"] += 1

    return add


def test_a_design_with_everything_in_it_comes_back_whole():
    assert sound_design().holds
    assert loads(dumps(sound_design())) == sound_design()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda raw: raw["halls"][0].update(id=raw["racks"][0]["id"]), "the id .* is used twice"),
        (lambda raw: raw.update(next_id=10**30), "next_id: must be at most 999,999,999"),
        (lambda raw: raw.update(links=[], next_link_id=1), "next_link_id: must be above"),
        (lambda raw: raw.update(trunks=[]), "passes trunk .* does not exist"),
        (lambda raw: raw.update(networks={}), "its network '.*' does not exist"),
        (lambda raw: raw.pop("trays"), "trays: is missing"),
        (lambda raw: raw["cabling"].update(spare=0.5), "cabling: .*unknown field spare"),
        (lambda raw: raw["links"][0]["z"].__setitem__(2, 7), "its lanes run past the end"),
        (lambda raw: raw["links"][0]["via"].append(raw["links"][0]["via"][0]), "one trunk twice"),
        (lambda raw: raw["links"][9].update(via=raw["links"][0]["via"]), "already passes position"),
        (twin("halls", name="Other"), "(?<!hall )Hall 1: overlaps hall Other"),
        (twin("trunks"), "the trunk number 1 is used twice"),
        (first("obstacles", right_mm=0), "needs a width and a depth"),
        (first("trunks", a_panel=999), "its panel, id 999, does not exist"),
        (first("trunks", family="rope"), "its kind 'rope' is not in the file"),
        (first("racks", name="x" * 201), "at most 200 characters"),
        (first("racks", row="9" * 5000), "more than 4,000 characters"),
        (first("revisions", checksum=1), "revision A: its schedule is damaged"),
        (first("revisions", schedule="AAAA", checksum=0xFF41D912), "its schedule is damaged"),
        (first("progress", cables=["C000009..C000001"]), "progress: .* neither a cable ID"),
    ],
)
def test_a_conflict_is_refused_by_name(change, message):
    with pytest.raises(FabricError, match=message):
        loads(changed(change))


def test_a_section_given_twice_is_refused_and_not_half_loaded():
    text = dumps(sound_design()).replace(b'\n"links":', b'\n"trays": [],\n"links":')
    with pytest.raises(FabricError, match="trays: is given twice"):
        loads(text)


def test_a_merge_conflict_is_named_with_its_line():
    lines = dumps(sound_design()).splitlines(keepends=True)
    lines[2:3] = [b"<<<<<<< HEAD\n", lines[2], b"=======\n", lines[2], b">>>>>>> theirs\n"]
    with pytest.raises(FabricError, match="line 3: holds an unresolved merge conflict"):
        loads(b"".join(lines))


def test_a_newer_format_is_named_whatever_else_it_holds():
    with pytest.raises(FabricError, match="newer Fabric Designer"):
        loads('{"something": [], "format": 3}')
