"""Devices and racks that stand where they should not, and halls that cannot bear or cool them."""

from collections import defaultdict
from collections.abc import Iterator

from fabricdesigner.analysis.result import Finding
from fabricdesigner.analysis.rules.inputs import RuleInputs
from fabricdesigner.analysis.rules.wording import in_hall, rack_refs, racks_text
from fabricdesigner.basics.words import counted, hall_named, kilowatts, listed, natural
from fabricdesigner.model.blueprint import NETWORK_NAMES, RackUse
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.objects.equipment import TIERS, Device, Rack
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.rack_uses import fitting_uses, use_of
from fabricdesigner.model.redundancy import Redundancy, only_rack
from fabricdesigner.model.room import footprint, hall_of, racks_on_positions

_OFF_POSITION_MM = 50  # how far a rack may reach beyond its position
# What a group is called, and what the loss of its rack does.
_GROUP_WORDS: dict[Redundancy, tuple[str, str]] = {
    "pair": ("Both leaves of a pair", "cuts off their hosts"),
    "spines": ("All the spines", "parts the leaves from each other"),
    "cores": ("All the cores", "parts the spines from each other"),
    "uplinks": ("All the switches with site uplinks", "cuts the network off from the site"),
    "managers": ("All the managers", "leaves the network unmanaged"),
}


def shared_racks(inputs: RuleInputs) -> Iterator[Finding]:
    """Report the redundant groups that stand wholly in one rack, by network and kind of group."""
    design = inputs.design
    alike: dict[tuple[str, Redundancy], list[tuple[Rack, frozenset[int]]]] = defaultdict(list)
    for group in inputs.redundant if len(design.racks) > 1 else ():
        if (rack := only_rack(design, group)) is not None:
            alike[group.network, group.kind].append((design.racks[rack], group.devices))
    for (network, kind), found in alike.items():
        subject, harm = _GROUP_WORDS[kind]
        places = [
            f"{_devices_text([design.devices[key] for key in devices])} in {rack.name}"
            for rack, devices in sorted(found, key=lambda one: natural(one[0].name))
        ]
        more = f"; and {counted(len(places) - 2, 'more group')}" * (len(places) > 2)
        of_network = f" of the {NETWORK_NAMES.get(network, network)} network" * bool(network)
        yield Finding(
            rule="redundancy",
            severity="warning",
            message=f"{subject}{of_network} stand in one rack, whose loss {harm}: "
            f"{'; '.join(places[:2])}{more}.",
            remedy="Move half of them to another rack.",
            refs=tuple(Ref("device", key) for _, devices in found for key in sorted(devices)),
        )


def _devices_text(devices: list[Device]) -> str:
    return listed(sorted((device.name for device in devices), key=natural))


def rack_uses(inputs: RuleInputs) -> Iterator[Finding]:
    """Report devices in racks that are set aside for something else, and switches among nodes."""
    design = inputs.design
    site_use = {rack.id: position.use for position, rack in _on_given_positions(design)}
    strays: dict[RackUse, list[tuple[Rack, Device]]] = defaultdict(list)
    for rack in design.racks.values():
        use, devices = site_use.get(rack.id) or rack.use, design.rack_devices[rack.id]
        if not use:
            # Only switches are out of place in a rack with no stated use, and only among nodes.
            if len(design.racks) == 1 or use_of(design, rack) != "compute":
                continue
            devices = [one for one in devices if one.role in TIERS]
        strays[use] += [
            (rack, one) for one in devices if not _belongs(design, one, use or "compute")
        ]
    for use, found in strays.items():
        if not found:
            continue
        racks, devices = [rack for rack, _ in found], [device for _, device in found]
        are = "are" if len({rack.id for rack in racks}) > 1 else "is"
        message = f"{_devices_text(devices)} {'stand' if len(devices) > 1 else 'stands'} "
        remedy = "Move the equipment, or change the use of the rack or its position."
        if use:
            purpose = "to be kept free" if use == "keep" else f"set aside for {use}"
            message += f"in {racks_text(racks)}, which {are} {purpose}."
        else:
            message += f"among the nodes, in {racks_text(racks)}."
            remedy = "Move the switches to a network rack, where a whole tier can be worked on."
        refs = (*rack_refs(racks), *(Ref("device", device.id) for device in devices))
        yield Finding("rack-use", "warning", message, remedy, refs=refs)


def _belongs(design: Design, device: Device, use: RackUse) -> bool:
    """Tell whether a device may stand in a rack of this use."""
    if use in fitting_uses(device.role) or device.role in ("pdu", "cable-manager"):
        return True
    if design.catalog.devices[device.model].built_in:
        return device.role not in ("node", "cdu")  # these two speak for the whole rack
    among_nodes = device.role == "leaf" and use in fitting_uses("leaf", among_nodes=True)
    return among_nodes and _stands_with_its_hosts(design, device)


