"""Lays a blueprint out, or says what its room is short of and how many nodes would fit."""

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, hall_named, kilowatts, listed, metres
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.placing.layout import ClusterLayout, NoRoom, try_lay_out
from fabricdesigner.generator.request import ClusterRequest, PodRequest, resolve
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.room import floor_load_kg_m2
from fabricdesigner.model.site import free_halls, has_room, room_design

_AMPLE_KW = 1000.0
_REFUSED_COUNTS = 4  # a count that sizing refuses may have neighbours that it takes


class RoomShortage(FabricError):
    """A cluster does not fit its room."""

    def __init__(self, cause: str, place: str = "", file: str = "", most: int = 0) -> None:
        super().__init__(cause, place, file)
        self.most = most  # the greatest `count` that fits, for the pod that `place` names


def lay_out(blueprint: Blueprint, catalog: Catalog, to_save: bool = False) -> ClusterLayout:
    """Size the networks, fill the racks, and stand them in the room; or raise RoomShortage."""
    try:
        return try_lay_out(blueprint, catalog, to_save)
    except NoRoom as error:
        homeless = error.homeless
    request = resolve(blueprint, catalog)
    pod, most = _pod_to_shrink(request)
    short = next(filter(None, (_no_place_for_a_system(request, one) for one in request.pods)), "")
    short = short or _what_is_short(blueprint, catalog, homeless)
    would = f"{pod.as_count(most * pod.step)} would fit" if most else "none would fit"
    nodes = pod.as_count(pod.final_nodes) + pod.in_pod
    if len(request.pods) > 1 and not most:
        nodes, would = "these pods", "making any one of them smaller is not enough"
    cause = f"for {nodes}, the room is short of {short}; {would}"
    raise RoomShortage(cause, pod.count_key, most=most)


def _pod_to_shrink(request: ClusterRequest) -> tuple[PodRequest, int]:
    """Return the last pod that would fit if it were smaller, and its greatest count that does."""
    for pod in reversed(request.pods):
        if most := _most_that_fit(request.blueprint, request.catalog, pod):
            return pod, most
    return request.largest_pod, 0


def _laid_out(blueprint: Blueprint, catalog: Catalog) -> ClusterLayout | None:
    try:
        return try_lay_out(blueprint, catalog, is_trial=True)
    except FabricError:
        return None


def _refusal(blueprint: Blueprint, catalog: Catalog) -> FabricError | None:
    """Return the error with which a blueprint is refused, or None if it can be laid out."""
    try:
        try_lay_out(blueprint, catalog, is_trial=True)
    except FabricError as error:
        return error
    return None


def _no_place_for_a_system(request: ClusterRequest, pod: PodRequest) -> str:
    """Say why none of the site's places takes even one rack-scale system, or return ""."""
    system, room = (
        pod.system,
        room_design(request.blueprint, request.catalog, request.position_mm),
    )
    if not system or not has_room(request.blueprint) or free_halls(room):
        return ""
    bare = [one for one in room.positions.values() if one.use in ("", "compute")]
    if not bare:
        return (
            f"positions: {system.name} comes in its own rack, and no bare position is for compute"
        )
    width, depth = system.width_mm, system.depth_mm
    large = [one for one in bare if one.width_mm >= width and one.depth_mm >= depth]
    if not large:
        size = f"{metres(width)} by {metres(depth)}"
        return f"positions: {system.name} is {size}, and no position for compute is as large"
    if all(0 < one.limit_w < system.power_w for one in large):
        needs, most = kilowatts(system.power_w), kilowatts(max(one.limit_w for one in large))
        return f"kW at each position: {system.name} needs {needs}, and the best has {most}"
    return ""


def _what_is_short(blueprint: Blueprint, catalog: Catalog, homeless: int) -> str:
    """Name the limits without which the cluster would fit. If none would do, it is positions."""
    strong = _without_ratings(blueprint)
    powered = _without_caps(strong)
    ample = _without_rack_limits(powered)
    no_place = f"{counted(homeless, 'more rack')} would be needed"
    refusal = None if ample == blueprint else _refusal(ample, catalog)
    if ample == blueprint or isinstance(refusal, NoRoom):
        return f"positions: {no_place}"
    if strong != blueprint and (layout := _laid_out(strong, catalog)):
        load = max(floor_load_kg_m2(rack.model, rack.space.kg) for rack in layout.racks)
        ratings = {name: hall.floor_kg_m2 for name, hall in blueprint.hall.items()}
        weak = [f"{name} bears {kg:,}" for name, kg in ratings.items() if kg and kg < load]
        return f"floor rating: the heaviest rack puts {load:,.0f} kg/m² on it, and {listed(weak)}"
    if powered != strong and (layout := _laid_out(powered, catalog)):
        power_w = sum(rack.power_w for rack in layout.racks)
        caps = {hall_named(name): hall.kw for name, hall in blueprint.hall.items()}
        caps |= {f"row {name}": kw for name, kw in blueprint.floor.row_kw.items()}
        has = [f"{what} has {kilowatts(round(kw * 1000))}" for what, kw in caps.items() if kw]
        halls_w = sum(1000 * (hall.kw or 0) for hall in blueprint.hall.values())
        stranded = ", not all of which can be used where racks fit" * (halls_w >= power_w)
        return f"kW: the cluster can draw {kilowatts(power_w)}, and {listed(has)}{stranded}"
    return f"positions{'' if refusal else ', or of kW at each one'}: {no_place}"


def _without_ratings(blueprint: Blueprint) -> Blueprint:
    halls = {name: replace(hall, floor_kg_m2=None) for name, hall in blueprint.hall.items()}
    return replace(blueprint, hall=halls)


def _without_caps(blueprint: Blueprint) -> Blueprint:
    halls = {name: replace(hall, kw=None) for name, hall in blueprint.hall.items()}
    return replace(blueprint, hall=halls, floor=replace(blueprint.floor, row_kw={}))


def _without_rack_limits(blueprint: Blueprint) -> Blueprint:
    halls = {}
    for name, hall in blueprint.hall.items():
        rows = {key: replace(row, rack_kw=(_AMPLE_KW,)) for key, row in hall.row.items()}
        halls[name] = replace(hall, row=rows)
    given = tuple(replace(one, kw=_AMPLE_KW) for one in blueprint.floor.given)
    return replace(blueprint, hall=halls, floor=replace(blueprint.floor, given=given))


def _most_that_fit(blueprint: Blueprint, catalog: Catalog, pod: PodRequest) -> int:
    """Search by halving for the greatest count of a pod, with no growth, that fits the room."""

    def fitting_near(count: int, above: int) -> int:
        for one in range(count, max(count - _REFUSED_COUNTS, above), -1):
            try:
                try_lay_out(blueprint.with_count(pod.name, one, None), catalog, is_trial=True)
            except NoRoom:
                break
            except FabricError:
                continue
            return one
        return 0

    smallest = blueprint.with_count(pod.name, 1, None)
    if len(blueprint.pods) > 1 and isinstance(_refusal(smallest, catalog), NoRoom):
        return 0  # the other pods fill the room
    fits, too_many = 0, pod.asked.grow_to or pod.asked.count
    while fits + 1 < too_many:
        count = (fits + too_many) // 2
        if found := fitting_near(count, fits):
            fits = found
        else:
            too_many = count
    return fits
