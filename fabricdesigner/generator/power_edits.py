"""Edits of power: turning it on, a PDU's feed, and giving standing racks their PDUs."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import count

from msgspec import ValidationError, convert
from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import counted, listed
from fabricdesigner.catalog.catalog import Catalog, look_up
from fabricdesigner.catalog.devices import DeviceType
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.builder import DesignBuilder
from fabricdesigner.model.objects.equipment import Device
from fabricdesigner.model.power.facts import with_power_facts
from fabricdesigner.model.power.outlets import PduRating, RackOutlets, pdu_rating
from fabricdesigner.model.power.pdus import automatic_pdus, pdus_for
from fabricdesigner.model.power.rack_loads import pdu_feeds, rack_load
from fabricdesigner.model.power.supplies import PowerDraw, draw_of, rack_feeds
from fabricdesigner.model.settings import FeedName, Power

_MOST_ROUNDS = 4  # of one more PDU on each feed


def set_power(design: Design, catalog: Catalog, power: Power | None) -> Design:
    """Change the design's power settings, or with None stop planning cords. No PDU changes."""
    if power == design.power:
        return design
    blueprint = design.blueprint and replace(design.blueprint, power=power)
    design = with_power_facts(design, catalog) if power else design
    return replace(design, power=power, blueprint=blueprint)


def set_feed(design: Design, ids: Collection[int], feed: str) -> Design:
    """Put PDUs on a feed. With no name, each takes the feed of its rack that has the fewest."""
    feed, named = " ".join(feed.split()), design.power.feeds if design.power else ()
    feed = next((one for one in named if one.casefold() == feed.casefold()), feed)
    if feed and named and feed not in named:
        raise FabricError(f"there is no feed '{feed}'; the site has {listed(named, 8)}")
    try:
        convert(feed or "A", FeedName)
    except ValidationError:
        raise FabricError("a feed's name may have at most 40 characters") from None
    for key in ids:
        if design.devices[key].role != "pdu" or design.device_type(key).built_in:
            raise FabricError(f"{design.devices[key].name} is not a rack PDU, so it has no feed")
    return design.with_changed("device", (replace(design.devices[key], feed=feed) for key in ids))


def with_pdus(
    design: Design, catalog: Catalog, racks: Iterable[int] | None = None, model: str = ""
) -> Design:
    """Add to racks the PDUs that they lack, and turn power on if it is off.

    The PDUs that a rack has stay. Without `racks`, it is done for all but the site's own cabinets
    and those whose feeds are stated. A note names the racks that no PDUs would serve.
    """
    design = set_power(with_power_facts(design, catalog), catalog, design.power or Power())
    if racks is None:
        racks = [key for key, one in design.racks.items() if not (one.existing or one.feeds)]
    builder = DesignBuilder(design, catalog)
    stated = design.blueprint.floor.pdu if design.blueprint else None
    named = model or ("" if stated == "none" else stated)
    choices = automatic_pdus(builder.catalog)
    if named:
        choices = [look_up(builder.catalog.of_kind("pdu"), named, "PDU")]
    if not choices:
        raise FabricError("the catalog has no PDU with outlets to choose; name one")
    unserved = [key for key in racks if not equip_rack(builder, design, key, choices, bool(model))]
    if unserved:
        names = listed([design.racks[key].name for key in unserved])
        give_note(f"More PDUs cannot meet every need of {names}; the findings say what is lacking.")
    equipped = builder.finish()
    return design if equipped.devices == design.devices else equipped


def pdus_summary(before: Design, after: Design) -> str:
    """Say what `with_pdus` added."""
    added = [one.mount for key, one in after.devices.items() if key not in before.devices]
    racks = counted(len({mount.rack for mount in added if mount}), "rack")
    return f"Adds {counted(len(added), 'PDU')} to {racks}." if added else "No PDU is added."


@lru_cache(maxsize=1024)
def _faults(
    feeds: int, pdus: tuple[PduRating, ...], draws: tuple[PowerDraw, ...], present_w: int
) -> int:
    return RackOutlets(feeds, pdus, draws, present_w=present_w).faults()


def equip_rack(
    builder: DesignBuilder, design: Design, key: int, choices: list[DeviceType], is_named: bool
) -> bool:
    """Give one rack its PDUs, and tell whether they are then enough."""
    assert design.power
    power, rack, has = design.power, design.racks[key], pdu_feeds(design, key)
    models = [design.catalog.devices[one.model] for one in design.rack_devices[key]]
    draws = tuple(sorted(draw for one in models if (draw := draw_of(one))))
    if not draws:
        return True
    for pdu, feed in has.items():
        builder.devices[pdu] = replace(builder.devices[pdu], feed=feed)
    feeds = list(dict.fromkeys((*rack_feeds(power, models), *has.values())))
    standing = [(design.device_type(pdu), feed) for pdu, feed in has.items()]

    def faults(pdus: list[tuple[DeviceType, str]]) -> int:
        ratings = tuple(pdu_rating(one, feeds.index(feed), power.derate) for one, feed in pdus)
        return _faults(len(feeds), ratings, draws, rack.present_w)

    if standing and not faults(standing):
        return True
    free_u = design.rack_type(key).height_u - rack_load(design, key).used_u - len(rack.reserved)
    fresh = pdus_for(replace(power, feeds=tuple(feeds)), models, choices, round(2 * free_u))
    # More of what the rack has come first, then those that it would get if it had none.
    options = [(faults(standing), 0, 0, fresh.model, list[str]())]
    own = [one for one, _ in standing[:1] if one.outlets and not is_named]
    for rank, model in enumerate((*own, fresh.model)):
        counts, added = Counter(has.values()), []
        for wanted in range(1, max(counts.values(), default=0) + fresh.per_feed + _MOST_ROUNDS):
            added += [feed for feed in feeds if counts[feed] < wanted]
            if not builder.mounts_for(key, [model] * len(added)) and added:
                break
            left = faults([*standing, *((model, feed) for feed in added)])
            options.append((left, len(added), rank, model, list(added)))
            if not left:
                break
        if not options[-1][0]:
            break
    left, _, _, model, added = min(options, key=lambda option: option[:3])
    names = {device.name for device in design.rack_devices[key]}
    free = (name for nth in count(1) if (name := f"{rack.name}-pdu{nth}") not in names)
    for feed, mount in zip(added, builder.mounts_for(key, [model] * len(added)), strict=True):
        builder.add_device(Device(0, next(free), model.key, "pdu", feed=feed), mount)
    return not left
