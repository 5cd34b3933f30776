// The numbers inside the array: BF16 operands and the wide, unnormalised sum that docs/mxu.md
// defines, with its conversions from and to FP32.
package mxu_sum_pkg;
  localparam int unsigned GroupSize = 4;  // Products that one cell adds.

  typedef struct packed {
    logic       negative;
    logic [7:0] exponent;
    logic [6:0] fraction;
  } bf16_t;

  typedef struct packed {
    logic        negative;
    logic [7:0]  exponent;
    logic [22:0] fraction;
  } fp32_t;

  typedef bf16_t [GroupSize-1:0] group_t;

  // A sum is worth mantissa * 2^(exponent - 254 - FractionBits). Its exponent is the largest sum of
  // two biased exponents so far, or 0 before the first. The mantissa has room for 256 products
  // below 4, a starting value below 2^(StartPlaces + 1), and a sign.
  localparam int unsigned FractionBits = 26;
  localparam int unsigned StartPlaces = 9;
  localparam int unsigned MantissaBits = FractionBits + StartPlaces + 3;

  typedef logic [8:0] exponent_t;
  typedef logic [MantissaBits-1:0] mantissa_t;  // Two's complement.

  // The infinities among a sum's terms. Both together mean NaN.
  typedef struct packed {
    logic positive;
    logic negative;
  } infinities_t;

  typedef struct packed {
    infinities_t infinities;
    exponent_t   exponent;
  } scale_t;

  typedef struct packed {
    scale_t    scale;
    mantissa_t mantissa;
  } sum_t;

  function automatic infinities_t infinities_of(fp32_t value);
    if (value.exponent != '1) return '0;
    if (value.fraction != '0) return '1;
    return {!value.negative, value.negative};
  endfunction

  function automatic sum_t sum_from_fp32(fp32_t value);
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
endpackage
