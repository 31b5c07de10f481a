"""Which links `cabling.structured` sends through trunks, and which trunks can carry them.

The generator patches by these rules, and the findings explain by them why a link runs directly.
"""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from fabricdesigner.catalog.devices import Cage
from fabricdesigner.catalog.entry import NetworkProtocol
from fabricdesigner.catalog.parts import FIBRE, Module, TrunkFamily
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.links import End, Link, Passage
from fabricdesigner.model.ports import cage_of, link_layer, link_network, link_protocol
from fabricdesigner.model.room import hall_of, is_turned
from fabricdesigner.model.settings import allowed_media
from fabricdesigner.routing.lengths import mm, one_length
from fabricdesigner.routing.panel_ways import PortPositions, panel_ports, stops_of, within_budget_mm
from fabricdesigner.routing.router import Router
from fabricdesigner.routing.shared_cages import (
    CONNECTOR_LANES,
    cages_of,
    connectors_of,
    fibre_mm,
    fibre_shape,
    is_split,
    tied_groups,
)

_PANELS = 2
_ENDLESS_MM = 10**9
_ACROSS_BANKS_MM = 1500  # the most by which two cords between a bank and a panel differ
RackPair = tuple[int, int]


class Obstruction(NamedTuple):
    """Why a link cannot pass panels, and what would let it."""

    cause: str
    remedy: str


TWISTED_PAIR = Obstruction("twisted pair cannot pass fibre panels", "Nothing needs to be done.")
NO_OPTICS = Obstruction(
    "no allowed optics for these ports have the connector of a trunk",
    "Allow more media, or add a trunk with their connector to the catalog.",
)
FANS_OUT = Obstruction(
    "a shuffle cable, or a splitter that fans out at the upper switches, cannot pass panels",
    "Nothing needs to be done.",
)
FIXED = Obstruction(
    "a pin or a stated length decides the cable",
    "Remove the pin or the length, also from links in the same cages. Then press Update in "
    "Design > Blueprint, or run `update`.",
)
TOO_FAR = Obstruction(
    "cords and a trunk together would be beyond the reach or loss budget of every allowed cable",
    "Allow single-mode, or bring the racks closer.",
)


class _Optics(NamedTuple):
    """What one type of optics can do for a link."""

    medium: str
    reach_mm: int
    through_mm: dict[str, int]  # the longest path through two panels, by trunk family


class TrunkOffer(NamedTuple):
    """A trunk family, with the longest path that some links' optics allow through it."""

    family: TrunkFamily
    limit_mm: int


def row_key(design: Design, rack: Rack) -> Hashable:
    """Return what the racks of one row have in common. Racks in no named row go by their line."""
    hall, turned = hall_of(design, rack), is_turned(rack.facing)
    return hall and hall.id, rack.row or (turned, rack.x_mm if turned else rack.y_mm)


def fibres_of(links: list[Link]) -> Iterator[list[Link]]:
    """Yield the sets of links that share a fibre, and so a trunk position."""
    yield from ([link] for link in links if not is_split(link))
    if split := list(filter(is_split, links)):
        yield from tied_groups(split, connectors_of)


