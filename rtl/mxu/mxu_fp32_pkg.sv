// The MXU's FP32 arithmetic, a pipeline stage to a function: conversions from and to the wide sum,
// and the addition of the bias. The stages are pure and not inlined, so that a simulator compiles
// them once for all columns.
package mxu_fp32_pkg;
  import mxu_sum_pkg::*;

  function automatic infinities_t infinities_of(fp32_t value);
    if (value.exponent != '1) return '0;
    if (value.fraction != '0) return '1;
    return {!value.negative, value.negative};
  endfunction

  function automatic sum_t sum_from_fp32(fp32_t value);
    /* verilator no_inline_task */
    sum_t sum;
    logic [24:0] significand;
    significand = {2'b01, value.fraction};
    if (value.negative) significand = -significand;
    sum.scale.infinities = infinities_of(value);
    sum.scale.exponent = exponent_t'(value.exponent) + exponent_t'(127 - StartPlaces);
    sum.mantissa = mantissa_t'(signed'(significand)) << (FractionBits + StartPlaces - 23);
    return value.exponent == '0 ? '0 : sum;
  endfunction

  // A value on its way to FP32. Once normalised, the significand's top bit is set unless it is 0.
  typedef struct packed {
    infinities_t        infinities;
    logic               negative;
    logic signed [10:0] exponent;     // Biased, and that of the significand's top bit.
    logic [25:0]        significand;  // 24 bits, a guard bit and a sticky bit.
  } unrounded_t;

  // Rounds a normalised value to nearest even. Zeros and subnormals become +0.
  function automatic fp32_t round_to_fp32(unrounded_t value);
    logic up;
    logic signed [10:0] exponent;
    logic [22:0] fraction;
    up = value.significand[1] && (value.significand[0] || value.significand[2]);
    {exponent, fraction} = {value.exponent, value.significand[24:2]} + 34'(up);
    if (value.infinities == '1) return 32'h7FC0_0000;
    if (value.infinities != '0) return {value.infinities.negative, 8'hFF, 23'b0};
    if (!value.significand[25] || exponent <= 0) return '0;
    if (exponent >= 255) return {value.negative, 8'hFF, 23'b0};
    return {value.negative, exponent[7:0], fraction};
  endfunction

  // From a wide sum to FP32.

  localparam int unsigned MagnitudeBits = MantissaBits - 1;
  // From a sum's exponent to the FP32 exponent of its magnitude's top bit.
  localparam int unsigned Rebias = 127 + FractionBits - (MagnitudeBits - 1);

  typedef logic [MagnitudeBits-1:0] magnitude_t;

  // Ends as a sum_t does, so that a sum that is not rounded can use the same registers.
  typedef struct packed {
    logic [2:0] zero_bytes;  // Shifted out of the magnitude's top.
    scale_t     scale;
    logic       negative;
    magnitude_t magnitude;
  } coarse_t;

  // Shifts out leading zeros in steps of 4, 2 and 1 times `unit`, and counts them in those units.
  function automatic logic [MagnitudeBits+2:0] skip_zeros(magnitude_t magnitude, int unsigned unit);
    logic [2:0] zeros;
    zeros = '0;
    for (int unsigned step = 4; step > 0; step /= 2) begin
      if (magnitude >> (MagnitudeBits - unit * step) == '0) begin
        magnitude <<= unit * step;
        zeros |= 3'(step);
      end
    end
    return {zeros, magnitude};
  endfunction

  function automatic coarse_t normalise_coarsely(sum_t sum);
    /* verilator no_inline_task */
    logic negative;
    logic [2:0] zero_bytes;
    magnitude_t low_bits, magnitude;
    {negative, low_bits} = sum.mantissa;
    {zero_bytes, magnitude} = skip_zeros(negative ? -low_bits : low_bits, 8);
    return {zero_bytes, sum.scale, negative, magnitude};
  endfunction

  function automatic fp32_t fp32_from_coarse(coarse_t coarse);
    /* verilator no_inline_task */
    logic [2:0] zero_bits;
    magnitude_t magnitude;
    unrounded_t value;
    {zero_bits, magnitude} = skip_zeros(coarse.magnitude, 1);
    value.infinities = coarse.scale.infinities;
    value.negative = coarse.negative;
    value.exponent = 11'(coarse.scale.exponent) - 11'(Rebias) - 11'({coarse.zero_bytes, zero_bits});
    value.significand = {magnitude[MagnitudeBits-1-:25], magnitude[MagnitudeBits-26:0] != '0};
    return round_to_fp32(value);
  endfunction

  // Addition, with subnormals taken as zero.

  localparam int unsigned AdderBits = 28;  // A carry, 24 bits, and guard, round and sticky bits.
  typedef logic [AdderBits-1:0] adder_t;

  // The sign and the exponent are those of the larger addend.
  typedef struct packed {
    infinities_t infinities;
    logic        negative;
    logic [7:0]  exponent;
  } head_t;

  typedef struct packed {
    head_t       head;
    logic        subtract;
    logic [4:0]  distance;
    logic [22:0] larger_fraction;
    logic [23:0] smaller_significand;
  } ordered_t;

  typedef struct packed {
    head_t  head;
    adder_t total;
  } added_t;

  function automatic ordered_t order_addends(fp32_t a, fp32_t b);
    /* verilator no_inline_task */
    fp32_t larger, smaller;
    logic [7:0] distance;
    ordered_t ordered;
    {larger, smaller} = a[30:0] < b[30:0] ? {b, a} : {a, b};
    distance = larger.exponent - smaller.exponent;
    ordered.head = {infinities_of(a) | infinities_of(b), larger.negative, larger.exponent};
    ordered.subtract = larger.negative != smaller.negative;
    ordered.distance = distance > 31 ? '1 : distance[4:0];
    ordered.larger_fraction = larger.fraction;
    ordered.smaller_significand = smaller.exponent == '0 ? '0 : {1'b1, smaller.fraction};
    return ordered;
  endfunction

  // A larger addend of exponent 0 gets a hidden one too; it stays below the normal range even so.
  function automatic added_t add_ordered(ordered_t ordered);
    /* verilator no_inline_task */
    adder_t larger, exact, smaller;
    larger  = {2'b01, ordered.larger_fraction, 3'b0};
    exact   = {1'b0, ordered.smaller_significand, 3'b0};
    smaller = exact >> ordered.distance;
    smaller[0] |= (exact & ~({AdderBits{1'b1}} << ordered.distance)) != '0;
    smaller ^= {AdderBits{ordered.subtract}};
    return {ordered.head, larger + smaller + adder_t'(ordered.subtract)};
  endfunction

  function automatic fp32_t fp32_from_added(added_t added, logic relu);
    /* verilator no_inline_task */
    adder_t total;
    logic [4:0] zeros;
    unrounded_t value;
    fp32_t sum;
    total = added.total;
    zeros = '0;
    for (int unsigned step = 16; step > 0; step /= 2) begin
      if (total >> (AdderBits - step) == '0) begin
        total <<= step;
        zeros |= 5'(step);
      end
    end
    value.infinities = added.head.infinities;
    value.negative = added.head.negative;
    value.exponent = 11'(added.head.exponent) + 11'd1 - 11'(zeros);
    value.significand = {total[AdderBits-1:3], total[2:0] != '0};
    sum = round_to_fp32(value);
    return relu && sum.negative ? '0 : sum;
  endfunction
endpackage
