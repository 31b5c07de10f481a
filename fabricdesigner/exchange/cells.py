"""Writing workbook cells so that text stays exactly the text that was typed."""

import math
import re
from xml.sax.saxutils import escape

from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.worksheet.worksheet import Worksheet

Value = str | float | None

TEXT_FORMAT = "@"  # so that Excel leaves 1/2 alone even when the cell is edited
_CELL_LENGTH = 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Characters that a workbook cannot hold become the replacement character."""
    return _NOT_XML.sub("\ufffd", text)[:_CELL_LENGTH]


def cell(sheet: Worksheet, value: Value) -> Cell:
    if not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    made = WriteOnlyCell(sheet, clean(value))
    # openpyxl takes =SUM(A1) for a formula and #N/A for an error.
    made.data_type = "s"
    made.quotePrefix = value.startswith(("=", "+", "-", "@"))
    return made


def cell_xml(value: Value, style: int) -> str:
    """A cell as a sheet stores it, from just after its reference. Text is never a formula."""
    if isinstance(value, str):
        if value:
            keep = ' xml:space="preserve"' if value != value.strip() else ""
            return f' s="{style}" t="inlineStr"><is><t{keep}>{escape(clean(value))}</t></is></c>'
    elif value is not None and math.isfinite(value):
        return f' s="{style}"><v>{value:.15g}</v></c>'
    return f' s="{style}"/>'


def margin_text(text: str, most: int = 70) -> str:
    """For a page's header or footer, where & starts a code and 255 characters are the limit."""
    text = clean(text)
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")
