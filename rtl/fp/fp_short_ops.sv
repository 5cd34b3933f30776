// The FP32 operations that need no shifter: sign injection, minimum and maximum, comparisons,
// classification, and Zfbfmin's two conversions. `in_op_i` is one of those.
// Latency 1, one operation a cycle, no stall. The outputs come from registers.
module fp_short_ops
  import fp_pkg::*;
  import short_ops_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  fp_op_e      in_op_i,
    input  round_e      in_round_i,
    input  logic [31:0] in_a_i,
    input  logic [31:0] in_b_i,
    output logic        out_valid_o,
    output logic [31:0] out_value_o,
    output fflags_t     out_flags_o
);
  result_t result_q;

  always_ff @(posedge clk_i) begin
    out_valid_o <= rst_ni && in_valid_i;
    if (in_valid_i) result_q <= operate(in_op_i, in_round_i, in_a_i, in_b_i);
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
