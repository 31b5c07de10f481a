"""Which links differ between two states of one design, and how."""

from typing import Literal

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.model.design import Design

Change = Literal["added", "removed", "replugged", "another part", "another length"]


def link_changes(old: Design, was: Analysis, new: Design, now: Analysis) -> dict[int, Change]:
    """By link id, with the weightiest change of each. Whole columns are compared, for speed."""
    changes: dict[int, Change] = {}
    ids, same_ids = now.links.ids, was.links.ids == now.links.ids
    rows = [] if same_ids else [was.rows.get(key, 0) for key in ids]
    numbers = {part.number: at for at, part in enumerate(now.parts)}
    renumbered = [*(numbers.get(part.number, -2) for part in was.parts), -1]  # NONE stays NONE
    for name in ("routed_mm", "part", "module_a", "module_z") if was.links.ids else ():
        before, after = getattr(was.links, name), getattr(now.links, name)
        before = before if same_ids else [before[row] for row in rows]
        if name != "routed_mm":
            before = list(map(renumbered.__getitem__, before))
        if before != after:
            how: Change = "another length" if name == "routed_mm" else "another part"
            changes |= {key: how for key, a, b in zip(ids, before, after, strict=True) if a != b}
    if old.links is not new.links:
        for key, link in new.links.items():
            if (earlier := old.links.get(key)) is None:
                changes[key] = "added"
            elif earlier is not link and {earlier.a, earlier.z} != {link.a, link.z}:
                changes[key] = "replugged"
        changes |= dict.fromkeys(old.links.keys() - new.links.keys(), "removed")
    return changes
