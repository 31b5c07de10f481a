"""Handing `Design.device_links` on across an edit that leaves the links alone."""

from fabricdesigner.model.design import Design


def carry_index(old: Design, new: Design) -> None:
    """Where links did change, finding which takes as long as making the index anew."""
    index = vars(old).get("device_links")
    if index and new.links is old.links and new.devices.keys() == old.devices.keys():
        vars(new).setdefault("device_links", index)
