"""How much an import reads, and text files within those limits."""

import locale
import re
from pathlib import Path

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import PathLike, read_text

MOST_LINKS = 600_000
MOST_ROWS = 2 * MOST_LINKS + 1000  # a link may be listed from both ends
MOST_COLUMNS = 256
MOST_CELLS = 40_000_000
MOST_BYTES = 512 * 2**20
MOST_UNPACKED_BYTES = 2 * 2**30
MOST_NESTING = 64

# Western text has an accent here and there; another alphabet read as Western has runs of them.
_FOREIGN = re.compile(rb"[\x80-\x9f\xa1-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){2}")
_OTHER_ALPHABETS = ["cp1251", "gb18030", "cp932"]  # and the one that this computer uses


def check_limit(count: int, most: int, what: str, path: PathLike = "") -> None:
    if count > most:
        raise FabricError(f"holds more than {most:,} {what}, the limit of an import", "", str(path))


def first_bytes(path: PathLike) -> bytes:
    """Enough to tell a workbook from text. Refuses what is too large, or not a file."""
    file = Path(path)
    try:
        if file.exists() and not file.is_file():
            raise FabricError("cannot be read: it is a folder or a device", file=str(path))
        check_limit(file.stat().st_size, MOST_BYTES, "bytes", path)
        with file.open("rb") as opened:
            return opened.read(8)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or str(error)
        raise FabricError(f"cannot be read: {why.lower()}", file=str(path)) from None


def read_source(path: PathLike) -> str:
    """A file's text in Unicode or any Windows code page, with plain line ends."""
    first_bytes(path)
    try:
        text = read_text(path)
    except FabricError:
        if (foreign := _in_other_code_page(path, "latin-1")) is None:
            raise
        return foreign
    return text if text.isascii() else _in_other_code_page(path, "") or text


def _in_other_code_page(path: PathLike, otherwise: str) -> str | None:
    data = Path(path).read_bytes()
    if b"\0" in data or data.decode("utf-8", "ignore").encode() == data:
        return None
    encoding = otherwise
    if _FOREIGN.search(data):
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=[*_OTHER_ALPHABETS, locale.getencoding()]).best()
        encoding = best.encoding if best else otherwise
    return re.sub(r"\r\n?", "\n", data.decode(encoding, "replace")) if encoding else None
