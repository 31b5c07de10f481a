"""Which objects of the design a change is about, and how they are marked on the canvas."""

from collections.abc import Iterable

from fabricdesigner.model.design import Ref
from fabricdesigner.model.issued.cable_ids import split_id
from fabricdesigner.revisions.diff.result import (
    CableChange,
    CordChange,
    EquipmentChange,
    RevisionChanges,
)
from fabricdesigner.ui.canvas.marks import Highlight
from fabricdesigner.ui.canvas.views.floor_marks import racks_of
from fabricdesigner.ui.state.document import Figures

_ADDED = "Added to an existing rack"
_INKS = {
    "New": "rail.3",
    _ADDED: "rail.8",
    "Changed": "rail.2",
    "Loses a cable": "rail.4",
    "Rework": "alert",
}


class ChangeLocator:
    """Finds the objects of a solved design that each change is about."""

    def __init__(self, figures: Figures) -> None:
        design, columns = figures.design, figures.analysis.links
        self._design = design
        self._devices = {one.name: Ref("device", key) for key, one in design.devices.items()}
        self._trunks = {one.number: Ref("trunk", key) for key, one in design.trunks.items()}
        self._links: dict[int, list[int]] = {}
        for link, cable in zip(columns.ids, columns.cable, strict=True):
            self._links.setdefault(cable, []).append(link)

    def refs(self, change: CableChange | EquipmentChange | CordChange) -> Iterable[Ref]:
        """Return a change's objects. For a removed cable, these are the devices at its ends."""
        if isinstance(change, EquipmentChange):
            return [Ref(change.kind, change.id)] if change.id else []
        if isinstance(change, CordChange):
            return [self._devices[change.device]] if change.device in self._devices else []
        if change.action == "remove":
            names = (spot.device for leg in change.legs for spot in (leg.a, leg.z))
            return [self._devices[name] for name in names if name in self._devices]
        series, number = split_id(change.cable) or ("", 0)
        if series == "T":
            return [self._trunks[number]] if number in self._trunks else []
        return [Ref("link", link) for link in self._links.get(number, ())]

    def highlights(self, changes: RevisionChanges) -> list[Highlight]:
        refs: dict[str, set[Ref]] = {title: set() for title in _INKS}
        for thing in changes.equipment:
            refs["New" if thing.action == "add" else "Changed"].update(self.refs(thing))
        for cord in changes.cords:
            refs["Changed"].update(set(self.refs(cord)) - refs["New"])
        for one in changes.cables:
            title = "Rework" if one.rework else "Changed"
            title = {"add": "New", "remove": "Loses a cable"}.get(one.action, title)
            refs[title].update(self.refs(one))
        refs["New"], refs[_ADDED] = self._split_new(refs["New"])
        return [Highlight(found, _INKS[title], title) for title, found in refs.items() if found]

    def _split_new(self, added: set[Ref]) -> tuple[set[Ref], set[Ref]]:
        """Split what is added into what is in no existing rack, and what is only in such racks.

        The floor shows an object by marking its rack, which must not make an old rack look new.
        A trunk from an old rack to a new one is in neither set; its panels and links show it.
        """
        design, new, inside = self._design, set[Ref](), set[Ref]()
        existing = design.racks.keys() - {ref.id for ref in added if ref.kind == "rack"}
        for ref in filter(design.has, added):
            racks = self._link_rack(ref.id) if ref.kind == "link" else racks_of(design, [ref])
            if existing.isdisjoint(racks):
                new.add(ref)
            elif existing.issuperset(racks):
                inside.add(ref)
        return new, inside

    def _link_rack(self, key: int) -> set[int]:
        """Return a link's rack, if it has only one. Any other link is shown by its route."""
        link, devices = self._design.links[key], self._design.devices
        racks = {mount.rack for end in (link.a, link.z) if (mount := devices[end.device].mount)}
        return racks if len(racks) == 1 else set()
