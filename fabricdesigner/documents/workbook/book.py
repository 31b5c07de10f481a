"""Putting the workbook together."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from openpyxl import Workbook
from openpyxl.utils.indexed_list import IndexedList

from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.documents.column_sets import tables_for
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.progress import Progress, shares
from fabricdesigner.documents.stamp import MAKER, Stamp
from fabricdesigner.documents.workbook.looks import font, set_up_page
from fabricdesigner.documents.workbook.summary import Line, summary_lines, write_summary
from fabricdesigner.documents.workbook.tables import write_table
from fabricdesigner.exchange.cells import clean
from fabricdesigner.exchange.sheets import Row, Sheet

MOST_ROWS = 1_048_575  # under the header, on a sheet that Excel opens
# Roughly how long each table takes.
_WEIGHTS = {"Pull list": 20, "By rack": 8, "Links": 7, "Modules": 3}


def write_workbook(handover: Handover, path: Path, progress: Progress) -> None:
    tables = [(sheet, sheet.rows(handover)) for sheet in tables_for(handover.options)]
    write_book(
        handover.stamp, summary_lines(handover), tables, path, progress, handover.options.paper
    )


@collector_paused()
def write_book(
    stamp: Stamp,
    summary: list[Line],
    tables: Sequence[tuple[Sheet, Iterable[Row]]],
    path: Path,
    progress: Progress,
    paper: str = "A4",
) -> None:
    """Rows are listed a table at a time, so that only one is ever in memory."""
    *steps, saving = shares(progress, [*(_WEIGHTS.get(sheet.name, 1) for sheet, _ in tables), 6])
    with _new_workbook(stamp, path) as book:
        page = book.create_sheet("Summary")
        set_up_page(page, stamp, landscape=False, paper=paper)
        write_summary(page, summary)
        for (sheet, rows), step in zip(tables, steps, strict=True):
            step(0, f"Listing: {sheet.name}")
            _add_table(book, stamp, sheet, list(rows), step, paper)
        saving(0, "Saving the workbook")


def _add_table(
    book: Workbook, stamp: Stamp, sheet: Sheet, rows: list[Row], progress: Progress, paper: str
) -> None:
    """What one sheet cannot hold runs on: "By rack", then "By rack 2"."""
    pieces = [rows[first : first + MOST_ROWS] for first in range(0, len(rows) or 1, MOST_ROWS)]
    steps = shares(progress, [len(piece) + 1 for piece in pieces])
    for nth, (piece, step) in enumerate(zip(pieces, steps, strict=True), 1):
        page = book.create_sheet(f"{sheet.name} {nth}" if nth > 1 else sheet.name)
        set_up_page(page, stamp)
        write_table(page, sheet, piece, step, paper)


@contextmanager
def _new_workbook(stamp: Stamp, path: Path) -> Iterator[Workbook]:
    """A streamed workbook, which is saved at the end or else leaves no temporary file."""
    book = Workbook(write_only=True)
    book.properties.title, book.properties.creator = clean(stamp.title), MAKER
    # Cells with no style of their own take the first font, which openpyxl has no setting for.
    book._fonts = IndexedList([font()])  # type: ignore[attr-defined]
    book._named_styles["Normal"].font = font()  # type: ignore[attr-defined]
    try:
        yield book
        book.save(path)
    except BaseException:
        for page in book.worksheets:
            with suppress(Exception):
                page.close()
            with suppress(Exception):
                page._writer.cleanup()  # type: ignore[attr-defined]
        raise
