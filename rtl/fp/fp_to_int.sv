// FP32 to a 32- or 64-bit integer, with RISC-V's limits. A 32-bit result is sign-extended.
// Latency 2, one value a cycle, no stall. The outputs come from registers.
module fp_to_int
  import fp_pkg::*;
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
  typedef struct packed {
    logic        is_64;
    logic        is_unsigned;
    logic        negative;
    logic        invalid;
    logic        inexact;
    logic        up;
    logic [63:0] magnitude;  // Truncated.
  } aligned_t;

  typedef struct packed {
    logic [63:0] value;
    fflags_t     flags;
  } converted_t;

  // A value with a fraction is under 2^23, so rounding can cross no limit but an unsigned type's 0.
  function automatic aligned_t align(logic [31:0] value, round_e round, logic is_64,
                                     logic is_unsigned);
    logic [7:0] exponent, sign_exponent;
    logic [6:0] shift;
    logic [22:0] rest;
    logic half, sticky;
    aligned_t aligned;

    exponent = value[30:23];
    shift = 7'(exponent - 8'd126);
    {aligned.magnitude, half, rest} = exponent < 8'd126 ? '0 : 88'(significand_of(value)) << shift;
    sticky = exponent < 8'd126 ? !is_zero(value) : rest != '0;

    aligned.is_64 = is_64;
    aligned.is_unsigned = is_unsigned;
    aligned.negative = value[31] && !is_nan(value);
    aligned.inexact = half || sticky;
    aligned.up = rounds_up(round, value[31], aligned.magnitude[0], half, sticky);

    sign_exponent = is_64 ? 8'd127 + 8'd63 : 8'd127 + 8'd31;
    if (is_unsigned && value[31]) aligned.invalid = exponent >= 8'd127 || aligned.up;
    else if (is_unsigned) aligned.invalid = exponent > sign_exponent;
    else aligned.invalid = exponent >= sign_exponent && value != {1'b1, sign_exponent, 23'b0};
    return aligned;
  endfunction

  function automatic converted_t round_and_limit(aligned_t aligned);
    converted_t result;
    logic carry;

    result.flags = '0;
    if (aligned.invalid) begin
      result.flags.invalid = 1'b1;
      result.value = {64{!aligned.negative}};
      if (!aligned.is_unsigned) result.value[63] = aligned.negative;
      if (!aligned.is_unsigned && !aligned.is_64) result.value[31] = aligned.negative;
    end else begin
      // -(magnitude + up) is ~magnitude + !up, so one increment both rounds and negates.
      carry = aligned.up ^ aligned.negative;
      result.flags.inexact = aligned.inexact;
      result.value = (aligned.magnitude ^ {64{aligned.negative}}) + 64'(carry);
    end
    if (!aligned.is_64) result.value[63:32] = {32{result.value[31]}};
    return result;
  endfunction

  logic       aligned_valid_q;
  aligned_t   aligned_q;
  converted_t result_q;

  always_ff @(posedge clk_i) begin
    aligned_valid_q <= rst_ni && in_valid_i;
    out_valid_o     <= rst_ni && aligned_valid_q;
    if (in_valid_i) aligned_q <= align(in_value_i, in_round_i, in_is_64_i, in_is_unsigned_i);
    if (aligned_valid_q) result_q <= round_and_limit(aligned_q);
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
