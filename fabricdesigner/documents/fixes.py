"""Checking a built fabric from its files, and the workbook of fixes that installers walk with."""

import io
from collections.abc import Sequence
from pathlib import Path

from openpyxl import Workbook

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.files import replacing
from fabricdesigner.basics.words import listed
from fabricdesigner.exchange.readers.columns import Mapping
from fabricdesigner.exchange.readers.sources import read_sources
from fabricdesigner.model.design import Design
from fabricdesigner.studies.verify.verdict import Verdict, verify


def verify_files(
    design: Design,
    paths: Sequence[Path],
    ignore_speed: bool = False,
    mapping: Mapping | None = None,
) -> Verdict:
    survey = read_sources(paths, mapping)
    with in_file(listed([str(path) for path in paths])):
        return verify(design, survey, ignore_speed)


def write_fixes(verdict: Verdict, title: str, path: Path) -> None:
    from openpyxl.styles import Alignment, Border
    from openpyxl.worksheet.properties import PageSetupProperties

    from fabricdesigner.documents.workbook.looks import fill, font, rule
    from fabricdesigner.exchange.cells import Value, cell, margin_text

    if path.suffix.casefold() != ".xlsx":
        raise FabricError("the fixes are a workbook; end its name in .xlsx", file=str(path))
    fixes: list[list[Value]] = [["Step", "Rack", "U", "Device", "Kind", "Cable ID", "Fix", "Done"]]
    for step, one in enumerate(verdict.differences, 1):
        action = one.action[0].upper() + one.action[1:]
        fixes.append(
            [step, one.rack, one.unit, one.device, one.kind, ", ".join(one.cables), action, None]
        )
    summary: list[list[Value]] = [
        ["Design", title],
        ["Links as planned", verdict.matched],
        ["Differences", len(verdict.differences)],
        ["Links unchecked", verdict.unchecked],
        ["Adapters unidentified", verdict.unidentified],
    ]
    for note in verdict.notes:
        summary.append(["Note", note])
    book = Workbook(write_only=True)
    body, bold, lined = font(), font(bold=True), Border(bottom=rule("rule"))
    wrapped = Alignment("left", "top", wrap_text=True)
    for name, rows, widths in (
        ("Fixes", fixes, (7, 12, 6, 22, 12, 19, 72, 8)),
        ("Summary", summary, (24, 100)),
    ):
        page = book.create_sheet(name)
        for letter, width in zip("ABCDEFGH", widths, strict=False):
            page.column_dimensions[letter].width = width
        page.freeze_panes, page.print_title_rows = "A2", "1:1"
        page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
        page.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        page.oddHeader.left.text = margin_text(f"{title}: {name.casefold()}")
        page.oddFooter.right.text = "Page &[Page] of &[Pages]"
        for at, row in enumerate(rows):
            cells = [cell(page, value) for value in row]
            for one_cell in cells:
                one_cell.font, one_cell.alignment, one_cell.border = (
                    body if at else bold,
                    wrapped,
                    lined,
                )
                if not at:
                    one_cell.fill = fill("rack.frame")
            page.append(cells)
    # openpyxl's temporary files are cleared only by saving, so that must not be able to fail.
    book.save(written := io.BytesIO())
    with replacing([path]) as (draft,):
        draft.write_bytes(written.getvalue())
