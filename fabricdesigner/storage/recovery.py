"""Copies of unsaved work, which outlive a crash."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from fabricdesigner.basics.files import replacing
from fabricdesigner.model.design import Design
from fabricdesigner.storage import fabric_file


def keep(design: Design, origin: Path | None, copy: Path) -> None:
    """`origin` is the file that the design would be saved to."""
    with replacing([_note(copy), copy]) as (note, draft):
        note.write_bytes(msgspec.json.encode(bytes(origin.absolute()) if origin else None))
        draft.write_bytes(fabric_file.dumps(design))


def copies(folder: Path) -> list[Path]:
    """The newest first."""
    found = []
    for path in folder.glob(f"*{fabric_file.SUFFIX}"):
        with suppress(OSError):
            found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]


def origin_of(copy: Path) -> Path | None:
    """None too if that file has been saved since, for the copy must not replace newer work."""
    with suppress(OSError, msgspec.DecodeError):
        origin = Path(os.fsdecode(msgspec.json.decode(_note(copy).read_bytes(), type=bytes)))
        if origin.stat().st_mtime <= copy.stat().st_mtime:
            return origin
    return None


def discard(copy: Path) -> None:
    for path in (copy, _note(copy)):
        with suppress(OSError):
            path.unlink()


def _note(copy: Path) -> Path:
    return copy.with_suffix(".origin")
