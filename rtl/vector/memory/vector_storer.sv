// Contiguous stores, a row a cycle and with no gap between instructions.
//
// Each beat reads a row and, a cycle later, writes a chunk made of that row's start and the
// previous row's end. A skewed store may end with a beat that reads nothing.
module vector_storer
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
    output vreg_set_t  released_o,
    output done_t      done_o,
    output logic       idle_o,

    output row_read_t  read_o,
    input  row_t       row_i,
    output mask_read_t mask_read_o,
    input  row_t       mask_i,

    output logic        write_valid_o,
    input  logic        write_ready_i,
    output line_write_t write_o,
    output tag_t        write_tag_o
);
  typedef struct packed {
    tag_t      tag;
    offset_t   offset;
    skew_t     skew;
    logic      last;
    row_mask_t mask;
  } departure_t;

  // Reading.
  beat_t beat_q;
  departure_t read, oldest;
  logic may_start, has_room, starts;
  row_index_t row;
  logic [4:0] register;

  assign row      = row_in_group(op_i.command.instruction.vd, 8'(beat_q));
  assign register = register_of_row(row);
  assign read_o   = '{valid: starts, thread: op_i.command.thread, row: row};
  assign mask_read_o =
      '{thread: op_i.command.thread, element: first_element(8'(beat_q), op_i.command.width)};

  stream_t stream;
  logic reads;

  assign stream = stream_of(op_i.command);
  assign reads  = beat_q < stream.rows;

  always_comb begin
    read = '0;
    if (op_valid_i) begin
      read.tag    = op_i.tag;
      read.offset = chunk_offset(op_i.command.scalar, beat_q);
      read.skew   = stream.skew;
      read.last   = beat_q + 1'b1 >= stream.chunks;
      read.mask   = reads ? active_bytes(op_i.command, mask_i, 8'(beat_q)) : '0;
    end
  end

  assign may_start = op_valid_i && (op_i.command.instruction.unmasked || permits_i.may_read[0]) &&
                     (!reads || permits_i.may_read[register]);
  assign starts     = may_start && has_room;
  assign op_ready_o = starts && read.last;
  // v0 stays, since it may be the mask too.
  assign released_o = (vreg_set_t'(starts && ends_register(row)) << register) & ~32'b1;

  always_ff @(posedge clk_i) begin
    if (starts) beat_q <= read.last ? '0 : beat_q + 1'b1;
    if (!rst_ni) beat_q <= '0;
  end

  // Writing. The register port holds the newest beat's row, and `older_q` the one before it.
  logic has_departure, leaves;
  row_t data, older_q, previous_q;
  row_mask_t previous_mask_q, chunk_mask;

  fifo #(
      .beat_t(departure_t),
      .Depth (2)
  ) u_departures (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (may_start),
      .in_ready_o (has_room),
      .in_beat_i  (read),
      .out_valid_o(has_departure),
      .out_ready_i(leaves),
      .out_beat_o (oldest),
      // verilator lint_off PINCONNECTEMPTY
      .count_o    ()
      // verilator lint_on PINCONNECTEMPTY
  );

  logic [7:0] start;
  assign data  = has_room ? row_i : older_q;
  assign start = 8'(RowBytes) - 8'(oldest.skew);

  always_comb begin
    {write_o, chunk_mask} = '0;
    if (has_departure) begin
      chunk_mask     = row_mask_t'({oldest.mask, previous_mask_q} >> start);
      write_o.offset = line_of(oldest.offset);
      write_o.mask   = line_mask_t'(chunk_mask) << RowBytes * place_in_line(oldest.offset);
      write_o.data   = {ChunksPerLine{window(data, previous_q, start)}};
    end
  end

  assign write_valid_o = chunk_mask != '0;
  assign write_tag_o   = oldest.tag;
  assign leaves        = has_departure && (!write_valid_o || write_ready_i);
  assign idle_o        = !has_departure;
  assign done_o        = '{valid: leaves && oldest.last, tag: oldest.tag, default: '0};

  always_ff @(posedge clk_i) begin
    if (starts) older_q <= row_i;
    if (leaves) begin
      previous_q      <= data;
      previous_mask_q <= oldest.last ? '0 : oldest.mask;
    end
    if (!rst_ni) previous_mask_q <= '0;
  end
endmodule
