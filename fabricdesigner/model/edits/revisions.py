"""Issuing a revision, and signing cables off."""

import zlib
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted
from fabricdesigner.model.cable_ids import runs_of
from fabricdesigner.model.design import Design, End, Link
from fabricdesigner.model.issued import Digests, Revision, SignedOff, SignOff, Status
from fabricdesigner.model.revisions import UNSIGNED, check_heading, holds_of, latest, sign_offs
from fabricdesigner.model.schedule import Schedule, pack


def check_new_revision(design: Design, letter: str, date: str) -> None:
    check_heading(letter, date)
    for one in design.revisions.values():
        if one.letter.casefold() == letter.casefold():
            raise FabricError(f"revision {one.letter} was already issued on {one.date}")


def add_revision(
    design: Design, letter: str, date: str, note: str, schedule: Schedule, digests: Digests
) -> Design:
    """From here on the solver and the pull list keep to `schedule` wherever it still fits."""
    check_new_revision(design, letter, date)
    last, packed = latest(design), pack(schedule)
    bundles = max((leg.bundle for leg in schedule.legs), default=0)
    revision = Revision(
        id=last.id + 1 if last else 1,
        letter=letter,
        date=date,
        note=" ".join(note.encode(errors="replace").decode().split()),
        digests=digests,
        next_bundle=max(bundles + 1, last.next_bundle if last else 1),
        progress=design.progress,
        checksum=zlib.crc32(packed),
        schedule=packed,
    )
    revisions = design.revisions | {revision.id: revision}
    return replace(design, revisions=revisions, holds=holds_of(schedule.links))


def with_sign_offs(design: Design, signed: Mapping[str, SignOff]) -> Design:
    """`signed`, by cable ID, replaces all progress."""
    alike: dict[SignOff, list[str]] = {}
    for cable, sign_off in signed.items():
        alike.setdefault(sign_off, []).append(cable)
    alike.pop(UNSIGNED, None)
    groups = (SignedOff(sign_off, runs_of(cables)) for sign_off, cables in alike.items())
    progress = tuple(sorted(groups, key=lambda group: group.cables))
    return design if progress == design.progress else replace(design, progress=progress)


def at_status(sign_off: SignOff, status: Status) -> SignOff:
    """Initials and notes stay."""
    if status == sign_off.status:
        return sign_off
    return replace(sign_off, status=status, plugged=status == "tested")


def set_progress(design: Design, cables: Iterable[str], status: Status) -> Design:
    signed = sign_offs(design.progress)
    changed = {cable: at_status(signed.get(cable, UNSIGNED), status) for cable in cables}
    return with_sign_offs(design, signed | changed)


def issued_cables_moved(before: Design, after: Design) -> set[int]:
    """The issued cables that a change unplugs, takes out, or carries off with their equipment."""

    def stand(design: Design, key: int) -> object:
        mount = design.devices[key].mount
        rack = mount and design.racks[mount.rack]
        return mount, rack and (rack.x_mm, rack.y_mm, rack.facing)

    def ends(link: Link | None) -> tuple[End, End, object] | None:
        return (link.a, link.z, link.via) if link else None

    kept = before.devices.keys() & after.devices.keys() if before.holds else ()
    shifted = {key for key in kept if stand(before, key) != stand(after, key)}
    return {
        held.cable
        for key, held in before.holds.items()
        if (link := before.links.get(key)) and (link.a, link.z) == (held.a, held.z)
        if ends(link) != ends(after.links.get(key)) or shifted & {link.a.device, link.z.device}
    }


def consent_needed(before: Design, after: Design) -> str:
    """What to ask the user before making a change; empty if it leaves issued cables alone."""
    revision, moved = latest(before), issued_cables_moved(before, after)
    if revision is None or not moved:
        return ""
    signed = (name for name, one in sign_offs(before.progress).items() if one.status != "planned")
    pulled = len(moved & {int(name[1:].partition("-")[0]) for name in signed if name[0] == "C"})
    return (
        f"This moves or removes {counted(len(moved), 'cable')} issued in revision {revision.letter}"
        + (f", {pulled:,} of them already pulled." if pulled else ".")
    )
