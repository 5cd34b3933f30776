// A counter that another clock's domain can read, by way of Gray code. The copy lags and may skip
// values, but is never ahead.
module eth_crossing_counter #(
    parameter int unsigned Bits = 8
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            increment_i,
    output logic [Bits-1:0] count_o,
    input  logic            far_clk_i,
    input  logic            far_rst_ni,
    output logic [Bits-1:0] far_count_o
);
  logic [Bits-1:0] gray_q, far_gray;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {count_o, gray_q} <= '0;
    else {count_o, gray_q} <= {count_o + Bits'(increment_i), count_o ^ (count_o >> 1)};
  end

  eth_synchronizer #(
      .Bits(Bits)
  ) u_synchronizer (
      .clk_i  (far_clk_i),
      .rst_ni (far_rst_ni),
      .value_i(gray_q),
      .value_o(far_gray)
  );

  always_ff @(posedge far_clk_i) begin
    for (int index = 0; index < Bits; index++) begin
      far_count_o[index] <= far_rst_ni && ^(far_gray >> index);
    end
  end
endmodule
