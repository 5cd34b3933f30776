// fp_to_int's arithmetic. Its steps are not inlined, so a simulator compiles them once.
package to_int_pkg;
  import fp_pkg::*;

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
  function automatic void align(logic [31:0] value, round_e round, logic is_64,
                                logic is_unsigned, output aligned_t aligned);
    /* verilator no_inline_task */
    logic [7:0] exponent, sign_exponent;
    logic [6:0] shift;
    logic [22:0] rest;
    logic half, sticky;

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
  endfunction

  function automatic void round_and_limit(aligned_t aligned, output converted_t result);
    /* verilator no_inline_task */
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
  endfunction
endpackage
