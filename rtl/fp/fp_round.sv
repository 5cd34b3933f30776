// Normalises an exact result and rounds it to FP32, with subnormals and flags.
// Latency 2, one result a cycle, no stall. The outputs come from registers.
//
// The magnitude moves left by bytes in the first cycle and by bits in the second, until its top bit
// is set or its exponent is used up. So a subnormal result needs no shift to the right.
module fp_round
  import fp_pkg::*;
  import round_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  unrounded_t  in_exact_i,
    output logic        out_valid_o,
    output logic [31:0] out_value_o,
    output fflags_t     out_flags_o
);
  logic     coarse_valid_q;
  coarse_t  coarse_q;
  rounded_t result_q;

  always_ff @(posedge clk_i) begin
    coarse_valid_q <= rst_ni && in_valid_i;
    out_valid_o    <= rst_ni && coarse_valid_q;
    if (in_valid_i) coarse_q <= shift_bytes(in_exact_i);
    if (coarse_valid_q) result_q <= shift_bits_and_round(coarse_q);
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
