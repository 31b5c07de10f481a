"""Exporting a design: which files a path asks for, and writing them whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import PathLike, replacing
from fabricdesigner.basics.progress import Progress, shares, silent
from fabricdesigner.basics.words import listed, suggestion
from fabricdesigner.documents.formats import (
    FORMATS,
    HAND_OVER,
    ExportFormat,
    WriteFile,
    all_formats,
)
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.open_files import check_closed
from fabricdesigner.documents.options import DEFAULT_OPTIONS, ExportOptions
from fabricdesigner.documents.side_by_side import FileToWrite, write_files
from fabricdesigner.documents.stale_files import note_stale_files
from fabricdesigner.model.design import Design
from fabricdesigner.storage.fabric_file import SUFFIX


def export(design: Design, path: PathLike, format: str | None = None) -> list[Path]:
    """Write one format, which the path's suffix may imply, or to a folder the hand-over set."""
    return write_documents(design, analyze(design), path, format)


def write_documents(
    design: Design,
    analysis: Analysis,
    path: PathLike,
    format: str | None = None,
    progress: Progress | None = None,
    options: ExportOptions = DEFAULT_OPTIONS,
) -> list[Path]:
    """Write the files that the path and the format ask for, and return their paths.

    Anything that `progress` raises cancels the export and leaves no trace of it.
    """
    folder, files = plan(path, format)
    handover = Handover(design, analysis, options)
    for kind in FORMATS.values():
        if kind.whole_design and not handover.whole and {*kind.files.values()} & {*files.values()}:
            cause = f"the {kind.title} always holds the whole design; leave out the scope"
            raise FabricError(cause)
    if options.supplier and [*files.values()] != [*FORMATS["order"].files.values()]:
        raise FabricError("only the order can be limited to a supplier; add --format order")
    asked = _format_named(format) if format else None
    # Files for devices are filled in while they are listed, which takes most of their time.
    listing, writing = shares(progress or silent, [9 if asked and asked.per_device else 0, 1])
    with made_folder(folder):
        if folder and asked and asked.files_for:
            files = {folder / name: one for name, one in asked.files_for(handover, listing).items()}
        _write_whole(handover, files, writing)
    if folder and asked and asked.files_for:
        note_stale_files(folder, {target.name for target in files})
    return list(files)


def _write_whole(handover: Handover, files: dict[Path, WriteFile], progress: Progress) -> None:
    """Write all of these files, or none of them."""
    for target in files:
        check_closed(target)
    with replacing(list(files)) as drafts:
        names = [target.name for target in files]
        write_files(handover, [*map(FileToWrite, names, files.values(), drafts)], progress)
        for target in files:
            check_closed(target)  # it may have been opened meanwhile


def _format_named(format: str) -> ExportFormat | None:
    """Return a format that ships, or else one of the user's configuration templates."""
    key = format.strip().lstrip(".").casefold()
    return FORMATS.get(key) or all_formats().get(key)


def plan(path: PathLike, format: str | None) -> tuple[Path | None, dict[Path, WriteFile]]:
    """Return the folder, if the path names one, and the writer of each file to be written.

    Files whose names follow from the design are not known yet, and are left out.
    """
    written, target = os.fspath(path), Path(path)
    if not written.strip() or "\0" in written:
        raise FabricError("name a file or a folder to export to")
    asked = None if format is None else _format_named(format)
    if format is not None and asked is None:
        cause = f"there is no format '{format}'; {suggestion(format, all_formats())}"
        raise FabricError(cause, file=written)
    # Unlike Path.is_dir, this never raises, and writing then reports the cause.
    is_folder = os.path.isdir(target) or written.endswith(("/", os.sep))  # noqa: PTH112
    if asked and len(asked.files) != 1 and target.suffix and not is_folder:
        raise FabricError(f"format '{format}' is several files; export to a folder", file=written)
    if is_folder or (len(asked.files) != 1 if asked else not target.suffix):
        kinds = [asked] if asked else [FORMATS[key] for key in HAND_OVER]
        files = (file for kind in kinds for file in kind.files.items())
        return target, {target / name: write for name, write in files}
    suffix = target.suffix.casefold()
    if suffix == SUFFIX:  # it might replace a design, with its revisions
        raise FabricError(f"a {SUFFIX} file holds a design; export to another name", file=written)
    implied: dict[str, WriteFile] = {}
    for kind in FORMATS.values():
        implied = kind.by_suffix | implied
    if asked:
        if suffix in implied and suffix not in asked.by_suffix:
            own = listed(list(asked.by_suffix), 20, "or")
            cause = f"format '{format}' is written to {own} files, not {target.suffix}"
            raise FabricError(cause, file=written)
        return None, {target: asked.by_suffix.get(suffix) or next(iter(asked.files.values()))}
    if suffix in implied:
        return None, {target: implied[suffix]}
    choices = listed([*sorted(implied), "a folder"], 20, "or")
    raise FabricError(f"no format ends in '{target.suffix}'; export to {choices}", file=written)


@contextmanager
def made_folder(folder: Path | None) -> Iterator[None]:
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
