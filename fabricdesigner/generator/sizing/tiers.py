"""Works out how many spines and cores stand above a number of leaves."""

from contextlib import suppress
from dataclasses import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, ratio
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.speeds import Pairing
from fabricdesigner.generator.sizing import speeds
from fabricdesigner.generator.sizing.leaves import LeafPorts
from fabricdesigner.generator.sizing.network_size import LeafSet, NetworkSize, UpperTiers
from fabricdesigner.generator.sizing.speeds import cages_needed, ceil_div, ports_within


class TooManyLeaves(Exception):
    """The tiers cannot hold so many leaves. The caller turns this into a message about nodes."""

    def __init__(self, tiers: int, most: int) -> None:
        self.tiers = "two tiers" if tiers == 2 else "three tiers"
        self.most = most


def divisor_from(whole: int, least: int) -> int | None:
    """Return the smallest divisor of `whole` that is at least `least`, to keep bundles equal."""
    return next((one for one in range(max(least, 1), whole + 1) if whole % one == 0), None)


class TreeSizing:
    """Sizes the tiers above a network's leaves. In a rail-only network each rail is one tree."""

    def __init__(
        self,
        catalog: Catalog,
        size: NetworkSize,
        leaves: LeafSet,
        ports: LeafPorts,
        kept_cages: int = 0,
    ) -> None:
        """Each switch of the top tier keeps `kept_cages` free, besides those for site uplinks."""
        self.catalog, self.size, self.leaf_set, self.uplink = catalog, size, leaves, ports.uplink
        self.plan, self.spine, self.steps = leaves.plan, size.spine, size.steps
        self.leaves = leaves.leaves // leaves.trees
        self.most_uplinks = leaves.plan.uplinks or ports.up
        self.top_cages = speeds.cages_left(size.spine, size.site_uplinks, size.plan.site_gbps)
        self.top_cages -= kept_cages
        # The other networks have no rails, and must work when one spine fails.
        self.rail_leaves = leaves.units if size.network == "compute" else leaves.leaves
        only_gpus = size.network == "compute" and not (kept_cages or size.plan.carries)
        self.least_spines = 1 if only_gpus else 2

    def with_tiers(self, uplinks: int) -> LeafSet:
        """Return the leaves with their spines and cores, and add the reasoning to the steps.

        A leaf may get more than `uplinks` if that number divides badly among the spines.
        """
        ports = ports_within(self.top_cages, self.uplink.z)
        three = self.plan.tiers == 3 or (self.plan.tiers is None and self.leaves > ports)
        if not three:
            return replace(self.leaf_set, tiers=self._two_tiers(uplinks, ports))
        if self.leaves > ports:
            self.steps.append(
                f"A spine's {ports} ports cannot reach {self.leaves:,} leaves, "
                "so there is a third tier."
            )
        options = [self._three_tiers(uplinks)]
        for more in range(uplinks + 1, min(self.most_uplinks, uplinks + 3) + 1):
            with suppress(FabricError, TooManyLeaves):
                options.append(self._three_tiers(more))
        # More uplinks are taken only if that saves over a third of the switches.
        fewest = min(options, key=_switches)
        tiers = options[0] if _switches(options[0]) <= 1.5 * _switches(fewest) else fewest
        self._explain_more_uplinks(uplinks, tiers.uplinks)
        self._explain_three_tiers(tiers)
        return replace(self.leaf_set, tiers=tiers)

    def _refusal(self, key: str, cause: str) -> FabricError:
        return FabricError(cause, f"network.{self.size.network}.{key}")

    def _two_tiers(self, asked: int, ports: int) -> UpperTiers:
        """Size the spines, which have `ports` ports each, for at least `asked` uplinks a leaf."""
        if self.leaves > ports:
            raise TooManyLeaves(2, ports)
        most = self.most_uplinks
        least = self.plan.spines or min(self.least_spines, most)
        if least > most:
            cause = f"a leaf has {counted(most, 'uplink')}, so there can be at most {most} spines"
            raise self._refusal("spines", cause)

        def needed(uplinks: int) -> int:
            return ceil_div(self.leaves * uplinks, ports)

        def spines(uplinks: int) -> int:
            return divisor_from(uplinks, max(needed(uplinks), least)) or uplinks

        choices = range(max(asked, least), most + 1)
        # A prime number of uplinks would need as many spines; one more link is far cheaper.
        uplinks = next(
            (one for one in choices if spines(one) < 2 * max(needed(one), least)),
            min(choices, key=spines),
        )
        count = spines(uplinks)
        self._explain_more_uplinks(asked, uplinks)
        step = (
            f"{counted(self.leaves, 'leaf')} x {counted(uplinks, 'uplink')} need "
            f"{counted(needed(uplinks), 'spine')}"
        )
        if count > needed(uplinks):
            why = "was asked for" if self.plan.spines else "can stand the loss of one"
            if count != least:
                why = "are used, so that a leaf's uplinks divide evenly among them"
            step += f"; {count} {why}"
        self.steps.append(step + ".")
        self.steps.append(f"Each leaf has {counted(uplinks // count, 'link')} to each spine.")
        return UpperTiers(uplinks, self.uplink, 1, self.leaves, count)

    def core_pairing(self) -> Pairing:
        """Choose how the spines link to the cores: like their leaves, if they can."""
        upper = speeds.tier_pairing(self.catalog, self.spine, self.spine, self.uplink.z)
        if upper is None or speeds.own_uplink_cages(self.spine):
            cause = f"{self.spine.key} cannot be the core above its own model; choose another"
            raise self._refusal("spine_switch", cause)
        return upper

    def _spine_down_ports(self, upper: Pairing) -> int:
        """Return the most ports that a spine can give to leaves and still match with uplinks."""
        cages = len(speeds.down_cages(self.spine))
        return next(
            ports
            for ports in reversed(range(ports_within(cages, self.uplink.z)))
            if cages_needed(ports, self.uplink.z)
            + cages_needed(self._spine_uplinks(ports, upper), upper.a)
            <= cages
        )

    def groupings(self, uplinks: int, spines: int | None, upper: Pairing) -> list[UpperTiers]:
        """List the ways to group the leaves under `spines` spines each, or as few as will do."""
        down, core_ports = self._spine_down_ports(upper), ports_within(self.top_cages, upper.z)

        def grouped(group_leaves: int, spines: int | None) -> UpperTiers | None:
            least = max(ceil_div(group_leaves * uplinks, down), min(self.least_spines, uplinks))
            spines = spines or divisor_from(uplinks, least)
            groups = ceil_div(self.leaves, group_leaves)
            if not spines or uplinks % spines or group_leaves * uplinks > spines * down:
                return None
            up = self._spine_uplinks(group_leaves * uplinks // spines, upper)
            cores = divisor_from(up, ceil_div(groups * up, core_ports))
            if not cores:
                return None
            down_cages = cages_needed(down, self.uplink.z)
            return UpperTiers(
                uplinks, self.uplink, groups, group_leaves, spines, down_cages, up, upper, cores
            )

        group_sizes = range(1, min(down, self.leaves) + 1)
        return [tiers for leaves in group_sizes if (tiers := grouped(leaves, spines))]

    def _three_tiers(self, uplinks: int) -> UpperTiers:
        """Choose the spine groups and cores for leaves with this many uplinks."""
        upper = self.core_pairing()
        down, core_ports = self._spine_down_ports(upper), ports_within(self.top_cages, upper.z)
        if self.leaves > down * core_ports:
            raise TooManyLeaves(3, down * core_ports)
        possible = self.groupings(uplinks, self.plan.group_spines, upper)
        if not possible:
            best = self.best(self.groupings(uplinks, None, upper))
            cause = (
                f"must divide a leaf's {uplinks} uplinks and leave no spine more than "
                f"{down} of them; use {best.group_spines}"
            )
            raise self._refusal("group_spines", cause)
        asked = self.plan.spine_group
        if asked is None:
            return self.best(possible)
        nearest = min(possible, key=lambda tiers: abs(tiers.group_leaves - asked))
        if nearest.group_leaves != min(asked, self.leaves):
            cause = (
                f"a spine has {down} ports for its group's leaves and a core {core_ports} for the "
                f"groups, so {self.leaves:,} leaves cannot go in groups of {asked}; "
                f"use {nearest.group_leaves}"
            )
            raise self._refusal("spine_group", cause)
        return nearest

    def _spine_uplinks(self, down: int, upper: Pairing) -> int:
        """Count the uplinks that keep a spine with `down` ports within its ratio."""
        over = self.plan.spine_oversubscription or 1
        return ceil_div(down * self.uplink.gbps, over * upper.gbps)

    def best(self, options: list[UpperTiers]) -> UpperTiers:
        """Prefer full groups, then few switches, then groups within one rail, then large groups."""
        return min(
            options,
            key=lambda tiers: (
                self.leaves % tiers.group_leaves != 0,
                _switches(tiers),
                self.rail_leaves % tiers.group_leaves != 0,
                -tiers.group_leaves,
            ),
        )

    def _explain_more_uplinks(self, asked: int, uplinks: int) -> None:
        if uplinks > asked:
            self.steps.append(f"{uplinks} uplinks divide among the spines better than {asked}.")

    def _explain_three_tiers(self, tiers: UpperTiers) -> None:
        bundle = tiers.uplinks // tiers.group_spines
        self.steps += [
            f"{counted(tiers.groups, 'spine group')} of {counted(tiers.group_leaves, 'leaf')} and "
            f"{counted(tiers.group_spines, 'spine')} make {counted(tiers.spines, 'spine')}; each "
            f"leaf has {counted(bundle, 'link')} to each spine of its group.",
            f"{counted(tiers.group_spines, 'core group')} of {tiers.core_group} make "
            f"{counted(tiers.cores, 'core')}; each spine has "
            f"{counted(tiers.spine_uplinks // tiers.core_group, 'link')} to each core "
            "of its group.",
        ]
        if self.plan.spine_oversubscription:
            self.steps.append(explain_spine_ratio(tiers))


def explain_spine_ratio(tiers: UpperTiers) -> str:
    assert tiers.uplink and tiers.spine_uplink
    down = tiers.group_leaves * tiers.uplinks // tiers.group_spines
    over = down * tiers.uplink.gbps / (tiers.spine_uplinks * tiers.spine_uplink.gbps)
    return (
        f"A spine has {counted(down, 'link')} to leaves and {tiers.spine_uplinks} to cores, "
        f"which is {ratio(over)}."
    )


def _switches(tiers: UpperTiers) -> int:
    return tiers.spines + tiers.cores
