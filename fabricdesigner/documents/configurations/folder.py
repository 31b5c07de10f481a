"""The formats that are a folder with a file for each device: which files, and writing them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.progress import Progress
from fabricdesigner.basics.words import counted, listed, natural
from fabricdesigner.documents.configurations.lab import lab_files
from fabricdesigner.documents.configurations.model_ports import PORT_PATTERNS, maker_of, system_of
from fabricdesigner.documents.configurations.safe_text import file_stems
from fabricdesigner.documents.configurations.template_files import SWITCHES, device_templates
from fabricdesigner.documents.configurations.writer import ConfigurationWriter
from fabricdesigner.documents.handover import Handover
from fabricdesigner.exchange.exporters.tool_names import note_rewritten
from fabricdesigner.model.objects.equipment import Device

_SYSTEM_NAMES = {"cumulus": "Cumulus Linux", "eos": "Arista EOS"}
_PRIVATE = 0o600  # netplan warns of a file that others can read


def folder_files(writer: ConfigurationWriter) -> dict[str, Callable[[], str]]:
    """Return the function that gives each file's text, by the file's name."""
    if writer.format == "containerlab":
        return lab_files(writer)
    template, design = device_templates()[writer.format], writer.handover.design
    devices = _switches(writer) if template.group == SWITCHES else _hosts(writer)
    stems = file_stems({key: one.name for key, one in design.devices.items()})
    note_rewritten("a file's name", "device", {one.name: stems[one.id] for one in devices})
    return {
        stems[one.id] + template.suffix: partial(writer.device_text, template.name, one)
        for one in sorted(devices, key=lambda one: natural(one.name))
    }


@collector_paused()
def file_writers(
    handover: Handover, format: str, progress: Progress
) -> dict[str, Callable[[Handover, Path, Progress], None]]:
    """Fill in a format's templates, and return the writer of each file that has any text."""
    writer = ConfigurationWriter(handover, format)
    files, texts = folder_files(writer), {}
    for nth, (name, text_of) in enumerate(files.items()):
        if nth % 50 == 0:
            progress(nth / len(files), f"Writing {name}")
        if (text := text_of()).strip():
            texts[name] = text
    if not texts:
        raise FabricError(f"the template of format '{format}' gives no text for any device")
    writer.give_notes()
    if empty := [name for name in files if name not in texts]:
        give_note(f"Left out {listed(empty)}, for which the template gives no text.")
    return {name: partial(_write_text, text, format == "netplan") for name, text in texts.items()}


def _write_text(
    text: str, is_private: bool, handover: Handover, path: Path, progress: Progress
) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
    if is_private:
        with suppress(OSError):  # not every disk keeps permissions
            path.chmod(_PRIVATE)


def _switches(writer: ConfigurationWriter) -> list[Device]:
    """Return the switches in scope that the format suits, and tell the user of the others."""
    format, models = writer.format, writer.handover.design.catalog.devices
    switches = writer.in_scope(writer.devices.switches)
    if waiting := [one.name for one in writer.in_scope(writer.devices.without_role)]:
        give_note(f"Left out {listed(waiting)}, as only a leaf, a spine or a core is configured.")
    if not switches:
        raise writer.nothing_to_write("Ethernet switch")
    systems = {one.model: system_of(models[one.model]) for one in switches}
    # A switch of no known maker may run anything.
    wanted = "cumulus" if format == "frr" else format
    others = [
        key for key, one in systems.items() if one != wanted and (one or maker_of(models[key]))
    ]
    names = listed([f"'{models[key].name}'" for key in others])
    if format == "frr":
        give_note(
            "FRR only routes. Each file has the MTU and the VLANs as Linux commands in comments, "
            "and names the breakouts. It cannot set those, or RoCE."
        )
        if others:
            give_note(
                f"The files for {names} suit a lab, or a system that uses FRR, such as SONiC."
            )
    if format not in PORT_PATTERNS:
        return switches
    assumed = [key for key in systems if key not in others and not maker_of(models[key])]
    if unknown := [f"'{models[key].name}'" for key in assumed]:
        give_note(f"Assumed that {listed(unknown)} can run {_SYSTEM_NAMES[format]}.")
    if not others:
        return switches
    better = sorted({systems[key] if systems[key] in PORT_PATTERNS else "frr" for key in others})
    advice = f"format {listed(better, joiner='or')}, or a template of your own"
    suited = [one for one in switches if one.model not in others]
    if not suited:
        raise FabricError(f"{_SYSTEM_NAMES[format]} does not run on {names}; use {advice}")
    left_out = counted(len(switches) - len(suited), "switch")
    give_note(
        f"Left out {left_out}, as {_SYSTEM_NAMES[format]} does not run on {names}. Use {advice}."
    )
    return suited


def _hosts(writer: ConfigurationWriter) -> list[Device]:
    """Return the hosts in scope that have something to configure."""
    devices, design = writer.devices, writer.handover.design
    plan, hosts = devices.plan, writer.in_scope(devices.hosts)
    if writer.format == "nccl":
        hosts = [one for one in hosts if design.device_type(one.id).nics]
    else:
        ends = zip(plan.links.lower.device, plan.links.lower.port, strict=True)
        with_ports = {key for key, port in ends if plan.ports[port].use != "oob"}
        hosts = [one for one in hosts if one.id in with_ports]
    if not hosts:
        raise writer.nothing_to_write("host that is linked to Ethernet by more than its BMC")
    if writer.format == "netplan" and "oob" in plan.pools:
        give_note(
            "Netplan cannot set the addresses of BMCs, PDUs and other management ports. A host's "
            "file names its own, and with [addressing] the workbook's Addresses sheet has them all."
        )
    return hosts
