"""`make luts`: what one module takes of an ECP5 when it is synthesised in one piece."""

from pathlib import Path

from fpga import ecp5, yosys
from verif.flow.command import result_folder, run_command
from verif.flow.config import selected_config
from verif.flow.report import print_table, provenance, write_json


def count_cells(folder: Path, top: str) -> dict[str, int]:
    commands = [yosys.read_design(top), yosys.drop_trace_ports(top), *ecp5.synthesis(top)]
    return ecp5.cell_counts(yosys.run(folder, "luts", commands))


def main() -> bool:
    config, top = selected_config(), yosys.selected_top() or yosys.NODE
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
