"""The colour of each ink, in the light theme and in the dark theme.

Hues follow Okabe and Ito's set, which is safe for colour-blind readers. Roles are pale, so that
`text` can be read on them. Networks, rails and media are strong colours for lines and plugs, and
take `text.reversed`. LIGHT is also used on paper, where a pale ink must stay lighter than mid grey
and a strong ink darker.
"""

from typing import TYPE_CHECKING

from fabricdesigner.drawing.shapes import Ink

if TYPE_CHECKING:  # the start page takes its colours from here, before the model is loaded
    from fabricdesigner.model.objects.equipment import Device

RAIL_INKS = 8
SCALE_INKS = 5

_INKS: dict[Ink, tuple[str, str]] = {
    "paper": ("#ffffff", "#1b1e23"),
    "text": ("#16191d", "#eceef1"),
    "text.soft": ("#545c66", "#a3abb5"),
    "text.reversed": ("#ffffff", "#111317"),
    "outline": ("#30353c", "#aab2bc"),
    "rule": ("#c3c8cf", "#3d434c"),
    "band": ("#eef0f3", "#272b32"),
    "alert": ("#b3261e", "#ff8a80"),
    "rack.frame": ("#e2e5e9", "#30353d"),
    "rack.inside": ("#ffffff", "#16181c"),
    "rack.empty": ("#f6f7f8", "#2a2e35"),
    "rack.reserved": ("#fbe9b7", "#4d421c"),
    "rack.front": ("#16191d", "#eceef1"),
    "panel": ("#eceef1", "#3a4049"),
    "panel.part": ("#dadee3", "#2d3239"),
    "panel.line": ("#9299a3", "#666f7b"),
    "cage": ("#ffffff", "#121417"),
    "cage.edge": ("#545c66", "#929ba7"),
    "cage.dark": ("#858c96", "#8b939e"),  # the unused port of a cage that holds a plug
    "tray": ("#8f7d45", "#b9a35a"),
    "tray.bed": ("#e9e2c8", "#403b28"),
    "hall": ("#4a5563", "#9aa6b5"),
    "wall": ("#5b636e", "#8a94a1"),
    "column": ("#868e99", "#6b7480"),
    "keep-out": ("#f7ecd2", "#3a3320"),
    "keep-out.line": ("#8a6410", "#c9a44d"),
    "note": ("#fffbdd", "#33301d"),
    "note.line": ("#9a8a2e", "#b3a455"),
    "dimension": ("#7a2f9e", "#d6a8f5"),
    "underlay": ("#14243a", "#e6eefa"),
    "door": ("#e3f1dc", "#243220"),
    "door.line": ("#47762f", "#8fc474"),
    # An empty position is a pale form of the role that it is for, unlike any rack.
    "position": ("#fbfbfc", "#22262c"),
    "position.compute": ("#dcedf9", "#1e3446"),
    "position.network": ("#d5f0e6", "#19382f"),
    "position.storage": ("#f6e4ee", "#3d2b3a"),
    "position.cooling": ("#d3f5f7", "#173c43"),
    "position.keep": ("#e6e1d6", "#3a362d"),
    "position.blocked": ("#e9bdb4", "#552c28"),
    "position.growth": ("#fdf6cf", "#3d3a1c"),
    "position.filler": ("#d9dce1", "#363b44"),
    "position.line": ("#7b838e", "#7f8894"),
    "existing": ("#c9cdd2", "#454a52"),
    "aisle.cold": ("#e6f2fb", "#1c2a38"),
    "aisle.cold.text": ("#34688f", "#6f9fc6"),
    "aisle.hot": ("#fdece4", "#34241f"),
    "aisle.hot.text": ("#a1502a", "#cb8a6c"),
    "role.node": ("#a9d3f0", "#245a80"),
    "role.leaf": ("#86d4b8", "#14664e"),
    "role.spine": ("#f4c261", "#86600c"),
    "role.core": ("#ee9b6e", "#96431a"),
    "role.manager": ("#f5efa0", "#6a6620"),
    "role.storage": ("#e3b3d0", "#7d4466"),
    "role.service": ("#c2bdea", "#4f4a8c"),
    "role.pdu": ("#b9bec5", "#464c55"),
    "role.cable-manager": ("#f3f4f6", "#2c3037"),
    "role.cdu": ("#6fe0ea", "#0b6f7d"),
    "role.site": ("#e6dfd2", "#5c5446"),
    "role.other": ("#d7dbe0", "#565e69"),
    "network.compute": ("#0061a0", "#56b4e9"),
    "network.storage": ("#a2427a", "#e29ac4"),
    "network.inband": ("#007a59", "#3fc9a0"),
    "network.oob": ("#a85f00", "#f0b03c"),
    "network.other": ("#454c55", "#c2c8d0"),
    "rail.1": ("#0072b2", "#4da3e0"),
    "rail.2": ("#d98f00", "#f0b03c"),
    "rail.3": ("#009e73", "#3fc9a0"),
    "rail.4": ("#c2659a", "#e29ac4"),
    "rail.5": ("#3fa3dc", "#a5dcf7"),
    "rail.6": ("#d55e00", "#f5824a"),
    "rail.7": ("#8f8a1c", "#f0e442"),
    "rail.8": ("#4b3a9c", "#a99bf0"),
    "medium.dac": ("#a85f00", "#f0b03c"),
    "medium.acc": ("#c8431a", "#f5824a"),
    "medium.aoc": ("#a2427a", "#e29ac4"),
    "medium.mm": ("#008f9c", "#4fd0dc"),
    "medium.sm": ("#8f8a1c", "#f0e442"),
    "medium.tp": ("#3a4fa8", "#93a5f2"),
    # From least to most. They differ in lightness too, so the order needs no hue.
    "scale.1": ("#56b4e9", "#3f6fc4"),
    "scale.2": ("#2f9e8f", "#3fa9b0"),
    "scale.3": ("#b8860b", "#b9b84a"),
    "scale.4": ("#b8430c", "#ffb052"),
    "scale.5": ("#6e0f3d", "#ffd9d0"),
    # The fill of a riser and the bars of power. `text` can be read on all but the first.
    "load.typical": ("#2d5f8a", "#a9d0f2"),
    "load": ("#7fa9cf", "#4a7aa6"),
    "load.worst": ("#cfe0ef", "#2f465c"),
    "load.space": ("#6b7480", "#9aa3ae"),
    "load.over": ("#f08a80", "#b5443a"),
    "mark.good": ("#007a59", "#3fc9a0"),
    "mark.warning": ("#b87400", "#f0b03c"),
    "mark.info": ("#0061a0", "#56b4e9"),
    "mark.other": ("#8a3fb0", "#cf9bf0"),
}


