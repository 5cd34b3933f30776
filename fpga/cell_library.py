"""The Liberty file that `make synth` maps to: LIBERTY, else osu018, else none."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from verif.flow.command import ROOT, FlowError, switch, variable
from verif.flow.python_tools import TOOLS

OSU018_PACKAGE = "qflow-tech-osu018"
OSU018_FILE = Path("usr/share/qflow/tech/osu018/osu018_stdcells.lib")


def unpack_osu018(destination: Path) -> bool:
    """Takes the one file from the package, which if installed would bring an old Yosys along."""
    if switch("NO_INSTALL") or not shutil.which("apt-get"):
        return False
    TOOLS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TOOLS) as name:
        folder = Path(name)
        download = ["apt-get", "download", OSU018_PACKAGE]
        if subprocess.run(download, cwd=folder, capture_output=True).returncode != 0:
            return False
        subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
        (folder / OSU018_FILE).replace(destination)
    return True


def find_liberty() -> Path | None:
    chosen = variable("LIBERTY")
    if chosen == "none":
        return None
    if chosen:
        path = ROOT / Path(chosen).expanduser()
        if not path.is_file():
            raise FlowError(f"LIBERTY={chosen}: no such file")
        return path
    installed = "/" / OSU018_FILE
    if installed.exists():
        return installed
    unpacked = TOOLS / OSU018_FILE.name
    if unpacked.exists() or unpack_osu018(unpacked):
        return unpacked
    print(f"No LIBERTY is given and {OSU018_PACKAGE} is not to be had, so these are estimates.")
    return None
