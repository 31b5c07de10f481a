"""Updates a design: generates its old and new blueprints, and applies only the difference."""

from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.notes import receiving_notes
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.building import build, fully_grown
from fabricdesigner.generator.placing.fit import lay_out
from fabricdesigner.generator.request import resolve
from fabricdesigner.generator.structured.structure import (
    has_structure,
    note_issued_cables,
    with_structure,
)
from fabricdesigner.generator.update.allowances import with_trunks_and_allowances
from fabricdesigner.generator.update.difference import with_difference
from fabricdesigner.generator.update.pod_names import (
    renamed_pods,
    under_old_names,
    with_manager_pod,
    with_pods_followed,
)
from fabricdesigner.generator.update.pods import (
    note_racks_in_other_halls,
    with_spine_groups_kept,
)
from fabricdesigner.generator.update.room import with_room_as_drawn, with_room_changes
from fabricdesigner.generator.update.summary import update_summary
from fabricdesigner.generator.update.trays import update_trays, with_duct_lengths
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.power.facts import with_power_facts
from fabricdesigner.model.settings import StructuredTier
from fabricdesigner.model.site import hall_lefts_m, room_design


class UpdateResult(NamedTuple):
    design: Design
    summary: str  # of all that changes; `revisions.disturbed_cables` tells of the cables

    def then(self, later: "UpdateResult") -> "UpdateResult":
        """Return the result of a later step, with the summaries of both."""
        return UpdateResult(later.design, f"{self.summary} {later.summary}".strip())


@collector_paused()
def update(design: Design, blueprint: Blueprint, catalog: Catalog) -> UpdateResult:
    """Change a design to follow a new blueprint.

    Names, IDs, ports, places and hand edits stay wherever the new blueprint allows.
    """
    if design.blueprint is None:
        raise FabricError("has no blueprint to change; run Wire in the window to give it one")
    if step := under_old_names(design.blueprint, blueprint):
        first = _update(design, step, catalog)
        if first.design is not design:
            return first.then(_update(first.design, blueprint, catalog))
    return _update(design, blueprint, catalog)


def _update(design: Design, blueprint: Blueprint, catalog: Catalog) -> UpdateResult:
    assert design.blueprint
    newest, catalog = catalog, design.catalog.adding(catalog)
    before, renamed = design, renamed_pods(design.blueprint, blueprint)
    blueprint = with_manager_pod(blueprint, design.blueprint, renamed)
    design = with_pods_followed(design, renamed)
    assert design.blueprint
    blueprint = _in_old_order(blueprint, design.blueprint)
    old_layout = lay_out(design.blueprint, catalog)
    if blueprint.power and not design.blueprint.power:
        design = with_power_facts(design, newest)
        catalog = design.catalog.adding(newest)
    assert design.blueprint
    blueprint = _keeping_defaults(blueprint, old_layout.blueprint)
    blueprint = with_spine_groups_kept(blueprint, old_layout)
    typed = room_design(blueprint, catalog, resolve(blueprint, catalog).position_mm)
    in_room = with_duct_lengths(design, design.blueprint, blueprint)
    in_room = update_trays(design, with_room_changes(in_room, old_layout.room, typed))
    layout = lay_out(with_room_as_drawn(blueprint, typed, in_room), catalog, to_save=True)
    wanted = layout, build(layout)
    result = with_difference(in_room, (old_layout, build(old_layout)), wanted)
    # Release 0.1.0 wrote fewer of the generator's choices into the blueprint than are written now.
    is_settled = before is design and result.blueprint == old_layout.blueprint
    is_same = (replace(result, blueprint=before.blueprint) if is_settled else result) == before
    if not is_same or has_structure(result):
        result = with_trunks_and_allowances(result, wanted, fully_grown(layout))
    if is_same and result.links == before.links:
        return UpdateResult(before, "Nothing changes.")
    note_issued_cables(before, result)
    note_racks_in_other_halls(result)
    return UpdateResult(result, update_summary(design, result, renamed))


def with_structured_tiers(
    design: Design, tiers: tuple[StructuredTier, ...], catalog: Catalog
) -> Design:
    """Return the design with `cabling.structured` set, and with the panels and trunks for it."""
    blueprint = design.blueprint
    if blueprint and blueprint.cabling.structured != tiers:
        asked = replace(blueprint, cabling=replace(blueprint.cabling, structured=tiers))
        changed = update(_with_tiers(design, tiers), asked, catalog).design
    else:
        changed = patched_for(design, tiers, catalog)
    note_issued_cables(design, changed)
    return changed


@collector_paused()
def patched_for(design: Design, tiers: tuple[StructuredTier, ...], catalog: Catalog) -> Design:
    """Do as `with_structured_tiers`, but leave the blueprint and all other equipment alone."""
    design, catalog = _with_tiers(design, tiers), design.catalog.adding(catalog)
    if not (design.blueprint and design.blueprint.grown()):
        return with_structure(design, catalog)
    layout = lay_out(design.blueprint, catalog)
    return with_trunks_and_allowances(design, (layout, build(layout)), fully_grown(layout))


def _with_tiers(design: Design, tiers: tuple[StructuredTier, ...]) -> Design:
    return replace(design, cabling=replace(design.cabling, structured=tiers))


def as_updated(design: Design, blueprint: Blueprint, catalog: Catalog) -> Blueprint:
    """Return the blueprint that `update` would lay out: with what was drawn in the room since."""
    old = design.blueprint or blueprint
    blueprint = _keeping_defaults(_in_old_order(blueprint, old), old)
    was, typed = (
        room_design(one, catalog, resolve(one, catalog).position_mm) for one in (old, blueprint)
    )
    with receiving_notes(lambda _: None):  # `update` gives them, if it is run
        return with_room_as_drawn(blueprint, typed, with_room_changes(design, was, typed))


def _in_old_order(blueprint: Blueprint, old: Blueprint) -> Blueprint:
    """Put the pods, halls and rows in the order that they had, which decides ports and places.

    New pods and rows come last. A new hall keeps its turn, as it may stand beside the one before.
    """
    pods = {name: blueprint.pod[name] for name in old.pod if name in blueprint.pod} | blueprint.pod
    known = (name for name in old.hall if name in blueprint.hall)
    halls = {}
    for typed in blueprint.hall:
        name = next(known) if typed in old.hall else typed
        hall, had = blueprint.hall[name], old.hall[name].row if name in old.hall else {}
        rows = {row: hall.row[row] for row in had if row in hall.row} | hall.row
        halls[name] = replace(hall, row=rows)
    return replace(blueprint, pod=pods, hall=halls)


def _keeping_defaults(blueprint: Blueprint, old: Blueprint) -> Blueprint:
    """Keep the old row length, managers' ports and places of halls, so that nothing shifts."""
    floor, compute = blueprint.floor, blueprint.network.compute
    if compute and (had := old.network.compute):
        compute = replace(
            compute,
            manager_unit=compute.manager_unit or had.manager_unit,
            manager_ports=compute.manager_ports or had.manager_ports,
        )
    # A hall with no place of its own follows the one before it, but its racks would stay behind.
    was, halls = hall_lefts_m(old), dict(blueprint.hall)
    for name, hall in blueprint.hall.items():
        follows = hall.x_m is None and name in was and old.hall[name].x_m is None
        if follows and hall_lefts_m(replace(blueprint, hall=halls))[name] != was[name]:
            halls[name] = replace(hall, x_m=was[name])
    return replace(
        blueprint.with_network("compute", compute),
        floor=replace(floor, racks_per_row=floor.racks_per_row or old.floor.racks_per_row),
        hall=halls,
    )
