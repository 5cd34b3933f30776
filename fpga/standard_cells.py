"""TECH=asic: the cells of a Liberty file, or static CMOS gates if there is none."""

import hashlib
import re
import shutil
from pathlib import Path

from fpga.mapping import MEMORY_BITS, Measurement, run_on
from verif.flow.command import FlowError

ABC_CONSTRAINTS = "set_driving_cell BUFX2\nset_load 10\n"
SYNTHESISE = "synth -flatten -top block"

NAND_GATE = """module \\block
  wire input 1 \\a
  wire input 2 \\b
  wire output 3 \\y
  cell $_NAND_ \\gate
    connect \\A \\a
    connect \\B \\b
    connect \\Y \\y
  end
end
"""


def library_commands(*, timed: bool) -> list[str]:
    return [
        SYNTHESISE,
        "dfflibmap -liberty ../cells.lib",
        "abc -liberty ../cells.lib" + (" -constr ../abc.constr" if timed else ""),
        "opt_clean",
        "select -assert-none t:$*",  # Such a cell would count as no area.
        "stat -liberty ../cells.lib",
    ]


def size_in(log: str) -> float:
    """A block that is only wires has none in its log."""
    size = re.search(
        r"(?:Chip area for module \S+|Estimated number of transistors:) +([\d.]+)", log
    )
    return float(size[1]) if size else 0


class StandardCells:
    delay_name = "block_delay_ns"
    delay_heading = "Block delay, ns"
    maps_rams = False
    flip_flop_write_ports = 1

    def __init__(self, folder: Path, liberty: Path | None) -> None:
        """Puts the library in `folder`, where the Mapper is to work."""
        self.provenance: dict[str, str | None] = {"liberty": None, "liberty_sha256": None}
        if liberty:
            self.use_library(folder, liberty)
        else:
            self.unit, self.unit_size = "estimated_transistors", 1.0
            self.description = "Yosys's estimate for static CMOS gates"
            gates = ["dfflegalize -cell $_DFF_P_ x", "abc -g cmos", "opt_clean", "stat -tech cmos"]
            self.commands = [SYNTHESISE, *gates]
        heading = "Logic, GE" if liberty else "Estimated transistors"
        self.headings = {self.unit: heading, MEMORY_BITS: "Memory bits"}

    def use_library(self, folder: Path, liberty: Path) -> None:
        cells = liberty.read_bytes()
        shutil.copyfile(liberty, folder / "cells.lib")
        (folder / "abc.constr").write_text(ABC_CONSTRAINTS)
        self.unit = "ge"
        self.unit_size = size_in(run_on(folder / "nand", NAND_GATE, library_commands(timed=False)))
        if self.unit_size == 0:
            raise FlowError(f"{liberty} gives no area for its cells")
        self.description = f"A GE is {self.unit_size:g} area units of {liberty.name}"
        sha256 = hashlib.sha256(cells).hexdigest()
        self.provenance = {"liberty": liberty.name, "liberty_sha256": sha256}
        has_buffer = re.search(rb'cell\s*\(\s*"?BUFX2"?\s*\)', cells) is not None
        self.commands = library_commands(timed=has_buffer)

    def parse(self, log: str) -> Measurement:
        """The WebAssembly build of Yosys loses what ABC prints, and with it every delay."""
        delays = re.findall(r"Delay = *([\d.]+) ps", log)
        ends = re.search(r"Start-point = \S+ \((.*)\)\. +End-point = \S+ \((.*)\)", log)
        return Measurement(
            {self.unit: size_in(log) / self.unit_size},
            delay_ns=float(delays[-1]) / 1000 if delays else 0,
            path=f"{ends[1]} -> {ends[2]}".replace("\\", "") if ends else "",
        )
