"""The embedded fonts, and making text fit."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from itertools import groupby
from os.path import commonprefix
from typing import cast

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from fabricdesigner.basics import bundled
from fabricdesigner.drawing.names import wrapped
from fabricdesigner.drawing.shapes import Text

SMALL_MM = 2.5  # still 5 pt when the sheet is printed on A4
CREW_MM = 4.25  # 8 pt on Letter, the paper on which the A3 layout is smallest
MOST_TEXTS = 16384  # to remember; all of a large set would take 150 MB and save little time
_AS_ISSUED = ContextVar("as_issued", default=False)
_CHINESE = "WenQuanYi"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@cache
def font_name(bold: bool) -> str:
    """Return the name of the usual font, which is registered with reportlab on first use."""
    return _registered("DejaVuSans-Bold" if bold else "DejaVuSans")


def font_file(name: str) -> str:
    return "wqy-microhei.ttc" if name == _CHINESE else f"{name}.ttf"


@cache
def _registered(name: str) -> str:
    pdfmetrics.registerFont(TTFont(name, str(bundled.resource("fonts", font_file(name)))))
    return name


def font_runs(text: str, bold: bool) -> list[tuple[str, str]]:
    """Split a text into pairs of a font's name and a run of letters that the font has."""
    usual = font_name(bold)
    has = _letters(usual)
    if text.isascii() or has.issuperset(text):
        return [(usual, text)]
    return [
        (usual if known else _registered(_CHINESE), "".join(letters))
        for known, letters in groupby(text, key=has.__contains__)
    ]


@cache
def _letters(name: str) -> frozenset[str]:
    return frozenset(map(chr, cast("TTFont", pdfmetrics.getFont(name)).face.charToGlyph))


def printable(text: str) -> str:
    """Return the text with control characters replaced by the replacement character."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _em_width(text, bold) * size


@lru_cache(maxsize=MOST_TEXTS)
def _em_width(text: str, bold: bool) -> float:
    try:
        return 0.001 * sum(map(_letter_widths(bold).__getitem__, text))
    except KeyError:
        runs = font_runs(printable(text), bold)
        return sum(pdfmetrics.stringWidth(letters, font, 1) for font, letters in runs)


@cache
def _letter_widths(bold: bool) -> dict[str, float]:
    """Return the width of each letter of the usual font, in thousandths of its height."""
    face = cast("TTFont", pdfmetrics.getFont(font_name(bold))).face
    return {
        chr(code): face.charWidths[code] for code in face.charToGlyph if chr(code).isprintable()
    }


def fitted(
    text: str, size: float, width: float, bold: bool = False, is_name: bool = False
) -> tuple[str, float]:
    """Return a text and a size that fit the width.

    The letters are made smaller as long as they can be read. Only then is the text shortened.
    A name stays whole, however small that makes it.
    """
    wanted = text_width(text, size, bold)
    if wanted <= width + 1e-6:
        return text, size
    if is_name:
        return text, size * width / wanted
    size = max(size * width / wanted, min(size, SMALL_MM))
    return shortened(text, size, width, bold), size


def shortened(text: str, size: float, width: float, bold: bool = False) -> str:
    """Shorten a text to fit the width. The middle is cut, since names end in their number."""
    if text_width(text, size, bold) <= width + 1e-6:
        return text

    def cut(keep: int) -> str:
        return text[: keep // 2] + "…" + text[len(text) - (keep + 1) // 2 :]

    fitting = bisect_right(
        range(len(text)), width + 1e-6, key=lambda keep: text_width(cut(keep), size, bold)
    )
    return cut(max(fitting - 1, 0))


def whole_name(name: Text, height: float) -> list[Text]:
    """Return a name on one line if it can be read so, and otherwise wrapped within a height."""
    fits = text_width(name.text, SMALL_MM, name.bold) <= (name.max_width or 0) + 1e-6
    if fits or name.max_width is None or _AS_ISSUED.get():
        return [name._replace(is_name=True)]
    return wrapped(name._replace(size=SMALL_MM), height, text_width)


@contextmanager
def names_as_issued() -> Iterator[None]:
    """Shorten names in this block as release 0.1.0 did, to print a sheet that it issued."""
    token = _AS_ISSUED.set(True)
    try:
        yield
    finally:
        _AS_ISSUED.reset(token)


def printed_names(
    names: Iterable[str], size: float, width: float, bold: bool = False
) -> dict[str, str]:
    """Map each name to what is printed for it, which is itself except in `names_as_issued`.

    There, names that would be shortened alike keep the part in which they differ. If that is not
    enough, they get a suffix: ~2, ~3 and so on.
    """
    if not _AS_ISSUED.get():
        return {name: name for name in names}
    alike: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[shortened(name, size, width, bold)].append(name)
    short: dict[str, str] = {}
    taken = {text for text, group in alike.items() if len(group) == 1}
    for text, group in alike.items():
        if len(group) == 1:
            short[group[0]] = text
            continue
        start, end = _shared_words(group), _shared_words([name[::-1] for name in group])
        for name in group:
            for wanted in _cuts(name, start, max(len(name) - end, start)):
                if text_width(wanted, size, bold) <= width:
                    break
            text = shortened(wanted, size, width, bold)
            for nth in range(2, len(taken) + 3):
                if text not in taken:
                    break
                text = shortened(f"{wanted}~{nth}", size, width, bold)
            taken.add(text)
            short[name] = text
    return short


def _cuts(name: str, start: int, stop: int) -> Iterator[str]:
    """Yield ever shorter forms of a name, which all keep its letters from `start` to `stop`."""
    for last in range(len(name), stop, -1):
        yield name[:last] + "…" * (last < len(name))
    for first in range(start, -1, -1):
        yield name[:first] + "…" * (first < start) + name[start:stop] + "…" * (stop < len(name))


def _shared_words(texts: list[str]) -> int:
    """Count the letters that all texts begin with, up to the word in which they differ."""
    shared = commonprefix(texts)  # noqa: RUF071
    return len(shared) - min(len(re.split(r"[\W_]", shared)[-1]), 5)
