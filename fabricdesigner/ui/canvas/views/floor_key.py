"""The Floor view's part of the legend: the kinds of rack, their bars, and what the room holds."""

from collections import Counter
from collections.abc import Callable

from fabricdesigner.drawing.floor import position_inks, room_key
from fabricdesigner.drawing.floor_plan.racks import BAR_KEY, RACK_KEY, rack_ink
from fabricdesigner.drawing.shapes import Ink
from fabricdesigner.model.design import Design, Ref
from fabricdesigner.model.objects.equipment import Device, Rack
from fabricdesigner.ui.canvas.viewport.legend import Entry, ViewKey
from fabricdesigner.ui.state.document import Document

_LOAD_KEY = BAR_KEY | {"load.typical": "Typical power (the kW shown)"}
_TRAY_KEY: list[tuple[Ink, str]] = [("tray", "Cable tray"), ("tray.bed", "Width of a tray")]


class FloorKey:
    """A click on a line selects what it stands for."""

    def __init__(self, document: Document, changed: Callable[[], None]) -> None:
        self._document, self._key = document, ViewKey(document, changed, self._refs_of)
        self._inks: dict[int, tuple[Rack, list[Device], Ink]] = {}  # by rack id
        self._room: list[tuple[Ink, str]] = []

    def show(self, design: Design, has_trays: bool) -> None:
        known, self._inks = self._inks, {}
        for key, rack in design.racks.items():
            held, was = design.rack_devices[key], known.get(key)
            is_same = was and was[:2] == (rack, held)
            self._inks[key] = was if was and is_same else (rack, held, rack_ink(design, rack))
        self._room = [line for line in room_key(design) if line[0] != "role.cdu"]
        self._room += _TRAY_KEY * has_trays
        self._room += [("aisle.cold", "Cold aisle"), ("aisle.hot", "Hot aisle")] * bool(
            design.racks
        )

    def entries(self, is_coloured: bool, shows_bars: bool) -> list[Entry]:
        """Return the lines. A colour scheme paints over the racks' own colours."""
        counts = Counter(ink for _, _, ink in self._inks.values())
        is_filled = any(ink.startswith("role.") for ink in counts)
        counts["existing"] = sum(rack.existing for rack, _, _ in self._inks.values())
        kinds = [
            (ink, f"{name} ({counts[ink]:,})") for ink, name in RACK_KEY.items() if counts[ink]
        ]
        parts = {
            "Racks": []
            if is_coloured
            else [*kinds, *[("rack.front", "Front of a rack")] * bool(kinds)],
            "Bars on a rack": list(_LOAD_KEY.items()) if is_filled and shows_bars else [],
            "Room": self._room,
        }
        return self._key.entries(parts)

    def _refs_of(self, ink: Ink) -> list[Ref]:
        design = self._document.design
        refs = [
            Ref("rack", key)
            for key, (rack, _, its) in self._inks.items()
            if its == ink or (ink == "existing" and rack.existing)
        ]
        refs += (Ref("position", key) for key, its in position_inks(design).items() if its == ink)
        refs += (Ref("obstacle", key) for key, one in design.obstacles.items() if one.kind == ink)
        refs += (Ref("tray", key) for key in design.trays if ink.startswith("tray"))
        return refs
