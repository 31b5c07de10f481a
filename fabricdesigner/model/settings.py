"""Choices that hold for a whole design."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from fabricdesigner.catalog.entry import Count
from fabricdesigner.catalog.parts import Medium

Allowance = Annotated[float, Meta(ge=0, le=100)]


class Cabling(Struct, frozen=True, kw_only=True):
    """The blueprint's [cabling] table, which a design keeps as it is.

    Defaults are saved too, so that a later release cannot change a saved design's lengths.
    """

    media: tuple[Medium, ...] = ("dac", "acc", "aoc", "mm", "sm")  # twisted pair always is
    objective: Literal["cost", "power"] = "cost"
    spares: Annotated[float, Meta(ge=0, le=1)] = 0.02
    port_to_side_m: Allowance = 0.4  # at each end
    plinth_m: Allowance = 0.1
    copper_slack_m: Allowance = 0.4  # at each end
    fibre_slack_m: Allowance = 0.75  # at each end
    slack_fraction: Annotated[float, Meta(ge=0, le=1)] = 0  # of the whole route, on top


class Floor(Struct, frozen=True, kw_only=True):
    rack_limit_w: Count = 45_000  # for racks that are added
    tray_height_mm: Count = 2800  # for trays that are added
