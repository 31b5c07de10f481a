"""Digests of a design, which tell whether it has changed since it was issued."""

import hashlib
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec.structs import replace

from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.lookup import latest
from fabricdesigner.model.objects.equipment import Device, Feeds, Mount, Rack
from fabricdesigner.model.objects.floor import Hall, Obstacle, Tray
from fabricdesigner.model.objects.links import End, Link, Passage, Pin, Trunk
from fabricdesigner.model.revision import Digests
from fabricdesigner.model.settings import Cabling, Floor, MediaLimit, StockLengths

# What the digests cover. Saved revisions hold digests of just these fields in just this order, so
# a new field in one of these structs changes none of them. Locks are left out, and pins count as a
# setting, since by themselves they change nothing on site.
# A new field that matters on site may go at the end of its line, if its struct leaves out defaults
# and no upgrade gives it a value. Any other needs a digest of its own, which old revisions lack.
DIGESTED_FIELDS: dict[type, str] = {
    Hall: "id name left_mm top_mm right_mm bottom_mm limit_w",
    Obstacle: "id kind left_mm top_mm right_mm bottom_mm",
    Tray: "id x1_mm y1_mm x2_mm y2_mm height_mm width_mm depth_mm levels media length_mm",
    Trunk: "id number family a_panel a_port z_panel z_port",
    Rack: "id name model x_mm y_mm limit_w facing slot row top_down bayed reserved feeds existing "
    "occupied present_w",
    Feeds: "count each_w spare",
    Device: "id name model role mount network plane rails number feed",
    Mount: "rack position face side",
    Link: "id a z gbps length_mm via",
    End: "device cage lane lanes",
    Passage: "trunk position backwards",
    Pin: "part length_mm",
    Floor: "rack_limit_w tray_height_mm tile_mm automatic_trays row_limits_w",
    Cabling: "media limit stock_m objective spares port_to_side_m plinth_m riser top_to_tray_m "
    "tray_pitch_m copper_slack_m fibre_slack_m slack_fraction tray_fill new_tray_fill",
    MediaLimit: "media network tier",
    StockLengths: "dac acc aoc mm sm tp",
}
_DEFAULT_TRAY = Tray(0, 0, 0, 0, 0, height_mm=1)
Part = TypeVar("Part")


class SolvedCables(Protocol):
    """The parts of an Analysis that are digested. This layer cannot import Analysis."""

    @property
    def links(self) -> Any: ...
    @property
    def parts(self) -> Any: ...
    @property
    def cords(self) -> Any: ...
    @property
    def trunks(self) -> Any: ...


class CurrentRevision(NamedTuple):
    """The last revision issued, and whether the design has changed since."""

    letter: str
    date: str
    note: str
    changed: bool  # the design is no longer what was issued


def current_revision(
    design: Design, analysis: SolvedCables | None = None
) -> CurrentRevision | None:
    """Return the revision that a design is at, or None if it was never issued.

    With an analysis, the chosen cables are compared. Without one, any change to a cabling setting
    counts as a change of the design.
    """
    revision = latest(design)
    if revision is None:
        return None
    was = revision.digests
    changed = _layout_digest(design) != was.layout or (
        _cables_digest(analysis) != was.cables
        if analysis
        else _settings_digest(design) != was.settings
    )
    # Under the old rules issued sides are held, so only the step to the new ones changes them.
    changed |= design.cabling.own_side and not revision.own_side
    changed |= (design.power.feeds if design.power else None) != revision.feeds
    now, issued = design.addressing, revision.addressing
    changed |= not now.gives_same_plan(issued) if now else issued is not None
    return CurrentRevision(revision.letter, revision.date, revision.note, changed)


def keeps_racks_by_name(design: Design, analysis: SolvedCables) -> bool:
    """Tell whether a design is still as release 0.1.0 issued it, and so must print those sheets."""
    revision = latest(design)
    if revision and design.addressing:  # no drawing shows an address
        design = replace(design, addressing=revision.addressing)
    current = revision and not revision.by_rows and current_revision(design, analysis)
    return bool(current and not current.changed)


def digests_of(design: Design, analysis: SolvedCables) -> Digests:
    return Digests(_layout_digest(design), _settings_digest(design), _cables_digest(analysis))


