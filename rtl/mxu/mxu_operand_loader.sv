// Streams A or B from SRAM to the array as BF16 vectors of Rows values of k, zero beyond K: for
// each pass, the tile's rows of A or its columns of B. It reads as far ahead as it has room.
//
// A vector follows its handshake by two cycles. Once B offers a pass's first vector, it offers the
// others without a gap.
module mxu_operand_loader
  import mxu_pkg::*;
  import mxu_sum_pkg::*;
#(
    parameter bit          IsB       = 1'b0,
    parameter int unsigned Rows      = 16,
    parameter int unsigned Cols      = 16,
    parameter int unsigned AccRows   = 64,
    parameter int unsigned LineBytes = 64
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    start_i,
    input  command_t                command_i,
    output logic                    read_valid_o,
    input  logic                    read_ready_i,
    output offset_t                 read_offset_o,
    input  logic  [8*LineBytes-1:0] read_data_i,
    output logic                    vector_valid_o,
    input  logic                    vector_ready_i,
    output logic                    vector_is_last_o,  // For B: of its pass.
    output bf16_t [Rows-1:0]        vector_o
);
  localparam int unsigned Lanes = LineBytes / 2;
  localparam int unsigned TileVectors = IsB ? Cols : AccRows;
  localparam int unsigned Depth = 2 * (TileVectors > Rows ? TileVectors : Rows);  // Two blocks.
  localparam int unsigned SlotBits = $clog2(Depth);

  typedef logic [$clog2(TileVectors):0] vectors_t;
  typedef logic [$clog2(Lanes):0] length_t;
  typedef logic [$clog2(Rows)-1:0] k_t;
  typedef logic [SlotBits:0] count_t;  // Of segments, modulo twice the depth.

  typedef struct packed {
    vectors_t vectors;
    length_t  depth;
  } block_t;

  matrix_t matrix;
  fp_pkg::format_e format;
  logic has_segments, across;

  assign matrix = IsB ? command_i.b : command_i.a;
  assign format = code_format_of(matrix.element);
  assign has_segments = command_i.k != '0;
  assign across = matrix.transposed != IsB || !has_segments;

  // Filling the buffer.

  count_t asked_q, written_q, freed_q;
  block_t new_block;
  logic walk_valid, walk_next, starts_block, blocks_ready, can_ask, fetch_ready, fetched;
  offset_t offset;
  length_t length;
  k_t asked_k, fetched_k;
  logic [8*LineBytes-1:0] fetched_line;
  logic [$clog2(LineBytes)-1:0] fetched_place;

  assign can_ask = walk_valid && (blocks_ready || !starts_block) &&
      asked_q != (freed_q ^ count_t'(Depth));
  assign walk_next = can_ask && fetch_ready;

  mxu_segment_walker #(
      .IsB    (IsB),
      .Rows   (Rows),
      .Cols   (Cols),
      .AccRows(AccRows),
      .Lanes  (Lanes)
  ) u_walker (
      .clk_i,
      .rst_ni,
      .start_i,
      .command_i,
      .matrix_i       (matrix),
      .across_i       (across),
      .valid_o        (walk_valid),
      .next_i         (walk_next),
      .block_vectors_o(new_block.vectors),
      .block_depth_o  (new_block.depth),
      .starts_block_o (starts_block),
      .k_o            (asked_k),
      .offset_o       (offset),
      .length_o       (length)
  );

  mxu_fetcher #(.LineBytes(LineBytes), .tag_t(k_t)) u_fetcher (
      .clk_i,
      .rst_ni,
      .in_valid_i (can_ask && has_segments),
      .in_ready_o (fetch_ready),
      .in_offset_i(offset),
      .in_bytes_i (matrix.element == ElementBf16 ? {length, 1'b0} : {1'b0, length}),
      .in_tag_i   (asked_k),
      .read_valid_o,
      .read_ready_i,
      .read_offset_o,
      .read_data_i,
      .out_valid_o(fetched),
      .out_data_o (fetched_line),
      .out_place_o(fetched_place),
      .out_tag_o  (fetched_k)
  );

  // Emptying it. A block along k serves Lanes / Rows passes.

  block_t block;
  logic block_valid, take, ends_block;
  vectors_t vector_q;
  length_t first_k_q, k_left;
  count_t block_segments, needed_segments;

  /* verilator lint_off PINCONNECTEMPTY */
  fifo #(.beat_t(block_t), .Depth(4)) u_blocks (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (walk_next && starts_block),
      .in_ready_o (blocks_ready),
      .in_beat_i  (new_block),
      .out_valid_o(block_valid),
      .out_ready_i(take && ends_block),
      .out_beat_o (block),
      .count_o    ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign block_segments = across ? count_t'(block.depth) : count_t'(block.vectors);
  assign needed_segments = across || IsB ? block_segments : count_t'(vector_q) + 1'b1;
  assign vector_valid_o = block_valid && written_q - freed_q >= needed_segments;
  assign vector_is_last_o = vector_q + 1'b1 == block.vectors;
  assign take = vector_valid_o && vector_ready_i;
  assign k_left = block.depth - first_k_q;
  assign ends_block = vector_is_last_o && k_left <= length_t'(Rows);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      asked_q   <= '0;
      written_q <= '0;
      freed_q   <= '0;
      vector_q  <= '0;
      first_k_q <= '0;
    end else begin
      if (walk_next && has_segments) asked_q <= asked_q + 1'b1;
      if (fetched) written_q <= written_q + 1'b1;
      if (take) begin
        vector_q <= vector_is_last_o ? '0 : vector_q + 1'b1;
        if (vector_is_last_o) first_k_q <= ends_block ? '0 : first_k_q + length_t'(Rows);
        if (ends_block) freed_q <= freed_q + block_segments;
      end
    end
  end

  logic [Rows-1:0][15:0] codes;
  logic [Rows-1:0] beyond_k_q;
  logic taken_q;

  mxu_transposer #(.Rows(Rows), .Lanes(Lanes), .Depth(Depth)) u_transposer (
      .clk_i,
      .across_i     (across),
      .bytewise_i   (matrix.element != ElementBf16),
      .write_i      (fetched),
      .write_slot_i (written_q[SlotBits-1:0]),
      .write_k_i    (fetched_k),
      .write_line_i (fetched_line),
      .write_place_i(fetched_place),
      .read_i       (take),
      .read_block_i (freed_q[SlotBits-1:0]),
      .read_vector_i(SlotBits'(vector_q)),
      .read_k_i     (first_k_q[$clog2(Lanes)-1:0]),
      .read_codes_o (codes)
  );

  always_ff @(posedge clk_i) begin
    taken_q <= take;
    if (take) beyond_k_q <= {Rows{1'b1}} << k_left;
  end

  for (genvar k = 0; k < Rows; k++) begin : g_widen
    /* verilator lint_off UNUSEDSIGNAL */
    logic [31:0] value;  // Its lower half is zero in all three formats.
    /* verilator lint_on UNUSEDSIGNAL */

    /* verilator lint_off PINCONNECTEMPTY */
    widener u_widener (
        .clk_i,
        .rst_ni,
        .in_valid_i (taken_q),
        .in_code_i  (beyond_k_q[k] ? '0 : codes[k]),
        .in_format_i(format),
        .in_bias_i  (matrix.bias),
        .out_valid_o(),
        .out_value_o(value),
        .out_flags_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */

    assign vector_o[k] = value[31:16];
  end
endmodule
