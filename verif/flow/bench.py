"""`make bench`: runs d1bench, and records what it measured beside its report."""

import subprocess

from verif.flow.command import build_folder, result_folder, run_command
from verif.flow.config import selected_config
from verif.flow.report import first_line, provenance, write_json


def main() -> bool:
    config = selected_config()
    results = result_folder("bench")
    report = results / "report.json"
    origin = provenance(config, verilator=first_line("verilator", "--version"))
    d1bench = build_folder() / "bin/d1bench"
    if subprocess.run([d1bench, "--config", config.name, "--report", report]).returncode != 0:
        return False
    write_json(results / "provenance.json", origin)
    print(f"Wrote {report}")
    return True


if __name__ == "__main__":
    run_command(main)
