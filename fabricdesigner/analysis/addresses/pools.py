"""The pools that a plan draws on, and the problems that it has with them."""

from itertools import combinations

from fabricdesigner.analysis.address_plan import AddressProblem, Prefix
from fabricdesigner.analysis.addresses.number_ranges import bits_for
from fabricdesigner.model.settings import Addressing

# NVIDIA's scheme for three tiers spans 10.0.0.0/8, and leaves its end to the other pools.
LEFT_BY_RAILS = Prefix.parse("10.252.0.0/14")


class AddressPools:
    """Hands out the pools of `[addressing]`, and collects the plan's problems."""

    def __init__(self, settings: Addressing) -> None:
        self.settings = settings
        self.used: dict[str, Prefix] = {}
        self.problems: list[AddressProblem] = []
        self._needed: dict[str, int] = {}
        self._grown: dict[str, int] = {}
        self._reported: set[str] = set()

    def take(self, key: str, needed: int, pool: Prefix | None = None, grown: int = 0) -> Prefix:
        """Return the pool of a key, of which at least `needed` addresses are to be used.

        Up to `grown` may be needed at `grow_to`.
        """
        self._grown[key] = max(needed, grown)
        self.used[key] = pool or Prefix.parse(getattr(self.settings, key))
        self._needed[key] = needed
        return self.used[key]

    def _length(self, key: str, at_least: int = 0) -> int:
        return max(32 - bits_for(max(self._needed[key], at_least)), 0)

    def too_small(self, key: str, users: str) -> None:
        """Report that a pool cannot hold `users`, such as "12 switches"."""
        pool, needed = self.used[key], self._needed[key]
        length = self._length(key, pool.size + 1)
        if needed > pool.size:
            need = f"{needed:,} addresses, which is a /{length}"
        else:
            need = f"a /{length} beside the addresses that are held or kept for other pools"
        message = f"The {key} pool {pool} is too small: {users} need {need}."
        if (later := self._length(key, self._grown[key])) < length:
            message += f" At grow_to they may need a /{later}."
        remedy = f"Set addressing.{key} to a /{min(length, later)} or a larger pool."
        self._reported.add(key)
        self.problems.append(
            AddressProblem(rule="address-pool", severity="error", message=message, remedy=remedy)
        )

    def check_growth(self) -> None:
        """Warn of each pool that holds what is built, but may not hold what is to come."""
        for key, pool in self.used.items():
            if self._grown[key] > pool.size and key not in self._reported:
                length = self._length(key, self._grown[key])
                self.problems.append(
                    AddressProblem(
                        rule="address-growth",
                        severity="warning",
                        message=f"The {key} pool {pool} holds what is built, but at grow_to up to "
                        f"{self._grown[key]:,} addresses may be needed, which is a /{length}.",
                        remedy=f"Set addressing.{key} to a /{length} or a larger pool.",
                    )
                )

    def too_tight(self, key: str, what: str) -> None:
        """Warn that some of `what` lie outside their block, where growth may displace them."""
        if key in self.used and self._grown[key] > self.used[key].size:
            return  # `check_growth` says more
        pool = f"The {key} pool {self.used[key]}" if key in self.used else "The range of ASNs"
        self.problems.append(
            AddressProblem(
                rule="address-growth",
                severity="warning",
                message=f"{pool} has too little room for the blocks of {what} that are to grow, "
                "so growth may renumber some of them.",
                remedy=f"Make more room with addressing.{key}, or issue the design, which holds "
                "the numbers.",
            )
        )

    def check_overlaps(self) -> None:
        for (key, one), (other_key, other) in combinations(self.used.items(), 2):
            if not (one.holds(other) or other.holds(one)):
                continue
            if key == "rails" and self.settings.rails is None and LEFT_BY_RAILS.holds(other):
                continue
            self.problems.append(
                AddressProblem(
                    rule="address-overlap",
                    severity="error",
                    message=f"The {key} pool {one} overlaps the {other_key} pool {other}. The "
                    f"{key} pool needs a /{self._length(key)} or more, and the {other_key} pool a "
                    f"/{self._length(other_key)}.",
                    remedy=f"Set addressing.{key} or addressing.{other_key} to a pool of its own.",
                )
            )
