"""Maps one block to gates and measures it, remembering the result."""

import hashlib
import json
import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from fpga import yosys
from verif.flow.command import FlowError
from verif.flow.report import write_json

ABC_CONSTRAINTS = "set_driving_cell BUFX2\nset_load 10\n"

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


@dataclass(frozen=True)
class Measurement:
    size: float  # Area in the library's unit, or transistors if there is no library.
    delay_ns: float | None
    path: str  # Where the longest path starts and ends.


class Mapper:
    """Works in `folder`, and keeps results in `cache` under a hash of all that decides them."""

    def __init__(self, folder: Path, cache: Path, liberty: Path | None) -> None:
        self.folder = folder
        self.cache = cache
        self.liberty = liberty
        cache.mkdir(parents=True, exist_ok=True)
        cells = liberty.read_bytes() if liberty else b""
        self.liberty_sha256 = hashlib.sha256(cells).hexdigest() if liberty else None
        self.timed = re.search(rb'cell\s*\(\s*"?BUFX2"?\s*\)', cells) is not None
        if liberty:
            shutil.copyfile(liberty, folder / "cells.lib")
            (folder / "abc.constr").write_text(ABC_CONSTRAINTS)

    def commands(self, *, timed: bool) -> list[str]:
        if not self.liberty:
            gates = ["dfflegalize -cell $_DFF_P_ x", "abc -g cmos", "opt_clean", "stat -tech cmos"]
        else:
            gates = [
                "dfflibmap -liberty ../cells.lib",
                "abc -liberty ../cells.lib" + (" -constr ../abc.constr" if timed else ""),
                "opt_clean",
                "select -assert-none t:$*",  # Such a cell would count as no area.
                "stat -liberty ../cells.lib",
            ]
        return ["synth -flatten -top block", *gates]

    def measure(self, name: str, netlist: str) -> Measurement:
        return self.run(name, netlist, self.commands(timed=self.timed))

    def nand_area(self) -> float:
        """The gate equivalent: the area of the cell that a lone two-input NAND maps to."""
        area = self.run("nand", NAND_GATE, self.commands(timed=False)).size
        if area == 0:
            raise FlowError(f"{self.liberty} gives no area for its cells")
        return area

    def run(self, name: str, netlist: str, commands: list[str]) -> Measurement:
        inputs = [Path(__file__).read_text(), yosys.version(), self.liberty_sha256, netlist]
        key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
        entry = self.cache / f"{key}.json"
        if entry.exists():
            return Measurement(**json.loads(entry.read_text()))
        print(f"Synthesising {name}", flush=True)
        folder = yosys.empty_folder(self.folder / f"{name}-{key[:8]}")
        (folder / "block.il").write_text(netlist)
        log = yosys.run(folder, "block", ["read_rtlil block.il", *commands])
        measurement = parse_log(log)
        write_json(entry, asdict(measurement))
        return measurement


def parse_log(log: str) -> Measurement:
    """A block that is only wires has neither an area nor a delay in its log. The WebAssembly build
    of Yosys loses what ABC prints, and with it every delay."""
    size = re.search(
        r"(?:Chip area for module \S+|Estimated number of transistors:) +([\d.]+)", log
    )
    delays = re.findall(r"Delay = *([\d.]+) ps", log)
    ends = re.search(r"Start-point = \S+ \((.*)\)\. +End-point = \S+ \((.*)\)", log)
    return Measurement(
        size=float(size[1]) if size else 0,
        delay_ns=float(delays[-1]) / 1000 if delays else None,
        path=f"{ends[1]} -> {ends[2]}".replace("\\", "") if ends else "",
    )
