"""What programs may rely on. public_surface.txt may gain lines, and never loses one."""

import argparse
import contextlib
import inspect
import io
import json
from pathlib import Path

import openpyxl
from msgspec import inspect as types

import fabricdesigner
from fabricdesigner.cli import main
from fabricdesigner.cli.main import _parser
from fabricdesigner.documents.formats import FORMATS
from fabricdesigner.model.blueprint import Blueprint
from fabricdesigner.storage.blueprints import template_paths

DESIGN = str(Path(__file__).parent / "frozen" / "format-1" / "everything.fabric")
SMALL = ("hybrid-256", "--set", "nodes.count=9")


def functions():
    for name in fabricdesigner.__all__:
        one = getattr(fabricdesigner, name)
        yield f"python {name}"
        for at, parameter in enumerate(inspect.signature(one).parameters):
            yield f"python {name} argument {at + 1} {parameter}"


def flags():
    [commands] = [one for one in _parser()._actions if isinstance(one, argparse._SubParsersAction)]
    for name, parser in commands.choices.items():
        for action in parser._actions:
            yield from (
                f"command {name} {flag}"
                for flag in action.option_strings
                if "-h" not in action.option_strings
            )
        yield f"command {name}"


def blueprint_keys(kind, path=""):
    for inner in getattr(kind, "types", [getattr(kind, "item_type", kind)]):
        for field in getattr(inner, "fields", ()):
            yield f"blueprint {path}{field.name}"
            yield from blueprint_keys(field.type, f"{path}{field.name}.")


def json_keys(value, path):
    for one in value if isinstance(value, list) else ():
        yield from json_keys(one, path)
    for key, one in value.items() if isinstance(value, dict) else ():
        if not key.isdigit():
            yield f"{path}.{key}"
            # Assumptions are keyed by the names in their data files.
            yield from json_keys(one, f"{path}.{key}") if key != "assumptions" else ()


def printed(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([*arguments, "--json"]) in (0, 1)
    return json_keys(json.loads(out.getvalue()), f"json {arguments[0]} ")


def columns(name, path):
    for sheet in openpyxl.load_workbook(path, read_only=True):
        yield f"{name} sheet {sheet.title}"
        header = () if sheet.title == "Summary" else next(sheet.iter_rows(values_only=True), ())
        yield from (f"{name} sheet {sheet.title} column {title}" for title in header if title)


def surface(folder):
    catalog = fabricdesigner.read_catalog()
    book, changes, fixes, dump = (
        str(folder / name) for name in ("a.xlsx", "b.xlsx", "c.xlsx", "d.topo")
    )
    main(["export", DESIGN, "-o", book])
    main(["export", *SMALL, "--format", "topo", "-o", dump])
    Path(dump).write_text(Path(dump).read_text().replace("gpu001 ", "gpu999 "))
    return {
        *functions(),
        *flags(),
        *blueprint_keys(types.type_info(Blueprint)),
        *(f"format {name}" for name in FORMATS),
        *(f"template {name}" for name in template_paths()),
        *(f"model {key}" for key in (*catalog.devices, *catalog.racks)),
        *printed("check", DESIGN),
        *printed("report", *SMALL, "--fail", "leaf01", "--sweep"),
        *printed("diff", DESIGN, "--since", "A", "-o", changes),
        *printed("progress", DESIGN),
        *printed("compare", *SMALL),
        *printed("verify", *SMALL[:1], dump, "--set", "nodes.count=10", "-o", fixes),
        *columns("workbook", book),
        *columns("changes", changes),
        *columns("fixes", fixes),
    }


def test_nothing_public_is_lost_or_added_by_accident(tmp_path):
    pinned = set(
        Path(__file__).with_name("public_surface.txt").read_text(encoding="utf-8").splitlines()
    )
    found = surface(tmp_path)
    assert sorted(pinned - found) == [], "programs that use these would break"
    assert sorted(found - pinned) == [], (
        "add these to public_surface.txt if they are to be kept for good"
    )
