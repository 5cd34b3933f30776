"""The Yosys flows, on small designs whose answers are known."""

import pytest

from fpga import area, block_ram, luts, yosys
from fpga.elaborate import SOUNDNESS_CHECKS
from fpga.mapping import Mapper
from fpga.partition import partition
from verif.flow.command import FlowError
from verif.flow.config import Config

LIBERTY = """library(tiny) {
  cell(INV) { area: 2; pin(A) { direction: input; } pin(Y) { direction: output; function: "!A"; } }
  cell(BUF) { area: 3; pin(A) { direction: input; } pin(Y) { direction: output; function: "A"; } }
  cell(NAND) { area: 4; pin(A) { direction: input; } pin(B) { direction: input; }
    pin(Y) { direction: output; function: "!(A*B)"; } }
  cell(NOR) { area: 5; pin(A) { direction: input; } pin(B) { direction: input; }
    pin(Y) { direction: output; function: "!(A+B)"; } }
  cell(DFF) { area: 20; ff(IQ, IQN) { clocked_on: "C"; next_state: "D"; }
    pin(C) { direction: input; clock: true; } pin(D) { direction: input; }
    pin(Q) { direction: output; function: "IQ"; } }
}
"""

# Each lane is eight NANDs and eight flip-flops, and a multiplier that only the trace port reads.
LANES = """
module lane (input logic clk_i, input logic [7:0] a_i, b_i, output logic [7:0] y_o, record_o);
  always_ff @(posedge clk_i) y_o <= ~(a_i & b_i);
  always_ff @(posedge clk_i) record_o <= a_i * b_i;
endmodule
module d1_node (input logic clk_i, write_i, input logic [2:0][7:0] a_i, b_i,
                output logic [2:0][7:0] y_o, lane_trace_o, output logic [23:0] data_o);
  for (genvar i = 0; i < 3; i++) begin : g_lane
    lane u_lane (.clk_i, .a_i(a_i[i]), .b_i(b_i[i]), .y_o(y_o[i]), .record_o(lane_trace_o[i]));
  end
  ram #(.Rows(1024), .Lanes(2), .LaneBits(12)) u_ram (
      .clk_i, .read_i(1'b1), .read_row_i(a_i), .read_data_o(data_o),
      .write_i({2{write_i}}), .write_row_i(b_i), .write_data_i(a_i));
endmodule
"""

RAM = """
module ram #(parameter int Rows = 1, Lanes = 1, LaneBits = 1) (
    input logic clk_i, read_i, input logic [1:0] write_i, input logic [9:0] read_row_i, write_row_i,
    input logic [7:0] write_data_i, output logic [7:0] read_data_o);
  (* no_rw_check *) logic [7:0] cells[Rows];
  always_ff @(posedge clk_i) if (write_i[0]) cells[write_row_i] <= write_data_i;
  READ read_data_o <= cells[read_row_i];
endmodule
"""

# A case statement this size becomes a ROM, whose generated name is also quoted in its ports.
TABLE = """
module d1_node (input logic [3:0] a_i, output logic [7:0] y_o);
  always_comb case (a_i) CASES endcase
endmodule
""".replace("CASES", " ".join(f"4'd{i}: y_o = 8'd{i * i * 7 % 256};" for i in range(16)))


@pytest.fixture
def stage(tmp_path):
    def stage_text(text):
        folder = yosys.stage_design(tmp_path / "work", Config("d1"))
        (folder / yosys.DESIGN_FILES).write_text("../common/ram.sv\nsmall.sv\n")
        (folder / "rtl/top/small.sv").write_text(text)
        return folder

    return stage_text


def measure(folder, liberty, blocks=()):
    mapper = Mapper(folder, folder.parent / "cache", liberty)
    design = partition(folder, yosys.NODE, blocks)
    return mapper, list(area.tabulate([design], area.measure_blocks(design, mapper)))


def test_area_leaves_out_trace_logic_and_rams_and_maps_a_repeated_block_once(
    stage, tmp_path, capsys
):
    liberty = tmp_path / "tiny cells.lib"
    liberty.write_text(LIBERTY)
    folder = stage(LANES)
    mapper, rows = measure(folder, liberty, ["lane"])
    assert area.figures(rows, "ge", mapper.nand_area()) == {
        "d1_node_ge": 3 * 8 * (1 + 5),
        "d1_node_memory_bits": 1024 * 24,
        "lane_ge": 3 * 8 * (1 + 5),
        "lane_memory_bits": 0,
    }
    assert capsys.readouterr().out.count("Synthesising lane") == 1

    assert measure(folder, liberty, ["lane"])[1] == rows
    assert "Synthesising" not in capsys.readouterr().out
    liberty.write_text(LIBERTY.replace("area: 20", "area: 24"))
    assert measure(folder, liberty, ["lane"])[1][0].size == 3 * 8 * (4 + 24)


def test_without_a_library_the_estimate_is_in_transistors(stage):
    _, rows = measure(stage(LANES), None)
    assert rows[0].size == 3 * 8 * (4 + 16)


def test_a_block_may_hold_a_table(stage):
    _, rows = measure(stage(TABLE), None)
    assert rows[0].size > 0
    assert rows[0].memory_bits == 0


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("always_latch if (a_i) y_o = b_i;", "latch"),
        ("always @* if (a_i) y_o = b_i;", "latch"),
        ("logic z; assign z = y_o ^ a_i; assign y_o = z & b_i;", "logic loop"),
    ],
)
def test_elaboration_finds_what_is_unsound(stage, body, finding):
    folder = stage(f"module d1_node (input logic a_i, b_i, output logic y_o); {body} endmodule")
    with pytest.raises(FlowError, match=finding):
        yosys.run(folder, "elaborate", [yosys.read_design(), *SOUNDNESS_CHECKS])


@pytest.mark.parametrize(
    ("read", "block_rams"), [("always_ff @(posedge clk_i)", 1), ("always @*", 0)]
)
def test_block_ram_check_tells_block_ram_from_lut_ram(stage, read, block_rams):
    folder = stage(LANES)
    (folder / "rtl/common/ram.sv").write_text(RAM.replace("READ", read))
    mapped = block_ram.map_memories(folder)
    assert mapped["u_ram"][block_ram.BLOCK_RAM] == block_rams
    assert bool(block_ram.complaints(mapped)) == (block_rams == 0)


def test_lut_sites_leave_out_trace_logic_and_block_ram(stage):
    counts = luts.count_cells(stage(LANES), yosys.NODE)
    assert counts["lut_sites"] == counts["flip_flops"] == 3 * 8
    assert (counts["block_rams"], counts["multipliers"]) == (2, 0)
