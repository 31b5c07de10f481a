"""The bundles and rack sides that the last revision gave its cables."""

from functools import lru_cache
from typing import NamedTuple

from fabricdesigner.model.design import Design
from fabricdesigner.model.issued import Revision
from fabricdesigner.model.revisions import latest, schedule_of

Run = tuple[int, int, str]  # two racks, the lesser id first, and a medium


class Issued(NamedTuple):
    bundles: dict[tuple[str, int], tuple[Run, int]]  # by series and number
    on_left: dict[tuple[str, int, int], bool]  # by those and rack; as seen from its front
    next_bundle: int


def run_of(one: int, other: int, medium: str) -> Run:
    return (one, other, medium) if one < other else (other, one, medium)


def as_issued(design: Design) -> Issued:
    revision = latest(design)
    return _read(revision) if revision else Issued({}, {}, 1)


@lru_cache(maxsize=1)
def _read(revision: Revision) -> Issued:
    schedule = schedule_of(revision)
    racks = {device.id: device.rack for device in schedule.devices}
    issued = Issued({}, {}, revision.next_bundle)
    for leg in schedule.legs:
        cable, a, z = leg[:2], racks[leg.a_device], racks[leg.z_device]
        if leg.leg == 1:
            issued.bundles[cable] = run_of(a, z, leg.medium), leg.bundle
        issued.on_left[*cable, a] = (leg.a_side == "left") == (leg.a_face == "front")
        issued.on_left[*cable, z] = (leg.z_side == "left") == (leg.z_face == "front")
    return issued
