"""What a cell under Pulled, Plugged or Tested means.

A cell counts as done only if all of it is understood, because a failure that is taken for a pass
stays in the fabric. One failing word is enough to fail a test.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

from fabricdesigner.revisions import tick_words as words

STEPS = ("pulled", "plugged", "tested")
TickMeaning = Literal["done", "not done", "failed", "no news", "doubtful"]

_ALPHABET = "a-zа-яіїєłøæđı"  # Chinese, Japanese and Korean put no space around a word


def _any_of(entries: Iterable[str]) -> str:
    """Return a pattern that finds any of these entries, but not inside a longer word."""
    # Entries that may not touch the same characters share one check, which is slow to compile.
    by_neighbours: dict[str, list[str]] = {}
    for entry in sorted(entries, key=lambda one: (-len(one), one)):
        letters = _ALPHABET if re.match(f"[{_ALPHABET}]", entry) else ""
        barred = r"\w./-" if entry[0].isdigit() else letters
        by_neighbours.setdefault(barred, []).append(re.escape(entry))
    groups = [
        f"(?<![{barred}])(?:{'|'.join(alike)})(?![{barred}])" if barred else "|".join(alike)
        for barred, alike in by_neighbours.items()
    ]
    return f"(?:{'|'.join(groups)})"


_NOT = _any_of(words.NEGATIONS) + "[ -]?"
_FAULT = _any_of(words.FAILED)
_FAILED = re.compile(f"{_FAULT}|{_NOT}{_any_of(words.GOOD | words.SIGNS_OF_LIFE)}")
_FAULT_DENIED = re.compile(f"{_NOT}{_FAULT}|{_FAULT}[ -]?{_any_of(words.NEGATIONS_AFTER)}")
_FAILED_OR_INITIALS = re.compile(_any_of(words.FAILED_OR_INITIALS))
_DONE = re.compile(_any_of(words.GOOD | words.DONE))
_INSTALLED = re.compile(_any_of(words.INSTALLED))
_NOT_DONE = re.compile(_any_of(words.NOT_DONE))
_NO_NEWS = re.compile(_any_of(words.NO_NEWS))

_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:20)?[0-9]{2}"
_NAME = _any_of(words.MONTHS) + r"\.?"
_DATES = (
    f"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    f"(?:{_DAY}[-/.]{_MONTH}|{_MONTH}[-/.]{_DAY})[-/.]{_YEAR}",
    f"{_DAY}[-/]{_MONTH}|{_MONTH}[-/]{_DAY}|{_MONTH}[-/.]20[0-9]{{2}}|20[0-9]{{2}}[-/.]{_MONTH}",
    rf"{_DAY}\.{_MONTH}\.|(?=\d\d\.\d\d)(?:{_DAY}\.{_MONTH}|{_MONTH}\.{_DAY})",  # 9.5 may be a loss
    rf"{_DAY}(?:st|nd|rd|th)?[-. ]*{_NAME}(?:[-, ]+{_YEAR})?",
    rf"{_NAME}[- ]\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?",
    f"(?:{_YEAR}[年년] ?)?{_MONTH}[月월] ?{_DAY}[日일]",
    r"4[5-9]\d{3}|5\d{4}",  # a date that has lost its format
)
_TIME = r"[ t]\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
_DATE = re.compile(rf"(?<![\d.])(?:{'|'.join(_DATES)})(?:{_TIME})?(?![\d%]|\.\d| ?db)")
_SHORT_DATE = re.compile(rf"(?<![\d.]){_DAY}\.{_MONTH}(?![\d.])")
_LOSS = re.compile(r"-?\d+(?:[.,]\d+)? ?dbm?\b")
_SPELT_OUT = re.compile(r"\b(?:[^\W\d_](?:\. ?| ))+[^\W\d_]\b")  # such as J.K. or n. i. O.
_PIECE = re.compile(r"[^\s,.;:!()\[\]/&_–—-]+")


def tick_meaning(step: str, row: Mapping[str, str]) -> TickMeaning:
    """Return what a row says of one of STEPS. The row's keys are the steps and "initials"."""
    cell, initials = row.get(step, ""), row.get("initials", "")
    if step != "tested":
        return _installing(cell, initials)
    return _testing(cell, initials, (row.get("pulled", ""), row.get("plugged", "")))


