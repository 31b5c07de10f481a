"""Reading text files, and writing files so that a failure leaves the old ones whole."""

import errno
import gc
import locale
import os
import re
import secrets
import shutil
import stat
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from charset_normalizer import from_bytes

from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.notes import give_note

PathLike = str | os.PathLike[str]

# Text that is not Unicode comes from Notepad or Excel on Windows, in the computer's own code page.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", locale.getencoding()]
_RESERVED_IN_WINDOWS = re.compile(r"^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?= *(\.|$))", re.IGNORECASE)
_CHUNK = 2**20
_DRAFT = ".fabricdesigner-{}.part"
_FLUSHED_AT_ONCE = 32
_ABANDONED_S = 24 * 3600  # far longer than any export takes


def read_text(path: PathLike, most_bytes: int = limits.DESIGN_BYTES) -> str:
    """Read a file as Unicode, or else in a Windows code page, and give it plain line ends.

    A code page can only be assumed, so the user gets a note of it.
    """
    with in_file(path):
        data = read_bytes(path, most_bytes)
        # With no sample to judge, every candidate that can decode the file is as good as the
        # next, and Unicode comes first. Judged by its look, UTF-8 with a column of ✓ marks is
        # taken for Windows-1252, and a Windows-1252 price list in € for Cyrillic.
        found = from_bytes(
            data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        text = str(found)
        if found is None or "\0" in text:
            raise FabricError("is not a text file, or is in an unusual encoding; save it as UTF-8")
        if not found.encoding.startswith(("utf", "ascii")):
            give_note(_encoding_note(path, found.encoding, text))
        return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_note(path: PathLike, encoding: str, text: str) -> str:
    """Say which encoding was assumed, with a word by which the user can judge it."""
    word = re.search(r"\w{0,12}[^\x00-\x7f][^\s,;\"']{0,24}", text)
    example = f", which gives '{word[0]}'" if word else ""
    return (
        f"{path} is not Unicode, so it was read as {encoding.replace('cp', 'Windows-')}{example}. "
        "If that is wrong, save the file as UTF-8."
    )


def read_bytes(path: PathLike, most_bytes: int) -> bytes:
    """Return a file's bytes, or refuse the file if it has more than `most_bytes`."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check_size(size, most_bytes)
            chunks = [file.read(size)]
            # A pipe or a device does not say how long it is, and may never end.
            while chunk := file.read(_CHUNK):
                chunks.append(chunk)
                size += len(chunk)
                limits.check_size(size, most_bytes)
        return b"".join(chunks)
    except (OSError, ValueError) as error:
        raise FabricError(f"cannot be read: {_why(error)}") from None


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a temporary file to write for each path, and then move them all into place.

    These drafts stand beside the paths. No path is replaced until every draft is on the disk.
    """
    targets: list[Path] = []
    drafts: list[Path] = []
    try:
        for path in paths:
            with writing(path):
                targets.append(target_of(path))
                drafts.append(targets[-1].with_name(_DRAFT.format(secrets.token_hex(6))))
                # A private file is private while it is being written, too.
                drafts[-1].touch(_mode(targets[-1]) | 0o600, exist_ok=False)
        folders = {target.parent for target in targets}
        for folder in folders:
            _clear_abandoned_drafts(folder)
        # An error in a set of files names their folder.
        with writing(paths[0] if len(paths) == 1 else paths[0].parent if paths else Path()):
            yield drafts
        _flush_all(paths, drafts)
        for target, draft in zip(targets, drafts, strict=True):
            with suppress(OSError):  # the file is new, or its disk keeps no permissions
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with writing(path):
                draft.replace(target)
        for folder in folders:
            _sync(folder)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def _flush_all(paths: Sequence[Path], drafts: Sequence[Path]) -> None:
    """Wait until every draft is on the disk. A disk takes many at once far sooner than in turn."""

    def flush(draft: Path) -> None:
        with draft.open("rb+") as written:
            os.fsync(written.fileno())

    if len(paths) <= _FLUSHED_AT_ONCE:
        for path, draft in zip(paths, drafts, strict=True):
            with writing(path):
                flush(draft)
        return
    from concurrent.futures import ThreadPoolExecutor

    with writing(paths[0].parent), ThreadPoolExecutor(_FLUSHED_AT_ONCE) as pool:
        list(pool.map(flush, drafts))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into a FabricError that names `path`."""
    try:
        yield
    except Exception as error:
        # lxml, which writes for openpyxl, has errors of its own, such as IO_ENOSPC.
        code = getattr(errno, str(error)[3:], 0) if str(error).startswith("IO_E") else 0
        if not code and not isinstance(error, OSError):
            raise
        why = os.strerror(code).lower() if code else _why(error)
        is_full = errno.ENOSPC in (code, getattr(error, "errno", 0))
        if is_full and (folder := _full_temporary_folder(path)):
            why = f"the temporary folder {folder} is full; free some space, or set TMPDIR"
        _drop_writers(error)
        raise FabricError(f"cannot be written: {why}", file=str(path)) from None


def _full_temporary_folder(path: Path) -> str:
    """Return the temporary folder if its disk ran out of space, and not the disk of `path`.

    A workbook's sheets are written there first, and the error does not say which disk it was.
    """
    with suppress(OSError):
        temporary, target = tempfile.gettempdir(), path if path.is_dir() else path.parent
        room = shutil.disk_usage(target).free
        if room > _CHUNK and _disk_of(target) != _disk_of(Path(temporary)):
            return temporary
    return ""


def _disk_of(folder: Path) -> int:
    return folder.stat().st_dev


def _drop_writers(error: BaseException | None) -> None:
    """Free the half-finished writers that an error refers to, without printing anything.

    They fail again when they are collected, and each would print a traceback.
    """
    hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    try:
        while error:
            traceback.clear_frames(error.__traceback__)
            error = error.__context__
        gc.collect()
    finally:
        sys.unraisablehook = hook


def target_of(path: Path) -> Path:
    """Follow a path's links to its file, and raise if that file cannot be replaced."""
    if "\0" in str(path):
        raise OSError("that is not a file's name")
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FabricError(f"cannot be written: there is no folder {path.parent}", file=str(path))
    if target.exists():
        if not target.is_file():
            raise OSError("it is a folder or a device")
        if not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if os.name == "nt":
            target.open("rb+").close()  # open in Excel: fail now, not halfway through a set
    return target


def _mode(target: Path) -> int:
    return target.stat().st_mode & 0o666 if target.exists() else 0o666


def _clear_abandoned_drafts(folder: Path) -> None:
    """Delete the old drafts that a killed process left in a folder."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 12)):
            if time.time() - draft.lstat().st_mtime > _ABANDONED_S:
                draft.unlink()


def _sync(folder: Path) -> None:
    """Flush a folder, so that its new names survive a power cut. Windows does not allow it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _why(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def unreserved(stem: str) -> str:
    """Return a file's name that Windows does not keep for a device: CON becomes CON_."""
    return _RESERVED_IN_WINDOWS.sub(r"\1_", stem)


def own_files(folder: Path, pattern: str) -> list[Path]:
    """List the matching files of one of the user's folders, which need not exist."""
    try:
        with os.scandir(folder) as entries:
            return sorted(path for path in map(Path, entries) if path.match(pattern))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        give_note(f"Your files in {folder} are not used: {str(error.strerror).lower()}.")
        return []
