"""From a fresh clone to a running program: `bootstrap.py run [ARGS]`, and the tasks below."""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
USAGE = """usage: bootstrap.py TASK
  run [ARGS]          run fabricdesigner
  test [PYTEST ARGS]  run the tests
  lint                check style, types and layers
  wheel [--git]       build the wheel into dist/, and try it in a new environment
  bundle              build the desktop bundle into dist/, and try it"""

# What Qt loads on Linux, and the Debian package that holds each.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "X11-xcb": "libx11-xcb1",
    "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-util": "libxcb-util1",
    "xcb-xkb": "libxcb-xkb1",
}


def step(*command: str | Path) -> bool:
    """Set-up talks on standard error, so that standard output holds only results."""
    return subprocess.call(command, stdout=sys.stderr, cwd=ROOT) == 0


def install_qt_libraries() -> None:
    missing = [deb for name, deb in QT_LIBRARIES.items() if not ctypes.util.find_library(name)]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    print(f"The window needs these system packages: {' '.join(missing)}", file=sys.stderr)
    if all(shutil.which(tool) for tool in ("apt-get", *sudo[:1])):
        step(*sudo, "apt-get", "update", "-qq")
        if step(
            *sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-yqq", *missing
        ):
            return
    print("Install them, or their like, yourself. The commands work without.", file=sys.stderr)


def set_up(extras: str) -> None:
    """Does nothing once done, until pyproject.toml changes or the clone moves."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [VENV / f"installed{one}" for one in {"", extras}]
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    if sys.platform == "linux":
        install_qt_libraries()
    print("Installing into .venv; this takes a minute the first time.", file=sys.stderr)
    if not step(sys.executable, "-m", "venv", VENV):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, install python3-venv.")
    if not step(
        PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", "." + extras
    ):
        sys.exit("Installing failed; pip says why above.")
    # pip leaves an editable install uncompiled, and PYTHONDONTWRITEBYTECODE would keep it so.
    step(PYTHON, "-m", "compileall", "-q", "fabricdesigner")
    for stamp in stamps:
        stamp.write_text(wanted)


def main(task: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Fabric Designer needs Python 3.11 or later.")
    if task not in ("run", "test", "lint", "wheel", "bundle"):
        print(USAGE, file=sys.stderr)
        return 2
    set_up("" if task == "run" else "[dev]")
    if task == "run":
        return subprocess.call([PYTHON, "-m", "fabricdesigner", *arguments])
    if task == "test":
        parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
        return subprocess.call([PYTHON, "-m", "pytest", *parallel, *arguments], cwd=ROOT)
    if task != "lint":
        return subprocess.call([PYTHON, ROOT / "packaging" / f"make_{task}.py", *arguments])
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
    checks += [["deno", "lint"], ["deno", "fmt", "--check"]]  # the viewer's script; see deno.json
    os.environ["DENO_NO_UPDATE_CHECK"] = "1"
    return max(subprocess.call([PYTHON.with_name(tool), *rest], cwd=ROOT) for tool, *rest in checks)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
