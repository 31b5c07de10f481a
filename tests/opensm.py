"""The real subnet manager and diagnostics, on a simulated fabric that needs no hardware."""

import os
import re
import shutil
import subprocess
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

_TOOLS = ("ibsim", "ibsim-run", "opensm", "ibnetdiscover")
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])

needs_simulator = pytest.mark.skipif(
    not all(shutil.which(tool, path=_PATH) for tool in _TOOLS),
    reason="needs Debian's ibsim-utils, opensm, infiniband-diags and libumad2sim0",
)


@contextmanager
def simulated(fabric_text, folder):
    """Yield a function that runs a tool against the fabric, on a local socket of its own."""
    (folder / "fabric.net").write_text(fabric_text)
    socket = f"fabric{uuid.uuid4().hex[:12]}"
    environment = {key: value for key, value in os.environ.items() if not key.startswith("IBSIM")}
    environment |= {
        "PATH": _PATH,
        "IBSIM_SOCKNAME": socket,
        "OSM_CACHE_DIR": str(folder),
        "OSM_TMP_DIR": str(folder),
    }
    options = {"cwd": folder, "env": environment, "stdin": subprocess.DEVNULL}

    def run(*command):
        # Without ibsim-run, a tool would act on any real adapter in the machine.
        done = subprocess.run(
            ["ibsim-run", *command],
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            **options,
        )
        return done.stdout

    sizes = ["-N", "6000", "-S", "500", "-P", "40000"]
    with (folder / "sim.log").open("w") as log:
        simulator = subprocess.Popen(
            ["ibsim", "-s", "-n", *sizes, "fabric.net"], stdout=log, stderr=log, **options
        )
    try:
        deadline = time.monotonic() + 120
        while f"@{socket}:ctl" not in Path("/proc/net/unix").read_text():
            assert simulator.poll() is None and time.monotonic() < deadline, (
                folder / "sim.log"
            ).read_text()[-2000:]
            time.sleep(0.05)
        yield run
    finally:
        simulator.kill()
        simulator.wait()


def ftree_verdict(fabric_text, folder):
    """Whether ftree routed the fabric, and the adapters and switches that it then counted."""
    with simulated(fabric_text, folder) as run:
        run(
            "opensm",
            "-o",
            "-R",
            "ftree",
            "-f",
            str(folder / "osm.log"),
            "--dump_files_dir",
            str(folder),
        )
    log = (folder / "osm.log").read_text()
    assert "tables configured on all switches" in log, log[-2000:]
    counts = re.search(r"Fabric has (\d+) CAs.* (\d+) switches", log)
    return "ftree tables configured on all switches" in log, counts and tuple(
        map(int, counts.groups())
    )
