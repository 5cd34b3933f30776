// Steps through the tiles of C, each up to AccRows by Cols: left to right, then down. Every unit of
// the engine has its own, and so keeps its own pace. M and N are not 0, and stay until the end.
module mxu_tile_walker
  import mxu_pkg::*;
#(
    parameter int unsigned Cols    = 16,
    parameter int unsigned AccRows = 64
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     start_i,
    input  extent_t                  m_i,
    input  extent_t                  n_i,
    output logic                     valid_o,
    input  logic                     next_i,
    output logic [$clog2(AccRows):0] rows_o,
    output logic [$clog2(Cols):0]    cols_o,
    output logic                     rightmost_o,
    output logic                     last_o
);
  extent_t rows_left_q, cols_left_q;

  assign rows_o      = $bits(rows_o)'(at_most(rows_left_q, extent_t'(AccRows)));
  assign cols_o      = $bits(cols_o)'(at_most(cols_left_q, extent_t'(Cols)));
  assign rightmost_o = cols_left_q <= extent_t'(Cols);
  assign last_o      = rightmost_o && rows_left_q <= extent_t'(AccRows);

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      valid_o     <= 1'b1;
      rows_left_q <= m_i;
      cols_left_q <= n_i;
    end else if (next_i) begin
      valid_o     <= !last_o;
      cols_left_q <= rightmost_o ? n_i : cols_left_q - extent_t'(Cols);
      if (rightmost_o) rows_left_q <= rows_left_q - extent_t'(AccRows);
    end
    if (!rst_ni) valid_o <= 1'b0;
  end
endmodule
