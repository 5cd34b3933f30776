// Turns GMII into a frame's words, without preamble or FCS. It cannot be stalled. A frame is
// damaged if it has a bad preamble or FCS, an error from the PHY, or too few or too many bytes.
module eth_receiver
  import eth_pkg::*;
#(
    parameter  int unsigned DataBytes     = 8,
    parameter  int unsigned MaxFrameBytes = 4156,
    localparam int unsigned LaneBits      = $clog2(DataBytes)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [7:0]             gmii_rxd_i,
    input  logic                   gmii_rx_dv_i,
    input  logic                   gmii_rx_er_i,
    output logic                   valid_o,
    output logic [8*DataBytes-1:0] data_o,
    output logic [LaneBits:0]      bytes_o,
    output logic                   last_o,
    output logic                   damaged_o      // On the last word.
);
  // After reset it waits for a gap, lest it start in the middle of a frame.
  typedef enum logic [1:0] {AwaitGap, Preamble, Data} state_e;
  typedef logic [$clog2(MaxFrameBytes+FcsBytes+1)-1:0] size_t;

  state_e state_q;
  logic [7:0] rxd_q;
  logic dv_q, er_q, faulty_q, past_fcs_q, long_enough_q, at_limit_q, takes, packs;
  logic [FcsBytes-1:0][7:0] recent_q;  // Held back, since they may be the FCS.
  size_t size_q;
  crc_t crc_q;

  assign takes   = state_q == Data && dv_q && !at_limit_q;
  assign packs   = takes && past_fcs_q;
  // A full word leaves when the next byte shows that it is not the last.
  assign valid_o = last_o || (packs && bytes_o[LaneBits]);

  always_ff @(posedge clk_i) begin
    {rxd_q, dv_q, er_q} <= {gmii_rxd_i, gmii_rx_dv_i, gmii_rx_er_i};

    if (!dv_q) state_q <= Preamble;
    else if (state_q == Preamble && rxd_q == StartByte) state_q <= Data;

    if (!dv_q) faulty_q <= 1'b0;
    else if (er_q || (state_q == Data && at_limit_q)) faulty_q <= 1'b1;
    else if (state_q == Preamble && !(rxd_q inside {PreambleByte, StartByte})) faulty_q <= 1'b1;

    if (state_q != Data) begin
      crc_q   <= '1;
      size_q  <= '0;
      bytes_o <= '0;
      {past_fcs_q, long_enough_q, at_limit_q} <= '0;
    end else if (takes) begin
      crc_q    <= crc_after(crc_q, rxd_q);
      size_q   <= size_q + 1'b1;
      recent_q <= {rxd_q, recent_q[FcsBytes-1:1]};
      if (size_q == size_t'(FcsBytes - 1)) past_fcs_q <= 1'b1;
      if (size_q == size_t'(MinFrameBytes + FcsBytes - 1)) long_enough_q <= 1'b1;
      if (size_q == size_t'(MaxFrameBytes + FcsBytes - 1)) at_limit_q <= 1'b1;
    end
    if (packs) begin
      data_o[8*bytes_o[LaneBits-1:0]+:8] <= recent_q[0];
      bytes_o <= {1'b0, bytes_o[LaneBits-1:0]} + 1'b1;
    end

    last_o    <= state_q == Data && !dv_q;
    damaged_o <= !dv_q && (faulty_q || !long_enough_q || crc_q != CrcResidue);

    if (!rst_ni) {state_q, last_o} <= {AwaitGap, 1'b0};
  end
endmodule
