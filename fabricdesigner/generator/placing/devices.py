"""Decides which rack each device of the final cluster stands in."""

from collections import defaultdict
from functools import partial
from itertools import groupby, pairwise, product
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.generator.dressing.riser_room import RiserRoom
from fabricdesigner.generator.placing.cooling import cdu_racks
from fabricdesigner.generator.placing.given import GivenPlaces, Packing
from fabricdesigner.generator.placing.oob_leaves import add_oob_leaves
from fabricdesigner.generator.placing.planned import Placement, PlannedDevice, PlannedRack
from fabricdesigner.generator.placing.racking import RackingRules, manager_slots
from fabricdesigner.generator.request import ClusterRequest, PodRequest
from fabricdesigner.generator.sizing.compute import RackNodes
from fabricdesigner.generator.sizing.network_size import LeafSet, NetworkSize
from fabricdesigner.generator.sizing.panel_room import PanelRoom
from fabricdesigner.generator.sizing.speeds import ceil_div
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.devices import role_for
from fabricdesigner.model.naming import pod_slot
from fabricdesigner.model.objects.equipment import Slot
from fabricdesigner.model.rack_uses import fitting_uses
from fabricdesigner.model.site import free_halls

# Small units are joined into blocks of about this many node racks, which share leaf racks.
_BLOCK_RACKS = 8
_FAR_BLOCK_RACKS = 6  # copper does not reach past half as many racks


class _Block(NamedTuple):
    """The racks of one or more scalable units' nodes, and the switches that belong with them."""

    pod: PodRequest
    nodes: list[PlannedRack]
    switches: list[PlannedDevice]


class _Filled(NamedTuple):
    """The site's places after they were filled, and what found no room in them."""

    given: GivenPlaces
    blocks: list[_Block]
    central: list[PlannedDevice]

    @property
    def left_over(self) -> int:
        return len(self.central) + sum(len(one.nodes) + len(one.switches) for one in self.blocks)


def place(
    racking: RackingRules,
    sizes: dict[str, NetworkSize],
    per_rack: RackNodes,
    room: Design,
    packing: Packing,
    is_trial: bool,
) -> Placement:
    """Put every node, switch, server and PDU in a rack: the site's own first, and then new ones.

    A trial stops as soon as something is sure to find no place.
    """
    apart = racking.request.blueprint.floor.keep_apart and packing < Packing.CRAMMED
    racking.keep_apart(sizes.values() if apart else ())
    tiers = racking.request.blueprint.cabling.structured if packing < Packing.CRAMMED else ()
    racking.panels = PanelRoom(racking.request.catalog, tiers, sizes.values())
    blocks, central = _blocks(racking, sizes, per_rack)
    racking.dressing.risers = _riser_room(racking, sizes, per_rack, blocks, room, packing)
    given = None
    if room.racks or room.positions:
        given, blocks, central = _fill_given(racking, blocks, central, room, packing)
        if is_trial and (blocks or central) and not free_halls(room):
            return Placement([], [], [], unmet=1)
    if len(blocks) == 1:
        blocks[0].switches.extend(central)
        central = []
    alone = len(blocks) == 1 and not (given and given.racks)
    runs = [
        _block_racks(racking, at, block, alone)
        for _, in_pod in groupby(blocks, lambda block: block.pod.name)
        for at, block in enumerate(in_pod)
    ]
    placement = Placement(runs, racking.fill(central, "central"), given.racks if given else [])
    if "oob" in sizes:
        oob_leaves = add_oob_leaves(racking, placement, sizes["oob"], given, len(room.halls) > 1)
        placement = placement._replace(oob_leaves=oob_leaves)
    if given:
        unmet = given.add_cdus()
        placement = placement._replace(given=given.racks, unmet=unmet)
    for rack in (*placement.given, *placement.racks):
        racking.add_pdus(rack)
    if given and not given.is_within_power_limits():
        placement = placement._replace(unmet=placement.unmet + 1)
    return placement


