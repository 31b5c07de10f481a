"""The workbook and the drawing set."""
