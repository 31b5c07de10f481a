"""The Place command: generates a blueprint's equipment into the room that a design already has."""

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.progress import Progress, silent
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.building import build, fully_grown
from fabricdesigner.generator.placing.design_room import with_room_of
from fabricdesigner.generator.placing.fit import lay_out
from fabricdesigner.generator.placing.tray_sizes import with_new_trays_sized, with_trays_for
from fabricdesigner.generator.request import resolve
from fabricdesigner.generator.update.allowances import with_trunks_and_allowances
from fabricdesigner.generator.update.difference import with_difference
from fabricdesigner.generator.update.equipment import update_equipment
from fabricdesigner.generator.wiring.links import Wiring
from fabricdesigner.generator.wiring.wire import wire
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import TIERS
from fabricdesigner.model.power.facts import with_power_facts
from fabricdesigner.model.site import has_room, room_design


def for_the_room(blueprint: Blueprint, design: Design) -> Blueprint:
    """Return the blueprint with the design's halls, obstacles, positions and racks as its room."""
    cabinets = [rack for rack in design.racks.values() if not design.rack_type(rack.id).contents]
    tallest_mm = max((design.rack_type(rack.id).height_mm for rack in cabinets), default=0)
    height_m = max(blueprint.floor.tray_height_m, tallest_mm / 1000)
    floor = replace(blueprint.floor, tray_height_m=height_m, paired_rows=True)
    return with_room_of(replace(blueprint, floor=floor), design, cabinets)


def check_unequipped(design: Design) -> None:
    """Raise if a design already holds a cluster."""
    if any(device.role in ("node", *TIERS) for device in design.devices.values()):
        how = "edit its blueprint" if design.blueprint else "run Wire, then edit its blueprint,"
        raise FabricError(f"this design already has nodes or switches; {how} to add more")


def room_for_a_list(blueprint: Blueprint, catalog: Catalog) -> tuple[Design, tuple[int, int]]:
    """Return a blueprint's halls and obstacles, and the size of a position that takes its racks.

    A rack list gives the places, so any that the blueprint has are left out.
    """
    halls = {name: replace(hall, row={}) for name, hall in blueprint.hall.items()}
    bare = replace(blueprint, hall=halls, floor=replace(blueprint.floor, given=()))
    if bare != blueprint:
        give_note("The rack list takes the place of the blueprint's own rows and positions.")
    size_mm = resolve(bare, catalog).position_mm
    room = room_design(bare, catalog, size_mm)
    return replace(room, blueprint=bare, catalog=catalog.keeping((), ())), size_mm


def place_into(
    design: Design, blueprint: Blueprint, catalog: Catalog, progress: Progress = silent
) -> Design:
    """Stand, mount and wire a blueprint's equipment in the design's room.

    The design's room takes the place of any that the blueprint has.
    """
    check_unequipped(design)
    blueprint = for_the_room(replace(blueprint, power=blueprint.power or design.power), design)
    blueprint = replace(blueprint, addressing=blueprint.addressing or design.addressing)
    if blueprint.power:
        design = with_power_facts(design, catalog)
    if not has_room(blueprint):
        raise FabricError(
            "there is no room to fill: draw a hall, import a rack list, or drag racks in"
        )
    progress(0.05, "Placing the racks")
    layout = lay_out(blueprint, design.catalog.adding(catalog), to_save=True)
    planned, final = build(layout), fully_grown(layout)
    room = replace(
        design,
        name=planned.name if design.name == Design().name else design.name,
        blueprint=planned.blueprint,
        cabling=planned.cabling,
        power=planned.power,
        addressing=planned.addressing,
        racks={key: replace(rack, slot="") for key, rack in design.racks.items()},
    )
    equipped = update_equipment(room, layout.room, planned, layout, as_planned=True)
    progress(0.5, "Wiring")
    wired = wire(Wiring(equipped, layout.request.catalog), layout.sizes)
    progress(0.85, "Sizing the trays")
    sized = with_new_trays_sized(wired, design)
    if final and not design.trays:
        sized = with_trays_for(wired, with_difference(wired, (layout, planned), final))
    return with_trunks_and_allowances(sized, (layout, planned), final)
