"""Keeps the pods' spine groups through an update, and tells of racks in other halls."""

from contextlib import suppress

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import counted, hall_named
from fabricdesigner.generator.placing.layout import ClusterLayout, nodes_per_rack
from fabricdesigner.generator.placing.racking import RackingRules
from fabricdesigner.generator.request import resolve
from fabricdesigner.generator.sizing.compute import size_compute
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.room import hall_of
from fabricdesigner.model.site import free_halls


def with_spine_groups_kept(blueprint: Blueprint, old: ClusterLayout) -> Blueprint:
    """Keep the size of the spine groups if that still works, so that no pod is recabled."""
    plan, size = blueprint.network.compute, old.sizes.get("compute")
    if not (plan and size and size.top_role == "core") or plan.group_spines:
        return blueprint
    if len(blueprint.pods) == 1 or blueprint.pods == old.blueprint.pods:
        return blueprint

    def group_spines(one: Blueprint) -> int:
        request = resolve(one, old.request.catalog)
        racking = RackingRules(request, old.room, free_halls(old.room))
        return size_compute(request, nodes_per_rack(racking)).first.tiers.group_spines

    kept = blueprint.with_network(
        "compute", replace(plan, group_spines=size.first.tiers.group_spines)
    )
    with suppress(FabricError):
        if group_spines(blueprint) != group_spines(kept):
            return kept
    return blueprint


def note_racks_in_other_halls(design: Design) -> None:
    """Say which pods have racks outside the hall that the blueprint names."""
    for name, pod in design.blueprint.pod.items() if design.blueprint else ():
        nodes = (one for one in design.devices.values() if one.role == "node" and one.pod == name)
        racks = {one.mount.rack for one in nodes if one.mount} if pod.hall else set()
        halls = (hall_of(design, design.racks[key]) for key in racks)
        outside = sum(not hall or hall.name != pod.hall for hall in halls)
        if pod.hall and outside:
            give_note(
                f"Pod {name} has {counted(outside, 'rack')} outside {hall_named(pod.hall)}. "
                "An update moves no rack; move them in the window."
            )
