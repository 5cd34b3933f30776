// FP32 to a 32- or 64-bit integer, with RISC-V's limits. A 32-bit result is sign-extended.
// Latency 2, one value a cycle, no stall. The outputs come from registers.
module fp_to_int
  import fp_pkg::*;
  import to_int_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  logic [31:0] in_value_i,
    input  round_e      in_round_i,
    input  logic        in_is_64_i,
    input  logic        in_is_unsigned_i,
    output logic        out_valid_o,
    output logic [63:0] out_value_o,
    output fflags_t     out_flags_o
);
  logic       aligned_valid_q;
  aligned_t   aligned_q;
  converted_t result_q;

  always_ff @(posedge clk_i) begin
    aligned_valid_q <= rst_ni && in_valid_i;
    out_valid_o     <= rst_ni && aligned_valid_q;
    if (aligned_valid_q) begin : second_cycle
      converted_t converted;
      round_and_limit(aligned_q, converted);
      result_q <= converted;
    end
    if (in_valid_i) begin : first_cycle
      aligned_t aligned;
      align(in_value_i, in_round_i, in_is_64_i, in_is_unsigned_i, aligned);
      aligned_q <= aligned;
    end
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
