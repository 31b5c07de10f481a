"""Making a design of what other tools' files say."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

from msgspec.structs import replace

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.basics import limits
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.words import counted, listed
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.exchange.importers.readers.sources import read_sources
from fabricdesigner.exchange.importers.survey import Survey, SurveyedDevice
from fabricdesigner.exchange.importers.to_design.hardware import generic_models, named_models
from fabricdesigner.exchange.importers.to_design.names import device_names, usable_name
from fabricdesigner.exchange.importers.to_design.ports import PortResolver
from fabricdesigner.exchange.importers.to_design.racks import with_racks
from fabricdesigner.exchange.importers.to_design.roles import RoleGuesser
from fabricdesigner.exchange.port_names import PortNameIndex
from fabricdesigner.exchange.tables.mapping import ColumnMapping
from fabricdesigner.model.design import Design, Network
from fabricdesigner.model.edits.devices import lower_end_first
from fabricdesigner.model.objects.equipment import TIERS, Device, Role
from fabricdesigner.model.objects.links import End, Link
from fabricdesigner.model.settings import Cabling
from fabricdesigner.storage.in_workbook import attached_design

_WAIVER_NOTES = {
    "nic-uncabled": "Imported: the files do not say how many NICs this host has.",
    "no-uplink": "Imported: this switch's tier is a guess.",
    "split-fabric": "Imported: the files may hold only a part of the fabric.",
}
_READ_FROM_SHEETS = (
    "Our workbook gives back its whole design only if it is imported alone, was exported whole and "
    "with prices, and has not been saved since. This one was read from its Summary, Links, Racks, "
    "Devices and Trays sheets. That leaves out whatever the design had of these: pins, trunks, "
    "stated lengths, the parts of trays that carry no cable, halls, obstacles, rack rows, baying, "
    "feeds and old equipment, reserved units, locks, waivers, prices, floor and cabling settings, "
    "the blueprint, revisions and ticks. Links and cables are numbered again, and their parts are "
    "chosen again."
)


class ImportedDesign(NamedTuple):
    """An imported design, with the formats that were read and notes for the user."""

    design: Design
    formats: list[str]
    notes: list[str]  # what was assumed, corrected or left out


def import_files(
    paths: Sequence[Path], catalog: Catalog, mapping: ColumnMapping | None = None
) -> ImportedDesign:
    """Read files and folders, and make a design of them."""
    notes = []
    try:
        if len(paths) == 1 and not mapping and (design := attached_design(paths[0])):
            note = "This is the whole design that the workbook was exported from."
            return ImportedDesign(design, ["our workbook"], [note])
    except FabricError as error:
        notes.append(f"The copy of the design in {paths[0]} does not open: {error}.")
    survey = read_sources(paths, mapping)
    survey.notes[:0] = [*notes, _READ_FROM_SHEETS] if survey.from_our_workbook else notes
    return ImportedDesign(design_from(survey, catalog), survey.formats, survey.notes)


@collector_paused()
def design_from(survey: Survey, catalog: Catalog) -> Design:
    """Make a design of a survey. What had to be assumed is added to the survey's notes."""
    known = named_models(survey, catalog)
    chassis = {surveyed: model for surveyed, model in known.items() if model.slots}
    with_cards = catalog.keeping((model.key for model in chassis.values()), ()).devices
    if full := [one.name for one, model in chassis.items() if model.key == model.chassis_key]:
        survey.notes.append(
            f"Taken to have a line card in every slot: {listed(full, 4)}. "
            "Change Line cards in the inspector if there are fewer."
        )
    port_names = PortNameIndex(catalog.devices | with_cards)
    roles = RoleGuesser(survey, known, port_names)
    ports = PortResolver(roles, known, port_names, catalog)
    if ports.incompatible:
        reasons = [
            f"{surveyed.name} (a {known[surveyed].name} {why})"
            for surveyed, why in ports.incompatible.items()
        ]
        survey.notes.append(f"Made generic, as their ports do not fit: {listed(reasons, 2)}.")
    models = {
        surveyed: model for surveyed, model in known.items() if surveyed not in ports.incompatible
    }
    unknown = [surveyed for surveyed in survey.devices if surveyed not in models]
    models |= generic_models(roles, unknown)
    if unknown:
        survey.notes.append(f"Of unknown model, so generic: {counted(len(unknown), 'device')}.")
    if nameless := sum(not surveyed.named for surveyed in survey.devices):
        survey.notes.append(f"With no name, or a factory one: {counted(nameless, 'device')}.")
    ids = {surveyed: key for key, surveyed in enumerate(survey.devices, 1)}
    devices: dict[int, Device] = {}
    for surveyed, name in device_names(survey).items():
        key, model = ids[surveyed], models[surveyed]
        if model.kind == "switch":
            role = cast(Role, surveyed.role)
            devices[key] = Device(
                key, name, model.key, role, None, surveyed.network, surveyed.plane
            )
        else:
            devices[key] = Device(key, name, model.key, cast(Role, model.kind))
        if surveyed.serial or surveyed.notes:
            devices[key] = _annotated(devices[key], surveyed, survey.notes)
        in_compute = devices[key].network == "compute" and devices[key].role != "core"
        if surveyed.pod and (in_compute or model.kind == "node"):
            devices[key] = replace(devices[key], pod=usable_name(surveyed.pod))
    used = with_cards | {model.key: model for model in models.values()}
    design = Design(
        cabling=Cabling(strict=False),  # what stands already is not refused for its dressing
        name=usable_name(survey.name),
        catalog=replace(catalog, devices=used, racks={}, adapters={}),
        devices=devices,
        next_id=len(devices) + 1,
        next_link_id=len(survey.links) + 1,
    )
    links, altered = {}, 0
    for key, found in enumerate(survey.links, 1):
        a, z, gbps = ports.resolve(found)
        altered += found.gbps not in (0, gbps)
        a_end = End(ids[found.a], a.cage, a.lane, a.mode.lanes if a.mode else 1)
        z_end = End(ids[found.z], z.cage, z.lane, z.mode.lanes if z.mode else 1)
        links[key] = lower_end_first(design, Link(key, a_end, z_end, gbps, found.length_mm))
    if altered:
        survey.notes.append(
            f"The ports of {counted(altered, 'link')} do not offer the speed in the files, so they "
            "have their ports' speed. Revisions > Verify as built, or `verify`, lists those that "
            "run slow."
        )
    design = _with_rails(replace(design, links=links), {ids[s]: s.rails for s in survey.devices})
    stated = {key: Network(one) for key, one in survey.topologies.items() if key in design.networks}
    design = replace(design, networks=design.networks | stated)
    design = with_racks(design, survey, ids, catalog)
    trays = {key: replace(tray, id=key) for key, tray in enumerate(survey.trays, design.next_id)}
    return _with_waivers(replace(design, trays=trays, next_id=design.next_id + len(trays)), survey)


