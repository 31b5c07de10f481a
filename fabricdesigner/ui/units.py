"""Lengths in the room, in metres or feet as the user prefers. Cables are sold by the metre."""

import re

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import metres, number
from fabricdesigner.ui import preferences, typed

_SPELLINGS = {
    1: "mm",
    10: "cm",
    1000: "m metre metres meter meters",
    25.4: 'in inch inches " ″ ”',
    304.8: "ft foot feet ' ′ ’",
}
_MM = {word: mm for mm, words in _SPELLINGS.items() for word in words.split()}
_PIECE = re.compile(r"""([\d.,]+)\s*([a-z]+|['"′″’”]?)[\s-]*""")


def name() -> str:
    return "ft" if preferences.get("feet", False) else "m"


def figure(mm: float, places: int = 3) -> str:
    """Without its unit, for a field or a column."""
    return number(mm / _MM[name()], places).replace(",", "")


def length(mm: float) -> str:
    return metres(round(mm)) if name() == "m" else f"{number(mm / _MM['ft'], 1)} ft"


def read(text: str, bare: str = "") -> int:
    """Millimetres from "2.4", "800 mm" or "7ft 6in". A bare number is in the preferred unit."""
    plain = text.strip().lower()
    pieces = _PIECE.findall(size := plain.lstrip("+-").lstrip())
    units = [unit for _, unit in pieces]
    if units == [""]:
        units = [bare or name()]
    elif units[1:] == [""] and _MM.get(units[0]) == _MM["ft"]:
        units[1] = "in"  # 7' 6
    if not pieces or _PIECE.sub("", size) or not set(units) <= _MM.keys():
        raise FabricError(f"'{text.strip()}' is not a length, such as 2.4, 800 mm or 7ft 6in")
    total = sum(typed.amount(one) * _MM[unit] for (one, _), unit in zip(pieces, units, strict=True))
    return round(-total if plain.startswith("-") else total)
