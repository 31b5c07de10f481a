"""Wire: links for whatever devices have been placed and given roles, by hand or not."""

from fabricdesigner.generator.shape import Shape
from fabricdesigner.generator.wire_rails import wire_rails
from fabricdesigner.generator.wire_support import wire_support
from fabricdesigner.generator.wire_tiers import wire_tiers
from fabricdesigner.generator.wiring import Wiring


def wire(wiring: Wiring, shapes: dict[str, Shape]) -> None:
    for shape in shapes.values():
        wire_hosts(wiring, shape)
        wire_tiers(wiring, shape)


def wire_hosts(wiring: Wiring, shape: Shape) -> None:
    if shape.network == "compute":
        wire_rails(wiring, shape)
    else:
        wire_support(wiring, shape)
