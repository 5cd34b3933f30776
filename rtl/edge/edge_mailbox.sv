// Holds one payload of a plain stream, and the links' events, until a program has read them.
module edge_mailbox
  import noc_pkg::*;
  import ttp_port_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic          receive_tvalid_i,
    output logic          receive_tready_o,
    input  flit_data_t    receive_tdata_i,
    input  logic          receive_tlast_i,
    input  peer_t         receive_tdest_i,
    input  channel_t      receive_tid_i,
    input  receive_user_t receive_tuser_i,

    input logic    event_valid_i,  // There is no ready: one that finds no room is lost.
    input status_t event_i,

    input logic [Channels-1:0] room_i,

    // The registers, read combinationally.
    input  logic [2:0]  word_i,
    input  logic        word_written_i,
    output logic [31:0] word_o,

    input  logic               read_i,  // The data follows by a cycle, and holds.
    input  logic [11:LaneBits] read_row_i,
    output flit_data_t         read_data_o
);
  localparam logic [2:0] Mailbox = 3'd0, MailboxPeer = 3'd1, Events = 3'd2, Event = 3'd3;

  logic full_q, lost_q, receives, has_event_room, has_event;
  logic [11:LaneBits] row_q;
  peer_t peer_q;
  channel_t channel_q;
  receive_user_t user_q;
  logic [3:0] events;
  logic [31:0] oldest_event;

  assign receive_tready_o = !full_q;
  assign receives         = receive_tvalid_i && receive_tready_o;

  always_ff @(posedge clk_i) begin
    if (word_written_i && word_i == Mailbox) full_q <= 1'b0;
    if (word_written_i && word_i == Events) lost_q <= 1'b0;
    if (event_valid_i && !has_event_room) lost_q <= 1'b1;
    if (receives) begin
      full_q <= receive_tlast_i;
      row_q  <= receive_tlast_i ? '0 : row_q + 1'b1;
      {peer_q, channel_q, user_q} <= {receive_tdest_i, receive_tid_i, receive_tuser_i};
    end
    if (!rst_ni) {full_q, lost_q, row_q} <= '0;
  end

  ram #(
      .Rows    (4096 / FlitBytes),
      .LaneBits($bits(flit_data_t))
  ) u_payload (
      .clk_i,
      .read_i,
      .read_row_i,
      .read_data_o,
      .write_i     (receives),
      .write_row_i (row_q),
      .write_data_i(receive_tdata_i)
  );

  fifo #(
      .beat_t(logic [31:0]),
      .Depth (8)
  ) u_events (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (event_valid_i),
      .in_ready_o (has_event_room),
      .in_beat_i  (event_i[31:0]),
      .out_valid_o(has_event),
      .out_ready_i(word_written_i && word_i == Event),
      .out_beat_o (oldest_event),
      .count_o    (events)
  );

  always_comb begin
    word_o = '0;
    case (word_i)
      Mailbox:     if (full_q) word_o = {1'b1, user_q.first, 12'b0, channel_q, 16'(user_q.length)};
      MailboxPeer: if (full_q) word_o = 32'(peer_q);
      Events:      word_o = {lost_q, 27'b0, events};
      Event:       if (has_event) word_o = oldest_event;
      default:     word_o = 32'(room_i);
    endcase
  end
endmodule
