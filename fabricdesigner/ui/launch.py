"""The ways into the window. Qt is imported only once it is known to start."""

import os
from pathlib import Path

from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.model.design import Design
from fabricdesigner.ui.display import check_display


def open_window(design: Design | None, path: Path | None, catalog: Catalog) -> int:
    """Show a design, or the start page, until the user closes the window."""
    check_display()
    from fabricdesigner.ui.application import run

    return run(design, path, catalog)


def self_test(catalog: Catalog) -> int:
    """Edit, solve and export in a window that nobody sees."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    check_display()
    from fabricdesigner.ui.self_test import run

    print(run(catalog))
    return 0
