"""What can be checked without building. `bootstrap.py wheel` and `bundle` try the real things."""

import configparser
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
DESKTOP = ROOT / "packaging/desktop"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}


def test_no_folder_shadows_the_packaging_library():
    assert not (ROOT / "packaging/__init__.py").exists()
    assert not (ROOT / "tests/packaging/__init__.py").exists()
    found = subprocess.run([sys.executable, "-c", "import packaging.version"], cwd=ROOT)
    assert found.returncode == 0


def test_every_library_that_the_product_imports_is_a_dependency():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "fabricdesigner").rglob("*.py"))
    found = re.findall(
        r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)\S* import )", source, re.M
    )
    imported = {plain or named for plain, named in found}
    homes = metadata.packages_distributions()
    outside = imported - sys.stdlib_module_names - {"fabricdesigner", "shiboken6"}
    assert "msgspec" in outside
    assert [one for one in outside if not NEEDED & set(map(canonicalize_name, homes[one]))] == []


def test_the_notices_cover_every_dependency_and_font():
    text = runpy.run_path(str(ROOT / "packaging/notices.py"))["notices"]([], [])
    titles = re.findall(r"^={79}\n(\S+).*\n={79}$", text, re.MULTILINE)
    assert {*NEEDED, "python", "qt", "lgpl-3-0", "dejavu-license", "wenquanyi-license"} <= set(
        map(canonicalize_name, titles)
    )


def test_an_unknown_task_lists_the_tasks():
    command = [sys.executable, ROOT / "packaging/bootstrap.py", "dance"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "bundle" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the Linux desktop")
def test_the_bundle_joins_the_desktop_and_leaves_it_again(tmp_path):
    bundle, home = tmp_path / "100% $mine", tmp_path / "home"
    shutil.copytree(DESKTOP, bundle)
    for name in ("fabricdesigner", "fabricdesigner.svg"):
        (bundle / name).touch()
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}
    for _ in range(2):
        subprocess.run([bundle / "install.sh"], env=env, check=True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / ".local/share/applications/fabricdesigner.desktop")
    program = rf'"{tmp_path}/100%% \\$mine/fabricdesigner"'
    assert entry["Desktop Entry"]["Exec"] == f"{program} open %f"
    types = (home / ".local/share/mime/packages/fabricdesigner.xml").read_text()
    assert f'type="{entry["Desktop Entry"]["MimeType"].rstrip(";")}"' in types
    assert (home / ".local/bin/fabricdesigner").resolve() == bundle / "fabricdesigner"
    subprocess.run([bundle / "install.sh", "--remove"], env=env, check=True)
    assert [path for path in home.rglob("*fabricdesigner*") if not path.is_dir()] == []
