// Cuts segments into pieces that are one legal packet on each side, one in two cycles. A piece ends
// at a line of the destination where it can, because part of a word costs the SRAM a cycle more.
module dma_cutter
  import noc_pkg::*;
  import dma_pkg::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    input  logic failed_i,  // Drops all.
    output logic busy_o,

    input  logic     segment_valid_i,
    output logic     segment_ready_o,
    input  segment_t segment_i,

    output logic     piece_valid_o,
    input  logic     piece_ready_i,
    output piece_t   piece_o,
    output address_t piece_source_o
);
  segment_t rest_q;
  length_t length_q;
  logic ends_q, moves;

  function automatic logic [12:0] least(logic [12:0] a, logic [12:0] b);
    return a < b ? a : b;
  endfunction

  function automatic logic [12:0] longest_piece(segment_t rest);
    logic [11:0] to = rest.destination.offset[11:0];
    logic [11:0] from = rest.fill == FillCopy ? rest.source.offset[11:0] : to;
    // A source that starts later in its line than the destination needs a line more.
    logic [12:0] span = 13'(from[5:0] > to[5:0] ? PacketBytes - 64 : PacketBytes) - 13'(to[5:0]);
    return least(span, 13'd4096 - {1'b0, from > to ? from : to});
  endfunction

  assign moves           = piece_valid_o && piece_ready_i;
  assign segment_ready_o = !busy_o || (moves && ends_q);
  assign piece_source_o  = rest_q.source;
  assign piece_o = '{
      fill: rest_q.fill,
      amount: rest_q.amount,
      source_lane: lane_t'(rest_q.source),
      destination: rest_q.destination,
      length: length_q
  };

  always_ff @(posedge clk_i) begin
    if (busy_o && !piece_valid_o) begin
      automatic logic [12:0] limit = longest_piece(rest_q);
      automatic logic ends = rest_q.length <= 33'(limit);
      piece_valid_o <= 1'b1;
      ends_q        <= ends;
      length_q      <= ends ? length_t'(rest_q.length) : length_t'(limit);
    end
    if (moves) begin
      piece_valid_o        <= 1'b0;
      rest_q.length        <= rest_q.length - 33'(length_q);
      rest_q.source.offset <= rest_q.source.offset + 40'(length_q);
      if (!rest_q.stream) rest_q.destination.offset <= rest_q.destination.offset + 40'(length_q);
    end
    if (segment_ready_o) begin
      busy_o <= segment_valid_i && segment_i.length != '0;
      if (segment_valid_i) rest_q <= segment_i;
    end
    if (!rst_ni || failed_i) {busy_o, piece_valid_o} <= '0;
  end
endmodule
