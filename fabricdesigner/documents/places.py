"""Where a device stands, in words."""

from fabricdesigner.basics.words import number
from fabricdesigner.model.design import Design, Device
from fabricdesigner.model.positions import units_of


def unit_words(design: Design, device: Device) -> str:
    """Such as 3–10, 12 left or 0U right 1. Sides are as seen from the front."""
    units, mount = units_of(design, device), device.mount
    if mount is None:
        return ""
    if units is None:
        return f"0U {mount.side} {mount.position + 1}"
    return f"{'–'.join(number(unit) for unit in sorted(set(units)))} {mount.side or ''}".strip()
