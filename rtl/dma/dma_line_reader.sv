// Reads the flits of one packet from the SRAM, one a cycle. The request stays until its last flit
// is granted; lowering its valid pauses it. Data follows each grant by one cycle, and is not held.
module dma_line_reader
  import config_pkg::*;
  import mem_pkg::*;
  import noc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic    valid_i,
    output logic    ready_o,
    input  offset_t offset_i,
    input  length_t length_i,

    output logic    read_valid_o,
    input  logic    read_ready_i,
    output offset_t read_offset_o,
    input  line_t   read_data_i,

    output logic       data_valid_o,
    output logic       data_last_o,
    output flit_data_t data_o
);
  flit_count_t granted_q;
  offset_t offset;
  logic [$clog2(LineBytes)-1:0] position_q;  // Of the data in its line.
  logic last;

  // A packet stays within 4 KiB, so no carry goes further.
  assign offset        = {offset_i[23:12], offset_i[11:0] + (12'(granted_q) << LaneBits)};
  assign last          = granted_q + 1'b1 == flits_of(lane_t'(offset_i), length_i);
  assign read_valid_o  = valid_i;
  assign read_offset_o = offset & ~offset_t'(LineBytes - 1);
  assign ready_o       = read_ready_i && last;
  assign data_o        = read_data_i[8*position_q+:$bits(flit_data_t)];

  always_ff @(posedge clk_i) begin
    data_valid_o <= rst_ni && valid_i && read_ready_i;
    if (valid_i && read_ready_i) begin
      granted_q   <= last ? '0 : granted_q + 1'b1;
      data_last_o <= last;
      position_q  <= $bits(position_q)'(offset & offset_t'(LineBytes - FlitBytes));
    end
    if (!rst_ni) granted_q <= '0;
  end
endmodule
