"""What a table is, and what its rows are made from."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Protocol

from fabricdesigner.analysis.result import Analysis, BillLine
from fabricdesigner.analysis.schedule import Leg, ModuleRow, Place
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import suggestion
from fabricdesigner.exchange.cells import Value
from fabricdesigner.model.design import Design, Device, Rack

Row = tuple[Value, ...]


# `prose` is text that may wrap; `index` is a number that names something, such as a U.
Kind = Literal["text", "prose", "index", "count", "number", "metres", "tenths", "money", "percent"]


class Source(Protocol):
    """What is being exported."""

    design: Design
    analysis: Analysis
    whole: bool
    prices: bool

    @property
    def end_names(self) -> Callable[[Place], str]: ...
    @property
    def legs(self) -> list[Leg]: ...
    @property
    def racks(self) -> list[Rack]: ...
    @property
    def devices(self) -> list[Device]: ...
    @property
    def modules(self) -> list[ModuleRow]: ...
    @property
    def bill(self) -> list[BillLine]: ...


class Column(NamedTuple):
    header: str
    kind: Kind = "text"
    starts_group: bool = False  # ruled off from the column before it
    least_width: int = 0  # for what is written in by hand
    printed: bool = True  # only the last columns can be left off the paper


class Sheet(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    rows: Callable[..., Iterable[Row]] = lambda source: ()  # of a Source
    ruled_by: str = ""  # a rule is drawn wherever this column changes


def with_columns(sheet: Sheet, headers: Sequence[str]) -> Sheet:
    """Only these columns, in this order."""
    known = {column.header.casefold(): at for at, column in enumerate(sheet.columns)}
    for header in headers:
        if header.strip().casefold() not in known:
            help_ = suggestion(header, (column.header for column in sheet.columns))
            raise FabricError(f"the {sheet.name.lower()} has no column '{header}'; {help_}")
    kept = list(dict.fromkeys(known[header.strip().casefold()] for header in headers))
    columns = tuple(sheet.columns[at]._replace(printed=True) for at in kept)
    pick: Any = itemgetter(*kept) if len(kept) > 1 else itemgetter(slice(kept[0], kept[0] + 1))
    ruled_by = sheet.ruled_by * any(column.header == sheet.ruled_by for column in columns)
    return Sheet(sheet.name, columns, lambda source: map(pick, sheet.rows(source)), ruled_by)


def rails_cell(rails: tuple[int, ...]) -> Value:
    return rails[0] if len(rails) == 1 else "+".join(map(str, rails)) or None
