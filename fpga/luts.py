"""`make luts`: what one module takes of an ECP5."""

import json
from pathlib import Path

from fpga import yosys
from fpga.block_ram import BLOCK_RAM, LUT_RAM
from verif.flow.command import result_folder, run_command
from verif.flow.config import selected_config
from verif.flow.report import print_table, provenance, write_json

CELLS = {
    "lut4s": "LUT4",
    "carry_cells": "CCU2C",
    "lut_rams": LUT_RAM,
    "flip_flops": "TRELLIS_FF",
    "multipliers": "MULT18X18D",
    "block_rams": BLOCK_RAM,
}
# A LUT RAM keeps its bits in four LUTs, and its write port takes the place of two more.
LUT_SITES = {"lut4s": 1, "carry_cells": 2, "lut_rams": 6}


def count_cells(folder: Path, top: str) -> dict[str, int]:
    yosys.run(
        folder,
        "luts",
        [
            yosys.read_design(top),
            yosys.drop_trace_ports(top),
            f"synth_ecp5 -nowidelut -top {top} -run :check",
            "tee -o cells.json stat -json",
        ],
    )
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    counts = {name: cells.get(cell, 0) for name, cell in CELLS.items()}
    return {"lut_sites": sum(counts[name] * sites for name, sites in LUT_SITES.items()), **counts}


def main() -> bool:
    config, top = selected_config(), yosys.selected_top()
    results = result_folder("luts")
    origin = provenance(config, top=top, yosys=yosys.version())
    counts = count_cells(yosys.stage_design(results / "work", config), top)
    figures = {f"{top}_{name}": count for name, count in counts.items()}
    print_table([[name, f"{count:,}"] for name, count in figures.items()])
    write_json(results / "report.json", figures)
    write_json(results / "provenance.json", origin)
    return True


if __name__ == "__main__":
    run_command(main)
