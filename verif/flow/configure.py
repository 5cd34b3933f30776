"""Brings the CMake build folder in line with CONFIG, PARAMS and WAVES."""

import re
import subprocess

from verif.flow.command import ROOT, FlowError, build_folder, jobs, run_command, switch
from verif.flow.config import selected_config


def main() -> bool:
    config = selected_config()
    build = build_folder()
    jobs()
    if re.search(r"\s", f"{ROOT}{build}"):
        raise FlowError("Verilator cannot build where the source or build path has a space in it")
    options = [
        f"D1_CONFIG:STRING={config.name}",
        f"D1_PARAMS:STRING={config.params()}",
        f"D1_WAVES:BOOL={'ON' if switch('WAVES') else 'OFF'}",
    ]
    cache = build / "CMakeCache.txt"
    configured = cache.exists() and (build / "build.ninja").exists()
    if configured and set(options) <= set(cache.read_text().splitlines()):
        return True
    (build / "build.ninja").unlink(missing_ok=True)  # So that a failure here is tried again.
    command = ["cmake", "-S", str(ROOT), "-B", str(build), "-G", "Ninja", "--log-level=WARNING"]
    return subprocess.run([*command, *(f"-D{option}" for option in options)]).returncode == 0


if __name__ == "__main__":
    run_command(main)
