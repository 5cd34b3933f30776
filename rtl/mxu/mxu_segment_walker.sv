// Steps through A or B in the order in which the array needs it.
//
// The array takes vectors along k: a row of A or a column of B. A block is a range of k over some
// of a tile's vectors, and is read in segments, one from each stored row that it touches.
//
//   stored along k:   a block is all the vectors by Lanes values of k; a segment is a vector's part
//   stored across k:  a block is Lanes vectors by Rows values of k; a segment has one k
//
// With K = 0 a tile's blocks still have their vectors, but each has one step and no segment.
module mxu_segment_walker
  import mxu_pkg::*;
#(
    parameter  bit          IsB        = 1'b0,
    parameter  int unsigned Rows       = 16,
    parameter  int unsigned Cols       = 16,
    parameter  int unsigned AccRows    = 64,
    parameter  int unsigned Lanes      = 32,
    localparam int unsigned VectorBits = $clog2(IsB ? Cols : AccRows) + 1,
    localparam int unsigned LengthBits = $clog2(Lanes) + 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  command_t                command_i,
    input  matrix_t                 matrix_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                    across_i,
    output logic                    valid_o,
    input  logic                    next_i,
    output logic [VectorBits-1:0]   block_vectors_o,
    output logic [LengthBits-1:0]   block_depth_o,   // Values of k.
    output logic                    starts_block_o,
    output logic [$clog2(Rows)-1:0] k_o,             // Across k: the segment's place in its block.
    output offset_t                 offset_o,
    output logic [LengthBits-1:0]   length_o         // In elements.
);
  localparam int unsigned TileVectors = IsB ? Cols : AccRows;
  localparam int unsigned SegmentBits = $clog2(TileVectors > Rows ? TileVectors : Rows) + 1;
  typedef logic [VectorBits-1:0] vectors_t;
  typedef logic [SegmentBits-1:0] segment_t;

  /* verilator lint_off UNUSEDSIGNAL */
  logic [$clog2(AccRows):0] rows;  // A has a vector for each row of the tile,
  logic [$clog2(Cols):0] cols;     // B one for each column.
  /* verilator lint_on UNUSEDSIGNAL */
  logic rightmost, ends_block, ends_vectors, ends_tile;
  logic [1:0] size;
  vectors_t first_vector_q, vectors_left;
  segment_t segment_q;
  extent_t k_left_q, k_step;
  // The parts of a segment's offset that its tile, its block's first k and its own number give.
  offset_t tile_part_q, k_part_q, segment_part_q;

  /* verilator lint_off PINCONNECTEMPTY */
  mxu_tile_walker #(.Cols(Cols), .AccRows(AccRows)) u_tiles (
      .clk_i,
      .rst_ni,
      .start_i,
      .m_i        (command_i.m),
      .n_i        (command_i.n),
      .valid_o,
      .next_i     (next_i && ends_tile),
      .rows_o     (rows),
      .cols_o     (cols),
      .rightmost_o(rightmost),
      .last_o     ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always_comb begin
    size = size_of(matrix_i.element);
    vectors_left = (IsB ? vectors_t'(cols) : vectors_t'(rows)) - first_vector_q;
    ends_vectors = !across_i || 32'(vectors_left) <= Lanes;
    block_vectors_o = ends_vectors ? vectors_left : vectors_t'(Lanes);
    if (across_i) begin
      k_step = extent_t'(Rows);
      block_depth_o = LengthBits'(at_most(k_left_q, extent_t'(Rows)));
      length_o = LengthBits'(block_vectors_o);
      ends_block = segment_q + 1'b1 >= segment_t'(block_depth_o);
    end else begin
      k_step = extent_t'(Lanes);
      block_depth_o = LengthBits'(at_most(k_left_q, extent_t'(Lanes)));
      length_o = block_depth_o;
      ends_block = segment_q + 1'b1 == segment_t'(vectors_left);
    end
    ends_tile = ends_block && ends_vectors && k_left_q <= k_step;
  end

  assign starts_block_o = segment_q == '0;
  assign k_o = segment_q[$clog2(Rows)-1:0];
  assign offset_o = tile_part_q + k_part_q + segment_part_q + (offset_t'(first_vector_q) << size);

  always_ff @(posedge clk_i) begin : advance
    offset_t vector_bytes, block_bytes;

    if (start_i || next_i) begin
      vector_bytes = across_i ? offset_t'(1) << size : matrix_i.stride;
      block_bytes  = across_i ? offset_t'(matrix_i.stride * Rows) : offset_t'(Lanes) << size;

      if (start_i || ends_block) begin
        segment_q      <= '0;
        segment_part_q <= '0;
        first_vector_q <= start_i || ends_vectors ? '0 : first_vector_q + vectors_t'(Lanes);
      end else begin
        segment_q      <= segment_q + 1'b1;
        segment_part_q <= segment_part_q + matrix_i.stride;
      end

      if (start_i || ends_tile) begin
        k_left_q <= command_i.k;
        k_part_q <= '0;
      end else if (ends_block && ends_vectors) begin
        k_left_q <= k_left_q - k_step;
        k_part_q <= k_part_q + block_bytes;
      end

      // B moves on with each tile and starts over at the right edge; A moves on only there.
      if (start_i || ends_tile && IsB && rightmost) begin
        tile_part_q <= matrix_i.offset;
      end else if (ends_tile && (IsB || rightmost)) begin
        tile_part_q <= tile_part_q + offset_t'(vector_bytes * TileVectors);
      end
    end
  end
endmodule
