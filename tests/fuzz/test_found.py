"""Inputs that once got past a reader and crashed what came after it."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from fabricdesigner import FabricError, analyze, read_catalog
from fabricdesigner.generator.update.apply import update
from fabricdesigner.storage.blueprints import changed
from tests.fuzz.imports import OTHER_FILES
from tests.fuzz.own_files import OWN_FILES
from tests.fuzz.site_files import SITE_FILES
from tests.helpers import cluster

TARGETS = OWN_FILES | OTHER_FILES | SITE_FILES
NICS = '[device.dgx-h100]\nnics = [{{cage = "OSFP1"}}, {{cage = "OSFP2", {}}}]'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[assembly.GENERIC-DAC-QSFP28]\nprotocols = []", "protocols: must not be empty"),
        ("[module.MMA4Z00-NS]\nprotocols = []", "protocols: must not be empty"),
        ('[module.MMA4Z00-NS]\nsignals = ["4x."]', "must be lanes and Gb/s"),
        ("[rack.48u-800]\nsupply_w = 1000000000", "supply_w: .* at most 1,000,000"),
        (NICS.format("lane = 1000000"), r"nics\[2\]: its lanes run past the end"),
        (NICS.format("lanes = 2"), r"nics\[2\]: its lanes do not make the same ports"),
        (NICS.format("lane = 1"), r"nics\[2\]: its lanes do not make the same ports"),
        ('[rack.gb200-nvl72]\ncontents = [{model = "dgx-h100", units = []}]', "must not be empty"),
        (f'[device.qm9700]\nname = "{"w" * 3000}"', "name: holds more than 400 characters"),
    ],
    ids=lambda value: value[:40],
)
def test_a_catalog_that_cannot_be_used_is_refused(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(FabricError, match=message):
        read_catalog(tmp_path / "a.toml")


def test_a_linked_device_is_never_taken_for_an_idle_panel(catalog):
    design = cluster("dgx-h100", 2, "qm9700", 'cabling.structured=["leaf-spine"]')
    marked = [replace(one, by_rule=True) for one in design.devices.values()]
    design = design.with_changed("device", marked)
    linked = {key for key, links in design.device_links.items() if links}
    after = update(design, changed(design.blueprint, ["nodes.count=3"]), catalog).design
    assert linked and linked <= after.devices.keys() and not analyze(after).errors


@pytest.mark.parametrize("name", TARGETS)
def test_a_changed_file_is_refused_or_works(name, monkeypatch):
    monkeypatch.setattr("tests.fuzz.own_files.write_documents", lambda *_: None)  # too slow here
    dice, accepted = random.Random(1), []
    for _ in range(tries := 30 if name in OTHER_FILES else 12):
        with suppress(FabricError):
            accepted.append(TARGETS[name](dice.randbytes(9), []))
    assert 0 < len(accepted) < tries
