"""Cuts the design into blocks that Yosys can synthesise one by one.

Constants and unread outputs are first carried across the cuts, so a block holds only the logic that
the node uses.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fpga import yosys

RAM = "ram"


@dataclass
class Instance:
    module: str
    path: str
    netlist: str  # RTLIL of module `block`: own logic only, the same text for like instances.
    memory_bits: int = 0  # Of the RAMs that no child holds.
    children: list["Instance"] = field(default_factory=list)


def listed_blocks() -> list[str]:
    lines = Path(__file__).with_name("blocks.txt").read_text().splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def anonymous_netlist(body: str) -> str:
    """A module's RTLIL with nothing left that tells where it was instantiated."""
    body = re.sub(r"^ *attribute \\(src|hdlname) .*\n", "", body, flags=re.MULTILINE)
    numbers: dict[str, int] = {}

    def renumber(name: re.Match[str]) -> str:
        return f"${numbers.setdefault(name[0], len(numbers))}"

    # Generated names start with $, as do the types of cells, which must stay. A memory's name
    # also appears in quotes.
    body = re.sub(r'(?<!  cell )(?<=[ "])\$[^\s"]+', renumber, body)
    return f"module \\block\n{body}end\n"


def memory_bits(body: str) -> int:
    memories = re.findall(r"^  memory (?:width (\d+) )?size (\d+)", body, re.MULTILINE)
    return sum(int(width or 1) * int(rows) for width, rows in memories)


def parse_instances(rtlil: str, top: str) -> Instance:
    """Builds the tree from the instance paths in the modules' names."""
    modules = re.findall(r"^module \\(\S+)\n(.*?)^end\n", rtlil, re.MULTILINE | re.DOTALL)
    named = [
        (name.partition("$")[2] or top, name.partition("$")[0], body) for name, body in modules
    ]
    by_path: dict[str, Instance] = {}
    for path, module, body in sorted(named):
        outer = path.rpartition(".")[0]
        while outer and outer not in by_path:
            outer = outer.rpartition(".")[0]
        if module == RAM and outer:
            by_path[outer].memory_bits += memory_bits(body)
            continue
        by_path[path] = Instance(module, path, anonymous_netlist(body))
        if outer:
            by_path[outer].children.append(by_path[path])
    return by_path[top]


def partition(folder: Path, top: str, blocks: Iterable[str]) -> Instance:
    """Cuts the design staged in `folder` at each instance of `blocks`, and takes the RAMs out."""
    kept = [f"{module}$*" for module in [*blocks, RAM]]
    logic = f"* {RAM}$* %d"
    yosys.run(
        folder,
        "partition",
        [
            yosys.read_design(top, hierarchy=True),
            yosys.drop_trace_ports(top),
            f"setattr -mod -set keep_hierarchy 1 {' '.join(kept)}",
            "flatten -noscopeinfo",
            f"opt -hier -nodffe -nosdff {logic}",
            f"hierarchy -top {top}",
            "opt_clean -purge",
            f"expose -evert {' '.join(f't:{pattern}' for pattern in kept)}",
            "write_rtlil blocks.il",
        ],
    )
    return parse_instances((folder / "blocks.il").read_text(), top)
