"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fabricdesigner.basics.errors import FabricError

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: PathLike) -> str:
    """The file's text in any common encoding, with plain line ends."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise FabricError(f"cannot be read: {_why(error)}", file=str(path)) from None
    text = _decode(data)
    if text is None or "\0" in text:
        raise FabricError("is not a text file", file=str(path))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str | None:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    # Text that is not Unicode nearly always comes from Notepad or Excel on Windows.
    for candidate in (encoding,) if encoding else ("utf-8", "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(candidate)
    return None


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a draft beside each path; the drafts replace the paths once all are written."""
    targets = [Path(os.path.realpath(path)) for path in paths]
    drafts = [target.with_name(f".{secrets.token_hex(6)}.part") for target in targets]
    current = paths[0]
    try:
        for current, target, draft in zip(paths, targets, drafts, strict=True):
            _check_replaceable(current, target)
            draft.touch()
        yield drafts
        for target, draft in zip(targets, drafts, strict=True):
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for current, target, draft in zip(paths, targets, drafts, strict=True):  # noqa: B007
            draft.replace(target)
    except OSError as error:
        raise FabricError(f"cannot be written: {_why(error)}", file=str(current)) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def _check_replaceable(path: Path, target: Path) -> None:
    if target.exists() and not target.is_file():
        raise FabricError("cannot be written: it is a folder or a device", file=str(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise FabricError("cannot be written: it is read-only", file=str(path))
    if not target.parent.is_dir():
        raise FabricError(f"cannot be written: there is no folder {path.parent}", file=str(path))


def _why(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
