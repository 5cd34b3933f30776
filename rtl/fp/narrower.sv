// FP32 to a BF16, CFloat8, SHP or UHP code, as docs/numerics.md defines it.
// Latency 1, one value a cycle, no stall. The outputs come from registers, and keep their values
// until the next code arrives. An 8-bit code is zero-extended. FormatFp32 is not a valid input.
// The random bits arrive with the value, and matter only when `in_stochastic_i` is set.
module narrower
  import fp_pkg::*;
  import narrow_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  logic [31:0] in_value_i,
    input  format_e     in_format_i,
    input  logic [5:0]  in_bias_i,
    input  logic        in_stochastic_i,
    input  random_t     in_random_i,
    output logic        out_valid_o,
    output logic [15:0] out_code_o,
    output cflags_t     out_flags_o
);
  narrowed_t result_q;

  always_ff @(posedge clk_i) begin
    out_valid_o <= rst_ni && in_valid_i;
    if (in_valid_i) begin
      result_q <= narrow(in_value_i, in_format_i, in_bias_i, in_stochastic_i, in_random_i);
    end
  end

  assign out_code_o  = result_q.code;
  assign out_flags_o = result_q.flags;
endmodule
