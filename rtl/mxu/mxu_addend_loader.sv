// Reads what a command adds to its product, the old C and the bias vector, and delivers it as FP32
// in chunks of Lanes. It reserves a row at the receiver before it reads that row's first chunk, so
// a delivery is never refused. The biases of a tile make one row.
module mxu_addend_loader
  import mxu_pkg::*;
  import mxu_sum_pkg::*;
#(
    parameter  int unsigned Cols      = 16,
    parameter  int unsigned AccRows   = 64,
    parameter  int unsigned Lanes     = 16,
    parameter  int unsigned LineBytes = 64,
    localparam int unsigned ChunkBits = Cols > Lanes ? $clog2(Cols / Lanes) : 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    start_i,
    input  command_t                command_i,
    output logic                    read_valid_o,
    input  logic                    read_ready_i,
    output offset_t                 read_offset_o,
    input  logic  [8*LineBytes-1:0] read_data_i,
    input  logic                    old_can_reserve_i,
    output logic                    old_reserve_o,
    output logic                    old_valid_o,
    input  logic                    bias_can_reserve_i,
    output logic                    bias_reserve_o,
    output logic                    bias_valid_o,
    output logic  [ChunkBits-1:0]   chunk_o,
    output logic                    ends_row_o,
    output fp32_t [Lanes-1:0]       values_o
);
  localparam int unsigned PlaceBits = $clog2(LineBytes);

  typedef struct packed {
    logic                 is_bias;
    logic [ChunkBits-1:0] chunk;
    logic                 ends_row;
  } tag_t;

  tag_t asked, fetched;
  logic walk_valid, walk_next, in_first_row, has_bias_q, starts_row, wants_read, has_room;
  logic fetch_valid, fetch_ready, fetch, fetched_valid;
  logic [$clog2(Lanes):0] count;
  offset_t old_offset, bias_offset;
  element_e element;
  logic [8*LineBytes-1:0] line;
  logic [PlaceBits-1:0] place;

  /* verilator lint_off PINCONNECTEMPTY */
  mxu_chunk_walker #(.Cols(Cols), .AccRows(AccRows), .Lanes(Lanes)) u_walker (
      .clk_i,
      .rst_ni,
      .start_i       (start_i && (command_i.accumulate || command_i.add_bias)),
      .command_i,
      .valid_o       (walk_valid),
      .next_i        (walk_next),
      .chunk_o       (asked.chunk),
      .count_o       (count),
      .offset_o      (old_offset),
      .bias_offset_o (bias_offset),
      .index_o       (),
      .in_first_row_o(in_first_row),
      .ends_row_o    (asked.ends_row),
      .ends_tile_o   (),
      .ends_command_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // In a tile's first row, each chunk's biases come before its old values.
  assign asked.is_bias = command_i.add_bias && in_first_row && !has_bias_q;
  assign element = asked.is_bias ? ElementFp32 : command_i.c.element;
  assign wants_read = asked.is_bias || command_i.accumulate;
  assign starts_row = asked.chunk == '0;
  assign has_room = !starts_row || (asked.is_bias ? bias_can_reserve_i : old_can_reserve_i);
  assign fetch_valid = walk_valid && wants_read && has_room;
  assign fetch = fetch_valid && fetch_ready;
  assign bias_reserve_o = fetch && starts_row && asked.is_bias;
  assign old_reserve_o = fetch && starts_row && !asked.is_bias;
  assign walk_next = wants_read ? fetch && !(asked.is_bias && command_i.accumulate) : walk_valid;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || walk_next) has_bias_q <= 1'b0;
    else if (fetch) has_bias_q <= 1'b1;
  end

  mxu_fetcher #(.LineBytes(LineBytes), .tag_t(tag_t)) u_fetcher (
      .clk_i,
      .rst_ni,
      .in_valid_i (fetch_valid),
      .in_ready_o (fetch_ready),
      .in_offset_i(asked.is_bias ? bias_offset : old_offset),
      .in_bytes_i ((PlaceBits + 1)'(count) << size_of(element)),
      .in_tag_i   (asked),
      .read_valid_o,
      .read_ready_i,
      .read_offset_o,
      .read_data_i,
      .out_valid_o(fetched_valid),
      .out_data_o (line),
      .out_place_o(place),
      .out_tag_o  (fetched)
  );

  logic [32*Lanes-1:0] run, run_q;
  logic is_code, is_code_q;
  fp_pkg::format_e format;

  assign format  = code_format_of(command_i.c.element);
  assign is_code = !fetched.is_bias && command_i.c.element != ElementFp32;

  always_comb begin
    run = 'x;
    if (fetched_valid) run = $bits(run)'({line, line} >> {place, 3'b0});
  end

  always_ff @(posedge clk_i) begin
    old_valid_o  <= rst_ni && fetched_valid && !fetched.is_bias;
    bias_valid_o <= rst_ni && fetched_valid && fetched.is_bias;
    if (fetched_valid) begin
      chunk_o    <= fetched.chunk;
      ends_row_o <= fetched.ends_row;
      is_code_q  <= is_code;
      run_q      <= run;
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    fp32_t widened;

    /* verilator lint_off PINCONNECTEMPTY */
    widener u_widener (
        .clk_i,
        .rst_ni,
        .in_valid_i (fetched_valid && is_code),
        .in_code_i  (command_i.c.element == ElementBf16 ? run[16*lane+:16] : 16'(run[8*lane+:8])),
        .in_format_i(format),
        .in_bias_i  (command_i.c.bias),
        .out_valid_o(),
        .out_value_o(widened),
        .out_flags_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */

    assign values_o[lane] = is_code_q ? widened : run_q[32*lane+:32];
  end
endmodule
