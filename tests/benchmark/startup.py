"""How long a new process takes to show its window."""

import os
import subprocess
import sys
import tempfile

from tests.benchmark.core import best_ms

EMPTY = """
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([])
window = QMainWindow()
window.show()
app.processEvents()
import os; os._exit(0)
"""
# The real command, stopped once the start page is painted and the rest would load.
SHOWN = """
import os
from fabricdesigner.catalog import loading
loading.read_catalog = lambda: os._exit(0)
from fabricdesigner.cli import main
main([])
"""
# And where its event loop would take over.
READY = """
import os
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda *_: (QApplication.processEvents(), os._exit(0))
from fabricdesigner.cli import main
main([])
"""


def measure():
    with tempfile.TemporaryDirectory() as state:
        return _measure(state)


def _measure(state):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "FABRICDESIGNER_STATE": state}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # users do not compile at each start

    def started_ms(*arguments):
        command = [sys.executable, *arguments]
        return best_ms(
            lambda: subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL),
            5,
        )

    return {
        "an empty PySide6 window": started_ms("-c", EMPTY),
        "our window, showing the start page": started_ms("-c", SHOWN),
        "our window, answering clicks": started_ms("-c", READY),
        "--help": started_ms("-m", "fabricdesigner", "--help"),
    }
