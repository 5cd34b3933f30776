// Holds frames that are not TTPoE for their port. It is shown every beat and never refuses one: a
// frame stays only if, at its end, it is of another EtherType and all of it has fitted. It is
// offered once its step has counted it.
module ttp_other_buffer #(
    parameter  int unsigned DataBytes   = 64,
    parameter  int unsigned BufferBytes = 2048,
    localparam int unsigned LaneBits    = $clog2(DataBytes)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   moves_i,
    input  logic [8*DataBytes-1:0] data_i,
    input  logic [LaneBits:0]      bytes_i,
    input  logic                   last_i,
    input  logic                   damaged_i,
    input  logic                   is_other_i,
    output logic                   fits_o,
    input  logic                   counted_i,
    output logic                   tvalid_o,
    input  logic                   tready_i,
    output logic [8*DataBytes-1:0] tdata_o,
    output logic [DataBytes-1:0]   tkeep_o,
    output logic                   tlast_o,
    output logic                   tuser_o
);
  localparam int unsigned Rows = BufferBytes / DataBytes;
  localparam int unsigned RowBits = $clog2(Rows);

  logic [RowBits:0] written_q, kept_q, read_q, frames_q;
  logic [LaneBits:0] bytes;
  logic overflowed_q, holds_beat_q, reads, leaves;

  assign fits_o   = !overflowed_q && written_q != (read_q ^ (RowBits + 1)'(Rows));
  assign tvalid_o = holds_beat_q && frames_q != '0;
  assign leaves   = tvalid_o && tready_i;
  assign reads    = read_q != kept_q && (!holds_beat_q || leaves);
  assign tkeep_o  = ~({DataBytes{1'b1}} << bytes);

  ram #(
      .Rows(Rows),
      .LaneBits(8 * DataBytes + LaneBits + 3)
  ) u_ram (
      .clk_i,
      .read_i(reads),
      .read_row_i(read_q[RowBits-1:0]),
      .read_data_o({tuser_o, tlast_o, bytes, tdata_o}),
      .write_i(moves_i && fits_o),
      .write_row_i(written_q[RowBits-1:0]),
      .write_data_i({damaged_i, last_i, bytes_i, data_i})
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {written_q, kept_q, read_q, frames_q} <= '0;
      {overflowed_q, holds_beat_q}          <= '0;
    end else begin
      if (moves_i) begin
        overflowed_q <= !fits_o && !last_i;
        if (last_i && !(fits_o && is_other_i)) written_q <= kept_q;
        else if (fits_o) written_q <= written_q + 1'b1;
        if (last_i && fits_o && is_other_i) kept_q <= written_q + 1'b1;
      end
      if (reads) read_q <= read_q + 1'b1;
      holds_beat_q <= reads || (holds_beat_q && !leaves);
      frames_q <= frames_q + (RowBits + 1)'(counted_i) - (RowBits + 1)'(leaves && tlast_o);
    end
  end
endmodule