def _mixed(colour: str, ground: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(one * share + other * (1 - share)) for one, other in channels).hex()


_INKS |= {
    f"{ink}.tint": (_mixed(light, _INKS["paper"][0], 0.55), _mixed(dark, _INKS["paper"][1], 0.5))
    for ink, (light, dark) in _INKS.items()
    if ink.partition(".")[0] in ("network", "rail", "medium", "scale", "mark", "alert")
}
# The inside of a ribbon in the topology. It is paler than any rail, so it is not taken for one.
_INKS |= {
    f"{ink}.wash": (_mixed(light, _INKS["paper"][0], 0.2), _mixed(dark, _INKS["paper"][1], 0.24))
    for ink, (light, dark) in _INKS.items()
    if ink.startswith("network.") and not ink.endswith(".tint")
}
LIGHT: dict[Ink, str] = {ink: light for ink, (light, _) in _INKS.items()}
DARK: dict[Ink, str] = {ink: dark for ink, (_, dark) in _INKS.items()}


def role_ink(role: str) -> Ink:
    return ink if (ink := f"role.{role}") in _INKS else "role.other"


def device_ink(device: "Device") -> Ink:
    return role_ink(device.role)


def network_ink(name: str) -> Ink:
    return ink if (ink := f"network.{name}") in _INKS else "network.other"


def rail_ink(rail: int) -> Ink:
    """Return a rail's ink. Rails count from 1, and 0 means no rail."""
    return f"rail.{(rail - 1) % RAIL_INKS + 1}" if rail else "network.other"


def medium_ink(medium: str | None) -> Ink:
    return ink if (ink := f"medium.{medium}") in _INKS else "network.other"


def scale_ink(step: int) -> Ink:
    """Return the ink for a step of a scale from least to most. Steps count from 0."""
    return f"scale.{min(step + 1, SCALE_INKS)}"


def tint_ink(ink: Ink) -> Ink:
    """Return a pale form of a strong ink, on which `text` can be read."""
    return tint if (tint := f"{ink}.tint") in _INKS else ink
