"""The licences of everything in the bundle that is not ours."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from fabricdesigner.basics.bundled import resource

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = """Qt, PySide6 and Shiboken6 are copyright The Qt Company Ltd and other contributors, and are
used unchanged under the GNU Lesser General Public License, version 3. They are separate files
in this bundle, which you may replace with other builds.

Source: https://download.qt.io/official_releases/
Code of others inside Qt, such as ICU: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def notices(packages: list[str], libraries: list[Path]) -> str:
    """Of our dependencies, these other packages, and shared libraries taken from this computer."""
    parts = [("Qt", _QT), *_python(), *_packages(packages), *_system(libraries)]
    texts = [*resource().rglob("*LICENSE*"), *Path(__file__).with_name("licences").iterdir()]
    parts += [(path.stem, _read(path)) for path in sorted(texts)]
    rule = "=" * 79
    return "Fabric Designer includes the following work of others.\n\n" + "\n".join(
        f"{rule}\n{title}\n{rule}\n{text.strip()}\n" for title, text in parts
    )


def _python() -> Iterator[tuple[str, str]]:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    licence = next(path for home in homes if (path := home / "LICENSE.txt").exists())
    yield f"Python {sys.version.split()[0]}", _read(licence)


def _packages(others: list[str]) -> Iterator[tuple[str, str]]:
    project = tomllib.loads(_read(Path(__file__).parents[1] / "pyproject.toml"))["project"]
    for name in sorted({*_needed(project["dependencies"]), *others}):
        package = metadata.distribution(name)
        texts = [
            _read(Path(str(file.locate())))
            for file in package.files or ()
            if _LICENCE_FILE.search(str(file)) and file.parts[0].endswith(".dist-info")
        ]
        stated = [
            line
            for field in ("License-Expression", "License")
            for line in package.metadata.get_all(field, [])
        ]
        if not texts and not stated:
            sys.exit(f"{name} states no licence, so it cannot be bundled.")
        yield f"{package.name} {package.version}", "\n\n".join([*stated, *texts])


def _needed(requirements: list[str]) -> Iterator[str]:
    for needed in map(Requirement, requirements):
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            yield needed.name.lower()
            yield from _needed(metadata.requires(needed.name) or [])


def _system(libraries: list[Path]) -> Iterator[tuple[str, str]]:
    for library in sorted(libraries):
        if library.is_relative_to("/usr/lib") or library.is_relative_to("/lib"):
            yield library.name, _debian_copyright(library)


def _debian_copyright(library: Path) -> str:
    if not shutil.which("dpkg"):
        sys.exit(f"The licence of {library} is not known; build on Debian or Ubuntu.")
    pattern = f"*/{library.parent.name}/{library.name}"
    package = subprocess.check_output(["dpkg", "--search", pattern], text=True).partition(":")[0]
    text = _read(Path("/usr/share/doc", package, "copyright"))
    # Debian keeps the longest licences once, for all its packages.
    common = {Path(name) for name in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)}
    return "\n".join([text, *(_read(path) for path in sorted(common) if path.exists())])


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
