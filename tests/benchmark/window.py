"""How quickly the window paints and edits, and how long it ever stalls while solving."""

import os
from itertools import pairwise
from statistics import median
from time import perf_counter

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QPointF, Qt, QTimer

from fabricdesigner import read_catalog
from fabricdesigner.model.edits.racks import move_racks
from fabricdesigner.ui.application import application
from fabricdesigner.ui.main_window import MainWindow
from fabricdesigner.ui.self_test import wait_until

FRAMES = 15
CLOSE_UP = {"floor": 0.05, "racks": 0.5, "topology": 3}


def measure(design) -> dict[str, float]:
    """Milliseconds, by what was timed. A frame is the median of several while panning."""
    app = application()
    window = MainWindow(read_catalog())
    try:
        window.resize(1600, 900)
        window.show()
        window.document.load(design)
        _solved(window)
        times = {}
        for name, view in window.workspace.views.items():
            window.workspace.show_view(view)
            app.processEvents()
            times[f"frame, {name}"] = _frame(view)
            view.look(view.centre, CLOSE_UP[name])
            times[f"frame, {name}, zoomed in"] = _frame(view)
            view.fit()
        window.workspace.show_view(window.workspace.floor)
        app.processEvents()
        return times | _edit(window)
    finally:
        window.solver.close()
        window.hide()
        window.deleteLater()


def _solved(window):
    document = window.document
    wait_until(lambda: not document.stale or document.failure, "solving")
    assert not document.failure, document.failure


def _frame(view):
    times = []
    for _ in range(FRAMES):
        start = perf_counter()
        view.pan_by(QPointF(2, 1))
        view.viewport().repaint()
        times.append(perf_counter() - start)
    return 1000 * median(times)


def _edit(window):
    rack = min(window.document.design.racks.values(), key=lambda rack: rack.x_mm)
    start = perf_counter()
    window.document.edit("Move", lambda d: move_racks(d, {rack.id: (rack.x_mm - 2000, rack.y_mm)}))
    window.workspace.view.viewport().repaint()
    ticks = [perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(perf_counter()))
    timer.start()
    _solved(window)
    # The gap in which the panels paint the new figures counts too.
    arrived = len(ticks)
    wait_until(lambda: len(ticks) > arrived + 20, "painting")
    timer.stop()
    return {
        "moving a rack, until it shows": 1000 * (ticks[0] - start),
        "longest event-loop gap while solving": 1000 * max(b - a for a, b in pairwise(ticks)),
    }
