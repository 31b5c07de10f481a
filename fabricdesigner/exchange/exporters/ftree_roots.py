"""The root switches of each InfiniBand subnet, which OpenSM's ftree takes as its root list."""

from collections import defaultdict
from collections.abc import Callable

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.notes import give_note
from fabricdesigner.basics.words import natural
from fabricdesigner.exchange.exporters.tool_names import plain_names
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import TIERS, Device

NO_ROOTS = "the design has no InfiniBand spines, so there is no tree for ftree to route"


def root_switches(design: Design) -> dict[str, list[Device]]:
    """Return the top tier of each InfiniBand plane that has spines, by a heading for the plane."""
    planes: dict[tuple[str, int], list[Device]] = defaultdict(list)
    for one in design.devices.values():
        is_linked = one.role in ("spine", "core") and design.device_links[one.id]
        if is_linked and design.device_type(one.id).protocol == "infiniband":
            planes[one.network, one.plane].append(one)
    roots = {}
    for (network, plane), switches in sorted(planes.items()):
        top = max(TIERS[one.role] for one in switches)
        own = (one for one in switches if TIERS[one.role] == top)
        heading = f"{NETWORK_NAMES.get(network, network)} network, plane {plane}"
        roots[heading] = sorted(own, key=lambda one: natural(one.name))
    return roots


def root_list(design: Design, line_of: Callable[[Device], str]) -> str:
    """Return a line for each root switch, under a comment for each plane."""
    return "".join(
        f"# Roots of the {heading}\n" + "".join(f"{line_of(one)}\n" for one in roots)
        for heading, roots in root_switches(design).items()
    )


def roots_text(design: Design) -> str:
    """Return the root list by name. A design holds no GUIDs, which is what OpenSM reads."""
    if not any(design.device_type(key).protocol == "infiniband" for key in design.devices):
        raise FabricError("a root list describes InfiniBand, and this design has none")
    roots = [one for own in root_switches(design).values() for one in own]
    if not roots:
        give_note(f"The root list is empty: {NO_ROOTS}.")
        return f"# This list is empty: {NO_ROOTS}\n"
    names = plain_names(roots, "a root list")
    give_note(
        "OpenSM reads GUIDs. Once the fabric is built, write those with Save for OpenSM in "
        "Revisions > Verify as built, or with `verify --roots FILE`."
    )
    return root_list(design, lambda one: names[one.id])
