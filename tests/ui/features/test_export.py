import re

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from fabricdesigner.documents.labels.stock import read_stock
from fabricdesigner.documents.options import ExportOptions, LabelOptions, Scope
from fabricdesigner.ui.features.export import printing
from fabricdesigner.ui.features.export.dialog import ExportDialog
from fabricdesigner.ui.features.export.jobs import ExportResult
from fabricdesigner.ui.features.export.template_dialogs import ColumnsDialog, StockDialog
from fabricdesigner.ui.state.export_choices import remember_choices, remembered_choices
from tests.documents.reading import read_workbook
from tests.ui.user import CTRL, PATIENCE_MS


@pytest.fixture(autouse=True)
def own_templates(monkeypatch, tmp_path):
    monkeypatch.setenv("FABRICDESIGNER_TEMPLATES", str(tmp_path / "templates"))


def previewed(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.stale, timeout=PATIENCE_MS)
    picture = dialog.page_view.picture
    return [text.text for _, text in picture.texts] if picture else []


def choose(combo, key):
    combo.setCurrentIndex(combo.findData(key))


def test_the_preview_follows_the_choices_and_the_export_matches(pod, qtbot, pick, tmp_path):
    pod.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = pod.dialog(ExportDialog)
    choices = dialog.choices
    assert "Cover" in previewed(qtbot, dialog)
    choose(choices.place, "Rack A01")
    choose(choices.paper, "A4")
    choices.block["logo"].setText(str(tmp_path / "missing.png"))
    assert not previewed(qtbot, dialog)
    assert "missing.png" in dialog.problem.text()
    assert not dialog.go.isEnabled()
    choices.block["logo"].clear()
    assert "Scope: rack A01" in previewed(qtbot, dialog)
    pod.click(dialog.forward)
    assert "Index" in previewed(qtbot, dialog)

    choices.edit_columns.click()
    columns = dialog.findChild(ColumnsDialog)
    columns.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    columns.go.click()
    choose(choices.stock, "avery-l7651")
    choices.edit_stock.click()
    stock = dialog.findChild(StockDialog)
    stock.fields["width"].setValue(90)
    stock.go.click()
    assert "overlap" in stock.problem.text()
    stock.fields["width"].setValue(30)
    stock.go.click()
    assert read_stock(choices.options().labels.stock).width == 30
    previewed(qtbot, dialog)

    pages = dialog.page.count()
    pick(tmp_path)
    with qtbot.waitSignal(pod.exporter.finished, timeout=PATIENCE_MS) as export:
        pod.click(dialog.go)
    assert isinstance(export.args[0], ExportResult)
    written = PdfReader(tmp_path / "racks.pdf").pages
    assert (len(written), round(written[0].mediabox.width)) == (pages, 842)
    legs = read_workbook(tmp_path / "cables.xlsx")["Pull list"]
    assert {leg["A rack"] for leg in legs} == {"A01"}
    assert "Leg" not in legs[0]


def test_the_viewer_is_exported_for_a_scope(pod, qtbot, pick, tmp_path):
    pod.window.commands["viewer"].trigger()
    dialog = pod.dialog(ExportDialog)
    choose(dialog.choices.place, "Rack A01")
    assert "A01" in previewed(qtbot, dialog)
    assert dialog.choices.place.isVisible() and not dialog.choices.unpriced.isVisible()
    pick(tmp_path / "a01.html")
    with qtbot.waitSignal(pod.exporter.finished, timeout=PATIENCE_MS):
        pod.click(dialog.go)
    assert '"scope":"rack A01"' in (tmp_path / "a01.html").read_text(encoding="utf-8")


@pytest.mark.real_workers
def test_a_selection_narrows_an_export_only_when_asked(two_racks, qtbot):
    user, rack = two_racks, two_racks.ref("A01")
    user.click(*user.pixel(user.on_floor("A01")))
    user.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = user.dialog(ExportDialog)
    assert dialog.choices.options().scope == Scope()
    with qtbot.waitSignal(dialog._job.cancelled, timeout=PATIENCE_MS):
        dialog.reject()
    menu = user.window.commands.context_menu()
    next(one for one in menu.actions() if one.objectName() == "export_selection").trigger()
    assert user.dialog(ExportDialog).choices.options().scope == Scope(selection=(rack,))


def test_cable_flags_are_offered_first_and_ports_can_read_as_on_the_sheets(pod, qtbot):
    pod.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = pod.dialog(ExportDialog)
    choices = dialog.choices
    choose(choices.what, "labels")
    assert choices.stock.currentIndex() == 0
    assert read_stock(choices.options().labels.stock).use == "flag"
    assert "Unverified" in choices.stock_facts.text()
    assert any(re.search(r":\d+\.\d$", text) for text in previewed(qtbot, dialog))
    choices.ports_alike.setChecked(True)
    assert any(re.search(r":\d+/\d$", text) for text in previewed(qtbot, dialog))
    choices.edit_stock.click()
    dialog.findChild(StockDialog).go.click()
    own = read_stock(choices.options().labels.stock)
    assert own.name.startswith("My ") and own.flag_fold and own.unverified


def test_a_test_page_or_a_scope_is_not_remembered(user):
    labels = LabelOptions(qr=True, skip=9, test_page=True, kinds=("racks",))
    remember_choices(ExportOptions(scope=Scope(racks=("A01",)), paper="A4", labels=labels))
    assert remembered_choices() == ExportOptions(paper="A4", labels=LabelOptions(qr=True))


