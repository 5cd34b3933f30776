"""CONFIG and PARAMS, checked against rtl/common/config_pkg.sv."""

import re
from dataclasses import dataclass, field

from verif.flow.command import ROOT, FlowError, variable

PACKAGE = ROOT / "rtl/common/config_pkg.sv"


def config_names() -> list[str]:
    return [name.lower() for name in re.findall(r"config_t Config(\w+) =", PACKAGE.read_text())]


def parameter_names() -> list[str]:
    fields = PACKAGE.read_text().partition("} config_t;")[0]
    return re.findall(r"^\s*int unsigned\s+(\w+);", fields, re.MULTILINE)


@dataclass(frozen=True)
class Config:
    name: str
    overrides: dict[str, int] = field(default_factory=dict)

    def params(self) -> str:
        """The overrides as PARAMS spells them."""
        return " ".join(f"{name}={value}" for name, value in sorted(self.overrides.items()))

    def macros(self) -> str:
        """SystemVerilog that selects this configuration when it is read before config_pkg."""
        body = " ".join(f"cfg.{name} = {value};" for name, value in self.overrides.items())
        return f"`define D1_CONFIG Config{self.name.capitalize()}\n`define D1_OVERRIDES {body}\n"

    def __str__(self) -> str:
        return f"{self.name} {self.params()}".strip()


def parse_config(name: str, params: str) -> Config:
    if name not in config_names():
        raise FlowError(f"CONFIG={name}: expected one of {', '.join(config_names())}")
    overrides: dict[str, int] = {}
    for assignment in params.split():
        parameter, _, value = assignment.partition("=")
        if parameter not in parameter_names():
            known = ", ".join(parameter_names())
            raise FlowError(f"PARAMS: there is no parameter '{parameter}'; there are {known}")
        if parameter in overrides:
            raise FlowError(f"PARAMS: '{parameter}' is given twice")
        if not re.fullmatch(r"0|[1-9][0-9]{0,9}|0x[0-9a-fA-F]+", value) or int(value, 0) >= 2**31:
            raise FlowError(f"PARAMS: '{assignment}' needs a decimal or 0x number below 2^31")
        overrides[parameter] = int(value, 0)
    return Config(name, overrides)


def selected_config() -> Config:
    return parse_config(variable("CONFIG", "d1"), variable("PARAMS"))
