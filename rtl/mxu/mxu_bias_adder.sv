// One lane's bias and ReLU: an FP32 addition that rounds to nearest even and treats subnormals as
// zero. Latency 3, one sum a cycle, no stall.
module mxu_bias_adder
  import mxu_sum_pkg::*;
  import mxu_fp32_pkg::*;
(
    input  logic       clk_i,
    input  logic [2:0] valid_i,  // Bit n: a value entered n cycles ago.
    input  logic       relu_i,   // Steady while a value is inside.
    input  fp32_t      value_i,
    input  fp32_t      bias_i,
    output fp32_t      sum_o
);
  ordered_t ordered_q;
  added_t   added_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[2]) sum_o <= fp32_from_added(added_q, relu_i);
    if (valid_i[1]) added_q <= add_ordered(ordered_q);
    if (valid_i[0]) ordered_q <= order_addends(value_i, bias_i);
  end
endmodule
