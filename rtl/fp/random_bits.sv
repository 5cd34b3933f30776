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
  logic        halfway_valid_q;
  logic [31:0] halfway_q;

  always_ff @(posedge clk_i) begin
    halfway_valid_q <= rst_ni && in_valid_i;
    out_valid_o     <= rst_ni && halfway_valid_q;
    if (in_valid_i) halfway_q <= random_pkg::first_rounds(in_seed_i, in_index_i);
    if (halfway_valid_q) out_random_o <= random_pkg::last_rounds(halfway_q);
  end
endmodule
