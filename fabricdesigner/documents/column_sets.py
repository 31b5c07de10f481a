"""The tables that an export holds, once its column set and the installers' copy are applied."""

from fabricdesigner.basics.errors import in_file
from fabricdesigner.documents import templates
from fabricdesigner.documents.options import Options
from fabricdesigner.exchange.sheets import (
    BOM,
    PRICE_HEADERS,
    PULL_LIST,
    SHEETS,
    Sheet,
    with_columns,
)


def pull_sheet(options: Options) -> Sheet:
    if not options.columns:
        return PULL_LIST
    path = templates.find("columns", options.columns)
    with in_file(path):
        return with_columns(PULL_LIST, templates.read(path, templates.ColumnSet).columns)


def tables_for(options: Options) -> list[Sheet]:
    unpriced = [column.header for column in BOM.columns if column.header not in PRICE_HEADERS]
    bill = BOM if options.prices else with_columns(BOM, unpriced)
    own = {PULL_LIST.name: pull_sheet(options), BOM.name: bill}
    return [own.get(sheet.name, sheet) for sheet in SHEETS]
