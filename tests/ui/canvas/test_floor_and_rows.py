import pytest
from msgspec.structs import replace
from PySide6.QtGui import QPainter

from fabricdesigner.model.rows.grouping import rows_of
from fabricdesigner.ui.canvas.painting import lettering
from fabricdesigner.ui.canvas.painting.scale_bar import scale_bar
from fabricdesigner.ui.canvas.rack_layout import ElevationLayout
from fabricdesigner.ui.panels.equipment_tables import DevicesPanel
from tests.long_names import site_design


@pytest.fixture
def written(monkeypatch):
    """written(view, zoom) gives all that a view writes large enough to read, run together."""

    def paint(view, zoom):
        found = []

        def write(painter, texts, scale, *_):
            found.extend(one.words for one in texts if one.height * scale >= 4.8)

        monkeypatch.setattr(lettering, "_write", write)
        view.look(view.bounds().center(), zoom)
        image = view.grab()
        with QPainter(image) as painter:
            while view.paint_layers(painter, view.bounds()):
                found.clear()
        return "".join(found)

    return paint


@pytest.mark.parametrize("kind", ["middle", "first"])
def test_all_views_write_long_names_whole(user, solved, written, kind):
    design = site_design(solved, kind)[0]
    user.document.load(design)
    user.tool("floor")
    floor = written(user.view, 0.2)
    user.tool("racks")
    leaf = next(one for one in design.devices.values() if one.role == "leaf")
    assert leaf.name in written(user.view, 0.2)
    racks = written(user.view, 0.6)
    assert all(one.name in floor and one.name in racks for one in design.racks.values())
    assert all(one.name in racks for one in design.devices.values())
    user.tool("topology")
    topology = written(user.view, 1.2)
    assert all(design.devices[key].name in topology for key in user.view.diagram.cells)
    assert not set("…~") & set(floor + racks + topology)


def test_the_palette_writes_long_names_whole(user, solved, catalog, monkeypatch):
    names = ["LON02-DH2-PROD-GPU-NODE-TYPE-A", "LON02DH2PRODGPUNODEWWWWWWTYPEB"]
    models = {x: replace(catalog.devices["dgx-h100"], key=x, name=x) for x in names}
    user.document.load(site_design(solved, "first")[0])
    user.document.catalog = replace(catalog, devices=catalog.devices | models)
    tree, painted = user.space.equipment.tree, {}
    tree.reload()
    tree.set_filter("LON02")
    tree.setFixedWidth(200)

    def draw(painter, area, flags, text):
        needed = painter.fontMetrics().boundingRect(area, flags, text)
        painted[text] = area.contains(needed) and tree.viewport().rect().contains(needed)

    with monkeypatch.context() as patched:
        patched.setattr(QPainter, "drawText", draw)
        tree.grab()
    assert all(painted[name] for name in names)


@pytest.mark.parametrize(
    ("face", "first", "second"), [("rear", "A01", "filler"), ("front", "A08", "B01")]
)
def test_a_row_stands_as_seen_from_its_aisle_with_its_empty_places(solved, face, first, second):
    design = solved("two-pods")[0]  # row A faces north, and row B south
    layout = ElevationLayout(design, [face])
    places = [(design.racks[key].name, box) for (key, _), box in layout.boxes.items()]
    places += [("filler", box) for box in layout.positions.values()]
    leftmost = sorted((box.bottom(), name) for name, box in places if box.left() == 0)
    assert [name for _, name in leftmost] == [first, second] and len(places) == 17


def test_switches_are_named_at_any_zoom(pod, written):
    pod.tool("racks")
    for zoom in (0.025, 0.035, 0.05, 0.08, 0.15, 0.2, 0.3):
        assert "leaf01" in written(pod.view, zoom), zoom


def test_each_real_row_is_one_line_with_a_caption(solved):
    design = solved("superpod-h100-4su")[0]
    layout, rows = ElevationLayout(design, ["front", "rear"]), rows_of(design)
    assert [one.text for one in layout.captions] == [
        "Row A, front and rear",
        "Row B, front and rear",
    ]
    lines = [{layout.boxes[rack.id, "rear"].bottom() for rack in row.racks} for row in rows]
    assert [len(one) for one in lines] == [1, 1] and lines[0] != lines[1]


def test_the_floor_has_a_legend_that_selects_and_hides_no_rack(pod):
    view = pod.view
    view.fit()
    assert not view.mapFromScene(view.bounds()).boundingRect().intersects(view.legend.geometry())
    lines = [one.text for one in view.legend.entries]
    assert {"Typical power (the kW shown)", "Width of a tray"} <= set(lines)
    nth = lines.index("GPU node racks (4)")
    pod.click(view.legend, view.legend.line(nth).center())
    assert len(pod.document.selected_ids("rack")) == 4


def test_the_scale_is_a_round_length():
    assert scale_bar(0.04, in_feet=False) == (80, "2 m")
    assert scale_bar(0.04, in_feet=True) == (pytest.approx(121.92), "10 ft")


def test_a_table_widens_for_long_names(user, solved, qtbot):
    design = site_design(solved, "start")[0]
    user.document.load(design)
    qtbot.addWidget(panel := DevicesPanel(user.document, "Devices"))
    panel.show()
    panel.grab()
    name = next(iter(design.racks.values())).name
    wide = panel.table.fontMetrics().horizontalAdvance(name)
    assert min(panel.table.columnWidth(0), panel.table.columnWidth(2)) > wide
