"""Putting the sheets together as one PDF."""

from pathlib import Path

from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.documents.pdf.floor_sheets import floor_sheets
from fabricdesigner.documents.pdf.lettering import font_name, printable
from fabricdesigner.documents.pdf.pen import SHEET, Pen
from fabricdesigner.documents.pdf.rack_sheets import rack_sheets
from fabricdesigner.documents.pdf.sheet import PAPER_MM, frame, sheet_fields
from fabricdesigner.documents.progress import Progress
from fabricdesigner.documents.stamp import MAKER, stamp_for
from fabricdesigner.model.design import Design

# Encoding pages as ASCII makes the file a quarter larger, and takes longer than drawing them.
rl_config.useA85 = 0


def write_drawing_set(design: Design, analysis: Analysis, path: Path, progress: Progress) -> None:
    stamp = stamp_for(design, analysis)
    sheets = floor_sheets(design, analysis)
    progress(0, "Laying out racks")
    sheets += rack_sheets(design, analysis)
    width, height = PAPER_MM
    # Naming the first font keeps Helvetica, which would not be embedded, out of the file.
    font = font_name(bold=False)
    canvas = Canvas(str(path), (width * mm, height * mm), initialFontName=font)  # type: ignore[arg-type]
    canvas.setTitle(printable(stamp.title))
    canvas.setSubject(stamp.draft or "Floor plan and rack elevations")
    canvas.setAuthor("")
    canvas.setCreator(MAKER)
    canvas.showOutline()
    pen, section = Pen(canvas, height), ""
    for page, sheet in enumerate(sheets, 1):
        progress(0.95 * (page - 1) / len(sheets), f"Drawing page {page} of {len(sheets)}")
        if sheet.section != section:
            section = sheet.section
            canvas.bookmarkPage(f"section{page}")
            canvas.addOutlineEntry(section, f"section{page}", 0)
        canvas.bookmarkPage(sheet.key)
        if sheet.title != section:
            canvas.addOutlineEntry(printable(sheet.title), sheet.key, 1)
        sheet.draw(pen)
        pen.paint(sheet_fields(sheet, page, len(sheets)))
        pen.repeat("frame", lambda: frame(stamp), SHEET)
        canvas.showPage()
    progress(0.95, "Saving the drawing set")
    canvas.save()
