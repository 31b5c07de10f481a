"""The workbook's tables: their columns and their rows. Readers find columns by header."""

from fabricdesigner.exchange.sheets.cabling import BY_RACK, LINKS, MODULES, PULL_LIST
from fabricdesigner.exchange.sheets.results import BOM, FINDINGS, PRICE_HEADERS, price_marks
from fabricdesigner.exchange.sheets.room import DEVICES, RACKS, TRAYS
from fabricdesigner.exchange.sheets.sheet import Column, Kind, Row, Sheet, with_columns

__all__ = [
    "BOM",
    "PRICE_HEADERS",
    "PULL_LIST",
    "SHEETS",
    "Column",
    "Kind",
    "Row",
    "Sheet",
    "price_marks",
    "with_columns",
]

SHEETS = (PULL_LIST, BY_RACK, LINKS, MODULES, BOM, RACKS, DEVICES, TRAYS, FINDINGS)
