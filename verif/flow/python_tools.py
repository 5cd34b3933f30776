"""Pinned tools from PyPI, each set in a virtual environment of its own under .tools/."""

import fcntl
import subprocess
import sys
from pathlib import Path

from verif.flow.command import ROOT, FlowError, switch

TOOLS = ROOT / ".tools"


def environment(name: str) -> Path:
    """Installs .flow/requirements-<name>.txt if need be. Returns the folder of its programs."""
    requirements = ROOT / f".flow/requirements-{name}.txt"
    folder = TOOLS / name
    stamp = folder / "installed.txt"
    # A virtual environment survives neither a move nor a change of Python.
    wanted = f"{folder}\n{sys.version}\n{requirements.read_text()}"
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != wanted:
            install(requirements, folder)
            stamp.write_text(wanted)
    return folder / "bin"


def install(requirements: Path, folder: Path) -> None:
    packages = " ".join(requirements.read_text().split())
    if switch("NO_INSTALL"):
        raise FlowError(f"NO_INSTALL is set, and {folder} lacks these from PyPI: {packages}")
    print(f"Installing into {folder}: {packages}", flush=True)
    pip = [str(folder / "bin/pip"), "install", "--quiet", "--disable-pip-version-check"]
    for step in [sys.executable, "-m", "venv", "--clear", str(folder)], [*pip, *packages.split()]:
        if subprocess.run(step, stdin=subprocess.DEVNULL).returncode != 0:
            raise FlowError(f"could not install {packages}")
