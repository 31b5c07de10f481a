"""What runs in the jobs' process. Nothing here imports Qt."""

from pathlib import Path

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.analysis.schedule.rows import Progress
from fabricdesigner.documents.options import Options
from fabricdesigner.exchange.progress import Returned, read_progress
from fabricdesigner.model.design import Design
from fabricdesigner.storage.fabric_file import load
from fabricdesigner.studies.diff.compare import Baseline, changes_since
from fabricdesigner.studies.diff.issuing import Heading, Issue
from fabricdesigner.studies.diff.result import Changes


def issue(design: Design, heading: Heading, progress: Progress) -> Issue:
    from fabricdesigner.documents.changes.issuing import issue_with_sheets

    return issue_with_sheets(design, analyze(design), heading, progress)


def changes(design: Design, letter: str | None, file: Path | None, progress: Progress) -> Changes:
    return changes_since(design, analyze(design), _baseline(letter, file), progress)


def write(
    design: Design,
    letter: str | None,
    file: Path | None,
    path: Path,
    options: Options,
    progress: Progress,
) -> list[Path]:
    from fabricdesigner.documents.changes.pack import write_changes

    analysis, baseline = analyze(design), _baseline(letter, file)
    found = changes_since(design, analysis, baseline)
    return write_changes(design, analysis, baseline, found, path, options, progress)


def read_workbook(design: Design, path: Path) -> Returned:
    return read_progress(design, analyze(design), path)


def _baseline(letter: str | None, file: Path | None) -> Baseline:
    return Baseline(letter, load(file), file.name) if file else Baseline(letter)
