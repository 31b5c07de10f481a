"""Reading documents back, as somebody who has only the files."""

from openpyxl import load_workbook
from pypdf import PdfReader


def read_workbook(path):
    """Each table as a list of dictionaries, and Summary as a dictionary by its first column."""
    book = load_workbook(path, read_only=True)
    sheets = {}
    for sheet in book:
        rows = list(sheet.iter_rows(values_only=True))
        if sheet.title == "Summary":
            sheets["Summary"] = {row[0]: row[1:] for row in rows if row and row[0]}
        else:
            sheets[sheet.title] = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    book.close()
    return sheets


def read_pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]
