"""The workbook: a summary, then the tables of `exchange.sheets`."""
