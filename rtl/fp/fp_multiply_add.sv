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
  import multiply_add_pkg::*;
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
  logic   terms_valid_q;
  terms_t terms_q;

  always_ff @(posedge clk_i) begin
    terms_valid_q <= rst_ni && in_valid_i;
    out_valid_o   <= rst_ni && terms_valid_q;
    if (terms_valid_q) begin : second_cycle
      unrounded_t total;
      add(terms_q, total);
      out_sum_o <= total;
    end
    if (in_valid_i) begin : first_cycle
      operands_t operands;
      terms_t terms;
      as_multiply_add(in_op_i, in_a_i, in_b_i, in_c_i, operands);
      multiply_and_align(operands, in_round_i, terms);
      terms_q <= terms;
    end
  end
endmodule
