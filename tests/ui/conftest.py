import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QDialog, QFileDialog

from fabricdesigner.model.edits.devices import add_device
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.model.edits.racks import add_rack
from fabricdesigner.model.objects.equipment import Mount
from fabricdesigner.ui.application import application
from fabricdesigner.ui.main_window import MainWindow
from fabricdesigner.ui.state import background, preferences
from tests.ui.in_process import WorkerInProcess
from tests.ui.user import User


@pytest.fixture(autouse=True)
def closed_windows_go():
    """Outside an event loop, Qt keeps deleted windows, and a change of theme restyles them all."""
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(qtbot, catalog, request, monkeypatch):
    """At the start page of a window that fills a small laptop's screen.

    Its solves and jobs run in the test's process, unless the test is marked `real_workers`.
    """
    if not request.node.get_closest_marker("real_workers"):
        monkeypatch.setattr(background, "Worker", WorkerInProcess)
    application()
    preferences.keep_in(None)
    window = MainWindow()
    window.add_workspace(catalog)
    window.resize(1366, 720)
    window.show()
    qtbot.waitExposed(window)
    yield User(qtbot, window)
    for dialog in window.findChildren(QDialog):
        dialog.close()
    window.stop_workers()
    window.document.load(empty_design(catalog))
    window.close()
    window.deleteLater()


@pytest.fixture
def two_racks(user, catalog):
    """A01 holds gpu001 at U1 and switch01 at U12; A02, beside it, is empty."""
    design = empty_design(catalog)
    for x in (0, 800):
        design = add_rack(design, catalog, "48u-800", x, 0)
    design = add_device(design, catalog, "dgx-h100", Mount(1, 0))
    user.document.load(add_device(design, catalog, "qm9700", Mount(1, 22, "rear")))
    user.tool("floor")
    return user


@pytest.fixture
def pod(user, solved):
    """Sixteen generated nodes."""
    user.document.load(
        solved("superpod-h100-1su", "nodes.count=16", "network.compute.managers=0")[0]
    )
    user.tool("floor")
    return user


@pytest.fixture
def pick(monkeypatch):
    """pick(path) stands in for the system's file chooser; pick("") cancels it."""

    def choose(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return choose
