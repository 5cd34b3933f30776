"""clang-tidy on one file, skipped if the same input has passed before."""

import hashlib
import json
import shlex
import subprocess
from pathlib import Path

from verif.flow.command import ROOT, build_folder

CLANG_TIDY = "clang-tidy-19"


def without_files(arguments: list[str], source: Path) -> list[str]:
    """A compiler's command line, less the source and the object file."""
    output = arguments.index("-o")
    rest = arguments[:output] + arguments[output + 2 :]
    return [argument for argument in rest if argument not in ("-c", str(source))]


def host_commands() -> dict[Path, list[str]]:
    """The compiler and its options for each file that CMake builds."""
    entries = json.loads((build_folder() / "compile_commands.json").read_text())
    return {
        Path(entry["file"]): without_files(shlex.split(entry["command"]), Path(entry["file"]))
        for entry in entries
    }


def tidy(source: Path, compiler: list[str]) -> str:
    """Returns the findings, or nothing if there are none."""
    # Comments and macro definitions stay in, since they decide findings too.
    expanded = subprocess.run([*compiler, "-E", "-C", "-dD", source], capture_output=True)
    if expanded.returncode != 0:
        return expanded.stderr.decode(errors="replace")
    settings = subprocess.check_output([CLANG_TIDY, "--dump-config", source, "--"])
    key = hashlib.sha256(expanded.stdout + source.read_bytes() + settings + repr(compiler).encode())
    passed = build_folder() / "tidy-cache" / key.hexdigest()
    if passed.exists():
        return ""

    own_headers = f"--header-filter=^{ROOT}/(verif|sim|sw)/"
    command = [CLANG_TIDY, "--quiet", own_headers, str(source), "--", *compiler[1:]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"{CLANG_TIDY} crashed on {source}"
    passed.parent.mkdir(exist_ok=True)
    passed.touch()
    return ""