@lru_cache(maxsize=4096)
def _installing(cell: str, initials: str) -> TickMeaning:
    """Return the meaning of a cell under Pulled or Plugged, where any initials are a tick."""
    text, dated = _without_dates(cell)
    text, short_dates = _SHORT_DATE.subn(" ", text)
    pieces = _PIECE.findall(text)
    if "".join(pieces) in _signers(initials) and not _NO_NEWS.search(text):
        return "done"
    if "".join(pieces) in words.REFUSED:
        return "not done"
    if meaning := _plain_meaning(text, dated or short_dates > 0):
        return meaning
    if _FAILED.search(text) or _NOT_DONE.search(text) or _NO_NEWS.search(text):
        return "doubtful"
    rest = _PIECE.findall(_DONE.sub(" ", _INSTALLED.sub(" ", text)))
    if dated or short_dates:
        signed = len(rest) <= 2 and all(_may_be_initials(one, 4) for one in rest)
    else:
        signed = not rest or _may_be_initials("".join(rest), 3)
    return "done" if signed else "doubtful"


@lru_cache(maxsize=4096)
def _testing(cell: str, initials: str, earlier: tuple[str, str]) -> TickMeaning:
    """Return the meaning of a cell under Tested. `earlier` are those under Pulled and Plugged."""
    text, dated = _without_dates(cell)
    signers = _signers(initials)
    if _FAILED.search(_FAULT_DENIED.sub(" ? ", text)):
        return "failed"
    short = {*_FAILED_OR_INITIALS.findall(text), *{"f"} & {"".join(_PIECE.findall(text))}}
    if short:
        return "doubtful" if short <= signers else "failed"
    if meaning := _plain_meaning(text, dated):
        return meaning
    if _NOT_DONE.search(text) or _NO_NEWS.search(text) or _INSTALLED.search(text):
        return "doubtful"
    text, passes = _DONE.subn(" ", text)
    rest = set(_PIECE.findall(_LOSS.sub(" ", text) if passes else text))
    for one in earlier:
        if _installing(one, initials) == "done":
            signers |= _signers(one)
    if passes and len(rest) == 1:  # "OK JK" is a signed pass, and "not OK" has a word before it
        signers |= _signers(" ".join(re.findall(r"\b(?:[A-Z]\.?){1,3}(?!\w)", cell)))
    return "done" if rest <= signers else "doubtful"


def _plain_meaning(text: str, dated: bool) -> TickMeaning | None:
    """Return the meaning of a cell that reads the same in every column, or else None."""
    if text.strip(" .") in words.DONE_ALONE:
        return "done"
    if not _PIECE.search(text):
        return "done" if dated else "no news"
    if not _PIECE.search(_NO_NEWS.sub(" ", text)):
        return "no news"
    # What is negated goes too, as in "not tested yet".
    rest, denials = _NOT_DONE.subn(" ", text)
    if denials and not _PIECE.search(_DONE.sub(" ", _INSTALLED.sub(" ", rest))):
        return "not done" if _NOT_DONE.match(text.lstrip(" ([")) else "doubtful"
    return "not done" if text.strip(" .") == "n" else None


def _without_dates(cell: str) -> tuple[str, bool]:
    """Return a cell's text as the lists of words have it, and whether it also held a date."""
    text, dates = _DATE.subn(" ", words.folded(cell))
    return _SPELT_OUT.sub(lambda found: re.sub("[. ]", "", found[0]), text), dates > 0


def _signers(cell: str) -> set[str]:
    """Return the names or initials in a cell."""
    return {one for one in _PIECE.findall(_without_dates(cell)[0]) if one.isalpha()}


def _may_be_initials(text: str, most_letters: int) -> bool:
    return text.isalpha() and len(text) <= most_letters
