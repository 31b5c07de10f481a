"""The result of checking a quote against the bill."""

from typing import Literal, NamedTuple, get_args

from fabricdesigner.basics.words import counted, listed

# Missing lines come late, because a quote for part of the bill has dozens of them.
LineStatus = Literal["substituted", "short", "over", "missing", "extra", "rejected", "matched"]
LINE_STATUSES: tuple[LineStatus, ...] = get_args(LineStatus)  # in the order in which they are shown
DIFFERENCES = LINE_STATUSES[:5]


class Substitute(NamedTuple):
    """Another part that a quote offers in place of one on the bill."""

    name: str
    quantity: int
    unit_price: float | None
    error: str = ""  # why it cannot work, as a sentence that names the first cables
    cables: tuple[str, ...] = ()  # the IDs of all that it cannot serve
    links: tuple[int, ...] = ()
    checked: bool = True  # false if the catalog knows too little of it
    caution: str = ""  # where it cannot serve, if enough of the right part are quoted for those


class CheckedLine(NamedTuple):
    """A line of the bill, or something quoted that is not on it. Prices are the quote's."""

    status: LineStatus
    part: str
    description: str
    needed: int  # with spares
    quoted: int  # with substitutes
    spares: int = 0
    unit_price: float | None = None  # of the part itself; the mean, if several rows offer it
    places: tuple[str, ...] = ()  # its rows in the quote
    remark: str = ""
    substitutes: tuple[Substitute, ...] = ()
    undecided: tuple[str, ...] = ()  # names in the quote that the user may map, keep or reject
    decided: tuple[str, ...] = ()  # those that a saved choice applies to
    suggested: str = ""  # the part of the bill that an undecided name may mean

    @property
    def own(self) -> int:
        """How many of the part itself are quoted."""
        return self.quoted - sum(one.quantity for one in self.substitutes)

    @property
    def errors(self) -> list[str]:
        return [one.error for one in self.substitutes if one.error]

    @property
    def label(self) -> str:
        return "cannot work" if self.errors else self.status

    @property
    def shown_price(self) -> float | None:
        """The part's own price, or else that of its substitute."""
        return (
            self.substitutes[0].unit_price if self.substitutes and not self.own else self.unit_price
        )


class QuoteCheck(NamedTuple):
    """One quote against the bill."""

    file: str
    currency: str
    rate: float | None  # turns its prices into the design's currency; None if that is not known
    total: float  # of the rows that were not rejected, without freight and tax
    lines: list[CheckedLine]  # in the order of LINE_STATUSES
    charges: tuple[tuple[str, float], ...]
    notes: tuple[str, ...]

    def having(self, status: LineStatus) -> list[CheckedLine]:
        return [line for line in self.lines if line.status == status]

    @property
    def differs(self) -> bool:
        return any(line.status in DIFFERENCES for line in self.lines)

    @property
    def errors(self) -> list[str]:
        return [error for line in self.lines for error in line.errors]

    @property
    def summary(self) -> str:
        """The count of each status, in whole sentences."""
        counts = [f"{len(some):,} {one}" for one in LINE_STATUSES if (some := self.having(one))]
        if not self.differs:
            return f"The quote covers the bill and its spares: {listed(counts)}."
        text = f"The quote differs from the bill: {listed(counts, 9)}."
        if errors := self.errors:
            return f"{text} {counted(len(errors), 'substitute')} cannot work."
        lacking = [line for line in self.lines if line.quoted < line.needed]
        if lacking and all(line.quoted >= line.needed - line.spares for line in lacking):
            return f"{text} It covers the design, but not all of the spares."
        return text