def test_printing_the_selected_rack(two_racks, qtbot, monkeypatch, tmp_path):
    def to_file(printer, parent, pages):
        printer.setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(printing, "ask", to_file)
    two_racks.document.select([two_racks.ref("A01")])
    two_racks.key(Qt.Key.Key_P, CTRL)
    dialog = two_racks.dialog(ExportDialog)
    previewed(qtbot, dialog)
    titles = [dialog.page.itemText(nth) for nth in range(dialog.page.count())]
    assert "R-0001  Rack A01" in titles
    assert "R-0002  Rack A02" not in titles
    with qtbot.waitSignal(two_racks.document.told, timeout=PATIENCE_MS):
        two_racks.click(dialog.go)
    pages = PdfReader(tmp_path / "printed.pdf").pages
    assert (len(pages), round(pages[0].mediabox.width)) == (len(titles), 1191)
    assert "gpu001" in pages[titles.index("R-0001  Rack A01")].extract_text()


def test_netbox_gets_the_chosen_site_and_the_notes_are_shown(pod, qtbot, pick, tmp_path):
    pod.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = pod.dialog(ExportDialog)
    choose(dialog.choices.what, "netbox")
    dialog.choices.netbox_locations.setChecked(True)
    dialog.choices.site.setText("Oslo")
    previewed(qtbot, dialog)
    pick(tmp_path)
    with qtbot.waitSignal(pod.exporter.finished, timeout=PATIENCE_MS):
        pod.click(dialog.go)
    assert list(tmp_path.rglob("4a-locations.csv"))
    assert "for an empty NetBox" in pod.dialog(QMessageBox).text()
    assert "Oslo,oslo" in (tmp_path / "1-sites.csv").read_text()


def test_a_request_for_quotation_is_written_for_the_chosen_supplier(pod, qtbot, pick, tmp_path):
    pod.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = pod.dialog(ExportDialog)
    choose(dialog.choices.what, "order")
    choose(dialog.choices.supplier, "NVIDIA")
    dialog.choices.request.setChecked(True)
    previewed(qtbot, dialog)
    pick(tmp_path / "request.xlsx")
    with qtbot.waitSignal(pod.exporter.finished, timeout=PATIENCE_MS):
        pod.click(dialog.go)
    book = load_workbook(tmp_path / "request.xlsx")
    assert book.sheetnames == ["Summary", "NVIDIA", "Exclusions", "Kit lists"]
    assert book["NVIDIA"]["A1"].value == "Request for quotation: NVIDIA"
    assert remembered_choices().prices


def test_configurations_are_previewed_as_text_and_exported_to_a_folder(
    pod, qtbot, pick, tmp_path, solved
):
    pod.document.load(solved("hybrid-256", "nodes.count=2")[0])
    own = tmp_path / "templates" / "configurations" / "hosts" / "names.txt.j2"
    own.parent.mkdir(parents=True)
    own.write_text("{{ device.hostname }}")
    pod.window.commands["export_configurations"].trigger()
    dialog = pod.dialog(ExportDialog)
    assert dialog.choices.format == "cumulus"

    def shown(format):
        choose(dialog.choices.what, format)
        previewed(qtbot, dialog)
        return dialog.text_view.toPlainText()

    assert shown("names") == "array01"
    assert shown("eos") == "" and not dialog.go.isEnabled()
    assert "does not run on" in dialog.problem.text()
    choose(dialog.choices.network, "storage")
    assert 'hostname: "storage-leaf01"' in shown("cumulus")
    assert dialog.text_view.isVisible() and not dialog.page_view.isVisible()
    pod.click(dialog.forward)
    text = shown("cumulus")
    assert dialog.summary.text() == "2 files"
    (folder := tmp_path / "switches").mkdir()
    pick(folder)
    with qtbot.waitSignal(pod.exporter.finished, timeout=PATIENCE_MS) as export:
        pod.click(dialog.go)
    assert [path.name for path in export.args[0].paths] == [
        f"storage-leaf0{n}.yaml" for n in (1, 2)
    ]
    assert (folder / "storage-leaf02.yaml").read_text() == text
    assert "default pools" in export.args[0].notes[0]


def test_a_tray_plan_is_previewed_with_its_signatures_and_no_approval_is_kept(pod, qtbot):
    pod.key(Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = pod.dialog(ExportDialog)
    for key, box in dialog.choices.sections.items():
        box.setChecked(key == "trays")
    for key in ("drawn_by", "approved_by"):
        dialog.choices.block[key].setText(f"{key} me")
    assert {"C-1", "drawn_by me", "approved_by me"} <= set(previewed(qtbot, dialog))
    remember_choices(dialog.choices.options())
    kept = remembered_choices().title_block
    assert (kept.drawn_by, kept.approved_by) == ("drawn_by me", "")


def test_an_order_shows_its_totals_and_a_format_with_no_preview_gets_a_small_dialog(pod, qtbot):
    total = f"{pod.solved().totals.cost:,.2f}"
    pod.window.commands["order"].trigger()
    dialog = pod.dialog(ExportDialog)
    assert {"NVIDIA", total} <= set(previewed(qtbot, dialog))
    dialog.choices.request.setChecked(True)
    texts = previewed(qtbot, dialog)
    assert "Request for quotation" in texts and total not in texts
    full = dialog.size()
    choose(dialog.choices.what, "dxf")
    assert dialog.preview.isHidden() and dialog.width() < 500 and dialog.height() < 200
    choose(dialog.choices.what, "order")
    assert dialog.size() == full
