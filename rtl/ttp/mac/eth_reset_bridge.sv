// Resets both sides of a clock crossing. The near side stays in reset until the far side has been
// through it, so a reset of one cycle is enough, and the far clock may be stopped for any time.
module eth_reset_bridge (
    input  logic clk_i,
    input  logic rst_ni,
    output logic near_rst_no,
    input  logic far_clk_i,
    output logic far_rst_no
);
  logic request_q, far_reset, answer;

  always_ff @(posedge clk_i) request_q <= !rst_ni || (request_q && !answer);

  eth_synchronizer u_request (
      .clk_i  (far_clk_i),
      .rst_ni (1'b1),
      .value_i(request_q),
      .value_o(far_reset)
  );

  eth_synchronizer u_answer (
      .clk_i,
      .rst_ni,
      .value_i(far_reset),
      .value_o(answer)
  );

  assign near_rst_no = rst_ni && !request_q && !answer;
  assign far_rst_no  = !far_reset;
endmodule
