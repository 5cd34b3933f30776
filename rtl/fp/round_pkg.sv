// fp_round's arithmetic. Its steps are not inlined, so a simulator compiles them once.
package round_pkg;
  import fp_pkg::*;

  typedef struct packed {
    round_e      round;
    logic        invalid;
    logic        divide_by_zero;
    logic        nan;
    logic        infinite;
    logic        negative;
    logic [8:0]  exponent;
    logic [2:0]  shift;      // Still to be applied, to the exponent too.
    logic [32:0] magnitude;  // 24 bits, two more to round with, and room for that shift.
    logic        sticky;
  } coarse_t;

  typedef struct packed {
    logic [31:0] value;
    fflags_t     flags;
  } rounded_t;

  function automatic coarse_t shift_bytes(unrounded_t exact);
    /* verilator no_inline_task */
    logic [79:0] magnitude;
    logic [3:0] bytes;
    coarse_t coarse;

    magnitude = {exact.magnitude, 3'b0};
    bytes = 4'd9;
    for (int i = 8; i >= 0; i--) begin
      if (magnitude[79-8*i-:8] != '0 || exact.exponent[8:3] == 6'(i)) bytes = 4'(i);
    end
    magnitude = magnitude << {bytes, 3'b0};

    coarse.round = exact.round;
    coarse.invalid = exact.invalid;
    coarse.divide_by_zero = exact.divide_by_zero;
    coarse.nan = exact.nan;
    coarse.infinite = exact.infinite;
    coarse.negative = exact.negative;
    coarse.exponent = {exact.exponent[8:3] - 6'(bytes), exact.exponent[2:0]};
    coarse.magnitude = magnitude[79:47];
    coarse.sticky = magnitude[46:0] != '0;
    coarse.shift = 3'd7;
    for (int i = 6; i >= 0; i--) begin
      if (magnitude[79-i] || coarse.exponent == 9'(i)) coarse.shift = 3'(i);
    end
    return coarse;
  endfunction

  function automatic rounded_t shift_bits_and_round(coarse_t coarse);
    /* verilator no_inline_task */
    logic normal, half, quarter, sticky, up, tiny;
    logic [22:0] fraction;
    logic [6:0] rest;
    logic [8:0] exponent;
    logic [30:0] magnitude;
    rounded_t result;

    {normal, fraction, half, quarter, rest} = coarse.magnitude << coarse.shift;
    sticky = coarse.sticky || rest != '0;
    exponent = normal ? coarse.exponent + 9'd1 - 9'(coarse.shift) : '0;
    up = rounds_up(coarse.round, coarse.negative, fraction[0], half, quarter || sticky);
    magnitude = {exponent[7:0], fraction};
    if (up) magnitude = magnitude + 1'b1;

    // With an unlimited exponent, a result just under the least normal number keeps one more bit.
    tiny = !normal;
    if ({fraction, half} == '1 && rounds_up(coarse.round, coarse.negative, 1'b1, quarter, sticky))
      tiny = 1'b0;

    result.flags = '0;
    result.flags.invalid = coarse.invalid;
    result.flags.divide_by_zero = coarse.divide_by_zero;
    if (coarse.nan) begin
      result.value = CanonicalNan;
    end else if (coarse.infinite) begin
      result.value = {coarse.negative, Infinity};
    end else if (exponent >= 9'd255) begin
      up = rounds_up(coarse.round, coarse.negative, 1'b1, 1'b1, 1'b1);
      result.value = {coarse.negative, up ? Infinity : Infinity - 1'b1};
      result.flags.overflow = 1'b1;
      result.flags.inexact = 1'b1;
    end else begin
      result.value = {coarse.negative, magnitude};
      result.flags.overflow = up && exponent == 9'd254 && fraction == '1;
      result.flags.inexact = half || quarter || sticky;
      result.flags.underflow = tiny && result.flags.inexact;
    end
    return result;
  endfunction
endpackage
