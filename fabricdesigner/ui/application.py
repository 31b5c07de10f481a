"""Starting Qt, and keeping it alive through an unexpected exception."""

import os
import signal
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFont, QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from fabricdesigner.basics import bundled
from fabricdesigner.basics.version import VERSION
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.design import Design
from fabricdesigner.ui import preferences, theme
from fabricdesigner.ui.desktop import follow_theme
from fabricdesigner.ui.main_window import MainWindow
from fabricdesigner.ui.safety.mishaps import Mishaps

FOLDER_VARIABLE = "FABRICDESIGNER_STATE"  # for settings, recovery copies and the log


@cache
def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("Fabric Designer")
    app.setApplicationVersion(VERSION)
    app.setWindowIcon(QIcon(str(bundled.resource("icons", "app.svg"))))
    app.setStyle("Fusion")
    for path in sorted(bundled.resource("fonts").glob("DejaVu*.ttf")):
        QFontDatabase.addApplicationFont(str(path))
    font = QFont(theme.FONT)
    font.setPixelSize(12)
    app.setFont(font)
    follow_theme()
    app.styleHints().colorSchemeChanged.connect(lambda _: follow_theme())
    return app


def run(design: Design | None, path: Path | None, catalog: Catalog) -> int:
    folder = Path(os.environ.get(FOLDER_VARIABLE) or user_state_path("fabricdesigner", False))
    preferences.keep_in(folder)
    app = application()
    window = MainWindow(catalog)
    sys.excepthook = Mishaps(window, window.document, folder / "errors.log").report
    if design is not None:
        window.document.load(design, path)
    room = window.screen().availableSize()
    if not window.placed and (room.width() < 1500 or room.height() < 900):
        window.showMaximized()
    else:
        window.show()
    if window.autosave:
        QTimer.singleShot(0, window.autosave.offer)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python never sees Ctrl+C inside Qt's loop
    return app.exec()
