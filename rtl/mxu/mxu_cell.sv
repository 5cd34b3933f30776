// One cell of the array: adds four exact products to a wide sum, in three stages, one sum a cycle.
//
//   cycle 0  takes the activations and the sum's scale; multiplies, and compares exponents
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
    logic [4:0]  distance;     // Below the sum's exponent; 31 already leaves nothing.
    logic [15:0] significand;  // With 14 fraction bits.
  } product_t;

  group_t weights_q, next_weights_q;
  product_t [GroupSize-1:0] products_q;
  shift_t early_shift_q, shift_q;  // By how much the exponent rose; 63 already clears a mantissa.
  total_t total_q;

  always_ff @(posedge clk_i) begin
    if (swap_i) weights_q <= next_weights_q;
    if (load_i) next_weights_q <= weights_i;
  end

  always_ff @(posedge clk_i) begin : multiply_stage
    bf16_t a, b;
    product_t product;
    logic [GroupSize-1:0] is_zero;
    infinities_t infinities;
    exponent_t exponents[GroupSize], left, right, largest, rise, distance;
    logic is_nan, falls_short;

    if (valid_i[0]) begin
      infinities = scale_i.infinities;
      for (int k = 0; k < GroupSize; k++) begin
        a = activations_i[k];
        b = weights_q[k];
        is_zero[k] = a.exponent == '0 || b.exponent == '0;
        exponents[k] = is_zero[k] ? '0 : exponent_t'(a.exponent) + exponent_t'(b.exponent);
        if (a.exponent == '1 || b.exponent == '1) begin
          is_nan = is_zero[k] || a.exponent == '1 && a.fraction != '0 ||
              b.exponent == '1 && b.fraction != '0;
          infinities |= is_nan ? '1 : {a.negative == b.negative, a.negative != b.negative};
        end
      end

      left = exponents[0] > exponents[1] ? exponents[0] : exponents[1];
      right = exponents[2] > exponents[3] ? exponents[2] : exponents[3];
      largest = left > right ? left : right;
      {falls_short, rise} = {1'b0, largest} - {1'b0, scale_i.exponent};
      if (falls_short) largest = scale_i.exponent;

      for (int k = 0; k < GroupSize; k++) begin
        a = activations_i[k];
        b = weights_q[k];
        distance = largest - exponents[k];
        product.negative = a.negative ^ b.negative;
        product.distance = is_zero[k] || distance[8:5] != '0 ? '1 : distance[4:0];
        product.significand = 16'({1'b1, a.fraction}) * 16'({1'b1, b.fraction});
        products_q[k] <= product;
      end
      scale_o       <= '{infinities: infinities, exponent: largest};
      early_shift_q <= falls_short ? '0 : rise[8:6] != '0 ? '1 : rise[5:0];
      activations_o <= activations_i;
    end else begin
      products_q    <= 'x;
      scale_o       <= 'x;
      early_shift_q <= 'x;
      activations_o <= 'x;
    end
  end

  // Each product is rounded half away from zero. One carry serves both that and the negation, since
  // -(whole + half) is ~whole + !half.
  always_ff @(posedge clk_i) begin : align_stage
    product_t product;
    logic [TermBits-1:0] whole;
    logic half;
    total_t total;

    if (valid_i[1]) begin
      total = '0;
      for (int k = 0; k < GroupSize; k++) begin
        product = products_q[k];
        {whole, half} = {product.significand, (TermBits - 15)'(0)} >> product.distance;
        total += total_t'(whole) ^ {TotalBits{product.negative}};
        total += total_t'({half ^ product.negative});
      end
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
