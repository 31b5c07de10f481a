"""Says in a few sentences all that an update changes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from fabricdesigner.basics.words import counted, hall_named, listed
from fabricdesigner.generator.update.equipment import changed_fields
from fabricdesigner.model.blueprint import pod_name
from fabricdesigner.model.design import Design, ObjectKind
from fabricdesigner.model.objects.equipment import TIERS, Role
from fabricdesigner.model.objects.links import Link

_COUNTED: tuple[ObjectKind, ...] = ("hall", "obstacle", "rack", "device", "tray", "trunk", "link")
# What users call the fields that an update can change in an object that stays.
_FIELD_WORDS: dict[ObjectKind, dict[str, str]] = {
    "rack": {
        "name": "name", "limit_w": "power limit", "use": "use", "row": "row", "bayed": "baying",
        "present_w": "present load", "top_down": "unit numbering",
    },
    "device": {
        "name": "name", "mount": "place", "role": "role", "network": "network", "rails": "rails",
    },
    "tray": {
        "x1_mm": "course", "y1_mm": "course", "x2_mm": "course", "y2_mm": "course",
        "height_mm": "height", "length_mm": "length",
        "width_mm": "size", "depth_mm": "size", "levels": "size",
    },
    "link": {"gbps": "speed", "length_mm": "stated length", "via": "patching"},
}  # fmt: skip
_SETTING_WORDS = {
    "name": "the design's name",
    "floor": "the floor settings",
    "cabling": "the cabling settings",
    "addressing": "the addressing settings",
}


def update_summary(before: Design, after: Design, renamed: Mapping[str, str]) -> str:
    """Describe the step from one design to the next. Both have the pods' new names."""
    sentences = [
        *(f"Renames pod {pod_name(was)} to {pod_name(now)}." for was, now in renamed.items()),
        *_added_and_removed(before, after),
        *_line_cards(before, after),
        *_moved_links(before, after),
    ]
    changed = [*_room(before, after), *_settings(before, after), *_fields(before, after)]
    if changed:
        sentences.append(f"Changes {listed(changed, len(changed))}.")
    was, now = (sum(x.growth for x in one.positions.values()) for one in (before, after))
    if was != now:
        sentences.append(f"Keeps {counted(now, 'position')} for growth instead of {was:,}.")
    sentences += _power(before, after)
    return " ".join(sentences) or "Changes the blueprint."


def _added_and_removed(before: Design, after: Design) -> Iterator[str]:
    for verb, one, other in (("Adds", after, before), ("Removes", before, after)):
        only = {kind: one.objects(kind).keys() - other.objects(kind).keys() for kind in _COUNTED}
        cdus = sum(one.devices[key].role == "cdu" for key in only["device"])
        things = [counted(len(ids), kind) for kind, ids in only.items() if ids]
        if things:
            among = f", with {counted(cdus, 'CDU')} among them" if cdus else ""
            yield f"{verb} {listed(things, len(things))}{among}."
        if (fillers := _fillers(one) - _fillers(other)) > 0:
            yield f"{verb} {counted(fillers, 'aisle filler')}."


def _fillers(design: Design) -> int:
    return sum(not (one.given or one.growth) for one in design.positions.values())


def _line_cards(before: Design, after: Design) -> Iterator[str]:
    standing = (key for key in after.devices if key in before.devices)
    cards = [
        after.device_type(key).line_cards - before.device_type(key).line_cards for key in standing
    ]
    for words, sign in (("Adds {} to", 1), ("Takes {} out of", -1)):
        if counts := [sign * one for one in cards if sign * one > 0]:
            chassis = f"{len(counts):,} standing chassis"
            yield f"{words.format(counted(sum(counts), 'line card'))} {chassis}."


def _moved_links(before: Design, after: Design) -> Iterator[str]:
    """Count the links that change ports, and name each unchanged pod whose uplinks do."""
    moved = [
        link
        for key, link in before.links.items()
        if (now := after.links.get(key)) and (now.a, now.z) != (link.a, link.z)
    ]
    if not moved:
        return
    yield f"Moves {counted(len(moved), 'link')} to other ports."
    was, now_pods = (one.blueprint.pods if one.blueprint else {} for one in (before, after))
    if was == now_pods:
        return
    uplinks = Counter(before.devices[x.a.device].pod for x in moved if _is_uplink(before, x))
    same = [name for name, pod in now_pods.items() if uplinks[name] and was.get(name) == pod]
    if same:
        names, count = listed([*map(pod_name, same)]), sum(uplinks[name] for name in same)
        pods, its = (f"Pods {names} do", "their") if same[1:] else (f"Pod {names} does", "its")
        why = _shared_tier(before, after)
        yield f"{pods} not change, but {count:,} of {its} uplinks must move, because {why}."


def _is_uplink(design: Design, link: Link) -> bool:
    lower, upper = design.devices[link.a.device], design.devices[link.z.device]
    return lower.network == "compute" and lower.role in TIERS and upper.role in ("spine", "core")


def _shared_tier(before: Design, after: Design) -> str:
    """Say what happens to the switches that the pods share."""
    was, now = (
        Counter(x.role for x in one.devices.values() if x.network == "compute")
        for one in (before, after)
    )
    if bool(was["core"]) != bool(now["core"]):
        return f"the network now has {'three' if now['core'] else 'two'} tiers"
    role: Role = "core" if now["core"] else "spine"
    if was[role] == now[role]:
        return f"the ports of the shared {role}s are assigned again"
    return f"the pods now share {counted(now[role], role)} instead of {was[role]:,}"


def _room(before: Design, after: Design) -> Iterator[str]:
    halls = (hall for key, hall in after.halls.items() if before.halls.get(key, hall) != hall)
    yield from (hall_named(hall.name) for hall in halls)
    was, now = (
        {key: replace(one, growth=False) for key, one in design.positions.items() if one.given}
        for design in (before, after)
    )
    if positions := sum(was.get(key) != now.get(key) for key in was.keys() | now.keys()):
        yield counted(positions, "position")


def _fields(before: Design, after: Design) -> Iterator[str]:
    """Yield what changes in the objects that stay, as in "the name of 4 racks"."""
    for kind, words in _FIELD_WORDS.items():
        was, changed = before.objects(kind), defaultdict(set)
        for key, one in after.objects(kind).items():
            if was.get(key, one) != one:
                for field in changed_fields(was[key], one, words):
                    changed[words[field]].add(key)
        yield from (f"the {word} of {counted(len(ids), kind)}" for word, ids in changed.items())


def _settings(before: Design, after: Design) -> Iterator[str]:
    yield from (_SETTING_WORDS[key] for key in changed_fields(before, after, _SETTING_WORDS))
    if any(before.networks.get(key, one) != one for key, one in after.networks.items()):
        yield "the network settings"
    if before.power and after.power and before.power != after.power:
        yield "the power settings"


def _power(before: Design, after: Design) -> Iterator[str]:
    fed = {key: one.feed for key, one in before.devices.items() if one.feed}
    if refed := sum(fed.get(key, one.feed) != one.feed for key, one in after.devices.items()):
        yield f"Puts {counted(refed, 'PDU')} on another feed."
    if bool(before.power) != bool(after.power):
        yield f"Power cords are {'now' if after.power else 'no longer'} planned."
