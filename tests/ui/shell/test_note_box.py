from PySide6.QtWidgets import QFileDialog, QMessageBox, QPlainTextEdit

from fabricdesigner.basics.notes import give_note
from fabricdesigner.ui.features.imports.dialog import ImportDialog
from fabricdesigner.ui.widgets import prompts
from tests.ui.user import PATIENCE_MS

BLUEPRINT = """name = "Zürich"
nodes = { model = "dgx-h100", count = 1 }
network.compute.switch = "qm9700"
"""
SHEET = "From device,From port,To device,To port\nZürich-1,swp1,gpu1,eth0\n"


def shown(user, kind=QMessageBox):
    def visible():
        return [one for one in user.window.findChildren(kind) if one.isVisible()]

    user.qtbot.waitUntil(lambda: bool(visible()), timeout=PATIENCE_MS)
    return visible()


def test_each_opening_of_a_blueprint_names_its_code_page(user, tmp_path):
    (tmp_path / "site.toml").write_text(BLUEPRINT, "cp1252")
    for _ in range(2):
        user.window.files.open_path(tmp_path / "site.toml")
        [box] = shown(user)
        assert "site.toml is not Unicode, so it was read as Windows-1252" in box.text()
        box.close()
        user.document.history.mark_saved()


def test_a_job_passes_its_note_to_the_window_once(user, tmp_path, monkeypatch):
    (tmp_path / "cables.csv").write_text(SHEET, "cp1252")
    chosen = [str(tmp_path / "cables.csv")], ""
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: chosen)
    user.window.commands["import"].trigger()
    user.qtbot.waitUntil(lambda: not user.window.jobs.busy, timeout=PATIENCE_MS)
    [box] = shown(user)
    assert box.text().count("cables.csv is not Unicode") == 1


def test_many_notes_are_all_listed(user):
    for nth in range(30):
        give_note(f"Note {nth}.")
    [listing] = shown(user, QPlainTextEdit)
    assert listing.toPlainText().count("Note") == 30


def notes_shown(monkeypatch):
    boxes = []
    monkeypatch.setattr(prompts, "show_notes", lambda *given: boxes.append(given[-1]))
    return boxes


def test_each_import_gives_its_note_but_its_preview_does_not_repeat_it(user, tmp_path, monkeypatch):
    def settle():
        user.qtbot.waitUntil(lambda: not user.window.jobs.busy, timeout=PATIENCE_MS)
        user.qtbot.wait(5)

    (tmp_path / "cables.csv").write_text(SHEET, "cp1252")
    chosen = [str(tmp_path / "cables.csv")], ""
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: chosen)
    boxes = notes_shown(monkeypatch)
    for count in (1, 2):
        user.click(user.window.start_page.cards["import"])
        dialog = user.dialog(ImportDialog)
        settle()
        dialog.read(None)
        settle()
        assert len(boxes) == count and "cables.csv is not Unicode" in boxes[-1][0]
        dialog.reject()


def noting_job() -> None:
    give_note("Guessed.")


def test_only_a_job_that_the_window_repeats_holds_its_notes_back(user, monkeypatch):
    boxes, jobs = notes_shown(monkeypatch), user.window.jobs
    for start, count in ((jobs.run, 1), (jobs.run, 2), (jobs.refresh, 3), (jobs.refresh, 3)):
        start("Noting", noting_job)
        user.qtbot.waitUntil(lambda: not jobs.busy, timeout=PATIENCE_MS)
        user.qtbot.wait(5)
        assert boxes == [["Guessed."]] * count
