"""Remake the pictures of the window in docs/images. Run it with the project's own Python.

With arguments, it makes only the pictures of those names, such as `wire`.
"""

import contextlib
import csv
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pypdfium2 as pdfium
from PIL import Image
from PySide6.QtWidgets import QDialog, QWidget

import fabricdesigner as fd
from fabricdesigner import cli
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.ui.application import application
from fabricdesigner.ui.features.blueprint.dialogs import NewDesignDialog
from fabricdesigner.ui.features.export.dialog import ExportDialog
from fabricdesigner.ui.features.quotes.panel import QuotesPanel
from fabricdesigner.ui.features.quotes.read_dialog import QuoteDialog
from fabricdesigner.ui.features.wire.dialog import WireDialog
from fabricdesigner.ui.main_window import MainWindow
from fabricdesigner.ui.self_test import wait_until
from fabricdesigner.ui.widgets import theme

DOCS = Path(__file__).resolve().parent.parent / "docs"
IMAGES = DOCS / "images"

Kind = TypeVar("Kind", bound=QDialog)


def template(name: str, *settings: str) -> Design:
    return fd.generate(fd.read_blueprint(name, settings))


def show(window: MainWindow, design: Design, view: str) -> None:
    window.document.load(design)
    window.commands[view].trigger()
    wait_until(lambda: not window.document.stale, "solving")


def open_dialog(window: MainWindow, command: str, kind: type[Kind]) -> Kind:
    window.commands[command].trigger()
    return next(one for one in window.findChildren(kind) if one.isVisible())


def topology(window: MainWindow) -> QWidget:
    show(window, template("superpod-h100-4su"), "topology")
    return window


def racks(window: MainWindow) -> QWidget:
    """Show a leaf's shortest link to a node, with the reason for its cable."""
    show(window, template("superpod-h100-1su"), "racks")
    design, view = window.document.design, window.workspace.racks
    leaf = next(one for one in design.devices.values() if one.role == "leaf" and one.mount)
    assert leaf.mount
    middle = view.elevations.rack_boxes(leaf.mount.rack)[0]
    view.frame(middle.adjusted(-1000, -250, 700, -1100))
    at = view.elevations.device_boxes(leaf)[0].center()

    def distance(link_id: int) -> float:
        far = design.devices[design.links[link_id].a.device]
        return (view.elevations.device_boxes(far)[0].center() - at).manhattanLength()

    down = [link.id for link in design.device_links[leaf.id] if link.z.device == leaf.id]
    window.document.select([Ref("link", min(down, key=distance))])
    return window


def new_design(window: MainWindow) -> QWidget:
    dialog = open_dialog(window, "new", NewDesignDialog)
    dialog.form.pods.forms[0].type_in("count", "128")
    dialog.form.pods.forms[0].type_in("grow_to", "160")
    dialog.check()
    return dialog


def wire(window: MainWindow) -> QWidget:
    design = fd.empty_design("Lab")
    for n in range(5):
        design = fd.edit.add_rack(design, f"A0{n + 1}", "48u-800", 0.8 * n, 2.0)
    for n in range(16):
        design = fd.edit.add_device(design, f"gpu{n + 1:03}", "dgx-h100", f"A0{n // 4 + 2}")
    for n in range(10):
        design = fd.edit.add_device(design, f"switch{n + 1:02}", "qm9700", "A01")
    show(window, design, "racks")
    dialog = open_dialog(window, "wire", WireDialog)
    wait_until(dialog.go.isEnabled, "wiring")
    return dialog


def room(window: MainWindow) -> QWidget:
    """Show the blueprint of the page about fitting a room."""
    page = (DOCS / "fit-a-room.md").read_text(encoding="utf-8")
    Path("room.toml").write_text(page.split("```toml\n")[1].split("```")[0], encoding="utf-8")
    show(window, template("room.toml"), "floor")
    return window


def quote(window: MainWindow) -> QWidget:
    """Check a made-up quote that lacks one cable, and has too few of another."""
    design = template("superpod-h100-1su")
    show(window, design, "floor")
    bill = fd.analyze(design).bill
    short, lacking = [one for one in bill if one.kind == "cable" and one.unit_price][-2:]
    counts = {one.part: one.quantity + one.spares for one in bill}
    counts[short.part] = short.quantity // 2
    rows = [[one.part, counts[one.part], one.unit_price] for one in bill if one is not lacking]
    with Path("acme.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Part", "Quantity", "Unit price"], *rows])
    window.files.choose_sheet = lambda: Path("acme.csv")  # type: ignore[method-assign]
    dialog = open_dialog(window, "check_quote", QuoteDialog)
    wait_until(lambda: dialog.go.isEnabled() or dialog.problem.text(), "reading the quote")
    assert dialog.go.isEnabled(), dialog.problem.text()
    dialog.go.click()
    panel = window.findChild(QuotesPanel)
    assert panel
    wait_until(lambda: panel.checks, "checking the quote")
    return window


def configurations(window: MainWindow) -> QWidget:
    show(window, template("spectrum-x-1024", "addressing.numbered=false"), "topology")
    dialog = open_dialog(window, "export_configurations", ExportDialog)
    dialog.resize(1320, 620)  # wide enough for the file's header
    wait_until(lambda: not dialog.stale, "the preview")
    return dialog


PICTURES: dict[str, Callable[[MainWindow], QWidget]] = {
    "window": topology,
    "window-racks": racks,
    "new-design": new_design,
    "wire": wire,
    "room": room,
    "configurations": configurations,
    "quote": quote,
}


def take(window: MainWindow, name: str) -> None:
    shown = PICTURES[name](window)
    for _ in range(5):  # layouts settle over several turns of the loop
        application().processEvents()
    if shown is window:
        wait_until(lambda: window.workspace.view.backdrop.sharp, "painting")
    shown.grab().save("picture.png")
    with Image.open("picture.png") as picture:
        save(picture, name)
    if isinstance(shown, QDialog):
        shown.reject()


def take_rack_page() -> None:
    """Draw the sheet of a rack of leaves, as the drawing set has it."""
    design = template("superpod-h100-1su")
    leaf = next(one for one in design.devices.values() if one.role == "leaf")
    assert leaf.mount
    rack = design.racks[leaf.mount.rack].name
    cli.main(["export", "superpod-h100-1su", "--rack", rack, "--sections", "racks", "-o", "r.pdf"])
    save(pdfium.PdfDocument("r.pdf")[0].render(scale=1.4).to_pil(), "rack-page")


def save(picture: Image.Image, name: str) -> None:
    # 256 colours look the same at a third of the size.
    small = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.save(IMAGES / f"{name}.png", optimize=True)
    print(IMAGES / f"{name}.png")


def main(names: list[str]) -> None:
    application()
    theme.apply(theme.LIGHT)
    window = MainWindow()
    window.add_workspace(fd.read_catalog())
    window.resize(1500, 900)
    window.show()
    for name in names or [*PICTURES, "rack-page"]:
        if name == "rack-page":
            take_rack_page()
        else:
            take(window, name)
    window.stop_workers()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["FABRICDESIGNER_STATE"] = folder  # so that your own layout does not show
        main(sys.argv[1:])
