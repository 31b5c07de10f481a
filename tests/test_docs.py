"""The manual's examples run, and its lists are complete."""

import re
import shlex
from pathlib import Path

import pytest
from msgspec import structs

import fabricdesigner
from fabricdesigner import analyze, generate, read_blueprint, read_catalog
from fabricdesigner.cli import commands, main
from fabricdesigner.cli.main import _parse
from fabricdesigner.model import blueprint
from fabricdesigner.model.settings import Cabling

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def command_lines(text):
    joined = text.replace("\\\n", " ")
    return [
        shlex.split(line, comments=True)[1:]
        for line in re.findall(r"^(?: {4})?fabricdesigner [a-z].*", joined, re.MULTILINE)
    ]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["first-design", "commands"])
def test_a_walk_through_runs_from_top_to_bottom(name):
    text = page(name)
    for toml in blocks(text, "toml"):
        Path("pod.toml").write_text(toml)
    lines = command_lines("\n".join(blocks(text, "sh")))
    assert lines and [main(line) for line in lines] == [int(line[0] == "diff") for line in lines]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_command_shown_is_one_that_parses(path):
    lines = command_lines(path.read_text(encoding="utf-8"))
    assert [line for line in lines if not callable(_parse(line).run)] == []


def test_the_python_example(capsys):
    [code] = blocks(page("commands"), "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == [
        "120 {'leaf': 0.96875, 'spine': None}",
        "[]",
        "63",
    ]


def test_the_example_blueprint_and_catalog():
    Path("pod.toml").write_text(blocks(page("blueprints"), "toml")[0])
    Path("own.toml").write_text(blocks(page("catalog"), "toml catalog")[0])
    analysis = analyze(generate(read_blueprint("pod.toml"), read_catalog("own.toml")))
    assert (analysis.totals.nodes, analysis.errors) == (127, [])


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")
    ):
        linked = path.parent / target if target else path
        assert linked.is_file(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]


def test_every_page_command_key_model_and_rule_is_listed(catalog):
    assert [
        path.name for path in PAGES[1:] if path.name not in PAGES[0].read_text(encoding="utf-8")
    ] == []
    assert [
        name for name in commands.NAMES if name != "open" and f"`{name}" not in page("commands")
    ] == []
    sections = (
        blueprint.Nodes,
        blueprint.NetworkPlan,
        blueprint.FloorPlan,
        blueprint.Names,
        Cabling,
    )
    keys = [field.name for section in sections for field in structs.fields(section)]
    assert [key for key in keys if f"{key}`" not in page("blueprints") + page("cabling")] == []
    models = [
        key for key, one in catalog.devices.items() if not one.built_in and one.kind != "site"
    ]
    assert [key for key in (*models, *catalog.racks) if f"`{key}`" not in page("catalog")] == []
    source = "".join(
        path.read_text(encoding="utf-8")
        for path in (Path(fabricdesigner.__file__).parent / "analysis").rglob("*.py")
    )
    rules = set(re.findall(r'(?:rule=|Misfit\(\s*)"([a-z-]+)"', source))
    assert len(rules) > 20 and [rule for rule in rules if f"`{rule}`" not in page("metrics")] == []
