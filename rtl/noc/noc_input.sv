// One input of a router: a queue for each class, which a flit passes in no time if it is empty.
module noc_input
  import config_pkg::*;
  import noc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  link_t              link_i,
    input  side_e              side_i,  // The table's entry for the flit on the link.
    output logic [Classes-1:0] credits_o,

    output logic [Classes-1:0] valid_o,
    input  logic [Classes-1:0] ready_i,
    output side_e              sides_o[Classes],
    output flit_t              flits_o[Classes]
);
  typedef struct packed {
    side_e side;
    flit_t flit;
  } entry_t;

  for (genvar c = 0; c < Classes; c++) begin : g_class
    logic arrives, inside_packet_q, queued;
    side_e side, packet_side_q;
    entry_t oldest;

    assign arrives = link_i.valid && link_i.flit_class == class_e'(c);
    assign side    = inside_packet_q ? packet_side_q : side_i;

    always_ff @(posedge clk_i) begin
      if (arrives) {inside_packet_q, packet_side_q} <= {!link_i.flit.header.last, side};
      if (!rst_ni) inside_packet_q <= 1'b0;
    end

    // The sender's credits keep it from overflowing.
    fifo #(
        .beat_t(entry_t),
        .Depth (Cfg.mesh_buffers)
    ) u_queue (
        .clk_i,
        .rst_ni,
        .flush_i    (1'b0),
        .in_valid_i (arrives && (queued || !ready_i[c])),
        .in_ready_o (),
        .in_beat_i  ({side, link_i.flit}),
        .out_valid_o(queued),
        .out_ready_i(ready_i[c]),
        .out_beat_o (oldest),
        .count_o    ()
    );

    assign valid_o[c] = queued || arrives;
    assign sides_o[c] = queued ? oldest.side : side;
    assign flits_o[c] = queued ? oldest.flit : link_i.flit;
  end

  always_ff @(posedge clk_i) credits_o <= rst_ni ? valid_o & ready_i : '0;
endmodule
