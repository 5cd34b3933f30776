// Two flip-flops that bring a signal into a clock's domain. At most one bit may change at a time.
module eth_synchronizer #(
    parameter int unsigned Bits = 1
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic [Bits-1:0] value_i,
    output logic [Bits-1:0] value_o
);
  (* async_reg = "true" *) logic [Bits-1:0] first_q, second_q;

  always_ff @(posedge clk_i) {second_q, first_q} <= rst_ni ? {first_q, value_i} : '0;

  assign value_o = second_q;
endmodule
