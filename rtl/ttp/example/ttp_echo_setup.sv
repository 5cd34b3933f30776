// The least that starts an endpoint: three AXI4-Lite writes after reset.
module ttp_echo_setup (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [23:0] node_i,
    input  logic [31:0] seed_i,
    output logic        done_o,
    output logic        awvalid_o,
    input  logic        awready_i,
    output logic [15:0] awaddr_o,
    output logic        wvalid_o,
    input  logic        wready_i,
    output logic [31:0] wdata_o,
    input  logic        bvalid_i
);
  typedef enum logic [1:0] {Node, StartId, Control, Done} step_e;

  step_e step_q;
  logic address_sent_q, data_sent_q;

  assign done_o    = step_q == Done;
  assign awvalid_o = rst_ni && !done_o && !address_sent_q;
  assign wvalid_o  = rst_ni && !done_o && !data_sent_q;

  always_comb begin
    case (step_q)
      Node:    {awaddr_o, wdata_o} = {16'h004, 32'(node_i)};
      StartId: {awaddr_o, wdata_o} = {16'h008, seed_i};
      default: {awaddr_o, wdata_o} = {16'h000, 32'd1};
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (awvalid_o && awready_i) address_sent_q <= 1'b1;
    if (wvalid_o && wready_i) data_sent_q <= 1'b1;
    if (bvalid_i) step_q <= step_e'(step_q + 1'b1);
    if (bvalid_i || !rst_ni) {address_sent_q, data_sent_q} <= '0;
    if (!rst_ni) step_q <= Node;
  end
endmodule
