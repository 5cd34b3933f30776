// Turns a frame's words into GMII: preamble, data, padding, FCS and the shortest legal gap. Each
// word after a frame's first must be there within four cycles.
module eth_transmitter
  import eth_pkg::*;
#(
    parameter  int unsigned DataBytes = 8,
    localparam int unsigned LaneBits  = $clog2(DataBytes)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   valid_i,
    output logic                   ready_o,
    input  logic [8*DataBytes-1:0] data_i,
    input  logic [LaneBits:0]      bytes_i,
    input  logic                   last_i,
    output logic [7:0]             gmii_txd_o,
    output logic                   gmii_tx_en_o
);
  typedef enum logic [2:0] {Idle, Preamble, Data, Fcs, Gap} state_e;

  state_e state_q;
  logic [5:0] left_q;  // Bytes of this state after the present one; in Data, those still owed.
  logic [8*DataBytes-1:0] word_q;
  logic [LaneBits:0] bytes_q;
  logic last_q, ends_data;
  logic [7:0] data;
  crc_t crc_q;

  assign ready_o   = state_q == Idle || (state_q == Data && bytes_q == 1 && !last_q);
  assign data      = bytes_q != '0 ? word_q[7:0] : '0;
  assign ends_data = state_q == Data && bytes_q == '0 && left_q == '0;

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      {word_q, bytes_q, last_q} <= {data_i, bytes_i, last_i};
    end else if (state_q == Data && bytes_q != '0) begin
      word_q  <= word_q >> 8;
      bytes_q <= bytes_q - 1'b1;
    end

    if (left_q != '0) left_q <= left_q - 1'b1;
    gmii_tx_en_o <= state_q inside {Preamble, Data, Fcs};

    if (state_q == Fcs || ends_data) {crc_q, gmii_txd_o} <= {8'b0, crc_q[31:8], ~crc_q[7:0]};
    else if (state_q == Data) {crc_q, gmii_txd_o} <= {crc_after(crc_q, data), data};
    else if (state_q != Preamble) gmii_txd_o <= '0;
    else {crc_q, gmii_txd_o} <= {~crc_t'(0), left_q == '0 ? StartByte : PreambleByte};

    case (state_q)
      Idle:     if (valid_i) {state_q, left_q} <= {Preamble, 6'(PreambleBytes - 1)};
      Preamble: if (left_q == '0) {state_q, left_q} <= {Data, 6'(MinFrameBytes)};
      // The cycle that finds no more data sends the first byte of the FCS.
      Data:     if (ends_data) {state_q, left_q} <= {Fcs, 6'(FcsBytes - 2)};
      // Idle is the last byte of the gap.
      Fcs:      if (left_q == '0) {state_q, left_q} <= {Gap, 6'(GapBytes - 2)};
      default:  if (left_q == '0) state_q <= Idle;
    endcase

    // A frame that reset cuts short is still followed by a gap.
    if (!rst_ni) begin
      {state_q, left_q} <= {Gap, 6'(GapBytes)};
      gmii_tx_en_o      <= 1'b0;
    end
  end
endmodule
