"""Lengths in the room, in metres or feet as the user prefers. Cables are sold by the metre."""

import re

from fabricdesigner.basics.words import metres, number
from fabricdesigner.ui import preferences, typed

_MM = {"m": 1000, "cm": 10, "mm": 1, "ft": 304.8, "'": 304.8, "in": 25.4, '"': 25.4}
_PIECE = re.compile(r"""(.+?)\s*(mm|cm|m|ft|in|'|"|$)\s*""")


def name() -> str:
    return "ft" if preferences.get("feet", False) else "m"


def figure(mm: float, places: int = 3) -> str:
    """Without its unit, for a field or a column."""
    return f"{mm / _MM[name()]:.{places}f}".rstrip("0").rstrip(".")


def length(mm: float) -> str:
    return metres(round(mm)) if name() == "m" else f"{number(round(mm / _MM['ft'], 1))} ft"


def read(text: str, bare: str = "") -> int:
    """Millimetres from "2.4", "800 mm" or "7ft 6in". Bare numbers are in the preferred unit."""
    pieces = _PIECE.findall(text.strip().lower()) or [("", "")]
    total = sum(abs(typed.amount(amount)) * _MM[unit or bare or name()] for amount, unit in pieces)
    return round(-total if text.strip().startswith("-") else total)
