"""Putting the workbook together.

openpyxl writes the whole file but for the tables' rows, which are then streamed into its sheets.
A large design has millions of cells, and openpyxl takes several times longer over each.
"""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.documents.progress import Progress, reporting, shares
from fabricdesigner.documents.stamp import MAKER, stamp_for
from fabricdesigner.documents.workbook.looks import set_up_page
from fabricdesigner.documents.workbook.summary import summary_lines, write_summary
from fabricdesigner.documents.workbook.tables import Table, lay_out, rows_xml
from fabricdesigner.exchange.cells import clean
from fabricdesigner.exchange.sheets import SHEETS
from fabricdesigner.model.design import Design


@collector_paused()
def write_workbook(design: Design, analysis: Analysis, path: Path, progress: Progress) -> None:
    stamp = stamp_for(design, analysis)
    listing, writing = shares(progress, [1, 1])
    steps = shares(listing, [len(sheet.columns) for sheet in SHEETS])
    # Whatever can be cancelled comes before or after openpyxl, which keeps temporary files.
    summary = summary_lines(design, analysis, stamp)
    listed = [
        list(
            reporting(
                sheet.rows(design, analysis), len(design.links), step, f"Listing: {sheet.name}"
            )
        )
        for sheet, step in zip(SHEETS, steps, strict=True)
    ]
    book = Workbook(write_only=True)
    book.properties.title, book.properties.creator = clean(stamp.title), MAKER
    page = book.create_sheet("Summary")
    set_up_page(page, stamp, landscape=False)
    write_summary(page, summary)
    laid_out = []
    for sheet, rows in zip(SHEETS, listed, strict=True):
        page = book.create_sheet(sheet.name)
        set_up_page(page, stamp)
        laid_out.append((page, lay_out(page, sheet, rows)))
    frame = io.BytesIO()
    book.save(frame)
    _fill(frame, {page.path[1:]: (page.title, table) for page, table in laid_out}, path, writing)


def _fill(
    frame: io.BytesIO, tables: dict[str, tuple[str, Table]], path: Path, progress: Progress
) -> None:
    """Copy the file to `path`, with each table's rows after its header."""
    cells = [len(table.rows) * len(table.styles) + 1 for _, table in tables.values()]
    steps = dict(zip(tables, shares(progress, cells), strict=True))
    with ZipFile(frame) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as target:
        for member in source.namelist():
            if member not in tables:
                target.writestr(member, source.read(member))
                continue
            name, table = tables[member]
            head, tail = source.read(member).decode().split("</sheetData>")
            # Streaming readers need to be told the size.
            head = head.replace("<sheetViews>", f'<dimension ref="{table.extent}"/><sheetViews>', 1)
            rows = reporting(rows_xml(table), len(table.rows), steps[member], f"Writing: {name}")
            with io.TextIOWrapper(target.open(member, "w"), "utf-8", newline="") as xml:
                xml.write(head)
                xml.writelines(rows)
                xml.write("</sheetData>" + tail)
