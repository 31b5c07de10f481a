"""Chooses the speed of each layer of a network, and counts a switch's ports at that speed."""

from collections.abc import Callable, Iterable

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import listed
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import Bank, Cage, CageMode, DeviceType
from fabricdesigner.catalog.entry import PLUG_LANES, PROTOCOL_NAMES, NetworkProtocol
from fabricdesigner.catalog.loading import shipped_catalog
from fabricdesigner.catalog.speeds import Pairing, missing_part, pairings

CageLane = tuple[Cage, int]  # a port: its cage and its first lane


def ceil_div(amount: float, each: float) -> int:
    """Divide and round up."""
    # The allowance keeps 48 / 1.2 from rounding up to 41.
    return -int(-(amount / each - 1e-9) // 1)


def cages_needed(ports: int, mode: CageMode) -> int:
    """Count the cages that so many ports take in a mode."""
    return ceil_div(ports, mode.ports) * (2 if mode.blocks_neighbour else 1)


def ports_within(cages: int, mode: CageMode) -> int:
    """Count the ports that so many cages give in a mode."""
    return max(cages, 0) // (2 if mode.blocks_neighbour else 1) * mode.ports


def ports_of(cages: Iterable[Cage], mode: CageMode) -> list[CageLane]:
    """List the ports of cages that all have this mode."""
    return [(cage, lane) for cage in cages if cage.offers(mode) for lane in mode.first_lanes]


def ports_running(cages: Iterable[Cage], mode: CageMode) -> list[CageLane]:
    """List the ports of those cages that have this mode."""
    return ports_of((cage for cage in cages if mode in cage.bank.modes), mode)


def down_cages(switch: DeviceType) -> list[Cage]:
    """Return the cages of a switch that can link to the tier below, in the order of their use.

    If only the odd cages can be split every way, they come first, so that uplinks take the rest.
    """
    cages = switch.cages_for("fabric")
    if cages and any(mode.odd_only for mode in cages[0].bank.modes):
        return sorted(cages, key=lambda cage: cage.position % 2)
    return cages


def cages_for_hosts(switch: DeviceType, modes: Iterable[CageMode]) -> int:
    """Count the first cages of `down_cages` that can take hosts in all of these modes."""
    cages = down_cages(switch)
    if any(mode.odd_only for mode in modes):
        return sum(cage.position % 2 == 0 for cage in cages)
    return len(cages)


def uplink_cages(switch: DeviceType, down: int) -> list[Cage]:
    """Return the cages for a switch's uplinks, if its first `down` cages face the tier below."""
    return own_uplink_cages(switch) or down_cages(switch)[down:]


def own_uplink_cages(switch: DeviceType) -> list[Cage]:
    """Return a switch's dedicated uplink cages, if they are faster than its other cages."""

    def fastest(cage: Cage) -> int:
        return max((mode.gbps for mode in cage.bank.modes), default=0)

    rest = fastest(down_cages(switch)[0])
    return [cage for cage in switch.cages_for("uplink") if fastest(cage) > rest]


def uplink_bank(switch: DeviceType) -> Bank:
    return (own_uplink_cages(switch) or down_cages(switch))[0].bank


def nic_pairings(
    catalog: Catalog, node: DeviceType, leaf: DeviceType, planes: int
) -> list[Pairing]:
    """List the ways to link a node's NIC to a leaf with a port for each plane, best first."""
    nic = node.nics[0]
    found = pairings(catalog, node.cages[nic.cage].bank, down_cages(leaf)[0].bank, leaf.protocol)
    return [pair for pair in found if len(nic.port_lanes(pair.a)) >= planes]


def host_pairing(
    catalog: Catalog, bank: Bank, leaf: DeviceType, gbps: int | None = None
) -> Pairing | None:
    """Return the fastest way to link a host's cage to a leaf, at no more than `gbps`."""
    found = pairings(catalog, bank, down_cages(leaf)[0].bank, leaf.protocol)
    return next((pair for pair in found if pair.gbps <= (gbps or pair.gbps)), None)


def tier_pairings(catalog: Catalog, lower: DeviceType, upper: DeviceType) -> list[Pairing]:
    """List the ways to link two tiers, the fastest first."""
    if lower.protocol != upper.protocol:
        return []
    found = pairings(catalog, uplink_bank(lower), down_cages(upper)[0].bank, lower.protocol)
    return [pair for pair in found if not (pair.a.odd_only or pair.z.odd_only)]


def tier_pairing(
    catalog: Catalog,
    lower: DeviceType,
    upper: DeviceType,
    like: CageMode | None,
    gbps: int | None = None,
) -> Pairing | None:
    """Return the way to link two tiers: in the mode `like` if possible, else in the usual one.

    With `gbps`, only that speed will do.
    """
    found = [pair for pair in tier_pairings(catalog, lower, upper) if gbps in (None, pair.gbps)]
    same = [pair for pair in found if pair.a == like and not pair.a.blocks_neighbour]
    return next(iter(same or sorted(found, key=lambda pair: is_whole_twin(pair.a))), None)


def why_not_at(
    catalog: Catalog, a: Bank, z: Bank, protocol: NetworkProtocol | None, gbps: int | None
) -> str:
    """Return the words that name the missing part, if that is why a speed cannot be had."""
    is_sold = any(pair.gbps == gbps for pair in pairings(catalog, a, z, protocol))
    missing = "" if is_sold else missing_part(a, z, protocol, gbps)
    return f", since {missing}" if missing else ""


def is_whole_twin(mode: CageMode) -> bool:
    """Tell whether one port spans both halves of a twin-port plug. No named module does that."""
    return mode.plug.endswith("twin") and mode.lanes == PLUG_LANES[mode.plug]


def site_choices(switch: DeviceType) -> list[tuple[list[Cage], CageMode]]:
    """List the cages and modes in which a switch can link to the site, the usual one first.

    That is the fastest that has a named module, in the cages that its uplinks would take.
    """
    found = []
    for cages in (own_uplink_cages(switch), down_cages(switch), switch.cages_for("uplink")):
        modes = cages[0].bank.modes if cages else ()
        best = sorted(modes, key=lambda mode: (is_whole_twin(mode), -mode.gbps))
        found += [(cages, mode) for mode in best]
    return found


def site_ports(switch: DeviceType, gbps: int | None) -> tuple[list[Cage], CageMode]:
    """Return the cages and the mode of a switch's uplinks to the site, at `gbps` if it can."""
    choices = site_choices(switch)
    at_speed = [choice for choice in choices if choice[1].gbps == gbps] or choices[:1]
    # The fewer ports a cage is split into, the more likely the site has modules of their kind.
    return min(at_speed, key=lambda one: (one[1].blocks_neighbour or one[1].odd_only, one[1].ports))


def cages_left(switch: DeviceType, site_uplinks: int, site_gbps: int | None = None) -> int:
    """Count the cages that a top-tier switch has for the tier below, before its site uplinks."""
    cages = down_cages(switch)
    if not site_uplinks:
        return len(cages)
    for_site, mode = site_ports(switch, site_gbps)
    if for_site != cages:
        return len(cages)
    usable = [at for at, cage in enumerate(cages) if cage.offers(mode)]
    return min(usable[-ceil_div(site_uplinks, mode.ports) :])


def no_common_speed(
    catalog: Catalog,
    what: str,
    switch: DeviceType,
    works: Callable[[DeviceType], object],
    place: str,
    bank: Bank | None,
    own_bank: Bank | None = None,
) -> FabricError:
    """Make the error for two devices that cannot link, and name the switches that would work.

    Switches of the same protocol are preferred. `bank` has the cages of `what`, unless it is a
    switch of the other protocol, and `own_bank` those of `switch`, if not its usual ones.
    """
    others = [other for other in catalog.of_kind("switch").values() if works(other)]
    alike = [other for other in others if other.protocol == switch.protocol]
    keys = listed([other.key for other in alike or others], 5, "or")
    protocol = PROTOCOL_NAMES[switch.protocol or "ethernet"]
    facing = own_bank or down_cages(switch)[0].bank
    if bank and (missing := missing_part(bank, facing, switch.protocol)):
        remedy = "add that part to your catalog" + (f", or use {keys}" if keys else "")
        if pairings(shipped_catalog(), bank, facing, switch.protocol):
            remedy = (
                "the design's own catalog is an older one, so choose Design > Catalog > Take the "
                "newer catalog, or give --refresh-catalog"
            )
        return FabricError(f"{what} and {switch.key} share a speed, but {missing}; {remedy}", place)
    remedy = f"use {keys}" if keys else "no switch in the catalog has one"
    cause = f"{what} and {switch.key} have no {protocol} speed in common; {remedy}"
    return FabricError(cause, place)
