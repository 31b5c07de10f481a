"""From a Blueprint to a Design."""

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.loading import read_catalog
from fabricdesigner.generator.equip import equip
from fabricdesigner.generator.layout import Layout, lay_out
from fabricdesigner.generator.wire import wire
from fabricdesigner.generator.wiring import Wiring
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design


def generate(blueprint: Blueprint, catalog: Catalog | None = None) -> Design:
    """Size, place and wire a cluster. A request that cannot be built raises FabricError."""
    return build(lay_out(blueprint, catalog or read_catalog()))


def build(layout: Layout) -> Design:
    design = equip(layout)
    wiring = Wiring(design, layout.request.catalog)
    wire(wiring, layout.shapes)
    for network, what in wiring.unwired:
        cause = f"no free port of a speed that it has is left for {what}; use a larger switch"
        raise FabricError(cause, f"network.{network}.switch")
    return replace(design, links=wiring.links, next_link_id=wiring.next_id)
