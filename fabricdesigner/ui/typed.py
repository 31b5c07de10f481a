"""Reading what the user typed into a field."""

import math
import re

from fabricdesigner.basics.errors import FabricError

_GROUPED = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d*)?")
_RAILS = re.compile(r"(\d{1,2})(?:-(\d{1,2}))?")


def amount(text: str) -> float:
    """1200, 1,200 and $1,200.50; a comma that groups no thousands is a decimal point."""
    plain = text.strip().removeprefix("$").replace(" ", "")
    try:
        value = float(plain.replace(",", "" if _GROUPED.fullmatch(plain) else "."))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e15:
        raise FabricError(f"'{text.strip()}' is not a number")
    return value


def thousandths(text: str) -> int:
    """Metres as millimetres, or kilowatts as watts."""
    return round(amount(text) * 1000)


def plane(text: str) -> int:
    if not re.fullmatch(r"[1-8]", text.strip()):
        raise FabricError("a plane is a whole number from 1 to 8")
    return int(text)


def rails(text: str) -> tuple[int, ...]:
    """'3', '1-4' or '1, 5'; nothing for any rail."""
    found: set[int] = set()
    for piece in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        run = _RAILS.fullmatch(piece)
        first, last = (int(run[1]), int(run[2] or run[1])) if run else (0, 0)
        if not 1 <= first <= last:
            raise FabricError("rails count from 1, and are written like 3, or 1-4, or 1, 5")
        found.update(range(first, last + 1))
    return tuple(sorted(found))