def _layout_digest(design: Design) -> str:
    """Digest what stands where, and what connects to what."""

    def in_order(objects: dict[int, Any], kind: Any) -> msgspec.Raw:
        part = _digested_part(list(map(objects.__getitem__, sorted(objects))), list[kind])
        return msgspec.Raw(msgspec.json.encode(part))

    room = [in_order(design.halls, Hall), in_order(design.obstacles, Obstacle)]
    trunks, links = in_order(design.trunks, Trunk), in_order(design.links, Link)
    equipment = [in_order(design.racks, Rack), in_order(design.devices, Device)]

    def digest_with(trays: dict[int, Tray]) -> str:
        return _digest(design.name, [*room, in_order(trays, Tray), trunks], equipment, links)

    # msgspec leaves out a value only if it is the very object that is the default. Python shares
    # its small numbers, so of all the digested defaults only a tray's width has equal copies.
    usual = _DEFAULT_TRAY.width_mm
    trays = {
        key: replace(tray, width_mm=usual) if tray.width_mm == usual else tray
        for key, tray in design.trays.items()
    }
    issued = last.digests.layout if (last := latest(design)) else ""
    return _by_value_or_as_issued(digest_with, trays, design.trays, issued)


def _settings_digest(design: Design) -> str:
    """Digest what steers the choice of cables."""
    pins = sorted((key, link.pin) for key, link in design.links.items() if link.pin)

    def digest_with(floor: Floor) -> str:
        settings = (floor, design.cabling, pins)
        return _digest(*_digested_part(settings, tuple[Floor, Cabling, list[tuple[int, Pin]]]))

    floor = replace(design.floor, row_limits_w=dict(sorted(design.floor.row_limits_w.items())))
    issued = last.digests.settings if (last := latest(design)) else ""
    return _by_value_or_as_issued(digest_with, floor, design.floor, issued)


def _by_value_or_as_issued(
    digest_with: Callable[[Part], str], by_value: Part, as_it_is: Part, issued: str
) -> str:
    """Digest with a part in the one form that all equal parts share.

    Release 0.1.0 digested the part as it was. If that gives the issued digest, return that.
    """
    digest = digest_with(by_value)
    if issued and digest != issued and digest_with(as_it_is) == issued:
        return issued
    return digest


def _digested_part(value: object, kind: Any) -> Any:
    """Copy a value, keeping only those fields of its structs that `DIGESTED_FIELDS` names."""
    return msgspec.convert(value, _digested_type(kind), from_attributes=True)


@cache
def _digested_type(kind: Any) -> Any:
    """Return a type like `kind` whose structs have only their digested fields, in that order."""
    if kind in DIGESTED_FIELDS:
        fields = {field.name: field for field in msgspec.structs.fields(kind)}
        # msgspec leaves out a value only if it is the very object that is the default.
        kept = [
            (name, _digested_field(fields[name]), fields[name].default)
            for name in DIGESTED_FIELDS[kind].split()
        ]
        if [(name, type) for name, type, _ in kept] == [(name, Any) for name in fields]:
            return Any  # it has nothing to leave out, so it need not be copied
        config = kind.__struct_config__
        options = {"omit_defaults": config.omit_defaults, "array_like": config.array_like}
        return msgspec.defstruct(kind.__name__, kept, kw_only=True, gc=False, **options)
    inner = tuple(one if one in (..., NoneType) else _digested_type(one) for one in get_args(kind))
    holds_struct = any(one not in (Any, ..., NoneType) for one in inner)
    origin: Any = Union if get_origin(kind) is UnionType else get_origin(kind)
    return origin[inner] if holds_struct else Any


def _digested_field(field: msgspec.structs.FieldInfo) -> Any:
    """Return a field's type in the digest.

    A word such as "north" keeps its type, so that it becomes the default's own object, as it does
    when a file is opened. Otherwise a design could read as changed once it was saved.
    """
    is_word = get_origin(field.type) is Literal and isinstance(field.default, str)
    return field.type if is_word else _digested_type(field.type)


def _cables_digest(analysis: SolvedCables) -> str:
    """Digest the parts and lengths that the solver chose."""
    columns, numbers = analysis.links, [*(part.number for part in analysis.parts), ""]
    chosen = (columns.part, columns.module_a, columns.module_z)  # indexes into `numbers`
    part_numbers = [[numbers[at] for at in column] for column in chosen]
    cables = [(key, cord) for key, cords in sorted(analysis.cords.items()) for cord in cords]
    cables += sorted(analysis.trunks.items())
    cords_and_trunks = [(key, numbers[one.part], one.routed_mm) for key, one in cables]
    return _digest(columns.cable, columns.routed_mm, *part_numbers, cords_and_trunks)


def _digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]
