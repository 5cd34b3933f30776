"""A node that cannot be built stops both Verilator and Yosys, with the parameter's name."""

import pytest

from fpga import yosys
from verif.flow.command import FlowError
from verif.flow.config import Config, parameter_names

ILLEGAL = {
    "threads": 9,
    "issue_width": 3,  # Legal by itself, but too wide for 8-byte fetches.
    "fetch_bytes": 12,
    "icache_bytes": 3000,
    "branch_counters": 500,
    "sram_bytes": 262_145,
    "sram_banks": 3,
    "line_bytes": 24,
    "vlen": 192,
    "vector_lanes": 8,  # Legal by itself, but wider than a register.
    "vector_loaders": 3,
    "vector_slots": 6,
    "mxu_rows": 6,
    "mxu_cols": 6,
    "mxu_acc_rows": 20,
}

# The MXU stands alone, so its messages use the names of its own parameters.
IN_MESSAGES = {name: name for name in ILLEGAL} | {
    "mxu_rows": "Rows",
    "mxu_cols": "Cols",
    "mxu_acc_rows": "AccRows",
}


def test_every_parameter_has_an_illegal_value():
    assert list(ILLEGAL) == parameter_names()


@pytest.mark.parametrize("name", ILLEGAL)
def test_yosys_refuses(tmp_path, name):
    folder = yosys.stage_design(tmp_path / "work", Config("fpga", {name: ILLEGAL[name]}))
    with pytest.raises(
        FlowError, match=rf"error: \$(fatal|error) encountered: .*{IN_MESSAGES[name]}"
    ):
        yosys.run(folder, "read", [yosys.read_design()])


@pytest.mark.parametrize("name", ILLEGAL)
def test_verilator_refuses(run, tmp_path, name):
    macros = tmp_path / "config.sv"
    macros.write_text(Config("fpga", {name: ILLEGAL[name]}).macros())
    options = ["--lint-only", "-Wno-fatal", "-Werror-USERERROR", "-Werror-USERFATAL"]
    result = run("verilator", *options, "--top-module", yosys.NODE, macros, "-F", yosys.NODE_FILES)
    messages = [line for line in result.stderr.splitlines() if line.startswith("%Error-USER")]
    assert result.returncode != 0
    assert any(IN_MESSAGES[name] in message for message in messages), result.stderr[-2000:]