def _riser_room(
    racking: RackingRules,
    sizes: dict[str, NetworkSize],
    per_rack: RackNodes,
    blocks: list[_Block],
    room: Design,
    packing: Packing,
) -> RiserRoom | None:
    """Return the estimate of the risers' fill. A crammed room allows only for fibre."""
    blueprint = racking.request.blueprint
    if not blueprint.floor.cable_managers:
        return None
    if packing == Packing.CRAMMED:
        blueprint = replace(blueprint, cabling=replace(blueprint.cabling, media=()))
    # In rows of our own, a block's leaves have racks of nodes between them and the spines.
    is_in_rows = len(blocks) > 1 and not (room.racks or room.positions)
    far = [
        device.slot
        for block in blocks
        if is_in_rows and len(block.nodes) >= _FAR_BLOCK_RACKS
        for device in block.switches
    ]
    return RiserRoom(blueprint, racking.request.catalog, sizes, per_rack, far)


def _blocks(
    racking: RackingRules, sizes: dict[str, NetworkSize], per_rack: RackNodes
) -> tuple[list[_Block], list[PlannedDevice]]:
    """Sort the devices into blocks, and those that stand in the middle of the whole cluster."""
    request, compute = racking.request, sizes.get("compute")
    blocks: list[_Block] = []
    for pod in request.pods:
        leaves = compute.leaf_set(pod.name) if compute else None
        blocks += _pod_blocks(racking, pod, leaves, per_rack[pod.name])
    central: list[PlannedDevice] = []
    for size in sizes.values():
        # Out-of-band leaves are placed last, among their hosts.
        for slot in size.slots("leaf") if size.network != "oob" else ():
            leaves = size.leaf_set(slot.pod)
            if leaves and not leaves.rails:
                unit, device = _planned_leaf(leaves, slot)
                home = blocks[unit * len(blocks) // leaves.units].switches
                (home if leaves.units > 1 else central).append(device)
        for role in ("spine", "core"):
            central += [PlannedDevice(slot, size.model(slot)) for slot in size.slots(role)]
    central.sort(key=lambda device: device.slot.network != "compute")
    return blocks, central + _servers(request, sizes)


def _planned_leaf(leaves: LeafSet, slot: Slot) -> tuple[int, PlannedDevice]:
    """Return a leaf's unit, from 0, and the leaf."""
    unit = (slot.number - 1) // leaves.unit_leaves
    return unit, PlannedDevice(slot, leaves.leaf, built=unit < leaves.built_units)


def _pod_blocks(
    racking: RackingRules, pod: PodRequest, leaves: LeafSet | None, per_rack: int
) -> list[_Block]:
    """Sort a pod's nodes and compute leaves into blocks."""
    unit_nodes = leaves.unit_nodes if leaves else per_rack
    on_top = leaves is not None and leaves.plan.topology == "top-of-rack"
    if on_top:
        per_rack = unit_nodes
    block_units = max(1, _BLOCK_RACKS * per_rack // unit_nodes)
    node_racks = _node_racks(racking, pod, leaves, per_rack, block_units * unit_nodes)
    blocks = [_Block(pod, node_racks[at], []) for at in range(max(node_racks) + 1)]
    if leaves:
        for plane, number in product(range(leaves.plan.planes), range(leaves.leaves)):
            slot = Slot("compute", plane + 1, "leaf", number + 1, pod.name)
            unit, device = _planned_leaf(leaves, slot)
            if on_top:
                node_racks[unit // block_units][unit % block_units].add(device)
            else:
                blocks[unit // block_units].switches.append(device)
    return blocks


def _node_share(racking: RackingRules, blocks: list[_Block], central: list[PlannedDevice]) -> float:
    """Return the share of the cluster's power that its nodes' racks draw."""
    racks = [rack for block in blocks for rack in block.nodes]
    nodes_w = sum(rack.power_w for rack in racks)
    others = [*central, *(device for block in blocks for device in block.switches)]
    others_w = sum(device.model.budget_w for device in others)
    others_w += sum(cdu.power_w for cdu in cdu_racks(racking, None, racks))
    if racking.request.blueprint.network.oob:
        others_w += len(racks) * racking.request.switches("oob")[0].budget_w  # at the very most
    return nodes_w / (nodes_w + others_w or 1)


def _fill_given(
    racking: RackingRules,
    blocks: list[_Block],
    central: list[PlannedDevice],
    room: Design,
    packing: Packing,
) -> _Filled:
    """Fill the site's own places, leaving no gap among the nodes.

    Switches share racks, so they may need fewer places than were left for them. The room is then
    filled again, with only as many as they took.
    """
    new_places = partial(GivenPlaces, racking, room, packing, _node_share(racking, blocks, central))
    given, can_spill = new_places(), bool(free_halls(room))
    set_aside = _places_for_switches(racking, given, blocks, central, packing)
    loads = [_loads(racking, block.nodes) for block in blocks]
    fill = partial(_fill, racking, blocks, loads, central, packing == Packing.TIDY and can_spill)
    filled = fill(given, set_aside)
    while (can_spill or not filled.left_over) and (fewer := filled.given.fewer_for_switches()):
        set_aside = [fewer.get(at, count) for at, count in enumerate(set_aside)]
        again = fill(new_places(), set_aside)
        if again.left_over > filled.left_over:
            break
        filled = again
    return filled


def _fill(
    racking: RackingRules,
    blocks: list[_Block],
    loads: list[list[PlannedRack]],
    central: list[PlannedDevice],
    all_or_none: bool,
    given: GivenPlaces,
    set_aside: list[int],
) -> _Filled:
    """Fill the places once. `loads` and `set_aside` have an entry for each block."""
    homes: list[list[PlannedRack]] = [[] for _ in blocks]
    left = list(homes)
    # A pod that must stand in one hall chooses before those that may stand in any.
    for at in sorted(range(len(blocks)), key=lambda at: blocks[at].pod.asked.hall is None):
        pod, nodes, _ = blocks[at]
        homes[at], placed = given.take_nodes(at, pod, loads[at], set_aside[at], all_or_none)
        left[at] = _racks_again(racking, nodes, loads[at][placed:])
    rest = []
    for block, racks, nodes in zip(blocks, homes, left, strict=True):
        switches = given.take_devices(block.switches, racks) if racks else block.switches
        if nodes or switches:
            rest.append(_Block(block.pod, nodes, switches))
    node_racks = [rack for racks in homes for rack in racks]
    return _Filled(given, rest, given.take_devices(central, node_racks) if node_racks else central)


def _places_for_switches(
    racking: RackingRules,
    given: GivenPlaces,
    blocks: list[_Block],
    central: list[PlannedDevice],
    packing: Packing,
) -> list[int]:
    """Return how many places to leave for switches in the middle of each block's nodes."""
    switches = [device for device in central if "network" in fitting_uses(device.slot.role)]
    if packing == Packing.TIDY and not given.count("network"):
        counts = [len(racking.fill(block.switches, "")) for block in blocks]
        counts[len(blocks) // 2] += len(racking.fill(switches, ""))
        return counts
    switches += [device for block in blocks for device in block.switches]
    lacking = max(len(racking.fill(switches, "")) - given.count("network"), 0)
    lacking *= packing < Packing.CRAMMED
    ends = [round(lacking * at / len(blocks)) for at in range(len(blocks) + 1)]
    return [end - start for start, end in pairwise(ends)]


def _loads(racking: RackingRules, racks: list[PlannedRack]) -> list[PlannedRack]:
    """Split racks of plain nodes into one load for each node. Other racks stay whole."""
    if any(
        one.model.kind != "node" or one.model.built_in for rack in racks for one in rack.devices
    ):
        return racks
    loads = []
    for device in (device for rack in racks for device in rack.devices):
        loads.append(racking.new_rack(""))
        loads[-1].add(device)
    return loads


def _racks_again(
    racking: RackingRules, racks: list[PlannedRack], loads: list[PlannedRack]
) -> list[PlannedRack]:
    """Put the loads that the site's places did not take back into new racks, like `racks`."""
    if not loads or loads[0].slot:
        return loads
    per_rack, again = max(len(rack.devices) for rack in racks), []
    for rack, start in zip(racks, range(0, len(loads), per_rack), strict=False):
        again.append(racking.new_rack(rack.slot))
        for load in loads[start : start + per_rack]:
            again[-1].add(load.devices[0])
    return again


def _node_racks(
    racking: RackingRules, pod: PodRequest, leaves: LeafSet | None, per_rack: int, block_nodes: int
) -> dict[int, list[PlannedRack]]:
    """Fill racks with a pod's nodes, and return the racks by block, from 0."""
    blocks: dict[int, list[PlannedRack]] = defaultdict(list)

    def rack_at(place: int) -> PlannedRack:
        block, within = divmod(place, block_nodes)
        racks = blocks[block]
        while len(racks) <= within // per_rack:
            slot = pod_slot(pod.name, f"nodes/{block + 1}/{len(racks) + 1}")
            racks.append(racking.new_rack(slot, pod.system))
        return racks[within // per_rack]

    for number in range(1, pod.final_nodes + 1, pod.step):
        rack = rack_at(leaves.place_of(number) if leaves else number - 1)
        if pod.system:  # it stays with its trays, whatever the units are
            rack.slot = pod_slot(pod.name, f"system/{number}")
        for device in _node_devices(racking.request, pod, number):
            rack.add(device)
    if leaves and leaves.plan.topology == "top-of-rack":
        rack_at((leaves.units - 1) * leaves.unit_nodes)  # it may hold only the managers' leaf
    return blocks


def _node_devices(request: ClusterRequest, pod: PodRequest, number: int) -> list[PlannedDevice]:
    """List one node, or the contents of the rack-scale system whose first tray has this number."""
    built = number <= pod.nodes
    if not pod.system:
        return [PlannedDevice(Slot("", 1, "node", number, pod.name), pod.node, built)]
    devices = []
    for contents in pod.system.contents:
        model = request.catalog.devices[contents.model]
        is_node = model.kind == "node"
        for nth, unit in enumerate(contents.units, number if is_node else 1):
            slot = Slot("", 1, role_for(model), nth, pod.name if is_node else "")
            devices.append(PlannedDevice(slot, model, built, position=2 * unit - 2))
    return devices


def _servers(request: ClusterRequest, sizes: dict[str, NetworkSize]) -> list[PlannedDevice]:
    """List the managers, storage arrays and management servers."""
    slots = [slot for size in sizes.values() for slot in manager_slots(size)]
    devices = [PlannedDevice(slot, request.manager_model(slot.network)) for slot in slots]
    for model, count in request.equipment:
        devices += [PlannedDevice(Slot("", 1, model.kind, n), model) for n in range(1, count + 1)]
    return devices


def _block_racks(racking: RackingRules, at: int, block: _Block, alone: bool) -> list[PlannedRack]:
    """Return a block's racks, with those of its leaves in the middle.

    A cluster that fits one rack takes only that rack.
    """
    nodes = block.nodes
    for rack in nodes:
        rack.pod_hall = block.pod.asked.hall
    if alone and len(nodes) == 1 and block.switches and racking.has_room(nodes[0], block.switches):
        for device in block.switches:
            nodes[0].add(device)
        return nodes
    middle = racking.fill(block.switches, pod_slot(block.pod.name, f"leaves/{at + 1}"))
    half = ceil_div(len(nodes), 2)
    return [*nodes[:half], *middle, *nodes[half:]]
