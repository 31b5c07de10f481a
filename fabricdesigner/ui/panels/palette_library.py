"""The palette's filled racks and units: those of the templates, and the user's own."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from fabricdesigner.basics.bundled import template_paths
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import own_files, unreserved
from fabricdesigner.catalog.catalog import Catalog
from fabricdesigner.catalog.loading import user_folder
from fabricdesigner.generator.presets import filled_rack, scalable_unit, single_pods
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.model.design import Design
from fabricdesigner.model.naming import checked_name
from fabricdesigner.storage.blueprints import read_blueprint
from fabricdesigner.storage.fabric_file import SUFFIX, load, save
from fabricdesigner.ui.canvas.gestures.assemblies import RackGroup

_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|]|^\.|\.$')


_template = cache(read_blueprint)


def read_in_steps() -> Iterator[None]:
    """Read the templates, pausing after each, so that `shipped` finds them read."""
    for path in template_paths().values():
        _template(path)
        yield


@cache
def _templates() -> list[Blueprint]:
    """Return a blueprint for each pod of each template, the smallest first.

    Templates of one pod come before the others, since theirs are the units that are published.
    """
    templates = map(_template, template_paths().values())
    ordered = sorted(templates, key=lambda one: (len(one.pods) > 1, one.count))
    return [pod for template in ordered for pod in single_pods(template)]


def shipped(catalog: Catalog) -> tuple[list[RackGroup], list[RackGroup]]:
    """Return the filled racks and the scalable units that the templates give.

    Where templates share their models, the smallest is used, since it is the quickest to generate.
    """
    racks: dict[str, RackGroup] = {}
    units: dict[str, RackGroup] = {}
    for blueprint in _templates():
        plan, key = blueprint.network.compute, next(iter(blueprint.pods.values())).model
        model = catalog.devices.get(key) or catalog.racks.get(key)
        switch = catalog.devices.get(plan.switch) if plan else None
        if not (plan and model and switch) or plan.topology != "rail-optimized":
            continue
        if key in catalog.devices:
            about = f"As many {model.name} as a rack's space and power allow"
            part = cache(partial(filled_rack, blueprint, catalog))
            racks.setdefault(key, RackGroup(f"rack/{key}", f"Rack of {model.name}", about, part))
        about = f"Racks of {model.name}, cabled rail by rail to {switch.name} leaves"
        name = f"{model.name} unit, {switch.key.upper()}"
        part = cache(partial(scalable_unit, blueprint, catalog))
        units.setdefault(name, RackGroup(f"unit/{key}/{switch.key}", name, about, part))
    return list(racks.values()), list(units.values())


def _folder() -> Path:
    return user_folder() / "saved"


def own() -> list[RackGroup]:
    """Return the entries that the user saved to the palette."""
    about = "Saved by you. Del takes it off the palette."
    paths = own_files(_folder(), "*" + SUFFIX)
    return [
        RackGroup(f"own/{one.stem}", one.stem, about, cache(partial(_read, one))) for one in paths
    ]


def _read(path: Path) -> Design:
    part = load(path)
    if not (part.racks or part.trays or part.halls or part.obstacles):
        raise FabricError("holds nothing that stands on a floor", file=str(path))
    return part


def keep(name: str, part: Design) -> None:
    """Save a part of a design to the palette under a new name."""
    name = checked_name(name)
    if _NOT_IN_A_FILE_NAME.search(name):
        raise FabricError("the name becomes a file's: leave out \\ / : * ? \" < > | and outer dots")
    if unreserved(name) != name:
        raise FabricError(f"the name becomes a file's, and Windows allows no file called '{name}'")
    if any(rack_group.name.casefold() == name.casefold() for rack_group in own()):
        raise FabricError(f"the palette already has '{name}'")
    try:
        _folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FabricError(f"cannot be made: {error.strerror}", file=str(_folder())) from None
    save(part, _folder() / (name + SUFFIX))


def discard(rack_group: RackGroup) -> None:
    """Delete the file of an entry that the user saved."""
    path = _folder() / (rack_group.name + SUFFIX)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FabricError(f"cannot be removed: {error.strerror}", file=str(path)) from None
