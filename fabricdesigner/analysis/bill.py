"""The bill of materials, and each rack's totals."""

import math
from collections import Counter
from typing import get_args

from fabricdesigner.analysis.cables import Cables
from fabricdesigner.analysis.link_table import LinkTable
from fabricdesigner.analysis.result import BillKind, BillLine, RackTotals
from fabricdesigner.catalog.entry import Entry
from fabricdesigner.model.design import Design
from fabricdesigner.model.loads import rack_load

_KINDS = get_args(BillKind)


def bill(design: Design, cables: Cables) -> list[BillLine]:
    """Modules and cables carry spares; equipment does not."""
    catalog = design.catalog
    lines = [
        _equipment(design, catalog.racks[key], "rack", count)
        for key, count in Counter(rack.model for rack in design.racks.values()).items()
    ]
    for key, count in Counter(device.model for device in design.devices.values()).items():
        model = catalog.devices[key]
        if not model.built_in and model.kind != "site":
            kind: BillKind = (
                "switch" if model.kind == "switch" else "node" if model.kind == "node" else "other"
            )
            lines.append(_equipment(design, model, kind, count))
    parts = cables.parts.parts
    for at in sorted(cables.quantities, key=lambda at: (parts[at].key, parts[at].length_mm)):
        part, count = parts[at], cables.quantities[at]
        lines.append(
            BillLine(
                part=part.number,
                key=part.key,
                kind=part.kind,
                description=part.description,
                quantity=count,
                spares=math.ceil(round(count * design.cabling.spares, 6)),
                unit_price_usd=part.price_usd,
                estimate=part.estimate,
                order_code=part.order_code,
                marks=part.marks,
                source=cables.parts.entries[at].source,
            )
        )
    return sorted(lines, key=lambda line: (_KINDS.index(line.kind), line.key))


def _equipment(design: Design, entry: Entry, kind: BillKind, count: int) -> BillLine:
    price, estimate = design.catalog.price(entry)
    return BillLine(
        part=entry.part_number,
        key=entry.key,
        kind=kind,
        description=entry.name,
        quantity=count,
        spares=0,
        unit_price_usd=price,
        estimate=estimate,
        order_code=entry.order_code,
        marks=entry.marks,
        source=entry.source,
    )


def device_optics_w(table: LinkTable, cables: Cables) -> dict[int, float]:
    watts = dict.fromkeys(table.design.devices, 0.0)
    for device, cage_w in zip(table.cage_device, cables.cage_w, strict=True):
        watts[device] += cage_w
    return watts


def rack_totals(design: Design, optics_w: dict[int, float]) -> dict[int, RackTotals]:
    totals = {}
    for key, devices in design.rack_devices.items():
        load, model = rack_load(design, key), design.rack_type(key)
        totals[key] = RackTotals(
            used_u=load.used_u,
            power_w=load.power_w + math.ceil(round(sum(optics_w[d.id] for d in devices), 6)),
            kg=round(model.kg + load.equipment_kg),
            limit_kg=round(model.kg + model.load_kg) if model.load_kg else 0,
        )
    return totals
