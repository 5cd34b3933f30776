"""The files that a flow leaves: report.json, and provenance.json that says what was measured."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from verif.flow.command import ROOT
from verif.flow.config import Config


def first_line(*command: str) -> str:
    """What a command prints first, such as its version; empty if it is absent or fails."""
    try:
        result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    except FileNotFoundError:
        return ""
    return result.stdout.partition("\n")[0] if result.returncode == 0 else ""


def write_json(path: Path, content: Mapping[str, object]) -> None:
    """The file appears whole, or the old one stays."""
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content, indent=2) + "\n")
    partial.replace(path)


def provenance(config: Config, **tools: str | None) -> dict[str, object]:
    return {
        "commit": first_line("git", "rev-parse", "HEAD") or None,
        "uncommitted_changes": bool(first_line("git", "status", "--porcelain", "-uno")),
        "config": config.name,
        "params": config.overrides,
        **tools,
    }


def write_provenance(folder: Path, config: Config, **tools: str | None) -> None:
    write_json(folder / "provenance.json", provenance(config, **tools))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is set to the left and the others, being numbers, to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers in rows:
        cells = (cell.rjust(width) for cell, width in zip(numbers, widths[1:], strict=True))
        print("  ".join([name.ljust(widths[0]), *cells]).rstrip())
