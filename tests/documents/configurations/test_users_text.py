"""Whatever users call things, their text stays within its line, its value and its folder."""

import re
from functools import cache

import msgspec
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fabricdesigner import analyze
from fabricdesigner.documents.configurations import safe_text
from fabricdesigner.documents.configurations.folder import folder_files
from fabricdesigner.documents.configurations.writer import ConfigurationWriter
from fabricdesigner.documents.handover import Handover
from fabricdesigner.model.design import Design
from tests.helpers import cluster

PIECES = [
    *"\n\r\x00\x1b\x85\u2028\ufeff\"'`\\#!:;,?*$&|<>{}[]%/. -_é葉",
    *("\nexit\n", "$(x)", "{{ 7 }}", "../", "CON", "null", "leaf01", "LEAF01", "x" * 70),
]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join) | st.text(min_size=1)
seeded = settings(derandomize=True, deadline=None, database=None)


@cache
def plain_design():
    """Four switches of two makers, of which two are managed, and a node whose names are guessed."""
    networks = ("network.inband.switch=7060x6", "network.oob.switch=sn2201")
    return cluster("hgx-8x400", 1, "sn5600", "addressing.numbered=false", *networks)


def with_words(design: Design, word, other):
    """Return the design with these words in every name that a user can choose."""

    def renamed(objects):
        choices = (word, other, word.swapcase(), word + other)
        return {key: replace(one, name=choices[key % 4]) for key, one in objects.items()}

    def model(one):
        ending = word.replace("{", "{{").replace("}", "}}")
        banks = [
            replace(
                bank, modes=tuple(replace(x, port_name=x.port_name + ending) for x in bank.modes)
            )
            for bank in one.banks
        ]
        nics = tuple(replace(nic, rdma=other + str(nth)) for nth, nic in enumerate(one.nics))
        return replace(one, name=f"{one.name} {other}", banks=tuple(banks), nics=nics)

    models = {key: model(one) for key, one in design.catalog.devices.items()}
    catalog = msgspec.structs.replace(design.catalog, devices=models)
    devices, racks = renamed(design.devices), renamed(design.racks)
    return replace(design, name=word + other, devices=devices, racks=racks, catalog=catalog)


def shape(value):
    """Return the nesting of a YAML document, without its words."""
    if isinstance(value, dict):
        return [(type(key), shape(one)) for key, one in value.items()]
    return list(map(shape, value)) if isinstance(value, list) else type(value)


def shapes(design):
    """Return, for each format, what its files are made of once all words are taken out."""
    handover, found = Handover(design, analyze(design)), {}
    for format in ("cumulus", "eos", "frr", "netplan", "nccl", "containerlab"):
        files = []
        for name, text_of in folder_files(ConfigurationWriter(handover, format)).items():
            text = text_of()
            assert all(line.isprintable() and line[-1:] != "\\" for line in text.split("\n"))
            if name.endswith((".yaml", ".yml")):
                # containerlab fills templates and variables in, even in comments.
                assert not re.search(r"\{\{|\$", text)
                files.append(shape(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))))
                continue
            commands = [x for x in text.split("\n") if not re.match(r" *(#|!(?!\$))", x)]
            files.append([re.sub(r"\w[\w./:-]*", "w", line, flags=re.ASCII) for line in commands])
        found[format] = sorted(files, key=repr)
    return found


plain_shapes = cache(lambda: shapes(plain_design()))


@settings(seeded, max_examples=3)
@given(WORDS, WORDS)
@example("".join(PIECES), '"\n- set: {}\n#')
def test_no_text_changes_the_shape_of_a_file(word, other):
    assert shapes(with_words(plain_design(), word, other)) == plain_shapes()


@settings(seeded, max_examples=60)
@given(st.lists(WORDS, max_size=8))
@example(["a/b", "a_b", "A_B", "a:b", "nul", "com1.x", ".", "..", "é", "e\u0301", "x" * 300] * 2)
def test_names_are_safe_and_distinct(words):
    names = dict(enumerate(words))
    for fitted, pattern, fold in (
        (safe_text.hostnames, r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?", str.casefold),
        (safe_text.linux_names, r"[A-Za-z0-9_-]{1,15}", str),
        (safe_text.file_stems, r"(?i)(?!(con|nul|com1)(\.|$)|[. -])[\w .+~-]{1,60}", str.casefold),
    ):
        given_names = list(fitted(names).values())
        assert len(set(map(fold, given_names))) == len(words)
        assert [name for name in given_names if not re.fullmatch(pattern, name)] == []
    for word in words:
        assert re.fullmatch(r"[^\"'\\$`#!{}]*", safe_text.plain_text(word))
        assert safe_text.plain_text(word).isprintable()


@pytest.mark.parametrize("name", ["leaf01", "dh2-IBL-07", "x" * 57])
def test_a_name_that_suits_is_kept(name):
    names = {1: f"{name}/", 2: name}
    assert safe_text.hostnames(names)[2] == safe_text.file_stems(names)[2] == name


def test_a_lab_binds_files_that_windows_can_hold():
    design = with_words(plain_design(), "CON", "aux")
    files = folder_files(ConfigurationWriter(Handover(design, analyze(design)), "containerlab"))
    nodes = yaml.safe_load(files["fabric.clab.yml"]())["topology"]["nodes"]
    assert {"con_.sh", "aux_.sh"} & {name.lower() for name in files}
    assert not {"con", "aux"} & {name.lower().partition(".")[0] for name in files}
    assert {bind.partition(":")[0] for one in nodes.values() for bind in one["binds"]} <= {*files}
