// One AXI address channel, AR or AW, and who waits for each burst that has gone into it. The memory
// answers in order, as all have one ID.
module edge_bursts
  import config_pkg::*;
  import noc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic    valid_i,
    output logic    ready_o,
    input  header_t header_i,

    output logic        axi_valid_o,
    input  logic        axi_ready_i,
    output logic [39:0] axi_addr_o,
    output logic [7:0]  axi_len_o,
    output logic [2:0]  axi_size_o,
    output logic [1:0]  axi_burst_o,

    output requester_t oldest_o,
    input  logic       answered_i
);
  localparam logic [1:0] Incrementing = 2'b01;

  logic [1:0] has_room;
  logic [39:0] address;
  logic [7:0] further_beats;

  assign ready_o       = &has_room;
  assign address       = (header_i.address.offset - ExternalBase) & ~40'(lane_t'('1));
  assign further_beats = 8'(flits_of(lane_t'(header_i.address), header_i.length)) - 1'b1;
  assign axi_size_o    = 3'(LaneBits);
  assign axi_burst_o   = Incrementing;

  fifo #(
      .beat_t(logic [47:0]),
      .Depth (2)
  ) u_addresses (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (valid_i && ready_o),
      .in_ready_o (has_room[0]),
      .in_beat_i  ({address, further_beats}),
      .out_valid_o(axi_valid_o),
      .out_ready_i(axi_ready_i),
      .out_beat_o ({axi_addr_o, axi_len_o}),
      .count_o    ()
  );

  fifo #(
      .beat_t(requester_t),
      .Depth (Cfg.dma_pieces)
  ) u_requesters (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (valid_i && ready_o),
      .in_ready_o (has_room[1]),
      .in_beat_i  (requester_of(header_i)),
      .out_valid_o(),
      .out_ready_i(answered_i),
      .out_beat_o (oldest_o),
      .count_o    ()
  );
endmodule
