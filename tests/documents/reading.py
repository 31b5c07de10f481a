"""Reading documents back, as somebody who has only the files."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl import load_workbook
from pypdf import PdfReader

from fabricdesigner.basics.memory import collector_paused

_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def read_workbook(path, quickly=False):
    """Each table as a list of dictionaries, and Summary as a dictionary by its first column."""
    book = load_workbook(path, read_only=True)
    sheets = {}
    for nth, sheet in enumerate(book, 1):
        if sheet.title == "Summary":
            sheets["Summary"] = {row[0]: row[1:] for row in sheet.values if row and row[0]}
        else:
            headers, *rows = _values(path, nth) if quickly else sheet.values
            sheets[sheet.title] = [dict(zip(headers, row, strict=True)) for row in rows]
    book.close()
    return sheets


def _values(path, nth):
    """Straight from the XML, since openpyxl takes a minute over all the templates."""
    with ZipFile(path) as archive, collector_paused():
        sheet = ElementTree.fromstring(archive.read(f"xl/worksheets/sheet{nth}.xml"))
        rows = [
            {cell.get("r").rstrip("0123456789"): _value(cell) for cell in row}
            for row in sheet.find(_XML + "sheetData")
        ]
        return [[row.get(letter) for letter in rows[0]] for row in rows]


def _value(cell):
    if len(cell) == 0:
        return None
    return cell[0][0].text if cell.get("t") == "inlineStr" else float(cell[0].text)


def read_sheets(path):
    """Each page's text, by its sheet number."""
    return {re.search(r"Sheet\s+(\S+)\s+Page\s+\d+ of", text)[1]: text for text in read_pages(path)}


def read_pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]
