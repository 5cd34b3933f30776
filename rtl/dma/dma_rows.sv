// Turns a checked descriptor into segments, in the destination's order, and ends with its signal.
// A plain row takes two cycles, and an indexed one six and a cycle for each hexadecimal digit.
module dma_rows
  import mem_pkg::*;
  import noc_pkg::*;
  import dma_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic failed_i,  // Cuts the walk short.

    // The descriptor stays until it is ready, which is when all its segments have left.
    input  logic        valid_i,
    output logic        ready_o,
    input  descriptor_t descriptor_i,
    output logic        bad_index_o,

    output logic       index_valid_o,
    input  logic       index_ready_i,
    output offset_t    index_offset_o,
    input  flit_data_t index_data_i,  // In the cycle after the grant.

    output logic     segment_valid_o,
    input  logic     segment_ready_i,
    output segment_t segment_o
);
  typedef enum logic [3:0] {
    Idle,
    Top,
    Row,
    AskIndex,
    TakeIndex,
    BoundIndex,
    FindRow,
    Left,
    Data,
    Right,
    Bottom,
    Signal,
    Done
  } state_e;

  state_e state_q, row_start;
  logic [31:0] rows_q;  // Left of the top padding, of the data, or of the bottom padding.
  logic [31:0] index_q;
  logic [39:0] source_q, destination_q;  // Of the row.
  logic [32:0] row_bytes;
  mode_t mode;
  padding_t padding;
  logic no_rows, found;
  logic [40:0] found_offset;

  assign mode          = descriptor_i.mode;
  assign padding       = padding_of(descriptor_i);
  assign row_bytes     = padded(descriptor_i.bytes, padding.left, padding.right);
  assign row_start     = padding.left != '0 ? Left : Data;
  assign no_rows       = rows_q == '0 || failed_i;
  assign ready_o       = state_q == Done;
  assign index_valid_o = state_q == AskIndex;

  dma_row_finder u_finder (
      .clk_i,
      .start_i (state_q == BoundIndex),
      .base_i  ({1'b0, mode.gather ? descriptor_i.source.offset : descriptor_i.destination.offset}),
      .row_i   (33'(index_q)),
      .stride_i(mode.gather ? descriptor_i.source_stride : descriptor_i.destination_stride),
      .found_o (found),
      .offset_o(found_offset)
  );

  always_comb begin
    segment_valid_o = state_q inside {Left, Data, Right};
    segment_o = '{
        fill: FillZero,
        stream: mode.stream,
        amount: mode.amount,
        source: {descriptor_i.source.chip, source_q},
        destination: {descriptor_i.destination.chip, destination_q},
        length: row_bytes
    };
    case (state_q)
      Top, Bottom: segment_valid_o = !no_rows;
      Left: segment_o.length = 33'(padding.left);
      Data: begin
        {segment_o.fill, segment_o.length} = {FillCopy, 33'(descriptor_i.bytes)};
        segment_o.destination.offset += 40'(padding.left);
      end
      Right: begin
        segment_o.length = 33'(padding.right);
        segment_o.destination.offset += 40'(padded(descriptor_i.bytes, padding.left, '0));
      end
      Signal: begin
        segment_valid_o = descriptor_i.signal != '0;
        {segment_o.fill, segment_o.length} = {FillSignal, 33'd4};
        segment_o.destination = descriptor_i.signal;
      end
      default: ;
    endcase
  end

  task automatic end_row();
    rows_q <= rows_q - 1'b1;
    if (!mode.stream) destination_q <= destination_q + 40'(descriptor_i.destination_stride);
  endtask

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (valid_i) begin
          source_q       <= descriptor_i.source.offset;
          destination_q  <= descriptor_i.destination.offset;
          index_offset_o <= offset_t'(descriptor_i.indices);
          rows_q         <= 32'(padding.top);
          bad_index_o    <= 1'b0;
          state_q        <= row_bytes == '0 ? Signal : Top;
        end
      end
      Top: begin
        if (no_rows) {state_q, rows_q} <= {Row, descriptor_i.rows};
        else if (segment_ready_i) end_row();
      end
      Row: begin
        if (no_rows) {state_q, rows_q} <= {Bottom, 32'(padding.bottom)};
        else if ((mode.gather || mode.scatter) && descriptor_i.bytes != '0) state_q <= AskIndex;
        else state_q <= row_start;
      end
      AskIndex: if (index_ready_i) state_q <= TakeIndex;
      TakeIndex: begin
        index_q        <= index_data_i[32*index_offset_o[LaneBits-1:2]+:32];
        index_offset_o <= index_offset_o + 24'd4;
        state_q        <= BoundIndex;
      end
      BoundIndex: begin
        if (index_q < descriptor_i.table_rows) state_q <= FindRow;
        else {state_q, bad_index_o} <= {Done, 1'b1};
      end
      FindRow: begin
        if (mode.gather) source_q <= found_offset[39:0];
        else destination_q <= found_offset[39:0];
        if (found) state_q <= row_start;
      end
      Left: if (segment_ready_i) state_q <= Data;
      Data, Right: begin
        if (segment_ready_i && state_q == Data && padding.right != '0) begin
          state_q <= Right;
        end else if (segment_ready_i) begin
          end_row();
          source_q <= source_q + 40'(descriptor_i.source_stride);
          state_q  <= Row;
        end
      end
      Bottom: begin
        if (no_rows) state_q <= Signal;
        else if (segment_ready_i) end_row();
      end
      Signal:  if (!segment_valid_o || segment_ready_i) state_q <= Done;
      default: state_q <= Idle;
    endcase
    if (!rst_ni) state_q <= Idle;
  end
endmodule