def _with_rails(design: Design, stated: dict[int, tuple[int, ...]]) -> Design:
    """Set the rails of each leaf, and the topology of each network.

    A leaf serves the rails of the NICs on it. A rail with only a few NICs there is left out, so
    that those links are reported as findings.
    """
    served: dict[int, Counter[int]] = defaultdict(Counter)
    guessed: set[int] = set()
    for link in design.links.values():
        model = design.device_type(link.a.device)
        if rail := model.rail_at(link.a.cage, link.a.lane):
            served[link.z.device][rail] += 1
            if not model.cages[link.a.cage].bank.modes:
                guessed.add(link.z.device)
    every: dict[str, set[int]] = defaultdict(set)  # the rails of each pod
    for key, counts in served.items():
        every[design.devices[key].pod].update(counts)
    devices = dict(design.devices)
    for key, device in design.devices.items():
        least = 0 if key in guessed else max(served[key].values(), default=0) / 4
        rails = {rail for rail, count in served[key].items() if count > least}
        if device.role == "leaf" and (stated[key] or rails != every[device.pod]):
            devices[key] = replace(device, rails=stated[key] or tuple(sorted(rails)))
    networks = {one.network: Network() for one in devices.values() if one.role in TIERS}
    if "compute" in networks and len(set().union(*every.values())) > 1:
        if not any(device.rails for device in devices.values()):
            networks["compute"] = Network("top-of-rack")
        elif _rails_are_apart(design, devices):
            networks["compute"] = Network("rail-only")
    return replace(design, devices=devices, networks=networks)


def _rails_are_apart(design: Design, devices: dict[int, Device]) -> bool:
    """Whether leaves differ in their rails, and no spine or core joins those that do."""
    leaves = (one for one in devices.values() if one.role == "leaf" and one.network == "compute")
    if len({leaf.rails for leaf in leaves}) < 2:
        return False
    below: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    for link in design.links.values():
        lower, upper = devices[link.a.device], devices[link.z.device]
        if lower.network == "compute" == upper.network:
            if upper.role == "core":
                return False
            if lower.rails:
                below[upper.id].add(lower.rails)
    return all(len(rails) == 1 for rails in below.values())


def _with_waivers(design: Design, survey: Survey) -> Design:
    """Waive the errors that come only from hardware being unknown.

    They are waived rather than hidden, so that the user can take each waiver back.
    """
    models = design.catalog.devices
    # These findings are about switches and NICs. A cable manager is no reason for an analysis.
    unknown = {
        key
        for key, model in models.items()
        if (model.kind == "switch" or model.nics) and not any(bank.modes for bank in model.banks)
    }
    waivers = {
        finding.key: _WAIVER_NOTES[finding.rule]
        for finding in (analyze(design).errors if unknown else ())
        if finding.rule in _WAIVER_NOTES
        and all(
            ref.kind == "device" and design.devices[ref.id].model in unknown for ref in finding.refs
        )
    }
    if waivers:
        findings = counted(len(waivers), "finding")
        survey.notes.append(f"Waived {findings} that the files cannot settle.")
    return replace(design, waivers=waivers)


def _annotated(device: Device, surveyed: SurveyedDevice, notes: list[str]) -> Device:
    """Return a device with the serial number and the notes that its row gives, each on one line."""
    serial, text = (" ".join(one.split()) for one in (surveyed.serial, surveyed.notes))
    if len(serial) > limits.SERIAL_LENGTH:
        notes.append(f"Left out the serial number of {device.name}, which is too long for one.")
        serial = ""
    if len(text) > limits.NOTE_LENGTH:
        notes.append(f"Cut the notes of {device.name} to {limits.NOTE_LENGTH} characters.")
    return replace(device, serial=serial, notes=text[: limits.NOTE_LENGTH])
