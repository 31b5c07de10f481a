"""What the inspector says about the selection."""

from fabricdesigner.analysis.result import Analysis, LinkResult, Part
from fabricdesigner.basics.words import counted, kilowatts, metres, natural, number
from fabricdesigner.catalog.entry import PROTOCOL_NAMES, Entry
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design, Ref, cable_label, link_label
from fabricdesigner.model.loads import rack_load
from fabricdesigner.model.ports import end_label, link_network, link_rail, port_name
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.panels.page import Page, dollars
from fabricdesigner.ui.summaries import ends, place, role
from fabricdesigner.ui.widgets import sentence

_MOST_LISTED = 40


def facts(document: Document) -> Page:
    page, design, selection = Page(), document.design, document.selection
    analysis = document.figures.analysis if document.figures else None
    if not selection:
        page.note("Select a rack, device or link to inspect it.", "muted")
        if design.blueprint and design.blueprint.source:
            page.fact("Source", design.blueprint.source)
        return page
    if len(selection) > 1:
        _several(page, design, sorted(selection))
        return page
    (ref,) = selection
    findings = [one for one in analysis.findings if ref in one.refs] if analysis else []
    for finding in findings[:3]:
        page.note(sentence(finding.message), finding.severity)
    if ref.kind == "rack":
        _rack(page, design, analysis, ref.id)
    elif ref.kind == "device":
        _device(page, design, ref.id)
    elif ref.kind == "link":
        _link(page, design, analysis.link(ref.id) if analysis else None, ref.id)
    return page


def _several(page: Page, design: Design, refs: list[Ref]) -> None:
    for ref in refs[:_MOST_LISTED]:
        if ref.kind == "link":
            page.fact(link_label(ref.id), ends(design, design.links[ref.id]), ref=ref)
        else:
            page.fact(ref.kind.capitalize(), design.name_of(ref), ref=ref)
    if len(refs) > _MOST_LISTED:
        page.note(f"and {len(refs) - _MOST_LISTED:,} more", "muted")


def _entry(page: Page, design: Design, entry: Entry) -> None:
    page.heading("Catalog", entry.key)
    if entry.part:
        page.fact("Part", entry.part)
    page.fact("Price", _price(*design.catalog.price(entry)))
    page.fact("Source", entry.source)
    if entry.marks:
        page.fact("Caution", "; ".join(entry.marks), "warning")


def _price(price: float | None, estimate: bool) -> str:
    return "unpriced" if price is None else dollars(price, True) + " (estimate)" * estimate


def _rack(page: Page, design: Design, analysis: Analysis | None, rack_id: int) -> None:
    rack, model = design.racks[rack_id], design.rack_type(rack_id)
    load, totals = rack_load(design, rack_id), analysis.racks.get(rack_id) if analysis else None
    page.fact("Model", model.name)
    page.fact("Space", f"{number(load.used_u)}U of {model.height_u}U")
    if totals:
        over = "error" if totals.power_w > rack.limit_w else ""
        page.fact("Power", f"{kilowatts(totals.power_w)} with optics", over)
        limit = f" of {totals.limit_kg:,} kg" if totals.limit_kg else ""
        page.fact("Weight", f"{totals.kg:,} kg{limit}")
    if devices := design.rack_devices[rack_id]:
        page.heading("Holds", counted(len(devices), "device"))
    for device in reversed(devices):
        assert device.mount
        units = place(design, device.mount, design.device_type(device.id)).rpartition(", ")[2]
        page.fact(units, device.name, ref=Ref("device", device.id))
    _entry(page, design, model)


def _device(page: Page, design: Design, device_id: int) -> None:
    device, model = design.devices[device_id], design.device_type(device_id)
    page.fact("Model", model.name)
    if model.protocol:
        page.fact("Protocol", PROTOCOL_NAMES[model.protocol])
    else:
        page.fact("Role", role(device) + f", {counted(model.gpus, 'GPU')}" * bool(model.gpus))
    if device.mount:
        page.fact("Place", place(design, device.mount, model), ref=Ref("rack", device.mount.rack))
    if not model.built_in:
        page.fact("Load", f"{model.power_w:,} W without optics, {number(model.kg, 1)} kg")
    _entry(page, design, model)
    links = [
        (port_name(design, near, link.gbps), far, link)
        for link in design.device_links[device_id]
        for near, far in ((link.a, link.z), (link.z, link.a))
        if near.device == device_id
    ]
    page.heading("Links", f"{len(links):,}")
    for port, far, link in sorted(links, key=lambda one: natural(one[0])):
        page.fact(port, end_label(design, far, link.gbps), ref=Ref("link", link.id))


def _link(page: Page, design: Design, result: LinkResult | None, link_id: int) -> None:
    link = design.links[link_id]
    for side, end in (("End A", link.a), ("End Z", link.z)):
        page.fact(side, end_label(design, end, link.gbps), ref=Ref("device", end.device))
    network, rail = link_network(design, link)[0], link_rail(design, link)
    about = (f"{link.gbps}G", NETWORK_NAMES.get(network, network), f"rail {rail}" * bool(rail))
    page.fact("Link", ", ".join(filter(None, about)))
    if result is None:
        page.note("Its cable is being chosen…", "muted")
        return
    page.fact("Routed", f"{metres(result.routed_mm)} with slack" if result.routed_mm else "unknown")
    if part := result.part:
        page.fact("Ordered", f"{metres(part.length_mm)} {MEDIUM_NAMES[part.medium]}")
    page.heading("Why this cable" if part else "Why there is no cable")
    page.note(sentence(result.reason.summary))
    _part(page, design, f"Cable {cable_label(result.cable)}", part)
    if result.module_a == result.module_z:
        _part(page, design, "Module at each end", result.module_a)
    else:
        _part(page, design, "Module at A", result.module_a)
        _part(page, design, "Module at Z", result.module_z)
    if result.reason.rejected:
        page.heading("Rejected")
    for candidate, why in result.reason.rejected:
        page.note(candidate)
        page.note(sentence(why), "muted")


def _part(page: Page, design: Design, title: str, part: Part | None) -> None:
    if part is None:
        return
    page.heading(title)
    page.fact("Part", part.number)
    page.fact("Description", part.description)
    page.fact("Price", _price(part.price_usd, part.estimate))
    catalog = design.catalog
    for entries in (catalog.modules, catalog.assemblies, catalog.fibres):
        if part.key in entries:
            page.fact("Source", entries[part.key].source)
    if part.marks:
        page.fact("Caution", "; ".join(part.marks), "warning")
