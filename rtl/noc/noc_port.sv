// Where a node or the edge meets its router: a link, as a stream each way for each class. Latency 1
// each way, and no combinational path to or from the link's flits.
module noc_port
  import config_pkg::*;
  import noc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  link_t link_i,
    output link_t link_o,

    input  logic [Classes-1:0] send_valid_i,
    output logic [Classes-1:0] send_ready_o,
    input  flit_t              send_flits_i[Classes],

    output logic [Classes-1:0] receive_valid_o,
    input  logic [Classes-1:0] receive_ready_i,
    output flit_t              receive_flits_o[Classes]
);
  logic [Classes-1:0] credits_q;
  logic [1:0] send_class;

  for (genvar c = 0; c < Classes; c++) begin : g_class
    // The router's credits keep it from overflowing.
    fifo #(
        .beat_t(flit_t),
        .Depth (Cfg.mesh_buffers)
    ) u_queue (
        .clk_i,
        .rst_ni,
        .flush_i    (1'b0),
        .in_valid_i (link_i.valid && link_i.flit_class == class_e'(c)),
        .in_ready_o (),
        .in_beat_i  (link_i.flit),
        .out_valid_o(receive_valid_o[c]),
        .out_ready_i(receive_ready_i[c]),
        .out_beat_o (receive_flits_o[c]),
        .count_o    ()
    );
  end

  always_ff @(posedge clk_i) credits_q <= rst_ni ? receive_valid_o & receive_ready_i : '0;

  noc_output u_output (
      .clk_i,
      .rst_ni,
      .valid_i          (send_valid_i),
      .ready_o          (send_ready_o),
      .chosen_o         (send_class),
      .flit_i           (send_flits_i[send_class]),
      .granted_credits_i(link_i.credits),
      .own_credits_i    (credits_q),
      .link_o
  );
endmodule
