"""Makes a design's panels, trunks and cords follow `cabling.structured`.

The design is patched as it will stand at `grow_to`. It then keeps all those panels and trunks, with
the racks that hold them, so that growth only adds patch cords.
"""

from msgspec.structs import replace

from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import counted
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.generator.placing.adding import EquipmentAdder
from fabricdesigner.generator.placing.tray_sizes import with_new_trays_sized
from fabricdesigner.generator.structured.patching import is_by_rule, is_issued, patched
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.issued.cable_ids import cable_id
from fabricdesigner.model.objects.equipment import FITTINGS, Device, Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.room import centre
from fabricdesigner.routing.router import Router
from fabricdesigner.routing.trunk_rules import TrunkRules


def has_structure(design: Design) -> bool:
    """Tell whether a design asks for structured cabling, or still has panels that it made."""
    return bool(design.cabling.structured) or any(x.by_rule for x in design.devices.values())


def with_structure(design: Design, catalog: Catalog, grown: Design | None = None) -> Design:
    """Return the design with the panels and trunks that it needs, and with none that are idle.

    `grown` is the same design at `grow_to`. Issued cables and trunks stay as they are, and so does
    what was patched by hand.
    """
    return structured_pair(design, catalog, grown)[0]


def structured_pair(
    design: Design, catalog: Catalog, grown: Design | None
) -> tuple[Design, Design]:
    """Do `with_structure`. Return its result, and the design as it will be patched at `grow_to`."""
    if not has_structure(design):
        return design, grown or design
    blueprint = design.blueprint or Blueprint()
    start = _with_growth(design, grown) if grown else design
    final = patched(start, catalog, blueprint, set(design.racks))
    # Without the grown design, nobody can tell which of the idle trunks growth will need.
    if grown or not (design.cabling.structured and blueprint.grown()):
        final = _without_idle(final)
    result = _as_of_today(design, final, grown or design)
    if result.racks.keys() != design.racks.keys():
        tidied = EquipmentAdder(result, catalog, blueprint, set()).finish(lost_racks=True)
        result = with_new_trays_sized(tidied, design)
    unchanged = all(
        getattr(result, field) == getattr(design, field) for field in ("links", "trunks", "devices")
    )
    return design if unchanged else result, final


def note_issued_cables(before: Design, after: Design) -> None:
    """Say how many links a change of `cabling.structured` leaves alone, since they are issued."""
    if set(before.cabling.structured) == set(after.cabling.structured) or not after.holds:
        return
    rules = TrunkRules(Router(after))
    issued = [link for link in after.links.values() if is_issued(after, link)]
    if direct := sum(not link.via and rules.is_wanted(link) for link in issued):
        give_note(
            f"The issued direct cables of {counted(direct, 'link')} between rows stay. To replace "
            "them, select the links and route them through patch panels."
        )
    if kept := sum(is_by_rule(after, link) and not rules.is_wanted(link) for link in issued):
        give_note(
            f"The issued trunks and cords of {counted(kept, 'link')} stay. To replace them, "
            "select the links and run them directly."
        )


def _with_growth(design: Design, grown: Design) -> Design:
    """Return the design as it is, with the racks, devices and links that growth will add."""
    return replace(
        grown,
        catalog=design.catalog.adding(grown.catalog),
        racks=grown.racks | design.racks,
        devices=grown.devices | design.devices,
        trunks=design.trunks,
        links={key: replace(one, via=()) for key, one in grown.links.items()} | design.links,
    )


def _without_idle(design: Design) -> Design:
    """Remove the rule's trunks that carry nothing and are not issued, and then its bare panels."""
    used = {passage.trunk for link in design.links.values() for passage in link.via}
    trunks = {
        key: one
        for key, one in design.trunks.items()
        if key in used or not one.by_rule or cable_id("T", one.number) in design.held_segments
    }
    panels = {panel for one in trunks.values() for panel in (one.a_panel, one.z_panel)}
    idle = {
        one.id
        for devices in design.rack_devices.values()
        for at, one in enumerate(devices)
        if one.by_rule
        and one.id not in panels
        and not _manages(one, devices[max(at - 1, 0) : at + 2], panels)
        and not design.device_links[one.id]
    }
    devices = {key: one for key, one in design.devices.items() if key not in idle}
    # While no label was issued, the next trunks may start at T0001 again.
    number = design.next_trunk_number if trunks or design.revisions else 1
    return replace(design, trunks=trunks, devices=devices, next_trunk_number=number)


def _manages(device: Device, neighbours: list[Device], panels: set[int]) -> bool:
    """Tell whether a device is the cable manager next to one of these panels."""
    return device.role == "cable-manager" and any(one.id in panels for one in neighbours)


def _as_of_today(design: Design, final: Design, grown: Design) -> Design:
    """Return the design with the panels and trunks of `final`, and the racks that they need."""
    devices = {
        key: one for key, one in final.devices.items() if one.by_rule or key in design.devices
    }
    holding = {one.mount.rack for one in devices.values() if one.by_rule and one.mount}
    early = {key: final.racks[key] for key in sorted(holding - design.racks.keys())}
    result = replace(
        design,
        catalog=final.catalog.keeping(
            [*design.catalog.devices, *(one.model for one in devices.values())],
            [*design.catalog.racks, *(one.model for one in early.values())],
        ),
        racks=design.racks | early,
        devices=devices,
        trunks=final.trunks,
        links={key: final.links[key] for key in design.links},
        next_id=final.next_id,
        next_trunk_number=final.next_trunk_number,
    )
    emptied = [
        rack
        for key, rack in design.racks.items()
        if any(one.by_rule for one in design.rack_devices[key])
        and all(one.role in FITTINGS for one in result.rack_devices[key])
    ]
    return _without_racks(_on_their_positions(result, list(early.values())), emptied, grown)


def _on_their_positions(design: Design, racks: list[Rack]) -> Design:
    """Stop keeping for growth the positions on which these racks now stand."""
    spots = set(map(centre, racks))
    positions = {
        key: replace(one, growth=False) if centre(one) in spots else one
        for key, one in design.positions.items()
        if one.given or centre(one) not in spots
    }
    return replace(design, positions=positions)


def _without_racks(design: Design, racks: list[Rack], grown: Design) -> Design:
    """Take away the generated racks that held only panels. Growth keeps the places it needs."""
    for rack in racks:
        if rack.existing:  # without its slot, a cabinet of the site may be filled again
            design = design.with_changed("rack", [replace(rack, slot="")])
        if rack.existing or not rack.slot:
            continue
        model, design = design.rack_type(rack.id), delete(design, [Ref("rack", rack.id)])
        if all(one.by_rule or one.role in FITTINGS for one in grown.rack_devices.get(rack.id, ())):
            continue
        size = model.width_mm, model.depth_mm
        kept = Position(design.next_id, rack.name, *centre(rack), *size, rack.facing, rack.row)
        kept = next((x for x in design.positions.values() if centre(x) == centre(rack)), kept)
        design = design.with_changed("position", [replace(kept, growth=True)])
        design = replace(design, next_id=design.next_id + 1)
    return design
