"""Growth into the free positions of two given rows."""

import pytest

from fabricdesigner import analyze, generate, read_blueprint
from fabricdesigner.generator.update.apply import update
from fabricdesigner.storage.blueprints import changed
from tests.helpers import named

HALL = """
pod.a = { model = "hgx-8xbf3", count = 16 }
pod.b = { model = "xe9680", count = 8 }
storage.count = 2
network.compute.switch = "sn5610"
network.storage.switch = "sn5610"
network.oob.switch = "sn2201"
power = {}

[hall.DH2]
width_m = 10.4
depth_m = 6
obstacle = [{ kind = "column", x_m = 3.3, y_m = 1.8, width_m = 0.6, depth_m = 0.6 }]

[hall.DH2.row.A]
x_m = 1.2
y_m = 1.2
positions = 10
rack_kw = 45
use = { compute = [1, 2, 3, 4, 7, 8, 9], network = [5, 6], storage = [10] }

[hall.DH2.row.B]
x_m = 1.2
y_m = 3.6
positions = 10
facing = "south"
rack_kw = 30
use = { compute = [1, 2, 3, 4, 7, 8, 9], network = [5, 6], storage = [10] }
"""


@pytest.fixture(scope="module")
def designs(catalog, tmp_path_factory):
    path = tmp_path_factory.mktemp("hall") / "hall.toml"
    path.write_text(HALL, encoding="utf-8")
    design = generate(read_blueprint(path), catalog)
    return design, update(design, changed(design.blueprint, ["pod.b.count=12"]), catalog).design


def test_no_rack_is_bought_for_a_switch_whose_planned_neighbours_stand_elsewhere(designs):
    design, grown = designs
    assert named(grown, "oob-leaf03").mount.rack in design.racks
    added = [rack.use for key, rack in grown.racks.items() if key not in design.racks]
    assert added == ["compute"] * 2 and analyze(grown).errors == []


def test_a_rows_tray_goes_on_over_an_empty_position(designs):
    design, grown = designs
    last, new = named(design, "B05"), named(grown, "B07")
    assert not any(rack.name == "B06" for rack in grown.racks.values())
    along = [one for one in grown.trays.values() if one.y1_mm == one.y2_mm > 3600]
    for x_mm in range(last.x_mm, new.x_mm, 100):
        assert any(one.x1_mm <= x_mm <= one.x2_mm for one in along)
