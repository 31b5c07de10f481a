"""Users' own templates, and the sandbox that they run in."""

import re
from pathlib import Path

import pytest

from fabricdesigner import FabricError
from fabricdesigner.documents.configurations.variables import TemplateValue
from tests.documents.configurations.designs import UNNUMBERED, exported, header_of, two_tiers

MANUAL = Path(__file__).parents[3] / "docs" / "configurations.md"


def test_the_manual_explains_every_field():
    page = MANUAL.read_text(encoding="utf-8")
    fields = [name for kind in TemplateValue.__subclasses__() for name in kind.__struct_fields__]
    assert len(fields) > 50 and [name for name in fields if f"`{name}`" not in page] == []


def test_the_manuals_examples_add_to_a_format_and_make_one(own_templates):
    design = two_tiers(UNNUMBERED)
    shipped = exported(design, "frr").texts["leaf01.conf"]
    adding, new = re.findall(r"```jinja\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    own_templates("switches/frr.conf.j2", adding)
    own_templates("switches/ports.csv.j2", new)
    text = exported(design, "frr").texts["leaf01.conf"]
    assert text.endswith(shipped.partition("frr defaults")[2] + "log syslog informational\n")
    assert "your own template, which was checked against nothing" in header_of(text)
    assert "log syslog" in exported(design, "containerlab").texts["leaf01.frr.conf"]
    texts, notes = exported(design, "Ports")
    assert list(texts) == ["leaf01.csv", "leaf02.csv"]
    assert texts["leaf01.csv"].splitlines()[0] == "swp1s0,gpu001,172.16.0.1/31"
    assert "Left out spine01.csv and spine02.csv" in notes


def test_an_own_part_of_a_shipped_template_ends_its_claim_to_be_checked(own_templates):
    own_templates("parts/nccl.j2", "{{ lead }}NCCL_DEBUG=INFO\n")
    for text in exported(two_tiers(UNNUMBERED), "netplan").texts.values():
        assert "NCCL_DEBUG=INFO" in text and "checked against nothing" in header_of(text)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% for port in %}", "Expected an expression"),
        ("{{ device.hostnme }}", "no field 'hostnme'; did you mean 'hostname'"),
        ("{{ devise }}", "'devise' is undefined"),
        ("{{ device.asn | nothing }}", "No filter named 'nothing'"),
        ("{{ device.asn + device.name }}", "unsupported operand"),
        ("{{ device.__class__.__mro__ }}", "is unsafe"),
        ("{{ device['__class__'].mro() }}", "is unsafe"),
        ("{{ device.ports.clear() }}", "is unsafe"),
        ("{{ range(10**9) | list }}", "Range too big"),
        ("{% include '../outside.txt' %}", "there is no template '../outside.txt'"),
        ("{% include 'switches/own.txt.j2' %}", "includes or extends itself"),
    ],
)
def test_an_error_names_the_file_and_the_line(own_templates, line, cause):
    own_templates("../outside.txt", "not a template")
    path = own_templates("switches/own.txt.j2", f"first\n{{{{ device.name }}}}\n{line}\n")
    with pytest.raises(FabricError, match=cause) as refusal:
        exported(two_tiers(UNNUMBERED), "own")
    assert (refusal.value.file, refusal.value.place) == (str(path), "line 3")


def test_half_of_a_character_is_refused(own_templates):
    own_templates("switches/own.txt.j2", "{{ '\\ud800' }}")
    with pytest.raises(FabricError, match=r"own\.txt\.j2: it gives '\\ud800', which is only half"):
        exported(two_tiers(UNNUMBERED), "own")


def test_an_error_in_a_part_names_the_part(own_templates):
    path = own_templates("parts/linux_switch.j2", "\n{{ device.nothing }}\n")
    with pytest.raises(FabricError) as refusal:
        exported(two_tiers(UNNUMBERED), "frr")
    assert (refusal.value.file, refusal.value.place) == (str(path), "line 2")
