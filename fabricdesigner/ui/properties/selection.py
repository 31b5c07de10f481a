"""The properties that all of a selection has."""

from collections.abc import Collection, Sequence
from typing import Literal

from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.renaming import rename_many
from fabricdesigner.ui.properties import devices, links, racks, room
from fabricdesigner.ui.properties.property import Property


def name_of(kind: Literal["rack", "device", "hall"]) -> Property:
    return Property(
        "Name",
        lambda d, key: d.name_of(Ref(kind, key)),
        lambda d, keys, text: rename_many(d, {Ref(kind, key): text for key in keys}),
        alone=True,
    )


_BY_KIND = {
    "rack": [name_of("rack"), *racks.ALL],
    "device": [name_of("device"), *devices.ALL],
    "link": links.ALL,
    "tray": room.TRAY,
    "hall": [name_of("hall"), *room.HALL],
    "obstacle": room.OBSTACLE,
}


def properties(design: Design, selection: Collection[Ref]) -> tuple[list[Property], list[int]]:
    """With the ids that they are for. Nothing selected stands for the design itself."""
    if not selection:
        return room.DESIGN, [0]
    kind, *others = {ref.kind for ref in selection}
    keys = sorted(ref.id for ref in selection)
    return [
        one
        for one in (() if others else _BY_KIND.get(kind, ()))
        if not (one.alone and len(keys) > 1)
        and (not one.applies or all(one.applies(design, key) for key in keys))
    ], keys


def shared_value(one: Property, design: Design, keys: Sequence[int]) -> str | None:
    """None if they differ."""
    first = one.read(design, keys[0])
    return first if all(one.read(design, key) == first for key in keys) else None


def links_of(design: Design, selection: Collection[Ref]) -> list[int]:
    """The selected links, and those of the selected devices, racks and trunks."""
    ids = {
        kind: {ref.id for ref in selection if ref.kind == kind}
        for kind in ("link", "device", "rack", "trunk")
    }
    ids["device"].update(
        one.id for rack in ids["rack"] for one in design.rack_devices.get(rack, ())
    )
    ids["link"].update(one.id for key in ids["device"] for one in design.device_links.get(key, ()))
    if ids["trunk"]:
        passing = ((link.id, one.trunk) for link in design.links.values() for one in link.via)
        ids["link"].update(link for link, trunk in passing if trunk in ids["trunk"])
    return sorted(ids["link"])
