// The random source of stochastic rounding: random(seed, index) of docs/numerics.md.
// Latency 2, one number a cycle, no stall. The output comes from a register, and keeps its value
// until the next number arrives.
module random_bits (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            in_valid_i,
    input  logic [31:0]     in_seed_i,
    input  logic [31:0]     in_index_i,
    output logic            out_valid_o,
    output fp_pkg::random_t out_random_o
);
  function automatic logic [15:0] rotate_left(logic [15:0] half, int unsigned places);
    return half << places | half >> (16 - places);
  endfunction

  // Four Feistel rounds, numbered from `first`.
  function automatic logic [31:0] four_rounds(logic [31:0] state, int unsigned first);
    logic [15:0] left, right, mixed;
    {left, right} = state;
    for (int unsigned round = 0; round < 4; round++) begin
      mixed = (rotate_left(left, 1) & rotate_left(left, 8)) ^ rotate_left(left, 2);
      mixed = mixed ^ right ^ 16'(32'h9E37 * (first + round + 1));
      right = left;
      left  = mixed;
    end
    return {left, right};
  endfunction

  logic        halfway_valid_q;
  logic [31:0] halfway_q;

  always_ff @(posedge clk_i) begin
    halfway_valid_q <= rst_ni && in_valid_i;
    out_valid_o     <= rst_ni && halfway_valid_q;
    if (in_valid_i) begin
      halfway_q <= four_rounds(four_rounds(in_index_i ^ in_seed_i, 0) ^ in_seed_i, 4);
    end
    if (halfway_valid_q) begin
      out_random_o <= fp_pkg::random_t'(four_rounds(four_rounds(halfway_q, 8), 12) >> 8);
    end
  end
endmodule
