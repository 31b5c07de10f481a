"""What a row of a cable sheet says about each end of its cable."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, natural
from fabricdesigner.exchange.tables.cable_sheet_details import AREAS, PORT_PARTS
from fabricdesigner.exchange.tables.dated_ports import restore_ports
from fabricdesigner.exchange.tables.rack_places import split_place, unit_of
from fabricdesigner.model.naming import NAME_LENGTH

_FIELDS = ("device", "port", "rack", "u", "model", "role", "lanes", *PORT_PARTS, *AREAS)


class SheetEnd(NamedTuple):
    """One port that a row names, with what the row says of its device."""

    name: str
    port: str
    rack: str
    unit: float | None
    area: tuple[str, ...]
    model: str
    role: str
    lanes: int
    joined: bool  # the port's name starts with a tray or a module


class _AroundPort(NamedTuple):
    """What a row says of one leg, besides the names of its device and its port."""

    prefix: str  # of the port's name, from its tray, slot and module
    suffix: str
    rack: str
    unit: str
    device: tuple[tuple[str, ...], str, str, int, bool]  # the last fields of a SheetEnd


class SheetEndReader:
    """Reads end A or end Z of a sheet's rows."""

    def __init__(
        self, side: str, columns: Mapping[str, int], ports: set[str], known_names: frozenset[str]
    ) -> None:
        self._known_names = known_names
        self._side = side.upper()
        self._device, self._port, *self._others = fields = [f"{side}_{what}" for what in _FIELDS]
        device, port, rack, unit = map(columns.get, fields[:4])
        self._mapped = [field for field in self._others if field in columns]
        # A device's rows differ in little but the port, so the rest is read once.
        self._around: dict[tuple[object, ...], list[_AroundPort]] = {}
        self._port_in_name, self._unit_in_rack = device == port, rack == unit
        self._dates = restore_ports(ports)
        self.restored: dict[str, str] = {}  # the ports that Excel had made dates, by those dates
        self.shared_out: list[str] = []  # the devices among which ports had to be shared out

    def ends(self, cells: Mapping[str, str]) -> list[SheetEnd]:
        """Return the ports at this end of a row. The legs of a splitter are several."""
        pairs = self._named_ports(str(cells.get(self._device, "")), str(cells.get(self._port, "")))
        several = len(pairs) > 1 and len({name for name, _ in pairs}) > 1
        if (key := (len(pairs), several, *map(cells.get, self._mapped))) not in self._around:
            self._around[key] = self._around_ports(cells, len(pairs), several)
        ends = []
        for at, (name, port) in enumerate(pairs):
            prefix, suffix, rack, unit, device = self._around[key][at]
            if len(name) > NAME_LENGTH or len(port) > NAME_LENGTH or len(rack) > NAME_LENGTH:
                raise FabricError(f"'{name[:40]}' has a name of over {NAME_LENGTH} characters")
            port = prefix + port.removeprefix(prefix) + suffix
            port = f"rear {port}" if device[2] == "dcim.rearport" else port
            ends.append(SheetEnd(name, port, rack, unit_of(unit), *device))
        return ends

    def _around_ports(
        self, cells: Mapping[str, str], count: int, several: bool
    ) -> list[_AroundPort]:
        """Return what a row says of each of `count` legs, which may be on `several` devices."""
        rack, unit, model, role, lanes, tray, slot, module, subport, *area = (
            str(cells.get(field, "")) for field in self._others
        )
        prefix = "".join(f"{part}/" for part in (tray, slot, module) if part)
        suffix = f"/{subport}" if subport else ""
        device = tuple(area), model, role, _width(lanes), bool(tray or module)
        places: Iterable[tuple[str, str]]
        places = zip(_each(rack, count, several), _each(unit, count, several), strict=True)
        if self._unit_in_rack:
            places = (split_place(rack) if rack else (rack, unit) for rack, unit in places)
        return [_AroundPort(prefix, suffix, rack, unit, device) for rack, unit in places]

    def _named_ports(self, name: str, port: str) -> list[tuple[str, str]]:
        """Return the device and the port of each leg."""
        if name and self._port_in_name:
            pieces = _pieces(name)
            if len(pieces) > 1 and all(":" in piece for piece in pieces):
                return [pair for piece in pieces for pair in self._named_ports(piece, "")]
            name, _, port = (piece.strip() for piece in name.partition(":" if ":" in name else " "))
        if not name or not port:
            has = f"port '{port}' has no device" if port else f"'{name}' has no port"
            raise FabricError(f"end {self._side}: {has}")
        if port in self._dates:
            if not self._dates[port]:
                raise FabricError(
                    f"port '{port}' of {name} is a date; format the column as text and retype it"
                )
            port = self.restored.setdefault(port, self._dates[port])
        port = port.removeprefix(f"{name} ")
        if name in self._known_names and len(_pieces(port)) == 1:
            return [(name, port)]
        name = name.removesuffix(f" {port}") if not port.isdigit() else name
        names, ports = (name,) if name in self._known_names else _pieces(name), _pieces(port)
        if len(ports) == 1 and " " in port and _are_alike(name.split()):
            # A line break in a cell reads as a space.
            names, ports = tuple(name.split()), tuple(port.split())
        if len(names) == 1 or not (len(names) == len(ports) or _are_alike(names)):
            return [(name, one) for one in (sorted(ports, key=natural) if "," in port else ports)]
        if len(ports) == 1:
            ports *= len(names)
            self.shared_out.append(name)
        elif len(ports) % len(names):
            counts = f"{counted(len(names), 'device')} and {counted(len(ports), 'port')}"
            raise FabricError(f"end {self._side} has {counts}; give each port its device")
        elif len(ports) > len(names):
            self.shared_out.append(name)
        return [(names[n * len(names) // len(ports)], one) for n, one in enumerate(ports)]


def legs(a: list[SheetEnd], z: list[SheetEnd]) -> list[tuple[SheetEnd, SheetEnd]]:
    """Pair the ports of a row's ends. The one port 7 of a splitter becomes 7/1, 7/2 and so on."""
    if len(a) == 1 == len(z):
        return [(a[0], z[0])]
    count = max(len(a), len(z))
    if 1 < min(len(a), len(z)) < count:
        raise FabricError(f"end A has {len(a)} ports and end Z {len(z)}; give each leg a row")
    a, z = (
        end if len(end) > 1 else [leg_of(end[0], n + 1) for n in range(count)] for end in (a, z)
    )
    return list(zip(a, z, strict=True))


def leg_of(end: SheetEnd, number: int) -> SheetEnd:
    """Return the part of a splitter's shared port that one leg takes, counted from 1."""
    return end._replace(port=f"{end.port}/{number}")


@lru_cache(maxsize=4096)
def _pieces(text: str) -> tuple[str, ...]:
    """Return the items of a cell that lists several, such as 'eth0, eth1' or '1+2'."""
    pieces = tuple(piece.strip() for piece in re.split(r"[,+]", text))
    if len(pieces) == 1 and _are_alike(others := re.split(r" ?[;&] ?| and | / ", text)):
        return tuple(others)
    return pieces if all(pieces) else (text,)


def _are_alike(names: list[str] | tuple[str, ...]) -> bool:
    """Whether there are several names that differ only in their numbers."""
    stems = {re.sub(r"\d+", "0", name) for name in names}
    return len(names) > 1 and len(stems) == 1 and "0" in stems.pop()


def _each(text: str, count: int, several: bool) -> tuple[str, ...]:
    """Return a rack or a unit for each leg, from a cell that may list one for each device."""
    return _pieces(text) if several and len(_pieces(text)) == count else (text,) * count


@lru_cache(maxsize=256)
def _width(lanes: str) -> int:
    span = [int(lane) for lane in re.findall(r"\d", lanes)]
    return span[-1] - span[0] + 1 if span else 0
