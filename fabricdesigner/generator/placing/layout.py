"""Sizes and places a blueprint: everything but its links."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.placing import unpaired_rows
from fabricdesigner.generator.placing.cooling import cdu_model
from fabricdesigner.generator.placing.devices import place
from fabricdesigner.generator.placing.given import Packing
from fabricdesigner.generator.placing.halls import HallFiller
from fabricdesigner.generator.placing.planned import Placement, PlannedRack
from fabricdesigner.generator.placing.racking import RackingRules
from fabricdesigner.generator.placing.trays import TrayRun
from fabricdesigner.generator.request import ClusterRequest, check_limit, resolve
from fabricdesigner.generator.sizing.compute import (
    RackNodes,
    size_compute,
    without_nodes_for_managers,
)
from fabricdesigner.generator.sizing.host_ports import check_carries
from fabricdesigner.generator.sizing.line_cards import with_fewest_cards
from fabricdesigner.generator.sizing.network_size import NetworkSize
from fabricdesigner.generator.sizing.site_uplinks import check_far_ends, check_site_speed
from fabricdesigner.generator.sizing.speeds import ceil_div
from fabricdesigner.generator.sizing.support_networks import size_oob, size_support
from fabricdesigner.model.blueprint import Blueprint, pod_name
from fabricdesigner.model.design import Design
from fabricdesigner.model.site import free_halls, has_room, room_design


class ClusterLayout(NamedTuple):
    """The sized networks of a blueprint, and its racks in its room."""

    request: ClusterRequest
    blueprint: Blueprint  # with the defaults that must not shift as the cluster grows
    sizes: dict[str, NetworkSize]
    room: Design  # halls, obstacles, and the site's own positions and cabinets
    racks: list[PlannedRack]  # of the final cluster, row by row
    racking: RackingRules  # by which they were filled
    trays: list[TrayRun] | None = None  # only unpaired rows come with their own


class NoRoom(FabricError):
    """The cluster does not fit its room. `fit.py` works out what is short."""

    def __init__(self, homeless: int) -> None:
        super().__init__("the cluster does not fit the room", "hall")
        self.homeless = homeless  # racks that found no place


def size_networks(request: ClusterRequest, per_rack: RackNodes) -> dict[str, NetworkSize]:
    """Size each network. The out-of-band one has a single leaf until the racks are known."""

    def size_one(network: str, request: ClusterRequest) -> NetworkSize:
        if network == "compute":
            return size_compute(request, per_rack)
        return size_oob(request, 1) if network == "oob" else size_support(request, network)

    plans = request.blueprint.network.planned()
    check_carries(request.blueprint)
    for network, plan in plans.items():
        check_far_ends(network, plan)
    return {network: with_fewest_cards(request, partial(size_one, network)) for network in plans}


def nodes_per_rack(racking: RackingRules) -> RackNodes:
    """Return how many nodes each pod has in a rack, beside any top-of-rack leaves."""
    request, compute = racking.request, racking.request.blueprint.network.compute
    on_top = compute.planes if compute and compute.topology == "top-of-rack" else 0
    return {
        pod.name: racking.nodes_per_rack(pod, [request.pod_leaf(pod) for _ in range(on_top)])
        for pod in request.pods
    }


def try_lay_out(
    blueprint: Blueprint, catalog: Catalog, to_save: bool = False, is_trial: bool = False
) -> ClusterLayout:
    """Size the networks, fill the racks, and stand them in the room; or raise NoRoom.

    With `to_save`, a cluster that is too large for a file is refused as soon as that is certain.
    With `is_trial`, NoRoom comes sooner, and its count of racks is too low.
    """
    request = resolve(blueprint, catalog)
    room = room_design(blueprint, catalog, request.position_mm)
    for hall in (None, *room.halls.values()):
        cdu_model(request, hall)  # an unknown model is refused even where no CDU is needed
    racking = RackingRules(request, room, free_halls(room))
    per_rack = nodes_per_rack(racking)
    racking.request = request = without_nodes_for_managers(request, per_rack)
    sizes = size_networks(request, per_rack)
    check_limit(request)
    if to_save:
        racks = sum(ceil_div(pod.nodes, per_rack[pod.name]) for pod in request.pods)
        _check_fits_file(request, racks=racks, devices=request.nodes)
    settled = _with_manager_ports(request, sizes["compute"]) if "compute" in sizes else blueprint
    homeless = []
    for packing in Packing:
        # Without places of the site's own, tight packing fills racks just as tidy packing did.
        if packing != Packing.TIGHT or room.racks or room.positions:
            layout = ClusterLayout(request, settled, dict(sizes), room, [], racking)
            placement = _place_with_oob(layout, per_rack, packing, is_trial)
        for size in layout.sizes.values():
            top = size.first.leaf if size.top_role == "leaf" else size.spine
            check_site_speed(catalog, size.network, size.plan, top)
        if to_save:
            built = [rack for rack in (*placement.given, *placement.racks) if rack.built]
            devices = sum(device.built for rack in built for device in rack.devices)
            _check_fits_file(request, racks=len(built), devices=devices)
        if not (blueprint.floor.paired_rows or has_room(blueprint)):
            return _in_unpaired_rows(layout, placement)
        halls = HallFiller(racking, room)
        homeless.append(halls.place(placement, packing) + placement.unmet)
        if not homeless[-1]:
            layout = layout._replace(racks=placement.given + halls.racks)
            return layout if has_room(blueprint) else _with_row_length(layout, halls.row_length)
    raise NoRoom(min(homeless))


def _with_manager_ports(request: ClusterRequest, size: NetworkSize) -> Blueprint:
    """Write into the blueprint where the managers' ports are, so that growth does not move them."""
    blueprint, plan = request.blueprint, size.plan
    leaves = next((one for one in size.leaf_sets if one.ufm_ports), None)
    if leaves is None:
        return blueprint
    if leaves.reserved or request.final_nodes > request.nodes:
        plan = replace(plan, manager_unit=leaves.manager_unit)
    if len(size.leaf_sets) > 1:
        plan = replace(plan, manager_pod=pod_name(leaves.pod))
    if size.manager_ports and plan.manager_ports != "node":
        plan = replace(plan, manager_ports=size.manager_ports)
    return blueprint.with_network("compute", plan)


