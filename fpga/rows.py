"""The measured blocks, gathered as the table and the picture show them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from fpga.mapping import Measurement, together
from fpga.partition import RAM, Instance

TOTAL = "total"


@dataclass(frozen=True)
class Row:
    """All the instances of a module at one place in the hierarchy, with all that is inside them."""

    module: str
    instances: int
    measurement: Measurement
    children: list["Row"]

    def amount(self, name: str) -> int:
        return round(self.measurement.amounts.get(name, 0))

    def descend(self, outer: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Row"]]:
        """This row and those under it, each after the modules that lead to it."""
        place = (*outer, self.module)
        yield place, self
        for child in self.children:
            yield from child.descend(place)


def gather(siblings: list[Instance], measured: dict[str, Measurement]) -> list[Row]:
    by_module = defaultdict(list)
    for instance in siblings:
        by_module[instance.module].append(instance)
    rows = []
    for module, instances in sorted(by_module.items()):
        inside = [measured[inner.netlist] for instance in instances for inner in instance.descend()]
        children = [child for instance in instances for child in instance.children]
        blocks = gather([child for child in children if child.module != RAM], measured)
        rows.append(Row(module, len(instances), together(inside), blocks))
    return rows


def tabulate(designs: list[Instance], measured: dict[str, Measurement]) -> Row:
    """Several designs come under a row for their total."""
    rows = [row for design in designs for row in gather([design], measured)]
    if len(rows) == 1:
        return rows[0]
    return Row(TOTAL, 1, together(row.measurement for row in rows), rows)


def figures(top: Row, amounts: list[str], delay_name: str) -> dict[str, float]:
    """A module that appears in several rows gets their sum, and the longest of their delays."""
    by_module = defaultdict(list)
    for _, row in top.descend():
        by_module[row.module].append(row.measurement)
    report: dict[str, float] = {}
    for module, measurements in by_module.items():
        whole = together(measurements)
        report |= {f"{module}_{name}": round(whole.amounts.get(name, 0)) for name in amounts}
        if whole.delay_ns:
            report[f"{module}_{delay_name}"] = round(whole.delay_ns, 2)
    return report
