"""Writing the files of one export: in turn, or for a large hand-over set in two processes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.progress import Progress, shares, silent
from fabricdesigner.basics.second_process import beside, has_second_core
from fabricdesigner.documents.formats import FORMATS, WriteFile
from fabricdesigner.documents.handover import Handover
from fabricdesigner.documents.options import ExportOptions
from fabricdesigner.documents.stamp import DocumentStamp
from fabricdesigner.model.design import Design

LEAST_LINKS = 3000  # with fewer, starting a process costs about as much as it saves
_MOST_REPORTED = 50  # files; a report for each of thousands would keep the window busy


class FileToWrite(NamedTuple):
    name: str  # as the user knows it
    write: WriteFile
    draft: Path


def write_files(handover: Handover, files: Sequence[FileToWrite], progress: Progress) -> None:
    """Write each file's draft.

    The drawing set takes about as long as the rest of the hand-over set, so it is written here and
    the rest in a second process. A third would add memory and save no time.
    """
    here = [file for file in files if file.write in FORMATS["pdf"].files.values()]
    there = [file for file in files if file not in here]
    if not (here and there and has_second_core() and _is_large(handover)):
        _write_in_turn(handover, files, progress)
        return
    parts = handover.design, handover.analysis, handover.options, handover.stamp
    with beside(partial(_write_apart, *parts, there)) as second:

        def report_both(fraction: float, doing: str) -> None:
            second.poll()
            progress((fraction + second.fraction) / 2, doing)

        _write_in_turn(handover, here, report_both)
        waiting = f"Writing {there[0].name}"
        second.finish(lambda fraction, doing: progress((1 + fraction) / 2, doing or waiting))


def _is_large(handover: Handover) -> bool:
    return len(handover.design.links if handover.whole else handover.legs) >= LEAST_LINKS


def _write_in_turn(handover: Handover, files: Sequence[FileToWrite], progress: Progress) -> None:
    every, steps = 1 + len(files) // _MOST_REPORTED, shares(progress, [1] * len(files))
    for nth, (file, share) in enumerate(zip(files, steps, strict=True)):
        step = silent if (len(files) - 1 - nth) % every else share
        step(0, f"Writing {file.name}")
        file.write(handover, file.draft, step)
        step(1, f"Writing {file.name}")


def _write_apart(
    design: Design,
    analysis: Analysis,
    options: ExportOptions,
    stamp: DocumentStamp,
    files: Sequence[FileToWrite],
    progress: Progress,
) -> None:
    handover = Handover(design, analysis, options)
    handover.stamp = stamp  # so that all documents have one date, even at midnight
    _write_in_turn(handover, files, progress)