class TrunkRules:
    def __init__(self, router: Router) -> None:
        self.design = design = router.design
        self._router, self._places = router, PortPositions(design)
        self.rows = {key: row_key(design, rack) for key, rack in design.racks.items()}
        self._racks = {key: one.mount.rack for key, one in design.devices.items() if one.mount}
        self._families = sorted(design.catalog.trunks.values(), key=lambda f: f.stock[-1].length_mm)
        self._optics: dict[object, dict[str, _Optics]] = {}
        self._direct_mm: dict[RackPair, int] = {}
        self._offers: dict[object, list[TrunkOffer]] = {}
        self._like_mm: dict[object, int] = {}
        self._trunk_mm: dict[int, int] = {}
        self._cords: dict[tuple[str, bool], list[int]] = {}

    def racks_of(self, link: Link) -> RackPair:
        """Return the racks at ends A and Z, with 0 for an end that is in none."""
        return self._racks.get(link.a.device, 0), self._racks.get(link.z.device, 0)

    def is_wanted(self, link: Link) -> bool:
        """Tell whether a link is of a structured tier, and leaves its row."""
        a, z = self.racks_of(link)
        leaves_row = bool(a and z) and self.rows[a] != self.rows[z]
        return leaves_row and link_layer(self.design, link) in self.design.cabling.structured

    def groups(self, links: Collection[Link]) -> Iterator[list[Link]]:
        """Yield these links with all that share cages with them, in sets that share optics."""
        devices = {end.device for link in links for end in (link.a, link.z)}
        near = (
            link
            for link in self.design.links.values()
            if link.a.device in devices or link.z.device in devices
        )
        ids = {link.id for link in links}
        for group in tied_groups(near, cages_of):
            if any(link.id in ids for link in group):
                yield group

    def obstruction(self, legs: list[Link], group: list[Link]) -> Obstruction | None:
        """Say why the links of one fibre cannot pass panels at any length, if so."""
        if cage_of(self.design, legs[0].a).bank.form == "rj45":
            return TWISTED_PAIR
        if any(link.length_mm or (link.pin and link.pin.length_mm) for link in legs):
            return FIXED
        if any(one.pin and one.pin.part not in ("", "mm", "sm") and not one.via for one in group):
            return FIXED
        if is_split(legs[0]) and fibre_shape(legs)[1] > 1:
            return FANS_OUT
        return None if any(one.through_mm for one in self._of(legs[0]).values()) else NO_OPTICS

    def offers(self, patched: list[Link], group: list[Link]) -> list[TrunkOffer]:
        """List the trunks that may carry some links of a group, those of least reach first.

        One module serves a whole cage, so its optics must also reach over the direct links.
        """
        ids = {link.id for link in patched}
        kind = frozenset(
            (id(self._of(x)), self._about_mm(x), x.pin, x.id in ids, _has_splitter(x))
            for x in group
        )
        if kind not in self._offers:
            self._offers[kind] = self._find_offers(patched, group)
        return self._offers[kind]

    def _find_offers(self, patched: list[Link], group: list[Link]) -> list[TrunkOffer]:
        ids = {link.id for link in patched}
        pinned = {link.pin.part for link in group if link.pin} & FIBRE
        optics = [(link, self._of(link)) for link in group]
        limits: dict[str, int] = {}
        for name, first in optics[0][1].items():
            if pinned - {first.medium} or not all(
                name in own and (link.id in ids or self._about_mm(link) <= own[name].reach_mm)
                for link, own in optics
            ):
                continue
            for key in self.design.catalog.trunks:
                limit = min(own[name].through_mm.get(key, 0) for x, own in optics if x.id in ids)
                limits[key] = max(limit, limits.get(key, 0))
        offers = (TrunkOffer(one, limits.get(one.key, 0)) for one in self._families)
        return [one for one in offers if all(self._may_reach(link, one) for link in patched)]

    def _may_reach(self, link: Link, offer: TrunkOffer) -> bool:
        """Tell whether a link could be within an offer's limit, before its panels have a place."""
        trunk_mm = _rounded_up([one.length_mm for one in offer.family.stock], self._about_mm(link))
        cord_mm = _rounded_up(self._cord_lengths(offer.family, False), 1)
        return trunk_mm + 2 * cord_mm <= self._limit_mm(link, offer)

    def reaches(self, link: Link, offer: TrunkOffer) -> bool:
        """Tell whether a patched link is within an offer's limit, at the lengths to be ordered."""
        limit_mm = self._limit_mm(link, offer)
        return self.ordered_mm(link, at_most=True) <= limit_mm or self.ordered_mm(link) <= limit_mm

    def _limit_mm(self, link: Link, offer: TrunkOffer) -> int:
        if not _has_splitter(link):
            return offer.limit_mm
        # A splitter limits the whole path to its own longest length.
        return min(offer.limit_mm, max(self._cord_lengths(offer.family, True), default=0))

    def ordered_mm(self, link: Link, at_most: bool = False) -> int:
        """Return the length of the cords and the one trunk of a link, as they would be ordered.

        `at_most` gives an upper bound, which is much quicker to find.
        """
        design, key = self.design, link.via[0].trunk
        trunk = design.trunks[key]
        family = design.catalog.trunks[trunk.family]
        if key not in self._trunk_mm:
            routed_mm = self._routed_mm(panel_ports(design, Passage(key, 0)), family)
            self._trunk_mm[key] = _rounded_up([x.length_mm for x in family.stock], routed_mm)
        total_mm, panels = self._trunk_mm[key], (trunk.a_panel, trunk.z_panel)
        for at, end in enumerate((link.a, link.z)):
            alike = end.device, id(cage_of(design, end).bank), panels[at ^ link.via[0].backwards]
            if not at_most or alike not in self._like_mm:
                stops = stops_of(design, link)[2 * at : 2 * at + 2]
                self._like_mm[alike] = self._routed_mm(stops, family)
            sold = self._cord_lengths(family, not at and _has_splitter(link))
            total_mm += _rounded_up(sold, self._like_mm[alike] + _ACROSS_BANKS_MM * at_most)
        return total_mm

    def _routed_mm(self, stops: Iterable[tuple[int, Cage]], family: TrunkFamily) -> int:
        a, z = (self._places.of(*stop) for stop in stops)
        return one_length(self._router, a, z, family.medium)[0]

    def _cord_lengths(self, family: TrunkFamily, splitter: bool) -> list[int]:
        """List the lengths in which cords for a trunk may be ordered, shortest first."""
        if (key := (family.key, splitter)) not in self._cords:
            allowed = set(map(mm, getattr(self.design.cabling.stock_m, family.medium)))
            sold = {
                stock.length_mm
                for fibre in self.design.catalog.fibres.values()
                if (fibre.medium, fibre.head, fibre.heads) == (family.medium, family.connector, 1)
                and (fibre.tails > 1) == splitter
                and not (splitter and fibre.tail != fibre.head)
                for stock in fibre.stock
            }
            self._cords[key] = sorted(sold & allowed if allowed else sold)
        return self._cords[key]

    def _about_mm(self, link: Link) -> int:
        """Return about how long a direct fibre is. Links between the same racks count as alike."""
        if link.length_mm:
            return link.length_mm
        if (racks := self.racks_of(link)) not in self._direct_mm:
            self._direct_mm[racks] = fibre_mm(self._router, link)
        return self._direct_mm[racks]

    def _of(self, link: Link) -> dict[str, _Optics]:
        """Return the types of optics that the settings allow for a link and that fit both ends."""
        design = self.design
        a, z = design.devices[link.a.device], design.devices[link.z.device]
        banks = id(cage_of(design, link.a).bank), id(cage_of(design, link.z).bank)
        key = (banks, link.a.lanes, link.z.lanes, link.gbps, a.role, z.role, a.network, z.network)
        if key not in self._optics:
            self._optics[key] = self._find_optics(link)
        return self._optics[key]

    def _find_optics(self, link: Link) -> dict[str, _Optics]:
        design = self.design
        media = allowed_media(
            design.cabling, link_network(design, link)[0], link_layer(design, link)
        )
        ends = [end for end in (link.a, link.z) if design.devices[end.device].role != "site"]
        fitting = [_modules(design, end, link.gbps, link_protocol(design, link)) for end in ends]
        found = {}
        for name, medium in {one.optics: one.medium for one in fitting[0]}.items():
            at_ends = [[one for one in modules if one.optics == name] for modules in fitting]
            if medium in media and all(at_ends):
                through = {
                    family.key: min(
                        max(_through_mm(one, family, end.lanes) for one in modules)
                        for end, modules in zip(ends, at_ends, strict=True)
                    )
                    for family in self._families
                }
                reach_mm = min(max(mm(one.reach_m) for one in modules) for modules in at_ends)
                found[name] = _Optics(medium, reach_mm, {k: n for k, n in through.items() if n > 0})
        return found


