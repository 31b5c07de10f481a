"""Making a design's room agree with a rack list, the first time and every later time."""

from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from fabricdesigner.basics.errors import FabricError, at_place
from fabricdesigner.basics.words import counted, hall_named, kilowatts, listed, metres
from fabricdesigner.exchange.importers.listed_racks import additions, matching
from fabricdesigner.exchange.importers.listed_racks.additions import AISLE_MM, is_bare
from fabricdesigner.exchange.importers.listed_racks.corrections import PlaceCorrector
from fabricdesigner.exchange.importers.listed_racks.matching import KnownPlace, known_places
from fabricdesigner.exchange.tables.rack_list import ListedRack, RackList
from fabricdesigner.generator.update.listed_room import after_room_correction
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.edits.arrange import with_box
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.edits.room import add_hall, put_hall
from fabricdesigner.model.naming import checked_name, names_of, rack_name
from fabricdesigner.model.objects.base import FLOOR_REACH_MM
from fabricdesigner.model.objects.equipment import Rack
from fabricdesigner.model.objects.floor import Hall, Position
from fabricdesigner.model.room import Box, around, box_of, footprint, hall_of, overlapping

USUAL_POSITION_MM = (800, 1200)
_HALL_GAP_MM = 6000
_MOST_NAMED = 8


class ImportedRacks(NamedTuple):
    design: Design  # the very same one, if nothing changes
    notes: list[str]  # what was added, changed and guessed, and what could not be changed


def import_racks(
    design: Design, rack_list: RackList, position_mm: tuple[int, int] = USUAL_POSITION_MM
) -> ImportedRacks:
    """Add the listed places that the design lacks, and correct those that it has.

    Nothing that is mounted or not listed is removed. `position_mm` is the width and depth of a
    bare position for which the list gives none. Places that cannot be raise a FabricError.
    """
    by_hall: dict[str, list[ListedRack]] = defaultdict(list)
    for line in _with_names(design, rack_list.racks):
        by_hall[line.hall].append(line)
    importer = _Importer(design, rack_list, position_mm)
    for hall, lines in by_hall.items():
        importer.take_hall(hall, lines)
    return importer.finish()


def _with_names(design: Design, lines: list[ListedRack]) -> list[ListedRack]:
    """Name by the design's pattern the lines that have only a row and a number."""
    pattern = names_of(design).rack
    return [
        one._replace(name=one.name or rack_name(pattern, n, one.hall, one.row, one.place or 0))
        for n, one in enumerate(lines, 1)
    ]


