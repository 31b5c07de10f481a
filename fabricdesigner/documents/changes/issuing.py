"""Issuing a revision together with a digest of each of its drawings."""

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.analysis.schedule import BUNDLE_CABLES
from fabricdesigner.documents.options import Options
from fabricdesigner.documents.pdf.drawing_set import sheet_digests
from fabricdesigner.documents.progress import Progress, shares, silent
from fabricdesigner.model.design import Design
from fabricdesigner.studies.diff.issuing import Heading, Issue, issue, settled


def digests_of_sheets(
    design: Design,
    analysis: Analysis,
    progress: Progress = silent,
    bundle_cables: int = BUNDLE_CABLES,
) -> dict[str, tuple[str, str]]:
    """Of the installers' copy, so that a new price withdraws no page."""
    options = Options(prices=False, bundle_cables=bundle_cables)
    return sheet_digests(design, analysis, options, progress)


def issue_with_sheets(
    design: Design,
    analysis: Analysis,
    heading: Heading,
    progress: Progress = silent,
    bundle_cables: int = BUNDLE_CABLES,
) -> Issue:
    heading = settled(design, heading)
    drawing, listing = shares(progress, [3, 1])
    sheets = digests_of_sheets(design, analysis, drawing, bundle_cables)
    return issue(design, analysis, heading, sheets, bundle_cables, listing)
