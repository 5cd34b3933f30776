"""`make mesh-bench`: runs d1meshbench, and plots its report."""

import json
import math
import subprocess
from functools import partial

from sw.examples import line_plot
from verif.flow.command import build_folder, result_folder, run_command
from verif.flow.config import Config
from verif.flow.report import first_line, provenance, write_json

SWEEPS = {
    "intact": "Uniform, none dead",
    "uniform": "Uniform",
    "transpose": "Transpose",
    "hot_spot": "Hot spot",
}


def series(figures: dict[str, float], kind: str) -> list[line_plot.Points]:
    """For each sweep, its figures of this kind against the load."""
    return [
        [
            (int(name.rpartition("_")[2]) / 1000, value)
            for name, value in sorted(figures.items())
            if name.startswith(f"{sweep}_{kind}_at_")
        ]
        for sweep in SWEEPS
    ]


def plot(figures: dict[str, float]) -> str:
    latencies, accepted = series(figures, "latency"), series(figures, "accepted")
    rates = [step / 25 for step in range(26)]
    loads = line_plot.enclosing_ticks(rates, [load for points in latencies for load, _ in points])
    by_load = partial(
        line_plot.panel,
        x_title="Offered flits a cycle, for each stop",
        x_range=(loads[0], loads[-1]),
        x_ticks=loads,
    )
    panels = [
        *by_load(
            line_plot.LEFT_PANEL,
            "Mean latency, cycles",
            latencies,
            y_candidates=[digit * 10.0**power for power in range(1, 4) for digit in (1, 2, 5)],
            y_scale=math.log,
        ),
        *by_load(line_plot.RIGHT_PANEL, "Accepted flits a cycle", accepted, y_candidates=rates),
    ]
    return "\n".join(line_plot.figure(panels, list(SWEEPS.values())))


def main() -> bool:
    results = result_folder("mesh-bench")
    report, picture = results / "report.json", results / "mesh-latency.svg"
    config = Config("fpga", {"mesh_side": 32})  # As in sim/bench/mesh/narrow_config.sv.
    origin = provenance(config, verilator=first_line("verilator", "--version"))
    if subprocess.run([build_folder() / "bin/d1meshbench", "--report", report]).returncode != 0:
        return False
    write_json(results / "provenance.json", origin)
    picture.write_text(plot(json.loads(report.read_text())))
    print(f"Wrote {report} and {picture}")
    return True


if __name__ == "__main__":
    run_command(main)
