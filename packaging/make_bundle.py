"""Build the desktop bundle into dist/, and prove it. It needs no Python where it runs."""

import platform
import shutil
import sys
import tempfile
from pathlib import Path

from trial import DIST, ROOT, build_wheel, do_main_job, install, run

HERE = ROOT / "packaging"
BESIDE_THE_PROGRAM = {
    "linux": ("install.sh", "fabricdesigner.desktop", "fabricdesigner.xml"),
    "win32": ("associate.cmd",),
}


def main() -> None:
    wheel = build_wheel()
    name = f"fabricdesigner-{wheel.name.split('-')[1]}-{sys.platform}-{platform.machine().lower()}"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        # PyInstaller cannot see into an editable install, and would sweep up development tools.
        programs = install(work / "venv", wheel, "pyinstaller>=6.10")
        spec = HERE / "fabricdesigner.spec"
        run(programs / "pyinstaller", "--log-level=WARN", "--noconfirm", spec, cwd=work)
        shutil.rmtree(work / "venv")  # so that the trial cannot lean on it
        if sys.platform == "darwin":
            bundle = work / "dist/Fabric Designer.app"
            do_main_job(bundle / "Contents/MacOS/fabricdesigner")
            archive = DIST / f"{name}.zip"
            run("ditto", "-c", "-k", "--keepParent", bundle, archive, cwd=work)  # keeps its links
        else:
            bundle = work / "dist/fabricdesigner"
            for file in BESIDE_THE_PROGRAM[sys.platform]:
                shutil.copy(HERE / "desktop" / file, bundle)
            shutil.copy(ROOT / "resources/icons/app.svg", bundle / "fabricdesigner.svg")
            shutil.move(bundle / "_internal/THIRD-PARTY-NOTICES.txt", bundle)
            do_main_job(bundle / "fabricdesigner")
            kind = "zip" if sys.platform == "win32" else "gztar"
            archive = Path(shutil.make_archive(str(DIST / name), kind, bundle.parent, bundle.name))
    print(f"{archive} works.")


if __name__ == "__main__":
    main()
