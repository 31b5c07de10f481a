"""Estimates, and tables that the terminal, the window and the design report all show."""

from msgspec import Struct

from fabricdesigner.basics.words import number

Cell = str | float | None


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.low * factor, self.high * factor)

    def span(self, places: int) -> str:
        return f"{number(self.low, places)}–{number(self.high, places)}"

    def text(self, places: int) -> str:
        return f"{number(self.value, places)} ({self.span(places)})"


class Table(Struct, frozen=True):
    """Numbers stay numbers, already rounded, so that a workbook can compute with them."""

    title: str
    header: list[str]
    rows: list[list[Cell]]
    right: list[int] = []  # the columns of figures
    strong: list[int] = []  # the rows that matter most
    notes: list[str] = []

    @property
    def lines(self) -> list[list[Cell]]:
        return [list(self.header), *self.rows]


def cell_text(cell: Cell) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else number(cell, 6)


def percent(share: float, places: int = 0) -> str:
    return f"{number(100 * share, places)}%"


def usd(amount: float) -> str:
    return f"{number(amount, 2 if abs(amount) < 100 else 0)} USD"
