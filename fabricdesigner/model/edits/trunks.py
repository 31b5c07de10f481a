"""Structured cabling: trunks between panels, and the links that pass them."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.model.design import Design, Passage, Trunk, link_label, trunk_label


def add_trunk(design: Design, family: str, a_panel: int, z_panel: int) -> Design:
    """On each panel's first free ports. The new trunk's id is `design.next_id`."""
    if a_panel == z_panel or {design.devices[key].role for key in (a_panel, z_panel)} != {"panel"}:
        raise FabricError("a trunk joins two patch panels")
    positions = design.catalog.trunks[family].positions
    ports = []
    for panel in (a_panel, z_panel):
        if (first := free_ports(design, panel, positions)) is None:
            raise FabricError(
                f"{design.devices[panel].name} has no {positions} free ports in a row"
            )
        ports.append(first)
    trunk = Trunk(
        design.next_id, design.next_trunk_number, family, a_panel, ports[0], z_panel, ports[1]
    )
    return replace(
        design,
        trunks=design.trunks | {trunk.id: trunk},
        next_id=trunk.id + 1,
        next_trunk_number=trunk.number + 1,
    )


def free_ports(design: Design, panel: int, count: int) -> int | None:
    """The first of `count` ports in a row that no trunk lands on."""
    landings = sorted(
        (port, port + design.catalog.trunks[trunk.family].positions)
        for trunk in design.trunks.values()
        for end, port in ((trunk.a_panel, trunk.a_port), (trunk.z_panel, trunk.z_port))
        if end == panel
    )
    first = 0
    for start, stop in landings:
        if first + count > start:
            first = stop
    return first if first + count <= len(design.device_type(panel).cages) else None


def route_through(design: Design, link_id: int, via: Sequence[Passage]) -> Design:
    """Send a link through these positions, in order from its end A.

    Two links may share a position only if they share a cage, as the legs of a splitter do.
    """
    link = design.links[link_id]
    if len({passage.trunk for passage in via}) < len(via):
        raise FabricError("a link cannot pass one trunk twice")
    for passage in via:
        trunk = design.trunks[passage.trunk]
        where = f"position {passage.position + 1} of {trunk_label(trunk)}"
        if not 0 <= passage.position < design.catalog.trunks[trunk.family].positions:
            raise FabricError(f"there is no {where}")
        for other in design.links.values():
            uses = any(
                (one.trunk, one.position) == (trunk.id, passage.position) for one in other.via
            )
            if (
                uses
                and other is not link
                and (other.z.device, other.z.cage) != (link.z.device, link.z.cage)
            ):
                raise FabricError(f"{link_label(other.id)} already passes {where}")
    return replace(design, links=design.links | {link_id: replace(link, via=tuple(via))})


def run_directly(design: Design, link_ids: Collection[int]) -> Design:
    direct = {key: replace(design.links[key], via=()) for key in link_ids if design.links[key].via}
    return replace(design, links=design.links | direct) if direct else design
