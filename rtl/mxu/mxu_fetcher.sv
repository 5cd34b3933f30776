// Reads runs of 1 to LineBytes bytes, at any offset, through one read port: one a cycle, or one in
// two cycles if it straddles two lines. A run comes out two cycles after its last grant, in order,
// and cannot be stalled. Each byte keeps its position within a line, so a run that straddles wraps
// around; the other bytes are arbitrary. `in_ready_o` depends on `read_ready_i`.
module mxu_fetcher
  import mxu_pkg::*;
#(
    parameter  int unsigned LineBytes = 64,
    parameter  type         tag_t     = logic,
    localparam int unsigned PlaceBits = $clog2(LineBytes)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   in_valid_i,
    output logic                   in_ready_o,
    input  offset_t                in_offset_i,
    input  logic [PlaceBits:0]     in_bytes_i,
    input  tag_t                   in_tag_i,
    output logic                   read_valid_o,
    input  logic                   read_ready_i,
    output offset_t                read_offset_o,
    input  logic [8*LineBytes-1:0] read_data_i,
    output logic                   out_valid_o,
    output logic [8*LineBytes-1:0] out_data_o,
    output logic [PlaceBits-1:0]   out_place_o,   // Of the run's first byte.
    output tag_t                   out_tag_o
);
  typedef struct packed {
    logic [PlaceBits-1:0] place;
    logic                 is_second;  // Of the run's two lines.
    logic                 is_last;
    tag_t                 tag;
  } read_t;

  read_t asking_q, arriving_q;
  logic granted, arriving_valid_q;

  assign granted    = read_valid_o && read_ready_i;
  assign in_ready_o = !read_valid_o || read_ready_i && asking_q.is_last;

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      read_offset_o <= in_offset_i & ~offset_t'(LineBytes - 1);
      asking_q <= '{
          place: in_offset_i[PlaceBits-1:0],
          is_second: 1'b0,
          is_last: 32'(in_offset_i[PlaceBits-1:0]) + 32'(in_bytes_i) <= LineBytes,
          tag: in_tag_i
      };
    end else if (granted) begin
      read_offset_o      <= read_offset_o + offset_t'(LineBytes);
      asking_q.is_second <= 1'b1;
      asking_q.is_last   <= 1'b1;
    end
    arriving_q       <= asking_q;
    read_valid_o     <= rst_ni && (in_valid_i || !in_ready_o);
    arriving_valid_q <= rst_ni && granted;
    out_valid_o      <= rst_ni && arriving_valid_q && arriving_q.is_last;
  end

  always_ff @(posedge clk_i) begin : merge
    logic [8*LineBytes-1:0] keep;

    if (arriving_valid_q) begin
      keep = arriving_q.is_second ? {8 * LineBytes{1'b1}} << {arriving_q.place, 3'b0} : '0;
      out_data_o  <= out_data_o & keep | read_data_i & ~keep;
      out_place_o <= arriving_q.place;
      out_tag_o   <= arriving_q.tag;
    end
  end
endmodule
