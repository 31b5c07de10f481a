"""Writes a Design's room as a blueprint's tables, which is the reverse of `model/site.py`.

So a room that was drawn, or read from a rack list, is laid out just as one that was typed.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from fabricdesigner.catalog.racks import RackType
from fabricdesigner.model.blueprint import (
    Blueprint,
    GivenPlace,
    HallPlan,
    ObstaclePlan,
)
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import (
    box_of,
    empty_positions,
)


def with_room_of(blueprint: Blueprint, design: Design, cabinets: list[Rack]) -> Blueprint:
    """Return the blueprint with the design's room in place of its own.

    `cabinets` are those of the design's racks that count as part of the room.
    """
    loose: list[ObstaclePlan] = []
    inside: dict[int, list[ObstaclePlan]] = {key: [] for key in design.halls}
    for obstacle in design.obstacles.values():
        box = box_of(obstacle)
        hall = next((one for one in design.halls.values() if box_of(one).overlaps(box)), None)
        corner = (hall.left_mm, hall.top_mm) if hall else (0, 0)
        plan = ObstaclePlan(
            x_m=(box.left - corner[0]) / 1000,
            y_m=(box.top - corner[1]) / 1000,
            width_m=max(box.right - box.left, 10) / 1000,
            depth_m=max(box.bottom - box.top, 10) / 1000,
            kind=obstacle.kind,
        )
        (inside[hall.id] if hall else loose).append(plan)
    names = {hall.name for hall in design.halls.values()}
    halls = {}
    for hall in design.halls.values():
        ducts = typed.duct_m if (typed := blueprint.hall.get(hall.name)) else {}
        halls[hall.name] = HallPlan(
            width_m=(hall.right_mm - hall.left_mm) / 1000,
            depth_m=(hall.bottom_mm - hall.top_mm) / 1000,
            x_m=hall.left_mm / 1000,
            y_m=hall.top_mm / 1000,
            kw=hall.limit_w / 1000 or None,
            floor_kg_m2=hall.floor_kg_m2 or None,
            containment=hall.containment,
            cdu=hall.cdu or None,
            obstacle=tuple(inside[hall.id]),
            duct_m={name: length for name, length in ducts.items() if name in names},
        )
    floor = replace(
        blueprint.floor,
        obstacle=tuple(loose),
        given=tuple(_given_places(design, cabinets)),
        row_kw={row: limit / 1000 for row, limit in design.floor.row_limits_w.items() if limit},
    )
    return replace(blueprint, hall=halls, floor=floor)


def _given_places(design: Design, cabinets: list[Rack]) -> Iterator[GivenPlace]:
    uncovered = empty_positions(replace(design, racks={rack.id: rack for rack in cabinets}))
    for position in uncovered:
        if position.given:
            yield _given_place(position, position, position.limit_w)
    for rack in cabinets:
        model, feeds = design.rack_type(rack.id), rack.feeds
        feeds_w = (feeds.count - feeds.spare) * feeds.each_w if feeds else rack.limit_w
        taken, present_w = {*rack.reserved, *rack.occupied}, rack.present_w
        # What was added by hand has no number, and the placer must go round it.
        for device in design.rack_devices[rack.id]:
            if device.mount and not device.number:
                kind, low = design.device_type(device.id), device.mount.position
                if kind.half_units:
                    taken.update(range(low // 2 + 1, (low + kind.half_units + 1) // 2 + 1))
                present_w += kind.budget_w
        yield replace(
            _given_place(rack, model, min(rack.limit_w, feeds_w)),
            height_u=model.height_u,
            model=model.key,
            occupied=tuple(sorted(taken)),
            present_kw=present_w / 1000,
            top_down=rack.top_down,
        )


def _given_place(one: Rack | Position, size: RackType | Position, limit_w: int) -> GivenPlace:
    return GivenPlace(
        name=one.name,
        x_m=one.x_mm / 1000,
        y_m=one.y_mm / 1000,
        width_m=size.width_mm / 1000,
        depth_m=size.depth_mm / 1000,
        facing=one.facing,
        row=one.row,
        kw=limit_w / 1000 or None,
        use=one.use,
    )
