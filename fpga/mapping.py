"""Maps the blocks of a design to a technology, each distinct netlist once."""

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from fpga import arrays, rtlil, yosys
from fpga.cache import Cache, digest
from fpga.partition import RAM, Instance
from verif.flow.command import jobs

Job = TypeVar("Job")
Result = TypeVar("Result")

MEMORY_BITS = "memory_bits"


@dataclass(frozen=True)
class Measurement:
    amounts: dict[str, float] = field(default_factory=dict)  # By their names in the report.
    delay_ns: float = 0  # Of the longest path, or 0 if none was timed.
    path: str = ""  # Where it starts and ends.


def together(parts: Iterable[Measurement]) -> Measurement:
    amounts: dict[str, float] = {}
    slowest = Measurement()
    for part in parts:
        amounts |= {name: amounts.get(name, 0) + amount for name, amount in part.amounts.items()}
        slowest = max(slowest, part, key=lambda measurement: measurement.delay_ns)
    return Measurement(amounts, slowest.delay_ns, slowest.path)


class Technology(Protocol):
    headings: dict[str, str]  # The amounts that the table shows. The first is the block's size.
    delay_name: str
    delay_heading: str
    description: str
    provenance: dict[str, str | None]  # With `commands`, all that decides a result.
    commands: list[str]  # They map module `block`.
    maps_rams: bool
    flip_flop_write_ports: int  # An array with so many or more can only be flip-flops.

    def parse(self, log: str) -> Measurement: ...


def in_parallel(work: Callable[[Job], Result], queue: Iterable[Job]) -> dict[Job, Result]:
    """After a failure, no more jobs start."""
    listed = list(queue)
    pool = ThreadPoolExecutor(jobs())
    try:
        return dict(zip(listed, pool.map(work, listed), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def run_on(folder: Path, netlist: str, commands: list[str]) -> str:
    """Runs the commands on a netlist in RTLIL or JSON, and returns the log."""
    kind = "json" if netlist.startswith("{") else "rtlil"
    (yosys.empty_folder(folder) / f"block.{kind}").write_text(netlist)
    return yosys.run(folder, "block", [f"read_{kind} block.{kind}", *commands])


@dataclass(frozen=True)
class Mapper:
    """Gives each run of Yosys a folder of its own in `folder`."""

    folder: Path
    cache: Cache
    technology: Technology

    def pieces(self, block: Instance) -> Counter[str]:
        """The netlists to map for a block, and how many of each it takes."""
        whole = Counter([block.netlist])
        if block.module == RAM:
            return whole if self.technology.maps_rams else Counter()
        if max(rtlil.memory_sizes(block.netlist), default=0) < arrays.LARGE_BITS:
            return whole
        commands = [arrays.COLLECT, "write_json arrays.json"]

        def collect() -> str:
            folder = self.folder / f"{block.module}-arrays-{digest(block.netlist)[:8]}"
            run_on(folder, block.netlist, commands)
            return (folder / "arrays.json").read_text()

        collected = self.cache.remember([commands, block.netlist], collect)
        return arrays.slice_arrays(collected, self.technology.flip_flop_write_ports) or whole

    def map(self, name: str, netlist: str) -> Measurement:
        technology = self.technology

        def synthesise() -> str:
            print(f"Synthesising {name}", flush=True)
            folder = self.folder / f"{name}-{digest(netlist)[:8]}"
            return run_on(folder, netlist, technology.commands)

        inputs = [technology.provenance, technology.commands, netlist]
        return technology.parse(self.cache.remember(inputs, synthesise))

    def measure(self, designs: Iterable[Instance]) -> dict[str, Measurement]:
        """Each block's own logic, by its netlist."""
        blocks = {block.netlist: block for design in designs for block in design.descend()}
        pieces = in_parallel(lambda netlist: self.pieces(blocks[netlist]), blocks)
        names = {piece: blocks[netlist].module for netlist in blocks for piece in pieces[netlist]}
        largest_first = sorted(names, key=len, reverse=True)
        mapped = in_parallel(lambda piece: self.map(names[piece], piece), largest_first)

        def total(block: Instance) -> Measurement:
            bits = sum(rtlil.memory_sizes(block.netlist)) if block.module == RAM else 0
            logic = (mapped[piece] for piece in pieces[block.netlist].elements())
            return together([Measurement({MEMORY_BITS: bits}), *logic])

        return {netlist: total(block) for netlist, block in blocks.items()}
