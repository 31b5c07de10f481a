"""The words of the general notes. Every figure in them is a setting or a fact of the design."""

from fabricdesigner.basics.words import listed, metres, number
from fabricdesigner.catalog.parts import COPPER, CableFamily, Module
from fabricdesigner.documents.handover import Handover
from fabricdesigner.drawing.markup import distance_text
from fabricdesigner.model.design import Design
from fabricdesigner.model.trays import all_trays

NoteGroup = tuple[str, list[str]]  # a heading and its notes


def families_used(handover: Handover) -> list[CableFamily]:
    entries = handover.design.catalog.entries
    keys = sorted({part.key for part in handover.analysis.parts})
    return [entry for key in keys if isinstance(entry := entries.get(key), CableFamily)]


def modules_used(handover: Handover) -> list[Module]:
    modules = handover.design.catalog.modules
    keys = sorted({part.key for part in handover.analysis.parts if part.kind == "module"})
    return [modules[key] for key in keys if key in modules]


def has_bayed_racks(design: Design) -> bool:
    return any(rack.bayed for rack in design.racks.values())


def general_notes(handover: Handover) -> list[NoteGroup]:
    """Return the notes that apply to a design. They count nothing, so growth leaves them alone."""
    groups = [
        ("General", _general(handover)),
        ("Racks", _racks(handover)),
        ("Trays", _trays(handover)),
        ("Cables and their lengths", _cables(handover)),
        ("Fibre", _fibre(handover)),
        ("Patch panels", _panels(handover.design)),
        ("Labels", _labels(handover)),
    ]
    return [(title, notes) for title, notes in groups if notes]


def _percent(share: float) -> str:
    return f"{number(100 * share, 1)}%"


def _general(handover: Handover) -> list[str]:
    unit = "feet and inches" if handover.options.feet else "millimetres"
    return [
        f"Work to the written dimensions, which are in {unit} unless they say otherwise. A scale "
        "holds only on the paper that the title block names. North is up on every plan.",
        "Build only from an issued revision, and never from a sheet with a red draft stamp. Where "
        "the site differs from a sheet, ask before going on.",
        "The makers' instructions and the site's rules come before these notes. Structure, tray "
        "hangers, earthing, fire stopping and the supply to the racks are not designed here.",
        "A part marked “generic” is bought to its description. No source confirms a figure "
        "marked “unverified”: check it on the hardware.",
    ]


def _racks(handover: Handover) -> list[str]:
    design, cabling = handover.design, handover.design.cabling
    if not design.racks:
        return []
    but = ", unless its sheet says otherwise" * any(one.top_down for one in design.racks.values())
    face = "the face where its port is" if cabling.riser == "both" else f"the {cabling.riser}"
    side = "the side nearer its port" if cabling.own_side else "the side that its pull sheet gives"
    notes = [
        f"U1 is at the bottom of a rack{but}. A device's U is the lowest-numbered unit that it "
        "takes. Left and right are as you face that side of the rack.",
        f"A riser is the upright space beside the rails. A cable rises on {face}, on {side}. Fill "
        f"no riser beyond {_percent(cabling.riser_fill)} of its cross-section.",
        "Bayed racks are joined with no side panel, so that cables can pass between them. The "
        "setting-out plan says which are."
        if has_bayed_racks(design)
        else "No rack is bayed: no cable passes through a rack's side.",
    ]
    if design.power:
        notes.append(
            "A rack's sheet gives the feed of each PDU or whip. Plug each power cord into the "
            "outlet that the workbook gives it, as the loads were worked out for those outlets."
        )
    return notes


def _trays(handover: Handover) -> list[str]:
    design, cabling = handover.design, handover.design.cabling
    trays = all_trays(design)
    if not trays:
        return []
    route = (
        "“tray TR7 E 4.8 m, TR9 S 6 m” means 4.8 m east in TR7, and then 6 m south in TR9. The "
        "tray plan has these names."
        if cabling.from_riser
        else "“tray E 4.8 m, S 6 m” means 4.8 m east, and then 6 m south."
    )
    notes = [
        f"Fill no tray beyond {_percent(cabling.tray_fill)} of its cross-section.",
        "Lay each cable by its Route, for which its length was chosen. A Route starts at end A: "
        + route,
    ]
    if any(tray.levels > 1 for tray in trays):
        pitch = distance_text(1000 * cabling.tray_pitch_m, handover.options.feet)
        notes.append(f"Tiers are {pitch} apart. A cable is long enough for the top tier.")
    if any(tray.length_mm for tray in trays):
        notes.append("A duct is drawn straight. Its length is the stated one: check it on site.")
    return notes