def _stands_with_its_hosts(design: Design, leaf: Device) -> bool:
    """Tell whether a leaf is an out-of-band or a top-of-rack one, by its network or its links."""
    network = design.networks.get(leaf.network)
    if leaf.network == "oob" or (network and network.topology == "top-of-rack"):
        return True
    ends = (end for link in design.device_links[leaf.id] for end in (link.a, link.z))
    hosts = (design.devices[end.device] for end in ends)
    racks = {
        one.mount.rack for one in (leaf, *hosts) if one.mount and one.role in ("node", "storage")
    }
    return bool(leaf.mount and racks <= {leaf.mount.rack})


def _on_given_positions(design: Design) -> list[tuple[Position, Rack]]:
    covered = ((design.positions[key], rack) for key, rack in racks_on_positions(design).items())
    return [(position, rack) for position, rack in covered if position.given]


def given_positions(inputs: RuleInputs) -> Iterator[Finding]:
    """Report racks that are off the site's positions, or draw more than their position gives."""
    design = inputs.design
    halls = {hall_of(design, one) for one in design.positions.values() if one.given}
    covered = _on_given_positions(design) if halls else []
    in_place = {
        rack.id
        for position, rack in covered
        if rack.facing == position.facing
        and footprint(design, position).grown(_OFF_POSITION_MM).holds(footprint(design, rack))
    }
    astray: dict[Hall | None, list[Rack]] = defaultdict(list)
    for rack in design.racks.values() if halls else ():
        if (
            rack.id not in in_place
            and not rack.existing
            and (hall := hall_of(design, rack)) in halls
        ):
            astray[hall].append(rack)
    for hall, racks in astray.items():
        verb = "does" if len(racks) == 1 else "do"
        yield Finding(
            rule="off-position",
            severity="warning",
            message=in_hall(
                hall, f"{racks_text(racks)} {verb} not stand on a position that the site gives"
            ),
            remedy="Move each rack onto a free position that is large enough, facing the same way.",
            refs=rack_refs(racks),
        )
    # A rack that is over its own limit too has an error already.
    over = [
        (power_w - position.limit_w, power_w, position, rack)
        for position, rack in covered
        if 0 < position.limit_w < (power_w := inputs.racks[rack.id].power_w) <= rack.limit_w
    ]
    if over:
        _, power_w, position, worst = max(over, key=lambda one: one[0])
        racks = [rack for *_, rack in over]
        yield Finding(
            rule="position-power",
            severity="warning",
            message=f"Rack {worst.name} draws {kilowatts(power_w)}, and its position gives "
            f"{kilowatts(position.limit_w)}.{_also_over(racks, worst)}",
            remedy="Move equipment to another rack, or ask the site for a stronger feed.",
            refs=rack_refs(racks),
        )


def _also_over(racks: list[Rack], worst: Rack) -> str:
    others = [rack for rack in racks if rack.id != worst.id]
    return f" Also over the limit: {racks_text(others)}." if others else ""


def floor_load(inputs: RuleInputs) -> Iterator[Finding]:
    """Report each hall whose floor does not bear some of its racks."""
    design = inputs.design
    for heat in inputs.heat:
        rating = 0 if heat.hall is None else design.halls[heat.hall].floor_kg_m2
        racks = [
            design.racks[key] for key in heat.load.racks if 0 < rating < inputs.racks[key].kg_m2
        ]
        if racks:
            worst = max(racks, key=lambda rack: inputs.racks[rack.id].kg_m2)
            yield Finding(
                rule="floor-load",
                severity="warning",
                message=f"Rack {worst.name} puts {inputs.racks[worst.id].kg_m2:,} kg/m² on the "
                f"floor of {hall_named(heat.name)}, which bears {rating:,} kg/m²."
                + _also_over(racks, worst),
                remedy="Move equipment to other racks, or ask the site about spreading the load.",
                refs=rack_refs(racks),
            )


def cdus(inputs: RuleInputs) -> Iterator[Finding]:
    """Report each hall whose CDUs would not carry its liquid load with one of them down."""
    design = inputs.design
    for heat in inputs.heat:
        if not heat.is_short_of_cdus:
            continue
        supply = {0: "there is no CDU", 1: "the only CDU has no spare"}.get(
            heat.cdus,
            f"with one of the {heat.cdus} CDUs down the rest take {kilowatts(heat.cooling_w)}",
        )
        statement = f"the racks give {kilowatts(heat.load.liquid_w)} to liquid, and {supply}"
        cooled = (design.racks[key] for key in heat.load.racks if inputs.racks[key].liquid_w)
        yield Finding(
            rule="cdu-capacity",
            severity="warning",
            message=in_hall(None if heat.hall is None else design.halls[heat.hall], statement),
            remedy="Add CDUs until one is spare. If the site supplies the coolant, set the CDU of "
            'the hall, or floor.cdu, to "none".',
            refs=rack_refs(cooled),
        )
