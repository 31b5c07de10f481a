"""Numbers as people type them: with units, decimal commas and grouped thousands."""

import re
from collections.abc import Iterable, Mapping

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import listed
from fabricdesigner.exchange.grids import Dated, Numeric

Units = Mapping[str, float]


def _spellings(units: Mapping[str, float]) -> dict[str, float]:
    return {name: size for names, size in units.items() for name in names.split()}


MILLIMETRES = _spellings(
    {
        "m meter meters metre metres mtr": 1000,
        "mm": 1,
        "cm centimeters": 10,
        "km kilometers": 1e6,
        "ft feet foot ' ′ ’": 304.8,
        'in inch inches " ″ ”': 25.4,
    }
)
WATTS = _spellings({"kw kva kilowatt kilowatts": 1000, "w va watt watts": 1, "mw": 1e6})
RACK_UNITS = _spellings({"u ru he unit units": 1})

_NOTHING = frozenset(("", "-", "–", "—", "n/a", "#n/a", "na", "none", "tbd", "tbc", "?", "null"))
_PIECE = re.compile(r"\s*([-+−]?(?:\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*|[.,]\d+))\s*([^\d\s.,]*)\.?")
_COULD_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
SCIENTIFIC = re.compile(r"[-+]?\d([.,]\d{1,20})?[eE][-+]\d\d")  # as spreadsheets write it
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def narrow(text: str) -> str:
    """With plain digits and signs for those of an East Asian keyboard."""
    return text.translate(_FULL_WIDTH)


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def unit_in(header: str, units: Units) -> str:
    """The unit that a header states, as in 'Length (ft)' or 'Limit kW'; empty for none."""
    words = re.findall(r"[a-z]+", re.sub(r"\bk[ -]w\b", "kw", header.casefold().replace("_", " ")))
    return next((word for word in reversed(words) if word in units), "")


def decimal_mark(cells: Iterable[str]) -> str:
    """What a column uses before its decimals; empty if none of its cells tells."""
    for cell in cells:
        if isinstance(cell, Numeric) or not (found := re.search(r"\d[\d.,]*\d", narrow(cell))):
            continue
        marks = re.findall(r"[.,]", found[0])
        if len(marks) > 1 and len(set(marks)) == 1:
            return "," if marks[0] == "." else "."
        if marks and not _COULD_BE_THOUSANDS.fullmatch(found[0]):
            return str(marks[-1])
    return ""


def plain_number(digits: str, mark: str, large: bool) -> float:
    """`large` settles 1,200 where the column does not: 1200 watts, but 1.2 metres."""
    if SCIENTIFIC.fullmatch(digits):
        return float(digits.replace(",", "."))
    digits = re.sub(r"[ '’]", "", digits).replace("−", "-")
    marks = re.findall(r"[.,]", digits)
    if _COULD_BE_THOUSANDS.fullmatch(digits.lstrip("+-")):
        grouped = marks[0] != mark if mark else large
    else:
        grouped = len(marks) > 1 and len(set(marks)) == 1
    whole, decimals = digits, "0"
    if marks and not grouped:
        whole, _, decimals = digits.rpartition(marks[-1])
    if not re.fullmatch(r"[-+]?(\d{0,15}|\d{1,3}([.,]\d{2,3}){0,4}[.,]\d{3})", whole):
        raise FabricError("is not a number")
    return float(f"{re.sub(r'[.,]', '', whole)}.{decimals}")


def quantity(text: str, units: Units, usual: str, mark: str = "") -> float:
    """In the base unit of `units`. Pieces add up, as in 6 ft 6 in; a bare one is in `usual`."""
    if isinstance(text, Dated):
        raise FabricError("is a date, not a number")
    if isinstance(text, Numeric):
        mark = "."
        usual = unit_in(" ".join(re.findall(r'"(.*?)"', text.shown_as)), units) or usual
    total, at, plain = 0.0, 0, narrow(text).casefold().lstrip("~≈ ")
    if SCIENTIFIC.fullmatch(plain):
        return plain_number(plain, mark, False) * units[usual]
    while piece := _PIECE.match(plain, at):
        unit = piece[2] or ("" if at else usual)
        if unit not in units:
            known = listed(
                list({size: name for name, size in [*units.items()][::-1]}.values())[::-1], 9, "or"
            )
            raise FabricError(f"is not a number in {known}")
        total += plain_number(piece[1], mark, units[unit] == 1) * units[unit]
        at = piece.end()
    if not at or plain[at:].strip():
        raise FabricError("is not a number")
    return total
