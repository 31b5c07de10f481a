"""Applies to a design's room the changes that were made to its blueprint's."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from fabricdesigner.basics.errors import at_place
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import listed
from fabricdesigner.generator.placing.design_room import with_room_of
from fabricdesigner.generator.update.equipment import changed_fields
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.builder import DesignBuilder
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.edits.room import add_obstacle
from fabricdesigner.model.integrity import check_floor
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.room import box_of, centre, rack_limit_w, racks_on_positions
from fabricdesigner.model.site import has_room
from fabricdesigner.model.trays import distance_mm

Named = TypeVar("Named", Hall, Position)
_OF_A_CABINET = ("limit_w", "use", "present_w", "row")
_FIXED = ("x_mm", "y_mm", "facing", "model", "occupied", "top_down")


def with_room_changes(design: Design, old: Design, new: Design) -> Design:
    """Return the design with the changes that lead from the room `old` to the room `new`.

    What was drawn or edited by hand stays, unless the blueprint changed the same thing. No rack
    moves, so one that a smaller hall leaves outside becomes a finding.
    """
    given = {key: one for key, one in design.positions.items() if one.given}
    halls, next_id = _revised(design.halls, old.halls.values(), new.halls.values(), design.next_id)
    positions, next_id = _revised(given, old.positions.values(), new.positions.values(), next_id)
    others = {key: one for key, one in design.positions.items() if key not in given}
    result = replace(design, halls=halls, positions=others | positions, next_id=next_id)
    with at_place("hall"):
        check_floor(result)
    result = _with_obstacles(
        _with_cabinets(_following_positions(result, given), old, new), old, new
    )
    return design if result == design else result


def _revised(
    have: dict[int, Named], old: Iterable[Named], new: Iterable[Named], next_id: int
) -> tuple[dict[int, Named], int]:
    """Add, change and remove objects, which are matched by name. Return them, and the next id."""
    was, wanted = {one.name: one for one in old}, {one.name: one for one in new}
    result = {key: one for key, one in have.items() if one.name in wanted or one.name not in was}
    present = {one.name: one for one in result.values()}
    for name, one in wanted.items():
        if name in present:
            changes = changed_fields(was.get(name, present[name]), one, one.__struct_fields__[1:])
            result[present[name].id] = replace(present[name], **changes)
        elif name not in was:
            result[next_id], next_id = replace(one, id=next_id), next_id + 1
    return result, next_id


def _following_positions(design: Design, before: dict[int, Position]) -> Design:
    """Give the racks on positions the new limits and uses of those."""
    racks = []
    for key, rack in racks_on_positions(design).items():
        position = design.positions[key]
        changes = changed_fields(before.get(key, position), position, ("limit_w", "use"))
        if "limit_w" in changes:
            model, usual_w = design.rack_type(rack.id), design.floor.rack_limit_w
            changes["limit_w"] = rack_limit_w(model, position.limit_w, usual_w)
        racks.append(replace(rack, **changes))
    return design.with_changed("rack", racks)


def _with_cabinets(design: Design, old: Design, new: Design) -> Design:
    """Add the site's cabinets that are new, and give the others their new limits and uses."""
    was = {rack.name: rack for rack in old.racks.values()}
    have = {rack.name: rack for rack in design.racks.values()}
    changed: list[Rack] = []
    for rack in new.racks.values():
        if rack.name in was and rack.name in have:
            changes = changed_fields(was[rack.name], rack, _OF_A_CABINET)
            changed.append(replace(have[rack.name], **changes))
    design = design.with_changed("rack", changed)
    _note_cabinets_left_alone(have, was, {rack.name: rack for rack in new.racks.values()})
    known = was.keys() | have.keys()
    if added := [rack for rack in new.racks.values() if rack.name not in known]:
        builder = DesignBuilder(design, new.catalog)
        for rack in added:
            placed = builder.add_rack(rack)
            if slid_mm := distance_mm(centre(rack), centre(placed)):
                give_note(
                    f"Cabinet {rack.name} would overlap what stands at its place, so it is "
                    f"{slid_mm / 1000:g} m further along its row. Check its x_m and y_m."
                )
        return builder.finish()
    return design


def _note_cabinets_left_alone(
    have: dict[str, Rack], was: dict[str, Rack], wanted: dict[str, Rack]
) -> None:
    """Tell of the changes to a blueprint's cabinets that an update does not carry out."""
    standing = [name for name in was | wanted if name in have]
    altered = [
        name
        for name in standing
        if name in was and name in wanted
        if changed_fields(was[name], wanted[name], _FIXED)
        and changed_fields(have[name], wanted[name], _FIXED)
    ]
    dropped = [name for name in standing if name not in wanted]
    taken = [name for name in standing if name not in was and not have[name].existing]
    for names, what in (
        (altered, "changes the place, size or rack units of"),
        (dropped, "no longer lists"),
        (taken, "lists as existing"),
    ):
        if names:
            give_note(
                f"The blueprint {what} rack{'s' * (len(names) > 1)} {listed(names)}. An update "
                "does not move, replace or remove a standing cabinet; do that in the window."
            )


def _with_obstacles(design: Design, old: Design, new: Design) -> Design:
    """Add and remove the obstacles that the blueprint added and removed."""
    was, wanted, have = (
        {(one.kind, box_of(one)) for one in made.obstacles.values()} for made in (old, new, design)
    )
    gone = [key for key, one in design.obstacles.items() if (one.kind, box_of(one)) in was - wanted]
    design = delete(design, [Ref("obstacle", key) for key in gone])
    for kind, box in sorted(wanted - was - have):
        with at_place("hall.obstacle" if new.halls else "floor.obstacle"):
            design = add_obstacle(design, kind, box)
    return design


def with_room_as_drawn(blueprint: Blueprint, typed: Design, design: Design) -> Blueprint:
    """Return the blueprint with the design's room, if that was edited after it was `typed`."""
    if not has_room(blueprint):
        return blueprint
    listed = {rack.name for rack in typed.racks.values()}
    cabinets = [rack for rack in design.racks.values() if rack.existing or rack.name in listed]
    drawn = with_room_of(blueprint, design, cabinets)
    unchanged = drawn == with_room_of(blueprint, typed, list(typed.racks.values()))
    return blueprint if unchanged else drawn