def _cables(handover: Handover) -> list[str]:
    cabling, families = handover.design.cabling, families_used(handover)
    if not handover.design.links:
        return []
    notes = [
        "Length is the stock length that covers the way from port to port, with slack. The "
        "workbook has that way as Routed m. Coil the excess, and cut no cable.",
        slack_note(handover),
        "A bundle's cables run between the same racks, and are pulled together. Pull the longest "
        "bundles first, and never by their plugs.",
    ]
    if families:
        notes.append(
            "Bend no cable more tightly than its radius on sheet D-1. Allow "
            f"{number(1000 * cabling.plug_m)} mm in front of a faceplate for the plug."
        )
    if any(one.role == "site" and not one.mount for one in handover.design.devices.values()):
        notes.append(
            "An uplink ends in “no rack”, on the site's own switch. Its length is assumed. Ask the "
            "site for the place, the port, the route and any module at that end before you pull it."
        )
    return notes


def _panels(design: Design) -> list[str]:
    if not design.trunks:
        return []
    return [
        "A patched link is made of cords, such as C000123-A and C000123-Z, and of one position in "
        "a trunk, such as T0012. Lay the trunks first.",
        "A trunk plugs into the back of a panel, and a cord into its front, which may be at the "
        "rack's rear. A trunk joins its ports in order: from “13 to 24” to “1 to 12”, port 13 "
        "leads to port 1.",
        "The sheets number a panel's ports down each column, from the top left of its front. If "
        "your panel is marked otherwise, go by its own numbers.",
    ]


def slack_note(handover: Handover) -> str:
    cabling = handover.design.cabling
    fibre, copper = metres(1000 * cabling.fibre_slack_m), metres(1000 * cabling.copper_slack_m)
    words = f"Slack at each end is {fibre} for fibre and {copper} for copper."
    if cabling.copper_spare_m:
        words += f" A copper cable has {metres(1000 * cabling.copper_spare_m)} more to spare."
    if cabling.slack_fraction:
        words += f" Every cable has a further {_percent(cabling.slack_fraction)} of its way."
    return words


def _fibre(handover: Handover) -> list[str]:
    modules = modules_used(handover)
    if not modules and all(one.medium in COPPER | {"aoc"} for one in families_used(handover)):
        return []
    notes = [
        "Inspect both ends of every fibre connection before it is mated. Clean a dirty end, and "
        "inspect it again. Keep the caps on until then, and on every unused socket and leg.",
        "Never look into a fibre or a module that may be lit.",
    ]
    connectors = {one.connector for one in modules}
    if {"mpo12-apc", "mpo12-upc"} <= connectors:
        notes.append(
            "This design has both angled (APC) and flat (UPC) MPO-12 connectors. Never mate one "
            "with the other. The workbook's sheet Pull list gives each cable's connector."
        )
    if any(one.startswith("mpo") for one in connectors):
        notes.append("An MPO fibre from module to module is Type B, with no pins at either end.")
    if {"mm", "sm"} <= {one.medium for one in modules}:
        notes.append("This design has both multimode and single-mode fibre. Never swap them.")
    if twins := [one.part_number for one in modules if one.connectors == 2]:
        notes.append(f"There are two sockets on {listed(twins)}. See sheet D-1 before plugging in.")
    return notes


def _labels(handover: Handover) -> list[str]:
    legs = handover.all_legs
    if not legs:
        return []
    # The example is the oldest cable that shows how a label spells a port.
    leg = min(
        (one for one in legs if "/" in one.z.port),
        key=lambda one: (one.cable, one.leg),
        default=None,
    )
    leg = leg or min(legs, key=lambda one: (one.cable, one.leg))
    end = leg.z
    label = handover.end_names(end)
    place = f"rack {end.rack}, " * bool(end.rack) + (f"U {number(end.unit)}, " if end.unit else "")
    notes = [
        "Label both ends of each cable before it is pulled. A label gives the cable's ID and its "
        "bundle, then this end, and then the far end. The cable is on the pull sheet (W3) of one "
        "of those racks, under its bundle.",
        "To find a cable by its ID alone, type the ID into the crew's viewer, or search the "
        "workbook's sheet Pull list. Both give its racks and its bundle.",
        f"On a label, “{label}” means {place}port {end.port} of {end.device}.",
    ]
    if "/" in end.port and (dotted := end.port.replace("/", ".")) in label:
        notes[-1] += (
            f" A label has a dot where the sheets have a slash: {dotted} and {end.port} are the "
            "same port."
        )
    notes.append("Ports joined by a plus sign, as in 17/1+17/2, share one plug.")
    notes.append(
        "C000123/2 is leg 2 of a splitter. Its legs share one plug at one end, which takes the "
        "label of each. A leg with no label is spare."
    )
    return notes
