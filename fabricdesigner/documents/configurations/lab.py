"""A lab for containerlab: the fabric, or the part of it in scope, with FRR in every switch."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from fabricdesigner.analysis.address_plan import SITE
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import counted, listed, natural
from fabricdesigner.documents.configurations.safe_text import as_hostname, file_stems, plain_text
from fabricdesigner.documents.configurations.template_files import device_templates
from fabricdesigner.documents.configurations.writer import ConfigurationWriter
from fabricdesigner.exchange.exporters.tool_names import note_rewritten
from fabricdesigner.model.objects.equipment import TIERS

TOPOLOGY_FILE = "fabric.clab.yml"
_SWITCHES_ABOVE = 2  # that a slice gives each switch, which is enough to show equal-cost paths
_MOST_NODES = 250  # for one ordinary computer

# A link's id, and the device and the port's Linux name at its lower and its upper end.
_LabLink = tuple[int, tuple[int, str], tuple[int, str]]


def lab_files(writer: ConfigurationWriter) -> dict[str, Callable[[], str]]:
    """Return the function that gives each file's text, by the file's name."""
    devices, design = writer.devices, writer.handover.design
    links = _lab_links(writer)
    linked = {key for _, *ends in links for key, _ in ends}
    ids = {key for key, _, _ in links}
    switches, hosts = (
        [x for x in one if x.id in linked] for one in (devices.switches, devices.hosts)
    )
    if not links:
        raise writer.nothing_to_write("linked Ethernet switch or host")
    names = devices.hostnames
    stems = file_stems({one.id: names[one.id] for one in (*switches, *hosts)})
    stem_of = {names[key]: stem for key, stem in stems.items()}
    note_rewritten("a file's name", "device", stem_of)
    lab = {
        "name": as_hostname(design.name).lower()[:30].rstrip("-"),
        "switches": [names[one.id] for one in switches],
        "hosts": [names[one.id] for one in hosts],
        "files": stem_of,
        "links": [[f"{names[key]}:{port}" for key, port in ends] for _, *ends in links],
    }
    scope = plain_text(writer.handover.stamp.scope)
    what = f"A lab of {counted(len(switches), 'switch')} and {counted(len(hosts), 'host')}"
    what += f", for {scope}" * bool(scope)
    files: dict[str, Callable[[], str]] = {
        name: partial(writer.text, f"lab/{name}.j2", what, {"lab": lab})
        for name in (TOPOLOGY_FILE, "daemons", "vtysh.conf")
    }
    frr = device_templates()["frr"].name
    for one in switches:
        files[f"{stems[one.id]}.frr.conf"] = partial(writer.device_text, frr, one, ids)
        files[f"{stems[one.id]}.sh"] = partial(writer.device_text, "lab/switch.sh.j2", one, ids)
    for one in hosts:
        files[f"{stems[one.id]}.sh"] = partial(writer.device_text, "lab/host.sh.j2", one, ids)
    if len(linked) > _MOST_NODES:
        give_note(f"The lab has {len(linked):,} containers. For a smaller one, choose a scope.")
    return files


def _lab_links(writer: ConfigurationWriter) -> list[_LabLink]:
    """Return the links among the devices in scope, and the switches that join those."""
    devices, handover = writer.devices, writer.handover
    links = _possible_links(writer)
    if handover.whole:
        return links
    all_devices = handover.design.devices
    if handover.options.scope.networks:
        networks = {leg.network for leg in handover.legs}
        links = [one for one in links if all_devices[one[2][0]].network in networks]
    chosen = {one.id for one in writer.in_scope([*devices.switches, *devices.hosts])}
    above: dict[int, set[int]] = defaultdict(set)
    for _, (lower, _), (upper, _) in links:
        above[lower].add(upper)
    nodes = set(chosen)
    for tier in range(len(TIERS)):
        for key in [x for x in nodes if TIERS.get(all_devices[x].role, 0) == tier]:
            missing = max(_SWITCHES_ABOVE - len(above[key] & nodes), 0) if tier else None
            nodes.update(sorted(above[key] - nodes)[:missing])
    if added := sorted((all_devices[key].name for key in nodes - chosen), key=natural):
        give_note(f"To join what is in the scope, the lab also has {listed(added, 6)}.")
    return [one for one in links if one[1][0] in nodes and one[2][0] in nodes]


def _possible_links(writer: ConfigurationWriter) -> list[_LabLink]:
    """Return the plan's links, without those of management ports and to the site's routers."""
    devices, design = writer.devices, writer.handover.design
    plan, nodes = devices.plan, {one.id for one in (*devices.switches, *devices.hosts)}
    planned = plan.links

    def end(device: int, port: int) -> tuple[int, str] | None:
        if device not in nodes:
            return None
        place, ports = plan.ports[port], devices.model_ports(design.devices[device].model)
        known = ports.port(place.cage, place.name, 0, 0)
        return None if known.is_management else (device, known.linux_name)

    lower = map(end, planned.lower.device, planned.lower.port)
    upper = map(end, planned.upper.device, planned.upper.port)
    rows = list(zip(planned.ids, planned.kind, lower, upper, strict=True))
    found = [(key, one, other) for key, kind, one, other in rows if one and other and kind != SITE]
    if len(found) < len(rows):
        give_note("The lab leaves out management ports, and the links to the site's routers.")
    return found
