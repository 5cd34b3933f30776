// One cell of the array: adds four exact products to a wide sum, in three stages, one sum a cycle.
//
//   cycle 0  takes the activations and the sum's scale; multiplies and finds the new exponent
//   cycle 1  passes both on; aligns and adds the products
//   cycle 2  takes the sum's mantissa, aligns it and adds the products
//   cycle 3  passes the mantissa on
//
// So the cell to the right and the cell below each run one cycle later. A stage that holds nothing
// is given 'x: that costs no gates, and spares a simulator the arithmetic.
module mxu_cell
  import mxu_sum_pkg::*;
(
    input  logic       clk_i,
    input  logic       load_i,         // Takes `weights_i` as the next weights.
    input  group_t     weights_i,
    input  logic       swap_i,         // The next weights are in use from the next cycle.
    input  logic [2:0] valid_i,        // Bit n: a sum is in its cycle n.
    input  group_t     activations_i,
    output group_t     activations_o,
    input  scale_t     scale_i,
    output scale_t     scale_o,
    input  mantissa_t  mantissa_i,
    output mantissa_t  mantissa_o
);
  localparam int unsigned TermBits = FractionBits + 2;  // A product is below 4.
  localparam int unsigned TotalBits = TermBits + 3;  // Four of them, with a sign.

  typedef logic [TotalBits-1:0] total_t;
  typedef logic [5:0] shift_t;

  typedef struct packed {
    logic        negative;
    exponent_t   exponent;     // 0 if a factor is zero.
    logic [15:0] significand;  // With 14 fraction bits.
  } product_t;

  function automatic product_t multiply(bf16_t a, bf16_t b);
    logic is_zero;
    product_t product;
    is_zero = a.exponent == '0 || b.exponent == '0;
    product.negative = a.negative ^ b.negative;
    product.exponent = is_zero ? '0 : exponent_t'(a.exponent) + exponent_t'(b.exponent);
    product.significand = (is_zero ? '0 : 16'({1'b1, a.fraction})) * 16'({1'b1, b.fraction});
    return product;
  endfunction

  function automatic infinities_t infinities_of_product(bf16_t a, bf16_t b);
    if (a.exponent != '1 && b.exponent != '1) return '0;
    if (a.exponent == '0 || a.exponent == '1 && a.fraction != '0) return '1;
    if (b.exponent == '0 || b.exponent == '1 && b.fraction != '0) return '1;
    return {a.negative == b.negative, a.negative != b.negative};
  endfunction

  function automatic exponent_t larger(exponent_t a, exponent_t b);
    return a > b ? a : b;
  endfunction

  // The product in the sum's units, rounded half away from zero. One carry serves both the rounding
  // and the negation, since -(x + half) is ~x + !half.
  function automatic total_t align(product_t product, exponent_t exponent);
    exponent_t distance;
    logic [TermBits-1:0] whole;
    logic half;
    distance = exponent - product.exponent;
    {whole, half} = {product.significand, (TermBits - 15)'(0)} >> distance;
    return (total_t'(whole) ^ {TotalBits{product.negative}}) + total_t'({half ^ product.negative});
  endfunction

  group_t weights_q, next_weights_q;
  product_t products_q[GroupSize];
  shift_t early_shift_q, shift_q;  // By how much the exponent rose; 63 already clears a mantissa.
  total_t total_q;

  always_ff @(posedge clk_i) begin
    if (swap_i) weights_q <= next_weights_q;
    if (load_i) next_weights_q <= weights_i;
  end

  always_ff @(posedge clk_i) begin : multiply_stage
    product_t products[GroupSize];
    infinities_t infinities;
    exponent_t largest, rise;
    logic falls_short;

    if (valid_i[0]) begin
      infinities = scale_i.infinities;
      for (int k = 0; k < GroupSize; k++) begin
        products[k] = multiply(activations_i[k], weights_q[k]);
        infinities |= infinities_of_product(activations_i[k], weights_q[k]);
        products_q[k] <= products[k];
      end
      largest = larger(larger(products[0].exponent, products[1].exponent),
                       larger(products[2].exponent, products[3].exponent));
      {falls_short, rise} = {1'b0, largest} - {1'b0, scale_i.exponent};
      scale_o <= '{infinities: infinities, exponent: falls_short ? scale_i.exponent : largest};
      early_shift_q <= falls_short ? '0 : rise > 63 ? '1 : shift_t'(rise);
      activations_o <= activations_i;
    end else begin
      for (int k = 0; k < GroupSize; k++) products_q[k] <= 'x;
      scale_o       <= 'x;
      early_shift_q <= 'x;
      activations_o <= 'x;
    end
  end

  always_ff @(posedge clk_i) begin : align_stage
    total_t total;

    if (valid_i[1]) begin
      total = '0;
      for (int k = 0; k < GroupSize; k++) total += align(products_q[k], scale_o.exponent);
      total_q <= total;
    end else begin
      total_q <= 'x;
    end
    shift_q <= early_shift_q;
  end

  always_ff @(posedge clk_i) begin : add_stage
    mantissa_t whole;
    logic half;

    if (valid_i[2]) begin
      {whole, half} = signed'({mantissa_i, 1'b0}) >>> shift_q;
      mantissa_o <= whole + mantissa_t'(signed'(total_q)) + mantissa_t'(half);
    end else begin
      mantissa_o <= 'x;
    end
  end
endmodule
