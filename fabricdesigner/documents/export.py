"""Exporting a design: which files a path asks for, and writing them whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import PathLike, replacing
from fabricdesigner.basics.words import listed, suggestion
from fabricdesigner.documents.formats import FORMATS, Format
from fabricdesigner.documents.progress import Progress, shares, silent
from fabricdesigner.model.design import Design


def export(design: Design, path: PathLike, format: str | None = None) -> list[Path]:
    """Write the workbook (.xlsx), the drawing set (.pdf) or, to a folder, the hand-over set."""
    return write_documents(design, analyze(design), path, format)


def write_documents(
    design: Design,
    analysis: Analysis,
    path: PathLike,
    format: str | None = None,
    progress: Progress | None = None,
) -> list[Path]:
    """Anything that `progress` raises cancels the export and leaves no trace of it."""
    folder, files = _plan(path, format)
    steps = shares(progress or silent, [1] * len(files))
    with _made(folder), replacing(list(files)) as drafts:
        for kind, draft, step in zip(files.values(), drafts, steps, strict=True):
            step(0, kind.title)
            kind.write(design, analysis, draft, step)
            step(1, kind.title)
    return list(files)


def _plan(path: PathLike, format: str | None) -> tuple[Path | None, dict[Path, Format]]:
    """The folder, if the path is one, and the files to write."""
    written, target = os.fspath(path), Path(path)
    if not written.strip() or "\0" in written:
        raise FabricError("name a file or a folder to export to")
    asked = None if format is None else FORMATS.get(format.strip().lstrip(".").casefold())
    if format is not None and asked is None:
        raise FabricError(
            f"there is no format '{format}'; {suggestion(format, FORMATS)}", "", written
        )
    # Unlike Path.is_dir, this never raises, and writing then reports the cause.
    is_folder = os.path.isdir(target) or written.endswith(("/", os.sep))  # noqa: PTH112
    if is_folder or not (target.suffix or asked):
        kinds = [asked] if asked else [kind for kind in FORMATS.values() if kind.handed_over]
        return target, {target / kind.file_name: kind for kind in kinds}
    by_suffix = {kind.suffix: kind for kind in FORMATS.values()}
    implied = by_suffix.get(target.suffix.casefold())
    if asked and implied and asked.suffix != implied.suffix:
        cause = f"format '{format}' is written to {asked.suffix} files, not {target.suffix}"
        raise FabricError(cause, file=written)
    if kind := asked or implied:
        return None, {target: kind}
    choices = listed([*by_suffix, "a folder"], 20, "or")
    raise FabricError(f"no format ends in '{target.suffix}'; export to {choices}", file=written)


@contextmanager
def _made(folder: Path | None) -> Iterator[None]:
    """Create the folder if it is missing, and take it away again if the export fails."""
    if folder is None or os.path.isdir(folder):  # noqa: PTH112
        yield
        return
    try:
        folder.mkdir()
    except OSError as error:
        cause = {
            FileExistsError: "it is a file, not a folder",
            FileNotFoundError: f"there is no folder {folder.parent}",
        }.get(type(error), (error.strerror or str(error)).lower())
        raise FabricError(f"cannot be written: {cause}", file=str(folder)) from None
    try:
        yield
    except BaseException:
        with suppress(OSError):
            folder.rmdir()
        raise
