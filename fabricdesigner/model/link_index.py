"""Handing `Design.device_links` on across an edit, which is quicker than making it anew."""

from itertools import compress, filterfalse
from operator import is_not

from fabricdesigner.model.design import Design, Link

_MOST_CHANGED = 4000


def carry_index(old: Design, new: Design) -> None:
    """A device whose links are unchanged keeps the very same list."""
    known: dict[int, list[Link]] | None = vars(old).get("device_links")
    if known is None or "device_links" in vars(new):
        return
    come: list[Link] = []
    gone: list[Link] = []
    if new.links is not old.links:
        links = new.links.values()
        come = list(compress(links, map(is_not, map(old.links.get, new.links), links)))
        gone = [old.links[key] for key in filterfalse(new.links.__contains__, old.links)]
        gone += [old.links[link.id] for link in come if link.id in old.links]
        # Each list is in the order of `links`, which can be restored only if that is by id.
        by_id = all(_ascending(list(one.links)) for one in (old, new))
        if len(come) + len(gone) > _MOST_CHANGED or not by_id:
            return
    touched: dict[int, list[Link]] = {end.device: [] for one in gone for end in (one.a, one.z)}
    for link in come:
        for device in {link.a.device, link.z.device}:
            touched.setdefault(device, []).append(link)
    index = {device: known.get(device, []) for device in new.devices}
    for device in touched.keys() & index.keys():
        kept = [link for link in index[device] if new.links.get(link.id) is link]
        index[device] = sorted(kept + touched[device], key=lambda link: link.id)
    vars(new)["device_links"] = index


def _ascending(ids: list[int]) -> bool:
    return ids == sorted(ids)