class _Importer:
    """Takes a list hall by hall, and keeps an account."""

    def __init__(self, design: Design, rack_list: RackList, position_mm: tuple[int, int]) -> None:
        self._before = self._design = design
        self._list, self._position_mm = rack_list, position_mm
        self._name_counts = Counter(one.name for one in _with_names(design, rack_list.racks))
        self._notes: list[str] = []
        self._added: list[ListedRack] = []
        self._listed: set[int] = set()  # the ids of the racks and positions that have a line

    def take_hall(self, name: str, lines: list[ListedRack]) -> None:
        design = self._design
        hall = next((one for one in design.halls.values() if one.name == name), None)
        is_fitted = hall is not None and box_of(hall) == self._room_around(self._things_in(hall))
        if hall:
            lines = self._in_floor_coordinates(hall, lines, is_fitted)
        places = matching.places_in(design, name)
        places = [place for place in places if place.first.id not in self._listed]
        is_new_hall = name and not hall  # which may have an origin of its own
        found = (matching.by_name if is_new_hall else matching.matches)(places, lines)
        found = self._correct(found, lines)
        own = {one.id for place in found.values() for one in place.both}
        if new := [line for at, line in enumerate(lines) if at not in found]:
            own |= self._add(new, hall, places if found or hall else [])
        self._listed |= own
        if name:
            self._enclose(name, hall, is_fitted, own)
        self._rate_floor(lines, own)

    def _things(self) -> list[Rack | Position]:
        return [one for place in known_places(self._design) for one in place.both]

    def _things_in(self, hall: Hall) -> list[Rack | Position]:
        places = (place.first for place in known_places(self._design))
        return [one for one in places if hall_of(self._design, one) == hall]

    def _room_around(self, things: list[Rack | Position]) -> Box | None:
        boxes = [footprint(self._design, one) for one in things]
        return around(boxes).grown(AISLE_MM) if boxes else None

    def _in_floor_coordinates(
        self, hall: Hall, lines: list[ListedRack], is_fitted: bool
    ) -> list[ListedRack]:
        """Shift the lines of a hall that has an origin of its own."""
        box = box_of(hall)
        spots = [(one.x_mm, one.y_mm or 0) for one in lines if one.x_mm is not None]

        def inside(dx: int, dy: int) -> list[bool]:
            return [box.holds(Box(x + dx, y + dy, x + dx, y + dy)) for x, y in spots]

        if not is_fitted and not all(inside(0, 0)) and all(inside(box.left, box.top)):
            dx, dy = box.left, box.top
        elif not any(inside(0, 0)) and (dx := matching.usual_shift(self._design, hall, lines)):
            dy = 0  # an earlier import moved the hall clear of the others
        else:
            return lines
        origin = f"x {metres(dx)}, y {metres(dy)}"
        self._notes.append(f"Measured the places of {hall.name} from {origin}, to be inside it.")
        return [
            one if one.x_mm is None else one._replace(x_mm=one.x_mm + dx, y_mm=(one.y_mm or 0) + dy)
            for one in lines
        ]

    def _correct(
        self, found: dict[int, KnownPlace], lines: list[ListedRack]
    ) -> dict[int, KnownPlace]:
        """Correct the places, and return those that stay.

        An empty cabinet that is now a bare position, or the reverse, goes and is added anew.
        """
        design = self._design
        corrector, staying, gone = PlaceCorrector(design, self._list), {}, []
        for at, place in found.items():
            line, rack, old = lines[at], place.rack, place.first
            is_cabinet = bool(rack and rack.existing)
            if line.cabinet is not None and line.cabinet != is_cabinet:
                if not (rack and (design.rack_devices[rack.id] or not is_cabinet)):
                    gone += [
                        Ref("rack" if one is rack else "position", one.id) for one in place.both
                    ]
                    use = line.use if "use" in self._list.fields else old.use
                    lines[at] = _filled_in(design, line._replace(use=use), old)
                    continue
                kind = "a cabinet of the site" if line.cabinet else "a bare position"
                corrector.could_not(f"make {old.name} {kind}: this design already uses it")
            corrector.correct(place, line)
            staying[at] = place
        design, notes = corrector.finish()
        self._design = delete(design, gone)
        self._notes += notes
        if gone:
            names = listed([design.name_of(ref) for ref in gone], _MOST_NAMED)
            self._notes.append(f"Changed between a cabinet and a bare position: {names}.")
        return staying

    def _add(self, lines: list[ListedRack], hall: Hall | None, near: list[KnownPlace]) -> set[int]:
        """Add new places, and return their ids. A new hall is moved clear of the others."""
        design, things = self._design, self._things()
        if unplaced := [one for one in lines if one.x_mm is None]:
            places = counted(len(unplaced), "place") + f" of {lines[0].hall}" * bool(lines[0].hall)
            self._notes.append(f"Stood {places} in rows, since the list gives no X and Y.")
        lines = self._freely_named(lines, things)
        near_ids = {place.first.id for place in near}
        there = [one for one in things if one.id in near_ids]
        corner = box_of(hall).grown(-AISLE_MM)[:2] if hall else (0, 0)
        lines = additions.sized(lines, self._position_mm)
        lines = additions.positioned(design, lines, there, corner)
        self._design = additions.with_added(design, lines)
        added = [one for one in self._things() if one.id >= design.next_id]
        room = self._room_around(added)
        taken = [*map(box_of, design.halls.values()), *(footprint(design, one) for one in things)]
        may_shift = not (hall or there) and (lines[0].hall or len(unplaced) == len(lines))
        if room and may_shift and any(map(room.overlaps, taken)):
            shift = max(box.right for box in taken) + _HALL_GAP_MM - room.left
            lines = [one._replace(x_mm=(one.x_mm or 0) + shift) for one in lines]
            self._design = additions.with_added(design, lines)
            what = lines[0].hall or "the new racks"
            self._notes.append(f"Moved {what} {metres(shift)} along x, clear of the others.")
        self._added += lines
        return set(range(design.next_id, self._design.next_id))

    def _freely_named(
        self, lines: list[ListedRack], things: list[Rack | Position]
    ) -> list[ListedRack]:
        """Put the hall's name before a name that another hall has too."""
        taken, named = {one.name for one in things}, []
        for line in lines:
            is_shared = line.hall and (self._name_counts[line.name] > 1 or line.name in taken)
            name = checked_name(f"{line.hall}.{line.name}" if is_shared else line.name)
            if name in taken:
                raise FabricError("another rack already has this name", f"rack {name}")
            taken.add(name)
            named.append(line._replace(name=name))
        if longer := [new.name for old, new in zip(lines, named, strict=True) if new != old]:
            self._notes.append(f"Put the hall before names that two halls have: {listed(longer)}.")
        return named

    def _enclose(self, name: str, hall: Hall | None, is_fitted: bool, own: set[int]) -> None:
        """Draw a new hall round its places, and keep it so. Any other hall must hold them."""
        design = self._design
        things = [place.first for place in known_places(design) if place.first.id in own]
        room = self._room_around(things + (self._things_in(hall) if hall else []))
        if room is None or max(map(abs, room)) > FLOOR_REACH_MM:
            raise FabricError("the racks stand beyond the edge of the floor")
        with at_place(hall_named(name)):
            if hall is None:
                self._design = add_hall(design, room, name)
                self._notes.append(f"Drew the walls of {name} {metres(AISLE_MM)} from its racks.")
            elif is_fitted:
                self._design = put_hall(design, with_box(hall, room))
            elif out := [one.name for one in things if self._leaves(hall, one)]:
                raise FabricError(f"{listed(out)} would stand outside it; check X and Y")

    def _leaves(self, hall: Hall, one: Rack | Position) -> bool:
        return self._has_moved(one) and not box_of(hall).holds(footprint(self._design, one))

    def _has_moved(self, one: Rack | Position) -> bool:
        """Tell whether a rack or a position is new, or covers other floor than before."""
        old = self._before.racks.get(one.id) or self._before.positions.get(one.id)
        return not old or footprint(self._before, old) != footprint(self._design, one)

    def _rate_floor(self, lines: list[ListedRack], own: set[int]) -> None:
        if not (ratings := {one.floor_kg_m2 for one in lines if one.floor_kg_m2}):
            return
        halls = {hall_of(self._design, one) for one in self._things() if one.id in own}
        if len(halls) > 1 or not (hall := halls.pop()):
            self._notes.append("Left out the floor rating, which needs a Hall column.")
        elif hall.floor_kg_m2 != (least := min(ratings)):
            self._design = put_hall(self._design, replace(hall, floor_kg_m2=least))
            which = ", the lowest that is listed" * (len(ratings) > 1)
            self._notes.append(f"The floor of {hall.name} bears {least:,} kg/m²{which}.")

    def finish(self) -> ImportedRacks:
        self._check_clear()
        design, notes = self._design, self._additions() + self._notes
        firsts = [place.first for place in known_places(design)]
        halls = {hall_of(design, one) for one in firsts if one.id in self._listed}
        unlisted = (one for one in firsts if one.id not in self._listed)
        if kept := [one.name for one in unlisted if hall_of(design, one) in halls]:
            notes.append(f"Kept what the list does not have: {listed(kept, _MOST_NAMED)}.")
        if design == self._before:
            return ImportedRacks(self._before, ["The room does not change.", *notes])
        return ImportedRacks(after_room_correction(self._before, design), notes)

    def _additions(self) -> list[str]:
        bare = sum(map(is_bare, self._added))
        kinds = (len(self._added) - bare, "cabinet"), (bare, "bare position")
        added = [counted(count, kind) for count, kind in kinds if count]
        notes = [f"Added {listed(added)}."] if added else []
        usual = self._position_mm[0]
        if narrow := [one for one in self._added if is_bare(one) and (one.width_mm or 0) < usual]:
            notes.append(
                f"Narrower than {metres(usual)}: {listed([one.name for one in narrow])}. A new "
                "cabinet stands there only if the blueprint's floor.rack is as narrow."
            )
        if unsaid := sum(not (is_bare(one) or one.height_u) for one in self._added):
            notes.append(
                f"Took each rack with no height as a {additions.HEIGHT_U}U cabinet "
                f"({unsaid:,} in all). "
                "For a bare position, write 'no' in a column 'Has a cabinet'."
            )
        return notes + self._guesses()

    def _guesses(self) -> list[str]:
        """Say which sizes and limits were taken for new lines that state none."""
        cabinets = [one for one in self._added if not is_bare(one)]
        sizes = [f"{metres(additions.WIDTH_MM)} wide"] * any(not one.width_mm for one in cabinets)
        sizes += [f"{metres(additions.DEPTH_MM)} deep"] * any(not one.depth_mm for one in cabinets)
        notes = [f"Took cabinets as {listed(sizes)} where the list does not say."] if sizes else []
        if names := [one.name for one in self._added if not one.limit_w and one.use != "keep"]:
            limit = kilowatts(self._design.floor.rack_limit_w)
            notes.append(
                f"The list gives no power limit for {listed(names, _MOST_NAMED)}. "
                f"A cabinet there gets the floor's {limit}."
            )
        return notes

    def _check_clear(self) -> None:
        """Refuse new or moved places that overlap another, and such racks on an obstacle.

        A position may lie under an obstacle, as in a blueprint.
        """
        design, places = self._design, known_places(self._design)
        moved = {one.name for one in self._things() if self._has_moved(one)}
        boxes = [(footprint(design, one), one.name) for one in self._things()]
        if any(max(map(abs, box)) > FLOOR_REACH_MM for box, _ in boxes):
            raise FabricError("the racks stand beyond the edge of the floor")
        # A rack is on its position by design, unless the list has just put it there.
        was = {(one.both[0].id, one.both[-1].id) for one in known_places(self._before)}
        pairs = (place.both for place in places if (place.first.id, place.both[-1].id) in was)
        together = {frozenset(one.name for one in pair) for pair in pairs}
        clashes = [pair for pair in overlapping(boxes) if frozenset(pair) not in together]
        solid = [(box_of(one), f"a {one.kind}") for one in design.obstacles.values()]
        for rack in (one for one in design.racks.values() if one.name in moved):
            clashes += [
                (rack.name, what) for box, what in solid if box.overlaps(footprint(design, rack))
            ]
        if named := [" and ".join(pair) for pair in dict.fromkeys(clashes) if moved & set(pair)]:
            more = f", and {len(named) - 4:,} more pairs" * (len(named) > 4)
            shown = ", ".join(named[:4]) + more
            cause = f"these would overlap: {shown}; check the positions, widths and facings"
            raise FabricError(cause)


def _filled_in(design: Design, line: ListedRack, old: Rack | Position) -> ListedRack:
    """Return a line with what it does not state taken from the place that it replaces."""
    size = design.rack_type(old.id) if isinstance(old, Rack) else old
    if line.x_mm is None:
        line = line._replace(x_mm=old.x_mm, y_mm=old.y_mm)
    return line._replace(
        name=old.name if old.name == f"{line.hall}.{line.name}" else line.name,
        facing=line.facing or old.facing,
        row=line.row or old.row,
        limit_w=line.limit_w or old.limit_w,
        width_mm=line.width_mm or size.width_mm,
        depth_mm=line.depth_mm or size.depth_mm,
    )
