// Steps through C in the order in which the array makes it: by tiles, each row by row, each row in
// chunks of up to Lanes elements.
module mxu_chunk_walker
  import mxu_pkg::*;
#(
    parameter  int unsigned Cols      = 16,
    parameter  int unsigned AccRows   = 64,
    parameter  int unsigned Lanes     = 16,
    localparam int unsigned ChunkBits = Cols > Lanes ? $clog2(Cols / Lanes) : 1
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  command_t               command_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                   valid_o,
    input  logic                   next_i,
    output logic [ChunkBits-1:0]   chunk_o,          // Its number in the tile's row.
    output logic [$clog2(Lanes):0] count_o,
    output offset_t                offset_o,         // Of its first element in C,
    output offset_t                bias_offset_o,    // of that element's bias,
    output logic [31:0]            index_o,          // and the element's index for rounding.
    output logic                   in_first_row_o,
    output logic                   ends_row_o,
    output logic                   ends_tile_o,
    output logic                   ends_command_o
);
  // Where a row of C starts.
  typedef struct packed {
    offset_t     offset;
    logic [31:0] index;
  } origin_t;

  logic [$clog2(AccRows):0] rows, row_q;
  logic [$clog2(Cols):0] cols, cols_left;
  logic rightmost, last_tile;
  origin_t origin_q, top_origin_q;
  extent_t tile_column_q, column;

  mxu_tile_walker #(.Cols(Cols), .AccRows(AccRows)) u_tiles (
      .clk_i,
      .rst_ni,
      .start_i,
      .m_i        (command_i.m),
      .n_i        (command_i.n),
      .valid_o,
      .next_i     (next_i && ends_tile_o),
      .rows_o     (rows),
      .cols_o     (cols),
      .rightmost_o(rightmost),
      .last_o     (last_tile)
  );

  assign column         = tile_column_q | extent_t'(chunk_o * Lanes);
  assign cols_left      = cols - $bits(cols)'(chunk_o * Lanes);
  assign ends_row_o     = cols_left <= $bits(cols)'(Lanes);
  assign ends_tile_o    = ends_row_o && row_q + 1'b1 == rows;
  assign ends_command_o = ends_tile_o && last_tile;
  assign in_first_row_o = row_q == '0;
  assign count_o        = ends_row_o ? $bits(count_o)'(cols_left) : $bits(count_o)'(Lanes);
  assign offset_o       = origin_q.offset + (column << size_of(command_i.c.element));
  assign bias_offset_o  = command_i.bias_offset + (column << size_of(ElementFp32));
  assign index_o        = origin_q.index + 32'(column);

  always_ff @(posedge clk_i) begin : advance
    origin_t below;

    if (start_i) begin
      origin_q      <= '{offset: command_i.c.offset, index: command_i.randomness.first_index};
      top_origin_q  <= '{offset: command_i.c.offset, index: command_i.randomness.first_index};
      tile_column_q <= '0;
      row_q         <= '0;
      chunk_o       <= '0;
    end else if (next_i) begin
      below.offset = origin_q.offset + command_i.c.stride;
      below.index  = origin_q.index + command_i.randomness.index_stride;
      chunk_o <= ends_row_o ? '0 : chunk_o + 1'b1;
      if (ends_tile_o) begin
        row_q         <= '0;
        origin_q      <= rightmost ? below : top_origin_q;
        tile_column_q <= rightmost ? '0 : tile_column_q + extent_t'(Cols);
        if (rightmost) top_origin_q <= below;
      end else if (ends_row_o) begin
        row_q    <= row_q + 1'b1;
        origin_q <= below;
      end
    end
  end
endmodule
