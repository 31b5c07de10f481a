"""The plain rows that installers work from, built on demand from a Design and its Analysis."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from fabricdesigner.analysis.result import NONE, Analysis, Part
from fabricdesigner.basics.words import natural
from fabricdesigner.model.design import Design, End, Link, cable_label, link_label
from fabricdesigner.model.ports import cage_of, link_network, link_rail, port_name
from fabricdesigner.model.positions import cage_face, units_of

BUNDLE_CABLES = 24


class Place(NamedTuple):
    """One end of a cable leg."""

    rack: str
    unit: float | None
    face: str
    device: str
    cage: str
    port: str  # several ports of one plug are joined: 17/1+17/2
    module: str


class Leg(NamedTuple):
    cable: str
    leg: int
    bundle: str
    network: str
    rails: tuple[int, ...]
    a: Place
    z: Place
    part: Part | None
    routed_mm: int  # 0 where the length is unknown
    links: tuple[int, ...]


class LinkRow(NamedTuple):
    link: str
    cable: str
    network: str
    plane: int
    rail: int  # 0 for none
    gbps: int
    a: Place
    z: Place


class ModuleRow(NamedTuple):
    place: Place
    part: Part


class _Places:
    def __init__(self, design: Design, analysis: Analysis) -> None:
        self._design = design
        self._numbers = {at: part.number for at, part in enumerate(analysis.parts)} | {NONE: ""}
        self._devices = {
            device.id: (
                design.racks[device.mount.rack].name if device.mount else "",
                units[0] if (units := units_of(design, device)) else None,
            )
            for device in design.devices.values()
        }

    def of(self, end: End, port: str, module: int) -> Place:
        device = self._design.devices[end.device]
        face = cage_face(device.mount, cage_of(self._design, end)) if device.mount else ""
        rack, unit = self._devices[end.device]
        return Place(rack, unit, face, device.name, end.cage, port, self._numbers[module])


def link_rows(design: Design, analysis: Analysis) -> list[LinkRow]:
    """In order of link ID."""
    places, columns = _Places(design, analysis), analysis.links
    return [
        LinkRow(
            link_label(link.id),
            cable_label(columns.cable[row]),
            *link_network(design, link),
            link_rail(design, link),
            link.gbps,
            places.of(link.a, port_name(design, link.a, link.gbps), columns.module_a[row]),
            places.of(link.z, port_name(design, link.z, link.gbps), columns.module_z[row]),
        )
        for row, link in enumerate(design.links[link_id] for link_id in columns.ids)
    ]


def module_rows(design: Design, analysis: Analysis) -> list[ModuleRow]:
    """One to a cage, in walking order."""
    places, columns = _Places(design, analysis), analysis.links
    rows: dict[tuple[int, str], ModuleRow] = {}
    for link_id, *modules in zip(columns.ids, columns.module_a, columns.module_z, strict=True):
        link = design.links[link_id]
        for end, module in zip((link.a, link.z), modules, strict=True):
            if module != NONE and (end.device, end.cage) not in rows:
                place = places.of(end, "", module)
                rows[end.device, end.cage] = ModuleRow(place, analysis.parts[module])
    return sorted(
        rows.values(),
        key=lambda row: (natural(row.place.rack), -(row.place.unit or 0), natural(row.place.cage)),
    )


def pull_list(design: Design, analysis: Analysis) -> list[Leg]:
    """Every cable leg, in bundles of one rack pair and medium, the longest bundles first."""
    runs: dict[tuple[str, ...], list[list[Leg]]] = {}
    for legs in _cables(design, analysis):
        first = legs[0]
        medium = first.part.medium if first.part else ""
        runs.setdefault((*sorted((first.a.rack, first.z.rack)), medium), []).append(legs)
    rows: list[Leg] = []
    bundles = 0
    for cables in sorted(runs.values(), key=lambda run: -max(_length(legs) for legs in run)):
        cables.sort(key=lambda legs: -_length(legs))
        for nth, legs in enumerate(cables):
            bundles += nth % BUNDLE_CABLES == 0
            rows += [leg._replace(bundle=f"B{bundles:04}") for leg in legs]
    return rows


def cable_counts(analysis: Analysis) -> Counter[int]:
    """How many cables there are of each of `analysis.parts`."""
    return Counter(dict(zip(analysis.links.cable, analysis.links.part, strict=True)).values())


def _length(legs: list[Leg]) -> int:
    return legs[0].part.length_mm if legs[0].part else legs[0].routed_mm


def _cables(design: Design, analysis: Analysis) -> list[list[Leg]]:
    places, columns = _Places(design, analysis), analysis.links
    cables = []
    in_order = sorted(range(len(columns.ids)), key=columns.cable.__getitem__)
    for cable, rows in groupby(in_order, key=columns.cable.__getitem__):
        by_cages: dict[frozenset[tuple[int, str]], list[tuple[int, Link]]] = {}
        for row in rows:
            link = design.links[columns.ids[row]]
            cages = frozenset(((link.a.device, link.a.cage), (link.z.device, link.z.cage)))
            by_cages.setdefault(cages, []).append((row, link))
        legs = sorted(by_cages.values(), key=lambda leg: (leg[0][1].z, leg[0][1].a))
        cables.append(
            [_leg(design, analysis, places, cable, nth, leg) for nth, leg in enumerate(legs, 1)]
        )
    return cables


def _leg(
    design: Design,
    analysis: Analysis,
    places: _Places,
    cable: int,
    nth: int,
    members: list[tuple[int, Link]],
) -> Leg:
    columns = analysis.links
    row, first = members[0]
    # Two peers may have been linked once from each side.
    pairs = sorted(
        (link.a, link.z) if link.a.device == first.a.device else (link.z, link.a)
        for _, link in members
    )
    a_port, z_port = (
        "+".join(port_name(design, pair[side], first.gbps) for pair in pairs) for side in (0, 1)
    )
    return Leg(
        cable_label(cable),
        nth,
        "",
        link_network(design, first)[0],
        tuple(sorted({rail for _, link in members if (rail := link_rail(design, link))})),
        places.of(first.a, a_port, columns.module_a[row]),
        places.of(first.z, z_port, columns.module_z[row]),
        None if columns.part[row] == NONE else analysis.parts[columns.part[row]],
        max(columns.routed_mm[row] for row, _ in members),
        tuple(link.id for _, link in members),
    )
