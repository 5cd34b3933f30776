"""`make synth`: the area of each block, with the RAMs counted apart in bits."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from fpga import yosys
from fpga.cell_library import find_liberty
from fpga.mapping import Mapper, Measurement
from fpga.partition import Instance, listed_blocks, partition
from verif.flow.command import build_folder, jobs, result_folder, run_command
from verif.flow.config import selected_config
from verif.flow.report import print_table, provenance, write_json

Measurements = dict[str, Measurement]  # By netlist.


@dataclass(frozen=True)
class Row:
    """All the instances of a module at one place in the hierarchy, with all that is inside them."""

    module: str
    depth: int
    instances: int
    size: float
    memory_bits: int
    delay_ns: float | None  # The longest path that stays inside one block.


def descend(instance: Instance) -> Iterator[Instance]:
    yield instance
    for child in instance.children:
        yield from descend(child)


def measure_blocks(top: Instance, mapper: Mapper) -> Measurements:
    """Synthesises each distinct netlist once, the largest first."""
    names = {instance.netlist: instance.module for instance in descend(top)}
    netlists = sorted(names, key=len, reverse=True)
    pool = ThreadPoolExecutor(jobs())
    try:
        results = pool.map(lambda netlist: mapper.measure(names[netlist], netlist), netlists)
        return dict(zip(netlists, results, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def tabulate(siblings: list[Instance], measured: Measurements, depth: int = 0) -> Iterator[Row]:
    by_module = defaultdict(list)
    for instance in siblings:
        by_module[instance.module].append(instance)
    for module, instances in sorted(by_module.items()):
        inside = [inner for instance in instances for inner in descend(instance)]
        results = [measured[inner.netlist] for inner in inside]
        yield Row(
            module,
            depth,
            instances=len(instances),
            size=sum(result.size for result in results),
            memory_bits=sum(inner.memory_bits for inner in inside),
            delay_ns=max((result.delay_ns for result in results if result.delay_ns), default=None),
        )
        children = [child for instance in instances for child in instance.children]
        yield from tabulate(children, measured, depth + 1)


def figures(rows: list[Row], unit: str, unit_size: float) -> dict[str, float]:
    """A module that appears in several rows gets their sum, and the longest of their delays."""
    sums: Counter[str] = Counter()
    delays: dict[str, float] = {}
    for row in rows:
        sums[f"{row.module}_{unit}"] += round(row.size / unit_size)
        sums[f"{row.module}_memory_bits"] += row.memory_bits
        if row.delay_ns:
            name = f"{row.module}_block_delay_ns"
            delays[name] = max(delays.get(name, 0), round(row.delay_ns, 2))
    return {**sums, **delays}


def print_rows(rows: list[Row], heading: str, unit_size: float) -> None:
    table = [["Block", "Instances", heading, "Memory bits", "Block delay, ns"]]
    for row in rows:
        name = "  " * row.depth + row.module
        size = f"{row.size / unit_size:,.0f}"
        delay = f"{row.delay_ns:.1f}" if row.delay_ns else ""
        table.append([name, str(row.instances), size, f"{row.memory_bits:,}", delay])
    print_table(table)


def longest_paths(design: Instance, measured: Measurements) -> str:
    """A line for each distinct block, the slowest first."""
    blocks = {instance.netlist: instance.path for instance in descend(design)}
    timed = [
        (measured[text].delay_ns or 0, path, measured[text].path) for text, path in blocks.items()
    ]
    lines = sorted(timed, reverse=True)
    return "".join(f"{delay:5.1f} ns  {block}: {ends}\n" for delay, block, ends in lines if delay)


def main() -> bool:
    config = selected_config()
    top = yosys.selected_top()
    liberty = find_liberty()
    results = result_folder("synth")
    folder = yosys.stage_design(results / "work", config)
    mapper = Mapper(folder, build_folder() / "synth-cache", liberty)
    unit_size = mapper.nand_area() if liberty else 1
    origin = provenance(
        config,
        top=top,
        yosys=yosys.version(),
        liberty=liberty.name if liberty else None,
        liberty_sha256=mapper.liberty_sha256,
    )

    print(f"Reading {top} as {config}", flush=True)
    design = partition(folder, top, listed_blocks())
    measured = measure_blocks(design, mapper)
    rows = list(tabulate([design], measured))

    print_rows(rows, "Logic, GE" if liberty else "Estimated transistors", unit_size)
    if liberty:
        print(f"A GE is {unit_size:g} area units of {liberty.name}.")
    unit = "ge" if liberty else "estimated_transistors"
    (results / "paths.txt").write_text(longest_paths(design, measured))
    write_json(results / "report.json", figures(rows, unit, unit_size))
    write_json(results / "provenance.json", origin)
    print(f"Wrote {results / 'report.json'}")
    return True


if __name__ == "__main__":
    run_command(main)