def _has_splitter(link: Link) -> bool:
    return is_split(link) and fibre_shape([link])[0] > 1


def _modules(design: Design, end: End, gbps: int, protocol: NetworkProtocol | None) -> list[Module]:
    """List the modules that fit the cage at one end of a link."""
    cage = cage_of(design, end)
    mode, bank = cage.mode(end.lanes, gbps, protocol), cage.bank
    return [
        one
        for one in design.catalog.modules.values()
        if mode
        and (one.plug == mode.plug and mode.signal in one.signals and one.suits(bank.brand))
        and protocol in (None, *one.protocols)
        and not 0 < bank.max_w < one.power_w
        and mode.lanes <= one.connector_lanes
    ]


def _through_mm(module: Module, family: TrunkFamily, lanes: int) -> int:
    """Return how far a module reaches through a trunk and two panels; 0 if they do not mate."""
    # A cord from a whole MMC port has the trunk's connector at its other end.
    is_whole = lanes >= module.connector_lanes
    mates = module.connector == family.connector or (
        is_whole and (module.connector, family.connector) == ("mmc", "mpo12-apc")
    )
    # Only the ports within four lanes are known to share a fibre, and so a trunk position.
    mates &= is_whole or module.connector_lanes <= CONNECTOR_LANES
    if not mates or (module.medium, family.gender, family.polarity) != (family.medium, "male", "b"):
        return 0
    reach_m = (family.grade == "om3" and module.om3_reach_m) or module.reach_m
    return int(min(mm(reach_m), within_budget_mm(module, _PANELS)))


def _rounded_up(sold_mm: list[int], length_mm: int) -> int:
    at = bisect_left(sold_mm, length_mm)
    return sold_mm[at] if at < len(sold_mm) else _ENDLESS_MM
