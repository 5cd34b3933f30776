// A BF16, CFloat8, SHP or UHP code to FP32, as docs/numerics.md defines it.
// Latency 1, one code a cycle, no stall. The outputs come from registers, and keep their values
// until the next result arrives. An 8-bit code's upper byte is ignored. FormatFp32 is not a valid
// input.
module widener
  import fp_pkg::*;
  import widen_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  logic [15:0] in_code_i,
    input  format_e     in_format_i,
    input  logic [5:0]  in_bias_i,
    output logic        out_valid_o,
    output logic [31:0] out_value_o,
    output cflags_t     out_flags_o
);
  widened_t result_q;

  always_ff @(posedge clk_i) begin
    out_valid_o <= rst_ni && in_valid_i;
    if (in_valid_i) result_q <= widen(in_code_i, in_format_i, in_bias_i);
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
