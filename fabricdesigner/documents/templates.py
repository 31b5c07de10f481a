"""Label stock, column sets and title blocks: those that ship, and the user's own."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import platformdirs
import tomli_w
from msgspec import Meta, Struct
from msgspec.structs import replace

from fabricdesigner.basics import bundled
from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.files import own_files, replacing, unreserved
from fabricdesigner.basics.toml import convert, read_toml
from fabricdesigner.basics.words import suggestion
from fabricdesigner.documents.options import LabelOptions, TemplateKind, TitleBlock

T = TypeVar("T")
_NOUNS = {"labels": "label stock", "columns": "column set", "title-blocks": "title block"}


class ColumnSet(Struct, frozen=True):
    columns: Annotated[tuple[str, ...], Meta(min_length=1)]


def own_folder(kind: TemplateKind) -> Path:
    chosen = os.environ.get("FABRICDESIGNER_TEMPLATES")
    usual = platformdirs.user_config_path("fabricdesigner", False) / "templates"
    return Path(chosen or usual) / kind


def available(kind: TemplateKind) -> dict[str, Path]:
    """Return the template files by name. A user's own replaces a shipped one of its name."""
    folders = (bundled.template(kind), own_folder(kind))
    return {path.stem: path for folder in folders for path in own_files(folder, "*.toml")}


def find(kind: TemplateKind, name: str) -> Path:
    """Return the file of a template, given its name or the path of a .toml file."""
    if name.casefold().endswith(".toml"):
        return Path(name)
    known = available(kind)
    for key, path in known.items():
        if key.casefold() == name.strip().casefold():
            return path
    raise FabricError(f"there is no {_NOUNS[kind]} '{name}'; {suggestion(name, known)}")


def read(path: Path, shape: type[T]) -> T:
    with in_file(path):
        return convert(read_toml(path), shape)


def save(kind: TemplateKind, name: str, template: Struct) -> str:
    """Save a template in the user's own folder, and return its name there."""
    stem = unreserved(re.sub(r"[^\w -]+", "-", name).strip(" -"))
    if not stem:
        raise FabricError(f"give the {_NOUNS[kind]} a name")
    path = own_folder(kind) / f"{stem}.toml"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FabricError(f"cannot be written: {error.strerror}", file=str(path)) from None
    with replacing([path]) as [draft]:
        draft.write_text(tomli_w.dumps(msgspec.to_builtins(template)), encoding="utf-8")
    return stem


def label_pattern(options: LabelOptions) -> str:
    """Return the pattern of a cable's end, with slashes in ports if the options or stock ask."""
    alike = options.ports_as_on_sheets
    with suppress(FabricError):  # only an export with labels needs its stock, and it says why
        alike = alike or read_toml(find("labels", options.stock)).get("ports_as_on_sheets") is True
    return options.pattern.replace("{dotted_port", "{port") if alike else options.pattern


def read_title_block(name: str) -> TitleBlock:
    """Read a title block. The path of its logo is relative to its file."""
    path = find("title-blocks", name)
    block = read(path, TitleBlock)
    return replace(block, logo=str(path.parent / block.logo)) if block.logo else block
