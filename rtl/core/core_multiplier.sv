// The M extension's products, one a cycle: four unsigned 32 x 32 products in the execute stage,
// their sum in the commit stage, and the result from a register in the write-back stage.
module core_multiplier
  import config_pkg::*;
(
    input logic clk_i,
    input logic advance_i,

    input  logic       valid_i,
    input  logic [1:0] funct_i,  // mul, mulh, mulhsu, mulhu
    input  logic       word_i,
    input  xlen_t      a_i,
    input  xlen_t      b_i,
    output xlen_t      value_o
);
  logic valid_q, high_q, word_q;
  xlen_t low_low_q, low_high_q, high_low_q, high_high_q, excess_q;

  function automatic xlen_t product(logic [31:0] a, logic [31:0] b);
    return xlen_t'(a) * xlen_t'(b);
  endfunction

  always_ff @(posedge clk_i) begin
    if (advance_i) valid_q <= valid_i;
    if (advance_i && valid_i) begin
      // Read as unsigned, a negative operand is 2**64 too large, which adds the other operand to
      // the upper half.
      automatic logic a_negative = a_i[63] && funct_i != 2'd3;
      automatic logic b_negative = b_i[63] && funct_i == 2'd1;
      excess_q    <= (a_negative ? b_i : '0) + (b_negative ? a_i : '0);
      low_low_q   <= product(a_i[31:0], b_i[31:0]);
      low_high_q  <= product(a_i[31:0], b_i[63:32]);
      high_low_q  <= product(a_i[63:32], b_i[31:0]);
      high_high_q <= product(a_i[63:32], b_i[63:32]);
      high_q      <= funct_i != 2'd0;
      word_q      <= word_i;
    end

    if (valid_q) begin
      automatic logic [127:32] upper =
          {high_high_q, low_low_q[63:32]} + 96'(low_high_q) + 96'(high_low_q) - {excess_q, 32'b0};
      if (high_q) value_o <= upper[127:64];
      else value_o <= {word_q ? {32{low_low_q[31]}} : upper[63:32], low_low_q[31:0]};
    end
  end
endmodule
