// Contiguous loads, a row a cycle and with no gap between instructions.
//
// Each beat reads a chunk. A skewed row is put together from two chunks, so such a load writes its
// rows one beat later, and may end with a beat that reads nothing. The SRAM's data cannot wait, so
// a beat starts only when the queue in front of the write port has room for it.
module vector_loader
  import config_pkg::*;
  import mem_pkg::*;
  import vector_pkg::*;
  import vector_row_pkg::*;
  import vector_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic       op_valid_i,
    output logic       op_ready_o,
    input  vector_op_t op_i,
    input  permits_t   permits_i,
    output done_t      done_o,

    output mask_read_t mask_read_o,
    input  row_t       mask_i,
    output row_write_t write_o,
    input  logic       write_ready_i,

    output logic       read_valid_o,
    input  logic       read_ready_i,
    output offset_t    read_offset_o,
    output line_mask_t read_taken_o,  // For the trace.
    input  line_t      read_data_i
);
  localparam int unsigned Depth = 3;

  typedef struct packed {
    row_write_t write;  // Its data is the chunk.
    skew_t      skew;
    logic       last;
  } arrival_t;

  // The request.
  beat_t beat_q;
  arrival_t planned, requested_q;
  offset_t offset, requested_offset_q;
  logic [1:0] queued;
  logic may_start, reads, starts, requested_valid_q;

  stream_t stream;
  beat_t row;
  logic skewed;

  assign stream = stream_of(op_i.command);
  assign skewed = stream.skew != '0 && stream.rows != '0;
  assign row    = beat_q - beat_t'(skewed);
  assign offset = chunk_offset(op_i.command.scalar, beat_q);
  assign reads  = beat_q < stream.chunks;
  assign mask_read_o =
      '{thread: op_i.command.thread, element: first_element(8'(row), op_i.command.width)};

  always_comb begin
    planned = '0;
    if (op_valid_i) begin
      planned.skew            = stream.skew;
      planned.last            = stream.rows == '0 || row == stream.rows - 1'b1;
      planned.write.valid     = stream.rows != '0 && !(skewed && beat_q == '0);
      planned.write.tag       = op_i.tag;
      planned.write.thread    = op_i.command.thread;
      planned.write.row       = row_in_group(op_i.command.instruction.vd, 8'(row));
      planned.write.mask      = active_bytes(op_i.command, mask_i, 8'(row));
      planned.write.completes = ends_register(planned.write.row);
    end
  end

  assign may_start = op_valid_i && 3'(queued) + 3'(requested_valid_q) < 3'(Depth) &&
                     (op_i.command.instruction.unmasked || permits_i.may_read[0]) &&
                     (!planned.write.valid ||
                      permits_i.may_write[register_of_row(planned.write.row)]);

  assign read_valid_o  = may_start && reads;
  assign read_offset_o = line_of(offset);
  assign read_taken_o  = line_mask_t'({RowBytes{1'b1}}) << RowBytes * place_in_line(offset);
  assign starts        = may_start && (!reads || read_ready_i);
  assign op_ready_o    = starts && planned.last;

  always_ff @(posedge clk_i) begin
    requested_valid_q <= starts;
    if (starts) begin
      requested_q        <= planned;
      requested_offset_q <= offset;
      beat_q             <= planned.last ? '0 : beat_q + 1'b1;
    end
    if (!rst_ni) {requested_valid_q, beat_q} <= '0;
  end

  // The data.
  arrival_t arrived, oldest;
  logic has_arrival, retires;
  row_t previous_q;

  always_comb begin
    arrived = requested_q;
    arrived.write.data = read_data_i[8*RowBytes*place_in_line(requested_offset_q)+:8*RowBytes];
  end

  fifo #(
      .beat_t(arrival_t),
      .Depth (Depth)
  ) u_arrivals (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (requested_valid_q),
      // verilator lint_off PINCONNECTEMPTY
      .in_ready_o (),
      // verilator lint_on PINCONNECTEMPTY
      .in_beat_i  (arrived),
      .out_valid_o(has_arrival),
      .out_ready_i(retires),
      .out_beat_o (oldest),
      .count_o    (queued)
  );

  always_comb begin
    write_o = oldest.write;
    write_o.valid = has_arrival && oldest.write.valid;
    if (has_arrival && oldest.skew != '0) begin
      write_o.data = window(oldest.write.data, previous_q, 8'(oldest.skew));
    end
  end

  assign retires = has_arrival && (!oldest.write.valid || write_ready_i);
  assign done_o  = '{valid: retires && oldest.last, tag: oldest.write.tag, default: '0};

  always_ff @(posedge clk_i) if (retires) previous_q <= oldest.write.data;
endmodule
