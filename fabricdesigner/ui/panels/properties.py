"""What can be changed about the selection: each property's text, and the edit that sets it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, cast, get_args

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import number
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import FLOOR_REACH_MM, TIERS, Design, Device, Facing, Ref, Role
from fabricdesigner.model.edits import devices, general, links, racks
from fabricdesigner.ui import typed
from fabricdesigner.ui.summaries import rails_text

TIER_CHOICES = {"other": "no role"} | {tier: tier for tier in TIERS}


class Property(NamedTuple):
    name: str
    value: str
    set: Callable[[Design, str], Design]
    choices: Mapping[str, str] | None = None  # value to label
    placeholder: str = ""


def properties(design: Design, selection: frozenset[Ref]) -> list[Property]:
    if not selection:
        return _design(design)
    if len(selection) > 1:
        return []
    (ref,) = selection
    if ref.kind == "link":
        return _link(design, ref.id)
    name = Property("Name", design.name_of(ref), lambda d, text: general.rename(d, ref, text))
    if ref.kind == "rack":
        return [name, *_rack(design, ref.id)]
    if ref.kind == "device":
        switch = design.device_type(ref.id).kind == "switch"
        return [name, *(_switch(design.devices[ref.id]) if switch else ())]
    return []


def _design(design: Design) -> list[Property]:
    def set_limit(design: Design, text: str) -> Design:
        if not 0 < (limit_w := typed.thousandths(text)) <= 1_000_000:
            raise FabricError("a rack's power limit must be above 0 and at most 1,000 kW")
        return general.set_floor(design, replace(design.floor, rack_limit_w=limit_w))

    return [
        Property("Name", design.name, general.rename_design),
        Property("New racks, kW", number(design.floor.rack_limit_w / 1000, 3), set_limit),
    ]


def _rack(design: Design, rack_id: int) -> list[Property]:
    rack = design.racks[rack_id]

    def move(design: Design, text: str) -> Design:
        x, comma, y = text.partition(";" if ";" in text else ",")
        if not comma:
            raise FabricError("give x and y in metres, such as 4.8, 2.4")
        centre = typed.thousandths(x), typed.thousandths(y)
        if max(map(abs, centre)) > FLOOR_REACH_MM:
            raise FabricError(f"the floor ends {FLOOR_REACH_MM // 1_000_000} km from its origin")
        return racks.move_racks(design, {rack_id: centre})

    return [
        Property("Centre x, y in m", f"{rack.x_mm / 1000:.9g}, {rack.y_mm / 1000:.9g}", move),
        Property(
            "Facing",
            rack.facing,
            lambda d, text: racks.turn_rack(d, rack_id, cast(Facing, text)),
            {facing: facing for facing in get_args(Facing)},
        ),
        Property(
            "Limit, kW",
            number(rack.limit_w / 1000, 3),
            lambda d, text: racks.set_rack_limit(d, rack_id, typed.thousandths(text)),
        ),
    ]


def _switch(switch: Device) -> list[Property]:
    def assign(design: Design, new: Device) -> Design:
        return devices.set_role(design, new.id, new.role, new.network, new.rails, new.plane)

    def field(name: str, read: Callable[[str], object]) -> Callable[[Design, str], Design]:
        return lambda design, text: assign(design, replace(switch, **{name: read(text)}))

    found = [Property("Tier", switch.role, field("role", lambda t: cast(Role, t)), TIER_CHOICES)]
    if switch.role in TIERS:
        networks = {switch.network: switch.network} | NETWORK_NAMES
        found.append(Property("Network", switch.network, field("network", str), networks))
        found.append(Property("Plane", str(switch.plane), field("plane", typed.plane)))
    if switch.role == "leaf":
        rails = rails_text(switch.rails)
        found.append(Property("Rails", rails, field("rails", typed.rails), placeholder="any"))
    return found


def _link(design: Design, link_id: int) -> list[Property]:
    def state(design: Design, text: str) -> Design:
        length_mm = typed.thousandths(text) if text.strip() else None
        return links.set_link_length(design, link_id, length_mm)

    stated = design.links[link_id].length_mm
    value = number(stated / 1000, 3) if stated else ""
    return [Property("Stated length, m", value, state, placeholder="along the trays")]
