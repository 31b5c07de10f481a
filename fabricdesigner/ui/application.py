"""Starting Qt, and keeping it alive through an unexpected exception."""

import signal
import sys
import traceback
from functools import cache
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from fabricdesigner.basics import bundled
from fabricdesigner.basics.version import VERSION
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.design import Design
from fabricdesigner.ui import theme
from fabricdesigner.ui.main_window import MainWindow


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
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.apply(theme.DARK if dark else theme.LIGHT)
    return app


def run(design: Design | None, path: Path | None, catalog: Catalog) -> int:
    app = application()
    window = MainWindow(catalog)
    if design is not None:
        window.document.load(design, path)
    room = window.screen().availableSize()
    if room.width() < 1500 or room.height() < 900:
        window.showMaximized()
    else:
        window.show()

    def survive(kind: type[BaseException], error: BaseException, at: TracebackType | None) -> None:
        if sys.stderr:
            traceback.print_exception(kind, error, at)
        # Not a dialog: an exception while painting would open one for every frame.
        window.document.refused.emit(
            f"Something went wrong ({kind.__name__}: {error}). Your design is as it was."
        )

    sys.excepthook = survive
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python never sees Ctrl+C inside Qt's loop
    return app.exec()
