"""Loads all that the start page does not need, in short steps between the user's events.

A thread would not do: it could not make widgets, and it would slow all that Python paints.
"""

import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from fabricdesigner.basics.memory import making_lasting_objects
from fabricdesigner.ui.given_design import GivenDesign
from fabricdesigner.ui.main_window import MainWindow

if TYPE_CHECKING:
    from fabricdesigner.catalog.catalog import Catalog

_TURN_S = 0.01  # no further step begins in a turn of the event loop that has lasted this long
_WAIT_MS = 20  # between looks at whether the user has closed a menu or the Open dialog
# An import cannot pause. So the workspace's modules load from the bottom up, each of these with
# the few that it brings. A test says when a step has grown too large, or brings nothing.
MODULES = (
    "basics.toml",
    "catalog.loading",
    "model.design",
    "storage.fabric_file",
    "jobs.messages",
    "ui.state.document",
    "ui.job_runner",
    "ui.shell.files",
    "ui.canvas.rack_layout",
    "ui.canvas.gestures.assemblies",
    "ui.canvas.views.canvas",
    "ui.canvas.schemes",
    "ui.canvas.views.floor",
    "ui.canvas.views.racks",
    "drawing.diagram.painting",
    "generator.dressing.rack_limits",
    "generator.placing.devices",
    "generator.placing.unplaced",
    "generator.wiring.new_host",
    "ui.canvas.views.topology",
    "analysis.bill.origins",
    "ui.panels.bill",
    "ui.panels.cables",
    "ui.panels.findings",
    "ui.shell.workspace",
    "ui.shell.frame",
    "analysis.addresses.planning",
    "analysis.analyze",
    "ui.features.editing.feature",
    "ui.feature_list",
)


class Loader(QObject):
    """Gives a window that is on screen its workspace, and then does what the user has asked for.

    If a step fails, it keeps the exception in `failure` and ends the event loop.
    """

    def __init__(
        self,
        window: MainWindow,
        catalog: "Callable[[], Catalog]",
        given: GivenDesign | None,
        log: Path,
    ) -> None:
        super().__init__()
        self.failure: Exception | None = None
        self._window, self._given, self._log = window, given, log
        self._steps = self._load(catalog)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._take_turn)
        self._timer.start()
        window.closed_early.connect(self._timer.stop)

    def _load(self, read_catalog: "Callable[[], Catalog]") -> Iterator[None]:
        for name in MODULES:
            import_module(f"fabricdesigner.{name}")
            yield
        from fabricdesigner.catalog.loading import read_shipped_in_steps

        yield from read_shipped_in_steps()
        catalog = read_catalog()
        yield
        self._opened = self._given.read() if self._given else None
        yield
        yield from self._window.build_workspace(catalog)

    def _take_turn(self) -> None:
        until = time.monotonic() + _TURN_S
        try:
            with making_lasting_objects():
                if any(time.monotonic() > until for _ in self._steps):
                    return
            if self._window.early.is_in_use:
                self._timer.setInterval(_WAIT_MS)
                return
            self._timer.stop()
            self._window.connect_workspace()
        except Exception as error:
            self._timer.stop()
            self.failure = error
            self._window.hide()
            self._window.deleteLater()
            QApplication.exit()
        else:
            self._begin()

    def _begin(self) -> None:
        """Open the given design, offer unsaved work, and do what was asked for during the load."""
        from fabricdesigner.ui.shell.unexpected_errors import ErrorReporter

        window = self._window
        sys.excepthook = ErrorReporter(window, window.document, self._log).report
        if self._opened:
            window.document.load(*self._opened)
            self._opened = None  # or it would stay in memory after another design is opened
        # The offer comes first, so that what was asked for cannot replace recovered work unasked.
        if window.autosave:
            window.autosave.offer()
        window.early.replay(window.commands)
