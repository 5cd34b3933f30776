// Finds base + row × stride, a cycle for each hexadecimal digit of the row. Bit 40 of the result
// says that it is 2^40 or more, and the other bits then mean nothing.
module dma_row_finder (
    input logic clk_i,

    input logic        start_i,
    input logic [40:0] base_i,
    input logic [32:0] row_i,
    input logic [31:0] stride_i,

    output logic        found_o,   // Meaningful from the cycle after a start.
    output logic [40:0] offset_o
);
  logic [32:0] digits_q;
  logic [40:0] weight_q;

  function automatic logic [40:0] saturated(logic [44:0] value);
    return {value[44:40] != '0, value[39:0]};
  endfunction

  assign found_o = digits_q == '0;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      offset_o <= base_i;
      digits_q <= row_i;
      weight_q <= 41'(stride_i);
    end else if (!found_o) begin
      offset_o <= saturated(45'(offset_o) + 45'(weight_q) * 45'(digits_q[3:0]));
      digits_q <= digits_q >> 4;
      weight_q <= saturated({weight_q, 4'b0});
    end
  end
endmodule
