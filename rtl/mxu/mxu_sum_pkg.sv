// The numbers inside the array: BF16 operands and the wide, unnormalised sum that docs/mxu.md
// defines.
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
endpackage
