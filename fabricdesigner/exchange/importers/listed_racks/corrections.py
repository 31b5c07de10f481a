"""Correcting the places that a design already has, from the lines of a rack list."""

from collections import Counter, defaultdict
from typing import Any

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import kilowatts, listed
from fabricdesigner.catalog.racks import RackType
from fabricdesigner.exchange.importers.listed_racks.additions import cabinet_model, is_bare
from fabricdesigner.exchange.importers.listed_racks.matching import KnownPlace
from fabricdesigner.exchange.tables.rack_list import ListedRack, RackList
from fabricdesigner.model.design import Design
from fabricdesigner.model.edits.racks import from_the_bottom
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Position
from fabricdesigner.model.power.rack_loads import rack_load
from fabricdesigner.model.rack_space import check_mount
from fabricdesigner.model.rack_uses import use_of
from fabricdesigner.model.room import centre

_MOST_NAMED = 8
# What a change of each field is called.
_CHANGES = {
    "x_mm": "place", "y_mm": "place", "facing": "facing", "row": "row", "model": "size",
    "width_mm": "size", "depth_mm": "size", "occupied": "occupied units",
    "present_w": "present load", "top_down": "numbering",
}  # fmt: skip


class PlaceCorrector:
    """Applies lines to their places, and keeps an account. No device leaves its rack."""

    def __init__(self, design: Design, rack_list: RackList) -> None:
        self._design, self._fields, self._is_ours = design, rack_list.fields, rack_list.is_ours
        self._racks, self._positions = dict(design.racks), dict(design.positions)
        self._models = dict(design.catalog.racks)
        self._changed: dict[str, list[str]] = defaultdict(list)  # names, by what was changed
        self._renamed: dict[KnownPlace, str] = {}
        self._problems: list[str] = []
        self._overloaded: list[str] = []
        self._adopted: list[str] = []  # racks that turn out to be the site's own cabinets

    def correct(self, place: KnownPlace, line: ListedRack) -> None:
        position, rack = place
        names = {one.name for one in place.both}
        if line.name and names.isdisjoint((line.name, f"{line.hall}.{line.name}")):
            self._renamed[place] = line.name
        stated: dict[str, Any] = {
            "row": line.row,
            "facing": line.facing,
            "limit_w": line.limit_w,
        }
        stated = {field: value for field, value in stated.items() if value}
        # Where a rack is set aside for nothing, our own sheet gives the use that its contents show.
        is_shown = self._is_ours and rack and line.use == use_of(self._design, rack)
        if "use" in self._fields and not is_shown:
            stated["use"] = line.use
        if line.x_mm is not None and (line.x_mm, line.y_mm or 0) not in map(centre, place.both):
            stated |= {"x_mm": line.x_mm, "y_mm": line.y_mm}
        if position:
            self._positions[position.id] = self._position(position, rack, line, stated)
        if rack:
            self._racks[rack.id] = self._rack(rack, position, line, stated)
        now = self._positions[position.id] if position else self._racks[place.first.id]
        self._record(place.first, now, self._renamed.get(place, now.name))

    def _position(
        self, position: Position, rack: Rack | None, line: ListedRack, stated: dict[str, Any]
    ) -> Position:
        new = replace(position, **stated)
        if rack and rack.limit_w == line.limit_w and not position.limit_w:
            new = replace(new, limit_w=0)
        size = line.width_mm or position.width_mm, line.depth_mm or position.depth_mm
        model = self._models[rack.model] if rack else None
        if model and (size[0] < model.width_mm or size[1] < model.depth_mm):
            if size != (position.width_mm, position.depth_mm):
                self.could_not(f"make {position.name} smaller than the rack that stands on it")
            return new
        return replace(new, width_mm=size[0], depth_mm=size[1])

    def _rack(
        self, rack: Rack, position: Position | None, line: ListedRack, stated: dict[str, Any]
    ) -> Rack:
        if position:  # the rack follows only what changes on its position
            stated = {key: one for key, one in stated.items() if one != getattr(position, key)}
        new = replace(rack, **stated)
        if new.limit_w != rack.limit_w:
            supply_w = self._models[rack.model].supply_w or new.limit_w
            new = replace(new, limit_w=min(new.limit_w, supply_w))
        model = self._models[rack.model]
        states_cabinet = bool(line.height_u) and not (is_bare(line) or self._is_ours)
        # A rack that was imported or drawn is only a guess at the cabinet that the site lists.
        is_guessed = not (position or rack.slot or model.contents or self._design.revisions)
        if rack.existing or (states_cabinet and is_guessed):
            new = self._cabinet(replace(new, existing=True), line, not rack.existing)
            if not rack.existing:
                self._adopted.append(rack.name)
        elif line.occupied or line.load_w:
            self.could_not(f"put old equipment in {rack.name}, which is a new rack of this design")
        elif states_cabinet and line.height_u != model.height_u:
            self.could_not(f"change the height of {rack.name}, which is a new rack of this design")
        power_w = rack_load(self._design, rack.id).power_w + new.present_w - rack.present_w
        if power_w > new.limit_w and (new.limit_w, new.present_w) != (rack.limit_w, rack.present_w):
            self._overloaded.append(f"{rack.name} ({kilowatts(power_w)} without optics)")
        return new

    def _cabinet(self, rack: Rack, line: ListedRack, is_guessed: bool) -> Rack:
        """Give one of the site's cabinets its size and old equipment, if its devices allow it."""
        old = model = self._models[rack.model]
        if "load" in self._fields:
            rack = replace(rack, present_w=line.load_w)
        if "top_down" in self._fields:
            rack = replace(rack, top_down=line.top_down)
        sizes = {"width": line.width_mm, "depth": line.depth_mm}
        guessed = [size for size, stated in sizes.items() if is_guessed and not stated]
        line = line._replace(
            height_u=line.height_u or old.height_u,
            width_mm=line.width_mm or old.width_mm,
            depth_mm=line.depth_mm or old.depth_mm,
        )
        if (line.height_u, line.width_mm, line.depth_mm) != (
            old.height_u,
            old.width_mm,
            old.depth_mm,
        ):
            model = cabinet_model(line)
            model = replace(model, unverified=(*model.unverified, *guessed))
        try:
            new = replace(rack, model=model.key)
            if "occupied" in self._fields:
                new = replace(new, occupied=from_the_bottom(rack, model.height_u, line.occupied))
            if max((*new.occupied, *new.reserved), default=0) > model.height_u:
                raise FabricError(f"it has units in use above U{model.height_u}")
            if new != rack:
                self._check_devices(new, {**self._models, model.key: model})
        except FabricError as error:
            self.could_not(f"change the size or the occupied units of {rack.name}: {error.cause}")
            return rack
        self._models.setdefault(model.key, model)
        return new

    def _check_devices(self, rack: Rack, models: dict[str, RackType]) -> None:
        design = self._design
        if devices := design.rack_devices[rack.id]:
            trial = replace(
                design,
                catalog=replace(design.catalog, racks=models),
                racks={rack.id: rack},
                devices={one.id: one for one in devices},
            )
            for device in devices:
                assert device.mount
                try:
                    check_mount(trial, device.mount, design.device_type(device.id), {device.id})
                except FabricError:
                    raise FabricError(f"{device.name} would lose its place") from None

    def could_not(self, what: str) -> None:
        self._problems.append(f"Could not {what}.")

    def _record(self, old: Rack | Position, new: Rack | Position, name: str) -> None:
        fields = [one for one in old.__struct_fields__ if getattr(old, one) != getattr(new, one)]
        changes = [f"the {_CHANGES[one]}" for one in fields if one in _CHANGES]
        changes += [f"the limit to {kilowatts(new.limit_w)}"] * ("limit_w" in fields)
        changes += [f"the use to {new.use or 'any'}"] * ("use" in fields)
        for what in dict.fromkeys(changes):
            self._changed[what].append(name)

    def finish(self) -> tuple[Design, list[str]]:
        """Return the corrected design, and sentences on what changed and what could not."""
        self._rename()
        notes = [
            f"Changed {what}: {listed(names, _MOST_NAMED)}."
            for what, names in self._changed.items()
        ]
        if self._adopted:
            racks = listed(self._adopted, _MOST_NAMED)
            notes.append(f"Now the site's own cabinets, and so not on the bill: {racks}.")
        if renamed := [f"{place.first.name} to {name}" for place, name in self._renamed.items()]:
            notes.append(f"Renamed {listed(renamed, _MOST_NAMED)}.")
        if self._overloaded:
            racks = listed(self._overloaded, _MOST_NAMED)
            notes.append(f"Now over the limit, with every device left in place: {racks}.")
        design = self._design
        catalog = replace(design.catalog, racks=self._models)
        design = replace(design, catalog=catalog, racks=self._racks, positions=self._positions)
        return design, notes + self._problems

    def _rename(self) -> None:
        """Rename all places in one step, so that two of them can swap names."""
        while True:  # a place that keeps its name may stand in the way of another
            leaving = {one.id for place in self._renamed for one in place.both}
            things: list[Rack | Position] = [*self._racks.values(), *self._positions.values()]
            uses = Counter(self._renamed.values())
            uses.update({one.name for one in things if one.id not in leaving})
            if not (refused := [place for place, name in self._renamed.items() if uses[name] > 1]):
                break
            for place in refused:
                name = self._renamed.pop(place)
                self.could_not(f"rename {place.first.name} to {name}: another rack has that name")
        for (position, rack), name in self._renamed.items():
            if position:
                self._positions[position.id] = replace(self._positions[position.id], name=name)
            if rack:
                self._racks[rack.id] = replace(self._racks[rack.id], name=name)
