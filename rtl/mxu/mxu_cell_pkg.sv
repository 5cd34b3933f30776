// The arithmetic of a cell: one group of "The bits of a product" in docs/mxu.md. The functions are
// pure and not inlined, so that a simulator compiles them once for the whole array.
package mxu_cell_pkg;
  import mxu_sum_pkg::*;

  localparam int unsigned TermBits = FractionBits + 2;  // A product is below 4.
  localparam int unsigned TotalBits = TermBits + 3;  // Four of them, with a sign.

  typedef logic [TotalBits-1:0] total_t;
  typedef logic [GroupSize-1:0][15:0] significands_t;  // Of the products, with 14 fraction bits.
  typedef logic [5:0] rise_t;  // Of a sum's exponent; 63 already leaves nothing of the mantissa.

  typedef struct packed {
    logic       negative;
    logic [4:0] distance;  // Below the sum's exponent; 31 already leaves nothing of the product.
  } placing_t;

  typedef placing_t [GroupSize-1:0] placings_t;

  typedef struct packed {
    scale_t    scale;
    rise_t     rise;
    placings_t placings;
  } comparison_t;

  function automatic exponent_t larger(exponent_t a, exponent_t b);
    return a > b ? a : b;
  endfunction

  function automatic infinities_t infinities_of_product(bf16_t a, bf16_t b);
    if (a.exponent != '1 && b.exponent != '1) return '0;
    if (a.exponent == '0 || a.exponent == '1 && a.fraction != '0) return '1;
    if (b.exponent == '0 || b.exponent == '1 && b.fraction != '0) return '1;
    return {a.negative == b.negative, a.negative != b.negative};
  endfunction

  // The sum's new scale, and how the old mantissa and each product lie against it.
  function automatic comparison_t compare_exponents(group_t a, group_t b, scale_t scale);
    /* verilator no_inline_task */
    logic [GroupSize-1:0] is_zero;
    exponent_t exponents[GroupSize], largest, rise, distance;
    logic falls_short;
    placing_t placings[GroupSize];
    comparison_t result;

    result.scale.infinities = scale.infinities;
    for (int k = 0; k < GroupSize; k++) begin
      is_zero[k]   = a[k].exponent == '0 || b[k].exponent == '0;
      exponents[k] = is_zero[k] ? '0 : exponent_t'(a[k].exponent) + exponent_t'(b[k].exponent);
      result.scale.infinities |= infinities_of_product(a[k], b[k]);
    end

    largest = larger(larger(exponents[0], exponents[1]), larger(exponents[2], exponents[3]));
    {falls_short, rise} = {1'b0, largest} - {1'b0, scale.exponent};
    result.scale.exponent = falls_short ? scale.exponent : largest;
    result.rise = falls_short ? '0 : rise[8:6] != '0 ? '1 : rise[5:0];

    for (int k = 0; k < GroupSize; k++) begin
      distance = result.scale.exponent - exponents[k];
      placings[k].negative = a[k].negative ^ b[k].negative;
      placings[k].distance = is_zero[k] || distance[8:5] != '0 ? '1 : distance[4:0];
    end
    result.placings = {placings[3], placings[2], placings[1], placings[0]};
    return result;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic significands_t multiply_significands(group_t a, group_t b);
    /* verilator no_inline_task */
    significands_t products;
    for (int k = 0; k < GroupSize; k++) begin
      products[k] = 16'({1'b1, a[k].fraction}) * 16'({1'b1, b[k].fraction});
    end
    return products;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // Each product is rounded half away from zero. One carry serves both that and the negation, since
  // -(whole + half) is ~whole + !half.
  function automatic total_t add_products(significands_t significands, placings_t placings);
    /* verilator no_inline_task */
    logic [TermBits-1:0] whole;
    logic half;
    total_t total;
    total = '0;
    for (int k = 0; k < GroupSize; k++) begin
      {whole, half} = {significands[k], (TermBits - 15)'(0)} >> placings[k].distance;
      total += total_t'(whole) ^ {TotalBits{placings[k].negative}};
      total += total_t'({half ^ placings[k].negative});
    end
    return total;
  endfunction

  function automatic mantissa_t add_to_mantissa(mantissa_t mantissa, rise_t rise, total_t total);
    /* verilator no_inline_task */
    mantissa_t whole;
    logic half;
    {whole, half} = signed'({mantissa, 1'b0}) >>> rise;
    return whole + mantissa_t'(signed'(total)) + mantissa_t'(half);
  endfunction
endpackage
