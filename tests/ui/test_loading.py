"""What the window does with the user's input while its workspace is still loading."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from fabricdesigner import save
from fabricdesigner.storage import recovery
from fabricdesigner.ui.application import application
from fabricdesigner.ui.features.blueprint.dialogs import NewDesignDialog
from fabricdesigner.ui.features.manual.window import ManualWindow
from fabricdesigner.ui.loader import Loader
from fabricdesigner.ui.main_window import MainWindow
from fabricdesigner.ui.state import background, preferences
from fabricdesigner.ui.widgets import prompts
from tests.ui.in_process import WorkerInProcess

_PATIENCE_MS = 60_000


@pytest.fixture
def window(qtbot, monkeypatch, tmp_path):
    """On screen, with no workspace yet."""
    monkeypatch.setattr(background, "Worker", WorkerInProcess)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    application()
    preferences.keep_in(tmp_path)
    window = MainWindow()
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    for dialog in window.findChildren(QDialog):
        dialog.close()
    monkeypatch.setattr(prompts, "ask", lambda *_: "Discard")
    window.close()
    window.deleteLater()
    preferences.keep_in(None)


@pytest.fixture
def load(qtbot, window, catalog, tmp_path):
    """load() starts the load, and runs the event loop until `until` is true or all is loaded."""
    loaders = []

    def run(until=lambda: window.has_workspace):
        if not loaders:
            loaders.append(Loader(window, lambda: catalog, None, tmp_path / "log"))
        qtbot.waitUntil(until, timeout=_PATIENCE_MS)

    return run


def test_an_early_click_is_acknowledged_and_the_last_choice_opens(qtbot, window, load):
    cards, notice = window.start_page.cards, window.early.notice
    qtbot.mouseClick(cards["empty"], Qt.MouseButton.LeftButton)
    assert (notice.isVisible(), notice.text()) == (True, "Opening an empty floor…")
    load(until=lambda: hasattr(window, "document"))
    qtbot.mouseClick(cards["basepod-h200"], Qt.MouseButton.LeftButton)
    name = cards["basepod-h200"].accessibleName()
    assert (window.has_workspace, notice.text()) == (False, f"Opening {name}…")
    load()
    assert (window.editing, window.document.design.name, notice.isVisible()) == (True, name, False)


def test_early_shortcuts_run_and_an_open_menu_gives_way_to_the_real_one(qtbot, window, load):
    def menus():
        return {one.text(): one.menu() for one in window.menuBar().actions()}

    def entries():
        return {(one.text(), one.shortcut().toString()) for one in menus()["&File"].actions()}

    titles, early = list(menus()), entries()
    qtbot.keyClick(window, Qt.Key.Key_F1)
    window.menuBar().setActiveAction(menus()["&View"].menuAction())
    load(until=lambda: hasattr(window, "frame"))
    window.early.replay = lambda commands, replay=window.early.replay: (
        shown.append(QApplication.activePopupWidget()),
        shown[0].hide(),
        replay(commands),
    )
    shown = []
    load()
    assert shown == [window.commands.submenu("View")]
    assert window.findChild(ManualWindow).close()
    assert list(menus()) == titles
    assert early < entries()


def test_new_design_by_its_early_shortcut_opens_one_dialog(qtbot, window, load):
    qtbot.keyClick(window, Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    assert window.early.notice.text() == "Opening a new design…"
    load()
    assert len(window.findChildren(NewDesignDialog)) == 1


def test_the_load_goes_on_behind_the_open_dialog_and_spares_recovered_work(
    qtbot, window, load, solved, monkeypatch, tmp_path
):
    design = solved("superpod-h100-1su", "nodes.count=16", "network.compute.managers=0")[0]
    save(design, tmp_path / "other.fabric")
    (tmp_path / "recovery").mkdir()
    recovery.keep(design, None, tmp_path / "recovery" / "crashed.fabric")
    asked = []

    def choose(*_):
        load(until=lambda: hasattr(window, "frame") and window.commands["save"].text() != "")
        qtbot.wait(50)
        assert not (window.has_workspace or asked)
        return str(tmp_path / "other.fabric"), ""

    def answer(parent, title, question, answers):
        asked.append(title)
        return "Recover" if title == "Recover" else None

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    monkeypatch.setattr(prompts, "ask", answer)
    qtbot.mouseClick(window.start_page.cards["open"], Qt.MouseButton.LeftButton)
    assert window.early.notice.text() == "Opening other.fabric…"
    load()
    assert asked == ["Recover", "Unsaved changes"]
    assert (window.document.path, window.document.history.dirty) == (None, True)


_COUNT_MODULES = """
import importlib, json, sys
import fabricdesigner.ui.application
from fabricdesigner.ui.loader import MODULES

def own():
    return sum(name.startswith("fabricdesigner.") for name in sys.modules)

brought = {}
for name in MODULES:
    before = own()
    importlib.import_module(f"fabricdesigner.{name}")
    brought[name] = own() - before
print(json.dumps(brought))
"""


def test_each_step_of_the_load_brings_some_modules_but_not_too_many():
    """Take a name that brings none out of MODULES. Put another before one that brings too many."""
    brought = json.loads(subprocess.check_output([sys.executable, "-c", _COUNT_MODULES]))
    assert list(brought)[-1] == "ui.feature_list"
    assert {name: count for name, count in brought.items() if not 0 < count <= 80} == {}
