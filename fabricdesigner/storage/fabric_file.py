"""The .fabric file: JSON in a stable order, one object to a line, so that diffs read well."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Raw

from fabricdesigner.basics.errors import FabricError, in_file
from fabricdesigner.basics.files import PathLike, read_text, replacing
from fabricdesigner.model.design import Design
from fabricdesigner.model.integrity import check_design

FORMAT = 1
SUFFIX = ".fabric"

_encode = msgspec.json.Encoder().encode
_FIELDS = {field.name: field.type for field in msgspec.structs.fields(Design)}
# Dictionaries keyed by id are stored as lists of their objects.
_LISTS = {
    name: get_args(kind)[1]
    for name, kind in _FIELDS.items()
    if get_origin(kind) is dict and get_args(kind)[0] is int
}


def save(design: Design, path: PathLike) -> None:
    """Write the design. Whatever happens, the old file is whole or the new one is."""
    with replacing([Path(path)]) as (draft,):
        draft.write_bytes(dumps(design))


def load(path: PathLike) -> Design:
    with in_file(path):
        return loads(read_text(path))


def dumps(design: Design) -> bytes:
    return b"{\n" + b",\n".join(_sections(design)) + b"\n}\n"


def _sections(design: Design) -> Iterator[bytes]:
    yield b'"format": %d' % FORMAT
    for name in _FIELDS:
        value = getattr(design, name)
        if name in _LISTS:
            body = _block(b"[]", [_encode(value[key]) for key in sorted(value)])
        elif isinstance(value, tuple):
            body = _block(b"[]", [_encode(one) for one in value])
        elif name == "catalog":
            tables = msgspec.structs.asdict(value).items()
            body = _block(b"{}", [_encode(title) + b": " + _table(one) for title, one in tables])
        else:
            body = _encode(value)
        yield _encode(name) + b": " + body


def _table(entries: dict[str, object]) -> bytes:
    return _block(b"{}", [_encode(key) + b": " + _encode(one) for key, one in entries.items()])


def _block(brackets: bytes, lines: list[bytes]) -> bytes:
    return brackets[:1] + b"\n" + b",\n".join(lines) + b"\n" + brackets[1:] if lines else brackets


def loads(text: str) -> Design:
    sections = _split(text)
    _check_format(sections.pop("format", None))
    for name in sorted(sections.keys() ^ _FIELDS.keys()):
        raise FabricError("is missing" if name in _FIELDS else "is not part of a design", name)
    design = Design(**{name: _decode(name, raw) for name, raw in sections.items()})
    check_design(design)
    return design


def _split(text: str) -> dict[str, Raw]:
    if not text.strip():
        raise FabricError("is empty")
    data = text.encode(errors="replace")
    try:
        return msgspec.json.decode(data, type=dict[str, Raw])
    except msgspec.ValidationError:
        raise FabricError("is not a Fabric Designer design") from None
    except RecursionError:
        raise FabricError("is nested too deeply to be a design") from None
    except msgspec.DecodeError as error:
        found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(found[2]) if found else len(data)) + 1
        cause = f"is not valid JSON: {found[1]}" if found else "ends too early; it was cut short"
        raise FabricError(cause, f"line {line}") from None


def _check_format(raw: Raw | None) -> None:
    written = bytes(raw or b"")
    if not written.isdigit() or len(written) > 6 or int(written) < 1:
        raise FabricError("is not a Fabric Designer design: it has no format number")
    if int(written) > FORMAT:
        raise FabricError(
            f"was saved by a newer Fabric Designer (format {int(written)}, and this one reads "
            f"up to {FORMAT}); update Fabric Designer to open it"
        )


def _decode(name: str, raw: Raw) -> Any:
    kind: Any = list.__class_getitem__(_LISTS[name]) if name in _LISTS else _FIELDS[name]
    try:
        value = msgspec.json.decode(raw, type=kind)
    except msgspec.DecodeError as error:
        cause, _, path = str(error).replace("`", "").partition(" - at $")
        raise FabricError(cause[:1].lower() + cause[1:], name + path) from None
    if name not in _LISTS:
        return value
    by_id = {one.id: one for one in value}
    if len(by_id) < len(value):
        twice = next(one.id for one in value if by_id[one.id] is not one)
        raise FabricError(f"the id {twice} is used twice", name)
    return by_id
