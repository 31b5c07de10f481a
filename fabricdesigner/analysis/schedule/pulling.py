"""The pull list: every cable leg, in bundles, in the order of pulling."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeVar

from fabricdesigner.analysis.result import NONE, Analysis
from fabricdesigner.analysis.schedule.directions import IN_RACK, directions
from fabricdesigner.analysis.schedule.drafts import Draft, drafts
from fabricdesigner.analysis.schedule.issued import Issued, Run, as_issued, run_of
from fabricdesigner.analysis.schedule.places import Places
from fabricdesigner.analysis.schedule.rows import Leg, Progress
from fabricdesigner.analysis.schedule.sides import choose_sides
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.model.cable_ids import cable_id
from fabricdesigner.model.design import Design
from fabricdesigner.model.revisions import UNSIGNED, sign_offs

BUNDLE_CABLES = 24
T = TypeVar("T")


def bundle_label(number: int) -> str:
    return f"B{number:04}"


@collector_paused()
def pull_list(
    design: Design,
    analysis: Analysis,
    bundle_cables: int = BUNDLE_CABLES,
    progress: Progress | None = None,
) -> list[Leg]:
    """Bundles of one rack pair and medium, the longest first. Issued bundles stay as they are."""
    if bundle_cables < 1:
        raise FabricError("a bundle holds at least one cable")

    def stage(nth: int, items: Iterable[T]) -> Iterator[T]:
        most = max(len(design.links), 1)
        for done, item in enumerate(items):
            if progress and not done % 2000:
                progress((nth + min(done / most, 1)) / 4, "Listing the cables")
            yield item

    places, issued = Places(design, analysis), as_issued(design)
    cables = list(stage(0, drafts(design, analysis, places)))
    choose_sides(design, analysis, places, stage(1, cables), issued)
    in_order = _bundle(analysis, places, stage(2, cables), issued, bundle_cables)
    return list(_legs(design, analysis, places, stage(3, in_order)))


def _bundle(
    analysis: Analysis, places: Places, cables: Iterable[Draft], issued: Issued, most: int
) -> list[Draft]:
    """New cables get new bundles, since an issued one may be in the tray already."""
    media = [*(part.medium for part in analysis.parts), ""]
    lengths = [*(part.length_mm for part in analysis.parts), 0]
    runs: dict[Run, list[Draft]] = {}
    for cable in cables:
        leg = cable.legs[0]
        a, z = places.stands[leg.a.device].rack_id, places.stands[leg.z.device].rack_id
        run = run_of(a, z, media[cable.part])
        held = issued.bundles.get((cable.series, cable.number))
        cable.bundle = held[1] if held and held[0] == run else 0
        runs.setdefault(run, []).append(cable)

    def length(cable: Draft) -> int:
        return lengths[cable.part] or cable.legs[0].routed_mm

    for members in runs.values():
        members.sort(key=length, reverse=True)
    last = issued.next_bundle - 1
    in_order: list[Draft] = []
    for members in sorted(runs.values(), key=lambda members: -length(members[0])):
        bundles: dict[int, list[Draft]] = {}
        new = 0
        for cable in members:
            if not cable.bundle:
                last += new % most == 0
                cable.bundle, new = last, new + 1
            bundles.setdefault(cable.bundle, []).append(cable)
        for bundle in bundles.values():
            in_order += bundle
    return in_order


def _legs(
    design: Design, analysis: Analysis, places: Places, cables: Iterable[Draft]
) -> Iterator[Leg]:
    signed, parts, label = sign_offs(design.progress), [*analysis.parts, None], cache(bundle_label)

    @cache
    def way(route: int, a_rack: int, z_rack: int) -> str:
        if route != NONE:
            return directions(design, analysis.routes[route], a_rack)
        return IN_RACK if a_rack and a_rack == z_rack else ""

    for cable in cables:
        name = cable_id(cable.series, cable.number)
        for nth, leg in enumerate(cable.legs, 1):
            a, z = leg.a, leg.z
            yield Leg(
                name,
                nth,
                label(cable.bundle),
                leg.network,
                leg.rails,
                places.of(a.device, a.cage, a.port, a.module, a.side),
                places.of(z.device, z.cage, z.port, z.module, z.side),
                parts[cable.part],
                leg.routed_mm,
                leg.links,
                way(leg.route, places.stands[a.device].rack_id, places.stands[z.device].rack_id),
                signed.get(name, UNSIGNED),
            )