def _check_fits_file(request: ClusterRequest, **counts: int) -> None:
    pod = request.largest_pod
    nodes = pod.as_count(pod.nodes) if len(request.pods) == 1 else "these pods"
    for what, count in counts.items():
        if count > (most := limits.COUNTS[what]):
            raise FabricError(
                f"{nodes} need {count:,} {what} or more, and a saved "
                f"design holds at most {most:,}, which is the limit; use fewer",
                pod.key("count"),
            )


def _place_with_oob(
    layout: ClusterLayout, per_rack: RackNodes, packing: Packing, is_trial: bool
) -> Placement:
    """Place the devices, and size the layout's out-of-band network to match.

    Out-of-band spines have management ports too, so this repeats until the two agree.
    """
    sizes, racking = layout.sizes, layout.racking
    while True:
        placement = place(racking, sizes, per_rack, layout.room, packing, is_trial)
        if "oob" not in sizes or placement.oob_leaves <= sizes["oob"].first.leaves:
            return placement
        size_with = partial(size_oob, leaves=placement.oob_leaves)
        sizes["oob"] = with_fewest_cards(racking.request, size_with)


def _in_unpaired_rows(layout: ClusterLayout, placement: Placement) -> ClusterLayout:
    floor = layout.blueprint.floor
    length = floor.racks_per_row or unpaired_rows.usual_row_length(placement, floor)
    trays = unpaired_rows.arrange_rows(placement, floor, length, layout.request.rack.width_mm)
    racks = sorted(placement.racks, key=lambda rack: (rack.y_mm, rack.place))
    return _with_row_length(layout._replace(racks=racks, trays=trays), length)


def _with_row_length(layout: ClusterLayout, length: int) -> ClusterLayout:
    floor = replace(layout.blueprint.floor, racks_per_row=length)
    return layout._replace(blueprint=replace(layout.blueprint, floor=floor))
