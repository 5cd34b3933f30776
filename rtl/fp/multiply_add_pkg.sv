// fp_multiply_add's arithmetic. Its steps are not inlined, so a simulator compiles them once.
package multiply_add_pkg;
  import fp_pkg::*;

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
  function automatic void as_multiply_add(fp_op_e op, logic [31:0] a, logic [31:0] b,
                                          logic [31:0] c, output operands_t operands);
    /* verilator no_inline_task */
    case (op)
      FpAdd, FpSub: operands = {a, One, b};
      FpMul:        operands = {a, b, a[31] ^ b[31], 31'b0};
      default:      operands = {a, b, c};
    endcase
    operands.a[31] ^= op == FpNegMulSub || op == FpNegMulAdd;
    operands.c[31] ^= op == FpSub || op == FpMulSub || op == FpNegMulAdd;
  endfunction

  function automatic void multiply_and_align(operands_t operands, round_e round,
                                             output terms_t terms);
    /* verilator no_inline_task */
    logic [31:0] a, b, c;
    logic [8:0] exponents;
    logic [9:0] distance;  // Two's complement.
    logic [6:0] shift;
    logic [23:0] lost;
    logic factor_nan;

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
  endfunction

  // Both differences are formed at once, which is quicker than negating the wrong one.
  function automatic void add(terms_t terms, output unrounded_t sum);
    /* verilator no_inline_task */
    logic subtract, product_larger;
    logic [50:0] product, product_minus_addend;
    logic [76:0] addend_plus_product;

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
  endfunction
endpackage
