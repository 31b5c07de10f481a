"""The cost of owning each option, and the worth of a GPU-hour at which the cheapest changes."""

from collections.abc import Sequence
from math import isclose

from msgspec.structs import replace

from fabricdesigner.studies.assumptions import Assumptions
from fabricdesigner.studies.compare.result import COST_TITLES, BreakEven, FabricOption
from fabricdesigner.studies.performance.result import Performance

_HOURS_A_YEAR = 8760
# Speeds this close count as equal. A few metres of cable part two like fabrics by less.
_SAME_SPEED = 1e-4


def with_total_costs(options: Sequence[FabricOption], given: Assumptions) -> list[FabricOption]:
    """Return the options with their costs of ownership filled in.

    An option loses GPU time as far as its ring all-reduce is slower than the fastest option's. Jobs
    are taken to run within a pod, so where all options have the same pods, each counts by itself.
    """
    jobs = [option.performance.by_pod for option in options]
    if not jobs[0] or any(one.keys() != jobs[0].keys() for one in jobs):
        jobs = [{"": option.performance} for option in options]
    fastest = {pod: max(_speed(one[pod]) for one in jobs) for pod in jobs[0]}
    waiting = given.number(f"waiting.{given.word('profile.workload')}")
    return [
        _with_total_cost(option, _lost_share(own, fastest, waiting), given)
        for option, own in zip(options, jobs, strict=True)
    ]


def _speed(job: Performance) -> float:
    return job.collectives["allreduce"].bus_gbs.value


def _lost_share(jobs: dict[str, Performance], fastest: dict[str, float], waiting: float) -> float:
    """Return the share of the jobs' GPU time that is lost against the fastest speed of each."""
    lost = 0.0
    for pod, job in jobs.items():
        speed = _speed(job)
        if isclose(speed, fastest[pod], rel_tol=_SAME_SPEED) and speed:
            continue
        lost += job.gpus * (1 - 1 / (1 + waiting * (fastest[pod] / speed - 1)) if speed else 1)
    return lost / sum(job.gpus for job in jobs.values())


def _with_total_cost(option: FabricOption, lost: float, given: Assumptions) -> FabricOption:
    years, gpus = given.number("tco.years"), option.totals.gpus
    hours = years * _HOURS_A_YEAR
    lost_hours = lost * gpus * hours * given.number("tco.gpu_busy")

    def own(name: str) -> float:
        return given.number(f"{option.kind}.{name}")

    kwh = option.network_w / 1000 * given.number("tco.pue") * hours
    weeks = sum(
        given.number(f"{kind}.tuning_weeks") + given.number(f"{kind}.yearly_weeks") * years
        for kind in ([option.kind, option.storage_kind] if option.mixed else [option.kind])
    )
    licences = 0 if option.licences_billed else gpus * own("licence_usd")
    costs = {
        "purchase": option.totals.cost_usd,
        "nics": gpus * own("nic_usd"),
        "power": kwh * given.number("tco.kwh_usd"),
        "support": years * (option.unsupported_usd * given.number("tco.support") + licences),
        "tuning": weeks * given.number("tco.engineer_week_usd"),
        "gpu_time": lost_hours * given.number("tco.gpu_hour_usd"),
    }
    rounded = {COST_TITLES[key]: round(cost, 2) for key, cost in costs.items()}
    return replace(option, costs=rounded, lost_gpu_hours=lost_hours)


def break_evens(options: Sequence[FabricOption]) -> list[BreakEven]:
    """Return the values of a GPU-hour at which another option becomes the cheapest, in order.

    An option's cost for each GPU is a straight line over that value. If A costs 100 and loses 10
    hours, and B costs 130 and loses none, then B is cheaper above 3 USD an hour.
    """

    def slope(option: FabricOption) -> float:
        return option.lost_gpu_hours / option.totals.gpus

    found = []
    cheapest = min(options, key=lambda one: (one.gpu_cost_usd(0), slope(one)))
    while faster := [one for one in options if slope(one) < slope(cheapest) - 1e-9]:
        start, rise = cheapest.gpu_cost_usd(0), slope(cheapest)
        price, _, at = min(
            ((one.gpu_cost_usd(0) - start) / (rise - slope(one)), slope(one), at)
            for at, one in enumerate(faster)
        )
        found.append(BreakEven(price, cheapest.key, faster[at].key))
        cheapest = faster[at]
    return found
