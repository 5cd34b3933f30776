// The exact part of FP32 addition, multiplication and fused multiply-add; fp_round finishes it.
// Those two modules alone make an FMA pipeline, such as a vector lane needs.
// Latency 2, one operation a cycle, no stall. The outputs come from registers.
// `in_op_i` is one of FpAdd to FpNegMulAdd.
//
//   bit of the magnitude   76 ........ 53  52 51  50 ......... 3  2 1  0
//                          addend, before         product,             sticky
//                          it shifts right        which stays put
//
// A product too small to overlap the addend can only break a tie or start a borrow, so its true
// distance does not matter. Subnormal operands need no normalising: a product with one of them
// still reaches bit 26, and a product of two is always that small.
module fp_multiply_add
  import fp_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  fp_op_e      in_op_i,
    input  round_e      in_round_i,
    input  logic [31:0] in_a_i,
    input  logic [31:0] in_b_i,
    input  logic [31:0] in_c_i,
    output logic        out_valid_o,
    output unrounded_t  out_sum_o
);
  localparam logic [31:0] One = 32'h3F80_0000;

  typedef struct packed {
    logic [31:0] a;
    logic [31:0] b;
    logic [31:0] c;
  } operands_t;

  typedef struct packed {
    round_e      round;
    logic        invalid;
    logic        nan;
    logic        product_infinite;
    logic        addend_infinite;
    logic        product_negative;
    logic        addend_negative;
    logic [8:0]  exponent;
    logic [47:0] product;
    logic [76:0] addend;
  } terms_t;

  // Every operation as a * b + c.
  function automatic operands_t as_multiply_add(fp_op_e op, logic [31:0] a, logic [31:0] b,
                                                logic [31:0] c);
    operands_t operands;
    case (op)
      FpAdd, FpSub: operands = {a, One, b};
      FpMul:        operands = {a, b, a[31] ^ b[31], 31'b0};
      default:      operands = {a, b, c};
    endcase
    operands.a[31] ^= op == FpNegMulSub || op == FpNegMulAdd;
    operands.c[31] ^= op == FpSub || op == FpMulSub || op == FpNegMulAdd;
    return operands;
  endfunction

  function automatic terms_t multiply_and_align(operands_t operands, round_e round);
    logic [31:0] a, b, c;
    logic [8:0] exponents;
    logic [9:0] distance;  // Two's complement.
    logic [6:0] shift;
    logic [23:0] lost;
    logic factor_nan;
    terms_t terms;

    {a, b, c} = operands;
    factor_nan = is_nan(a) || is_nan(b);
    terms.round = round;
    terms.product_negative = a[31] ^ b[31];
    terms.addend_negative = c[31];
    terms.product_infinite = (is_infinite(a) || is_infinite(b)) && !factor_nan;
    terms.addend_infinite = is_infinite(c);
    terms.invalid = is_signalling(a) || is_signalling(b) || is_signalling(c);
    if (terms.product_infinite) begin
      terms.invalid |= is_zero(a) || is_zero(b);
      terms.invalid |= terms.addend_infinite && terms.product_negative != terms.addend_negative;
    end
    terms.nan = terms.invalid || factor_nan || is_nan(c);

    terms.product = 48'(significand_of(a)) * 48'(significand_of(b));

    exponents = 9'(exponent_of(a)) + 9'(exponent_of(b));
    distance = 10'(exponents) - 10'(exponent_of(c)) - 10'd100;
    if (distance[9] || is_zero(a) || is_zero(b)) begin
      terms.exponent = 9'(exponent_of(c)) - 9'd1;
      shift = '0;
    end else begin
      terms.exponent = exponents - 9'd101;
      shift = distance[8:7] != '0 ? '1 : distance[6:0];
    end
    // A mask finds the bits that fall off the end, without waiting for the shifter.
    lost = significand_of(c) & ~24'(({76{1'b1}} << shift) >> 52);
    terms.addend = {{significand_of(c), 52'b0} >> shift, lost != '0};
    return terms;
  endfunction

  // Both differences are formed at once, which is quicker than negating the wrong one.
  function automatic unrounded_t add(terms_t terms);
    logic subtract, product_larger;
    logic [50:0] product, product_minus_addend;
    logic [76:0] addend_plus_product;
    unrounded_t sum;

    subtract = terms.product_negative != terms.addend_negative;
    product = {terms.product, 3'b0};
    {product_larger, addend_plus_product} =
        78'(terms.addend) + (78'(product) ^ {78{subtract}}) + 78'(subtract);
    product_minus_addend = product - terms.addend[50:0];

    sum.round = terms.round;
    sum.invalid = terms.invalid;
    sum.divide_by_zero = 1'b0;
    sum.nan = terms.nan;
    sum.infinite = terms.product_infinite || terms.addend_infinite;
    sum.exponent = terms.exponent;
    sum.magnitude = product_larger ? 77'(product_minus_addend) : addend_plus_product;

    if (terms.product_infinite) sum.negative = terms.product_negative;
    else if (terms.addend_infinite) sum.negative = terms.addend_negative;
    else if (subtract && terms.addend == 77'(product)) sum.negative = terms.round == RoundDown;
    else sum.negative = terms.addend_negative ^ product_larger;
    return sum;
  endfunction

  logic   terms_valid_q;
  terms_t terms_q;

  always_ff @(posedge clk_i) begin
    terms_valid_q <= rst_ni && in_valid_i;
    out_valid_o   <= rst_ni && terms_valid_q;
    if (in_valid_i) begin
      terms_q <= multiply_and_align(as_multiply_add(in_op_i, in_a_i, in_b_i, in_c_i), in_round_i);
    end
    if (terms_valid_q) out_sum_o <= add(terms_q);
  end
endmodule
