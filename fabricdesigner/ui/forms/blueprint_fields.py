"""Every key of a blueprint, as the form's tabs show it."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.words import number
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.devices import DeviceKind
from fabricdesigner.catalog.parts import MEDIUM_NAMES
from fabricdesigner.model.blueprint import (
    CONTAINMENT_NAMES,
    NETWORK_NAMES,
    NETWORKS,
    FloorPlan,
    Names,
    ObstacleKind,
)
from fabricdesigner.model.settings import Cabling, LinkTier
from fabricdesigner.ui.forms.addressing_fields import ADDRESSING_FIELDS
from fabricdesigner.ui.forms.form import Field
from fabricdesigner.ui.forms.model_choices import model_choices
from fabricdesigner.ui.forms.network_fields import (
    AUTOMATIC,
    FormRows,
    network_name_rows,
    network_rows,
)

_OBSTACLE = (
    Field("kind", "Kind", kind="one", choices={k: k for k in sorted(get_args(ObstacleKind))}),
    *(
        Field(f"{name}_m", f"{name.capitalize()}, {{unit}}", kind="length")
        for name in ("x", "y", "width", "depth")
    ),
)
_HALL = (
    Field("name", "Name", kind="text", share=2),
    Field("width_m", "Width, {unit}", kind="length", share=2),
    Field("depth_m", "Depth, {unit}", kind="length", share=2),
    Field("kw", "Power, kW", "any", share=2),
    Field("floor_kg_m2", "Floor, kg/m²", "any", share=2),
    Field("containment", "Containment", kind="one", choices=CONTAINMENT_NAMES),
)
_TIERS = {tier: tier for tier in get_args(LinkTier)}
_LIMIT = (
    Field("network", "Network", kind="one", choices={"": "any network"} | NETWORK_NAMES),
    Field("tier", "Tier", kind="one", choices={"": "any tier"} | _TIERS),
    Field("media", "Media", kind="many", choices={m: m for m in Cabling().media}),
)
# A design has `[power]` or not, even with no key in it, so a flag stands for the table itself.
POWER_ON = "power_on"
POWER_FIELDS = (
    Field(POWER_ON, "Power", "plan every cord to its outlet", "flag"),
    Field("power.feeds", "Feeds", "as many as needed, or A, B", "words", needs=POWER_ON),
    Field(
        "power.derate",
        "Usable of a breaker, %",
        "100; 80 in North America",
        "percent",
        needs=POWER_ON,
    ),
    Field("power.headroom", "Headroom of a rack, %", "0", "percent", needs=POWER_ON),
)


def _models(catalog: Catalog, kind: DeviceKind) -> dict[str, str]:
    return model_choices(catalog.of_kind(kind).values())


def _length(key: str, title: str, default: float | str) -> Field:
    return Field(key, f"{title}, {{unit}}", str(default), "length")


def cdu_choices(catalog: Catalog, usual: str) -> dict[str, str]:
    """Return the CDUs to choose from. `usual` is the label of the empty choice."""
    own = {"": usual, "none": "none: the site supplies the coolant"}
    return own | model_choices(catalog.cdus.values())


def blueprint_tabs(
    catalog: Catalog, pods: QWidget, with_room: bool = True
) -> dict[str, Sequence[Field | str | QWidget]]:
    """Return the rows of each tab of the blueprint form, by its title.

    Without `with_room`, there are no halls or obstacles to type.
    """
    obstacles: FormRows = [
        "Obstacles, corner to corner from the first rack",
        Field("floor.obstacle", "Obstacle", "Add an obstacle", "rows", columns=_OBSTACLE),
    ]
    halls: FormRows = [
        "Halls, filled in this order; with none, the floor is open",
        Field("hall", "Hall", "Add a hall", "rows", columns=_HALL, named_by="name"),
    ]
    name = Field("name", "Name", "Untitled", "text")
    servers = _equipment(catalog, "service", "Management servers")
    return {
        "Compute": [name, pods, *network_rows(catalog, "compute")],
        "Storage": _equipment(catalog, "storage", "Storage arrays")
        + network_rows(catalog, "storage"),
        "In-band": servers + network_rows(catalog, "inband"),
        "Out-of-band": network_rows(catalog, "oob"),
        "Floor": _floor(catalog) + (obstacles if with_room else []),
        **({"Halls": halls} if with_room else {}),
        "Cabling": cabling_rows(),
        "Power": [*POWER_FIELDS],
        "Addresses": [*ADDRESSING_FIELDS],
        "Names": [
            "Patterns: {n} counts from 1, {n:03} gives 001, and {pod} names the pod",
            *(
                Field(f"names.{role}", role.capitalize(), getattr(Names(), role), "text")
                for role in Names.__struct_fields__
            ),
            *(one for network in NETWORKS for one in network_name_rows(network)),
        ],
    }


def _equipment(catalog: Catalog, kind: DeviceKind, title: str) -> FormRows:
    models = {"": AUTOMATIC} | _models(catalog, kind)
    return [
        title,
        Field(f"{kind}.count", "How many", "none"),
        Field(f"{kind}.model", "Model", kind="one", choices=models, needs=f"{kind}.count"),
        Field(
            f"{kind}.models",
            "Model",
            "Add another model",
            "rows",
            columns=(
                Field(
                    "model", "Another model", kind="one", choices=_models(catalog, kind), share=3
                ),
                Field("count", "How many"),
            ),
            named_by="model",
            valued_by="count",
        ),
    ]


def _floor(catalog: Catalog) -> FormRows:
    plan = FloorPlan()
    racks = model_choices(catalog.cabinets.values())
    pdus = {"": "automatic", "none": "none"}
    pdus |= _models(catalog, "pdu")
    return [
        Field("floor.rack", "Rack", kind="one", choices={plan.rack: racks[plan.rack]} | racks),
        Field("floor.rack_kw", "Power limit of a rack, kW", number(plan.rack_kw)),
        Field("floor.racks_per_row", "Racks in a row", AUTOMATIC),
        _length("floor.cold_aisle_m", "Cold aisle", plan.cold_aisle_m),
        _length("floor.hot_aisle_m", "Hot aisle", plan.hot_aisle_m),
        _length("floor.tray_height_m", "Tray height", plan.tray_height_m),
        Field("floor.pdu", "PDU", kind="one", choices=pdus),
        Field("floor.bayed", "Bayed", "cables may pass between racks", "flag"),
        Field("floor.top_down", "Numbering", "U1 is at the top", "flag"),
        Field(
            "floor.cdu",
            "CDU",
            kind="one",
            choices=cdu_choices(catalog, AUTOMATIC),
            help="Only liquid-cooled racks get CDUs, with one to spare in each hall",
        ),
        Field("floor.cable_managers", "Cable managers", "between switches", "flag", ticked=True),
        Field("floor.keep_apart", "Redundant devices", "in different racks", "flag", ticked=True),
        Field("floor.paired_rows", "Rows", "in pairs, for containment", "flag", ticked=True),
    ]


def cabling_rows() -> FormRows:
    """Return the rows of the cabling settings, for the blueprint form and their own dialog."""
    usual = Cabling()

    def field(key: str, title: str) -> Field:
        return Field(f"cabling.{key}", title, number(getattr(usual, key), 3))

    def length(key: str, title: str) -> Field:
        return _length(f"cabling.{key}", title, getattr(usual, key))

    media: dict[str, str] = {medium: MEDIUM_NAMES[medium] for medium in usual.media}
    tiers = {
        "host-leaf": "host to leaf",
        "leaf-spine": "leaf to spine",
        "spine-core": "spine to core",
    }
    risers = {"both": "face of their port", "rear": "rear", "front": "front"}
    objectives = {"cost": "the cheapest", "power": "the least power"}
    return [
        "Choosing cables",
        Field("cabling.media", "Media allowed", kind="many", choices=media),
        Field("cabling.objective", "Of those that fit, take", kind="one", choices=objectives),
        field("spares", "Spares, as a fraction"),
        "Structured cabling",
        Field("cabling.structured", "Through panels between rows", kind="some", choices=tiers),
        "Fewer media for a network or tier",
        Field("cabling.limit", "Limit", "Add a limit", "rows", columns=_LIMIT),
        "The only lengths to order, in m",
        *(
            Field(f"cabling.stock_m.{key}", name.capitalize(), "any, or 3, 5, 10", "numbers")
            for key, name in MEDIUM_NAMES.items()
        ),
        "Length allowances",
        _length("cabling.port_to_side_m", "Port to riser", "from the cage's place"),
        length("plinth_m", "Plinth"),
        Field("cabling.riser", "Cables rise at the", kind="one", choices=risers),
        _length("cabling.top_to_tray_m", "Top of rack to tray", "from their heights"),
        length("tray_pitch_m", "Between tray levels"),
        length("copper_slack_m", "Copper slack at each end"),
        length("copper_spare_m", "Copper to spare"),
        length("fibre_slack_m", "Fibre slack at each end"),
        field("slack_fraction", "Further slack, as a fraction"),
        "Inside a rack",
        Field("cabling.own_side", "Cables", "leave by their port's own side", "flag", ticked=True),
        Field("cabling.from_riser", "Trays", "are reached from the risers", "flag", ticked=True),
        field("riser_fill", "A riser is full at"),
        length("plug_m", "A plug stands out by"),
        Field("cabling.strict", "Faults", "are errors, not warnings", "flag", ticked=True),
        "Trays",
        field("tray_fill", "Full at, as a fraction"),
        field("new_tray_fill", "New ones are sized for"),
    ]
