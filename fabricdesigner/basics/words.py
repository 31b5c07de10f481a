"""Numbers, lists and names as people read them."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_DIGITS = re.compile(r"([0-9]+)")
_PLURALS = {"leaf": "leaves", "switch": "switches"}


def plural(noun: str) -> str:
    head, space, last = noun.rpartition(" ")
    return head + space + _PLURALS.get(last, last + "s")


def counted(count: int, noun: str) -> str:
    """Write a count with its noun: '1 leaf', '1,024 leaves'."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(items: Sequence[str], most: int = 4, joiner: str = "and") -> str:
    """Join items in a sentence: 'a, b and c', or 'a, b, c, d and 12 more'."""
    if len(items) > most:
        return f"{', '.join(items[:most])} {joiner} {len(items) - most:,} more"
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def hall_named(name: str, word: str = "hall") -> str:
    """Name a hall in a sentence: 'hall DH2', but 'Hall 1' where the name says so itself."""
    return name if "hall" in name.casefold().split() else f"{word} {name}"


def number(value: float, places: int = 2) -> str:
    """Write a number with at most `places` decimals, and no trailing zeros."""
    if 0 < value < 1000 and value % 1 == 0:  # such as a U, which every row of a sheet has
        return str(int(value))
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def metres(length_mm: float) -> str:
    return f"{number(length_mm / 1000)} m"


def kilowatts(power_w: float) -> str:
    return f"{number(power_w / 1000, 1)} kW"


def percent_full(share: float) -> str:
    """Write a share as a whole percentage. One that holds anything is never written as 0%."""
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def ratio(value: float) -> str:
    return f"{number(value)}:1"


@lru_cache(maxsize=16384)  # the same few names are sorted many times over
def natural(name: str) -> tuple[str | int, ...]:
    """Return a sort key that puts 1/2 before 1/10, and swp2s1 before swp10s0."""
    pieces = _DIGITS.split(name.casefold())
    return tuple(int(piece) if at % 2 else piece for at, piece in enumerate(pieces))


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a hint for an unknown word: the nearest known word, or else a list of them all."""
    choices = {choice.casefold(): choice for choice in known}
    # 'gb200' is the start of 'gb200-nvl72', though it is spelt more like 'dgx-b200'.
    begun = [one for one in choices if one.startswith(f"{word.casefold()}-")]
    nearest = begun or difflib.get_close_matches(word.casefold(), choices, n=1)
    if nearest:
        return f"did you mean '{choices[nearest[0]]}'?"
    return f"choose from {listed(list(choices.values()), 20, 'or')}"
