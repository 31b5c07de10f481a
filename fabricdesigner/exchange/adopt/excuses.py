"""Errors that say more about what the files leave out than about the fabric."""

from msgspec.structs import replace

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.basics.words import counted
from fabricdesigner.model.design import Design
from fabricdesigner.model.survey import Survey

_EXCUSES = {
    "nic-uncabled": "Imported: the files do not say how many NICs this host has.",
    "no-uplink": "Imported: this switch's tier is a guess.",
    "split-fabric": "Imported: the files may hold only a part of the fabric.",
}


def with_waivers(design: Design, survey: Survey) -> Design:
    """Waived, not hidden, and only on unknown hardware: the user can take each waiver back."""
    unknown = {
        key
        for key, model in design.catalog.devices.items()
        if not any(bank.modes for bank in model.banks)
    }
    waivers = {
        finding.key: _EXCUSES[finding.rule]
        for finding in (analyze(design).errors if unknown else ())
        if finding.rule in _EXCUSES
        and all(
            ref.kind == "device" and design.devices[ref.id].model in unknown for ref in finding.refs
        )
    }
    if waivers:
        survey.notes.append(
            f"Waived {counted(len(waivers), 'finding')} that the files cannot settle."
        )
    return replace(design, waivers=waivers)
