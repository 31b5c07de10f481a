"""The categories of the bill of materials, in the order in which it lists them."""

from typing import Literal

BillCategory = Literal[
    "switch", "node", "rack", "module", "cable", "panel", "pdu", "power-cord", "cooling",
    "cable-manager", "blanking", "rail-kit", "tray", "label", "cleaning", "licence", "support",
    "other",
]  # fmt: skip
NOT_IN_RACKS: tuple[BillCategory, ...] = ("tray", "label", "cleaning", "licence", "support")
CATEGORY_TITLES: dict[BillCategory, str] = {
    "switch": "Switches",
    "node": "Nodes",
    "rack": "Racks",
    "module": "Modules",
    "cable": "Cables",
    "panel": "Patch panels",
    "pdu": "PDUs",
    "power-cord": "Power cords",
    "cooling": "Cooling",
    "cable-manager": "Cable managers",
    "blanking": "Blanking",
    "rail-kit": "Rail kits",
    "tray": "Trays",
    "label": "Labels",
    "cleaning": "Cleaning",
    "licence": "Licences",
    "support": "Support",
    "other": "Other",
}
