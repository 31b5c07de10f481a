"""Fonts, rules and page set-up that all sheets share."""

from openpyxl.styles import Font, PatternFill, Side
from openpyxl.worksheet.header_footer import HeaderFooter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from fabricdesigner.documents.stamp import DocumentStamp
from fabricdesigner.drawing.inks import LIGHT
from fabricdesigner.drawing.shapes import Ink
from fabricdesigner.exchange.cells import margin_text

# Excel's numbers for A4 and A3, and for Letter and Tabloid. Wide tables take the second.
_ISO_PAPER, _US_PAPER = (9, 8), (1, 3)


def colour(ink: Ink) -> str:
    return "FF" + LIGHT[ink][1:].upper()


def font(size: int = 10, bold: bool = False, ink: Ink = "text") -> Font:
    return Font(name="Calibri", size=size, bold=bold, color=colour(ink))


def fill(ink: Ink) -> PatternFill:
    return PatternFill("solid", fgColor=colour(ink))


def rule(ink: Ink) -> Side:
    return Side("thin", colour(ink))


def paper_size(paper: str, wide: bool = False) -> int:
    return (_US_PAPER if paper in ("Letter", "Tabloid") else _ISO_PAPER)[wide]


def set_up_page(
    page: Worksheet,
    stamp: DocumentStamp,
    landscape: bool = True,
    paper: str = "A4",
    note: str = "",
) -> None:
    """Set a sheet to print one page wide, with the stamp and any note in its margins."""
    page.sheet_view.showGridLines = False
    page.page_setup.orientation = "landscape" if landscape else "portrait"
    page.page_setup.paperSize = paper_size(paper)
    page.page_setup.fitToWidth, page.page_setup.fitToHeight = 1, 0
    page.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    page.page_margins = PageMargins(0.4, 0.4, top=0.7, bottom=0.65, header=0.35, footer=0.35)
    # Headers keep their size however far a wide table is shrunk.
    margins = page.HeaderFooter = HeaderFooter(scaleWithDoc=False)
    header, footer = margins.oddHeader, margins.oddFooter
    assert header is not None and footer is not None
    revision = f"Revision: {stamp.revision} · " if stamp.revision else ""
    for part, text in (
        (header.left, margin_text(" · ".join(filter(None, (stamp.title, stamp.scope))), 85)),
        (header.right, " · ".join(filter(None, (stamp.draft, "&[Tab]" * bool(note))))),
        (footer.left, margin_text(revision + stamp.date, 50 if note else 70)),
        (footer.center, note or "&[Tab]"),
        (footer.right, "Page &[Page] of &[Pages]"),
    ):
        if text:
            part.text, part.size = text, 9
            is_draft = stamp.draft and part is header.right
            part.font = "Calibri,Bold" if is_draft else "Calibri,Regular"
    if stamp.draft:
        header.right.color = colour("alert")[2:]
