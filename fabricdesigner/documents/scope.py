"""Which racks, devices and cables a scope takes in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.analysis.bill.census import Census, CountedObjects
from fabricdesigner.analysis.bill.lines import rule_lines, spares_for, with_origin_and_spares
from fabricdesigner.analysis.result import Analysis, BillLine
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import hall_named, listed, suggestion
from fabricdesigner.documents.options import Scope
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.objects.links import trunk_label
from fabricdesigner.model.room import hall_of
from fabricdesigner.model.rows.grouping import rows_of, with_hall
from fabricdesigner.model.trays import all_trays
from fabricdesigner.schedule.rows import Leg, ModuleRow


class ScopeContents(NamedTuple):
    """What a scope takes in. The sets hold ids."""

    legs: list[Leg]
    racks: set[int]  # that get a sheet
    devices: set[int]  # that get a label, a port map and their modules
    to_mount: set[int]  # of those, what the scope itself supplies
    racks_to_set: set[int]  # the racks that the scope itself supplies
    on_floor: frozenset[Ref] = frozenset()  # the trays and fillers that a part of a design supplies


def scope_words(scope: Scope) -> str:
    """Describe a scope, such as "compute network; rows A and B"."""
    words = [f"{NETWORK_NAMES.get(name, name)} network" for name in scope.networks]
    for noun, names in (("hall", scope.halls), ("row", scope.rows), ("rack", scope.racks)):
        if names:
            word, named = noun + "s" * (len(names) > 1), listed(names, 6)
            words.append(hall_named(named, word) if noun == "hall" else f"{word} {named}")
    words += ["a selection"] * bool(scope.selection)
    return "; ".join(words + ["chosen cables"] * (scope.cables is not None))


def scope_contents(design: Design, scope: Scope, legs: list[Leg]) -> ScopeContents:
    """Return the legs, racks and devices that a scope takes in.

    A cable is in a place if either of its ends is. A splitter is taken with all its legs.
    """
    racks, devices = set(design.racks), set(design.devices)
    if scope == Scope():
        return ScopeContents(legs, racks, devices, devices, racks)
    # A network that another carries has no cables of its own, so it stands for that one.
    carrier: dict[str, str] = {
        carried: name for name, one in design.networks.items() for carried in one.carries
    }
    carrier |= {name: name for name in design.networks}
    networks = {carrier[name] for name in _matching("network", scope.networks, carrier)}
    chosen, own = legs, devices
    if scope.halls or scope.rows or scope.racks or scope.selection:
        racks = _racks_named(design, scope)
        own = {device.id for rack in racks for device in design.rack_devices[rack]}
        own |= _selected(design, scope, "device")
        links = _selected(design, scope, "link")
        trunks = {trunk_label(design.trunks[key]) for key in _selected(design, scope, "trunk")}
        picked = [leg for leg in legs if leg.cable in trunks or not links.isdisjoint(leg.links)]
        chosen = picked + [leg for leg in legs if leg.a.device_id in own or leg.z.device_id in own]
        devices = own | _ends(picked)
    if networks:
        chosen = [leg for leg in chosen if leg.network in networks]
        own = {key for key in own if design.devices[key].network in networks}
    cables = {leg.cable for leg in chosen}
    if scope.cables is not None:
        cables &= _matching("cable", scope.cables, {leg.cable for leg in legs})
        own = set()
    legs = [leg for leg in legs if leg.cable in cables]
    if networks or scope.cables is not None:
        devices, racks = own | (devices & _ends(legs)), set()
    holding = {mount.rack for key in devices if (mount := design.devices[key].mount)}
    if not (legs or devices or racks) and scope.cables != ():
        raise FabricError(f"there is nothing to export in {scope_words(scope)}")
    on_floor = frozenset() if networks or scope.cables is not None else _on_floor(design, scope)
    return ScopeContents(legs, racks | holding, devices, own, racks, on_floor)


def scoped_bill(
    design: Design, analysis: Analysis, extent: ScopeContents, modules: Sequence[ModuleRow]
) -> list[BillLine]:
    """Return the bill's lines that a scope uses, with the scope's quantities.

    Lines that the user added belong to the whole design, and are left out.
    """
    parts = Counter(leg.part.number for leg in extent.legs if leg.part and leg.leg == 1)
    parts.update(row.part.number for row in modules)
    models: Counter[str] = Counter()
    for key in extent.to_mount:
        model = design.as_ordered(design.devices[key])
        parts[model.part_number] += 1  # which tells one airflow from the other
        models[model.chassis_key] += 1
        if model.slots:
            models[model.slots.card] += model.line_cards
    racks = (design.racks[key] for key in extent.racks_to_set)
    models.update(rack.model for rack in racks if not rack.existing)
    for power in analysis.power.values():
        models.update(
            c.part for c in power.cords if c.part and power.devices[c.device] in extent.to_mount
        )
    counted = _counted_objects(design, extent)
    census = Census(design, counted, analysis.racks, analysis.managed_ports)
    by_rule = {(line.key, line.part): line for line in rule_lines(census)}
    lines = []
    for line in analysis.bill:
        if own := by_rule.get((line.key, line.part)):
            share = {"quantity": own.quantity, "networks": {"": own.quantity}}
            lines.append(replace(line, counted_from=own.counted_from, **share))
            continue
        loose = line.kind in ("module", "cable")
        two_airflows = getattr(design.catalog.devices.get(line.key), "other_airflow", None)
        if count := parts[line.part] if loose or two_airflows else models[line.key]:
            spares = spares_for(design, count) if loose else 0
            own = replace(line, quantity=count, spares=spares, networks={"": count})
            lines.append(with_origin_and_spares(design, own))
    return lines


def _counted_objects(design: Design, extent: ScopeContents) -> CountedObjects:
    trays = all_trays(design) if extent.on_floor else []
    return CountedObjects(
        [design.devices[key] for key in sorted(extent.to_mount)],
        [design.racks[key] for key in sorted(extent.racks_to_set)],
        [one for one in design.positions.values() if Ref("position", one.id) in extent.on_floor],
        [one for one in trays if Ref("tray", one.id) in extent.on_floor],
        Counter((leg.part, leg.network) for leg in extent.legs if leg.part),
    )


def _on_floor(design: Design, scope: Scope) -> frozenset[Ref]:
    """Return the trays and positions that are selected, or whose middles are in a chosen hall."""
    names = _matching("hall", scope.halls, [hall.name for hall in design.halls.values()])
    chosen = _selected(design, scope, "hall")
    halls = [one for one in design.halls.values() if one.name in names or one.id in chosen]
    if not (halls or scope.selection):
        return frozenset()
    middles = {Ref("position", one.id): (one.x_mm, one.y_mm) for one in design.positions.values()}
    for one in all_trays(design):
        middles[Ref("tray", one.id)] = (one.x1_mm + one.x2_mm) // 2, (one.y1_mm + one.y2_mm) // 2
    selected = set(scope.selection)
    return frozenset(
        ref
        for ref, (x, y) in middles.items()
        if ref in selected
        or any(h.left_mm <= x < h.right_mm and h.top_mm <= y < h.bottom_mm for h in halls)
    )


def _racks_named(design: Design, scope: Scope) -> set[int]:
    racks = design.racks.values()
    names = _matching("rack", scope.racks, [rack.name for rack in racks])
    in_rows = _racks_of_rows(design, scope.rows) if scope.rows else set()
    halls = _matching("hall", scope.halls, [hall.name for hall in design.halls.values()])
    halls |= {design.halls[key].name for key in _selected(design, scope, "hall")}
    return _selected(design, scope, "rack") | {
        rack.id
        for rack in racks
        if rack.name in names
        or rack.id in in_rows
        or (halls and (hall := hall_of(design, rack)) and hall.name in halls)
    }


def _racks_of_rows(design: Design, wanted: Iterable[str]) -> set[int]:
    """Return the racks of rows such as "A" or "DH2/A". The first takes row A of every hall."""
    rows = [(row, (row.label, row.name, with_hall(row.hall, row.name))) for row in rows_of(design)]
    names = _matching("row", wanted, [name for _, spellings in rows for name in spellings])
    chosen = [row for row, spellings in rows if names.intersection(spellings)]
    if shared := [row.label for row in chosen if row.shares_name and row.name in names]:
        give_note(f"Took rows {listed(shared, 8)}. For one alone, name it with its hall.")
    return {rack.id for row in chosen for rack in row.racks}


def _selected(design: Design, scope: Scope, kind: str) -> set[int]:
    return {ref.id for ref in scope.selection if ref.kind == kind and design.has(ref)}


def _ends(legs: list[Leg]) -> set[int]:
    return {end.device_id for leg in legs for end in (leg.a, leg.z)}


def _matching(noun: str, wanted: Iterable[str], known: Iterable[str]) -> set[str]:
    """Return the wanted names as the design spells them, or refuse an unknown name."""
    names = dict.fromkeys(known)
    loosely = {name.casefold(): name for name in names}
    found = set()
    for name in wanted:
        match = name if name in names else loosely.get(name.strip().casefold())
        if match is None:
            help_ = suggestion(name, names) if names else "the design has none"
            raise FabricError(f"there is no {noun} '{name}'; {help_}")
        found.add(match)
    return found
