// Strided, indexed and segment accesses, and any that may fault or that resume from vstart: an
// element a cycle, in order, up to the first fault.
//
//   walk   picks the element and field, and reads its index and, for a store, its data
//   add    forms the address
//   check  has the address; it faults here, or makes the request
//   queue  holds a load's data for the write port
//
// Nothing else of the thread is in flight, so no permits are needed. An index that the load itself
// overwrites has always been read by then, by the rules on overlap.
module vector_elements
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
    output done_t      done_o,
    output reply_t     reply_o,

    output row_read_t  read_o,
    input  row_t       row_i,
    output mask_read_t mask_read_o,
    input  row_t       mask_i,
    output row_write_t write_o,
    input  logic       write_ready_i,

    output logic        sram_read_valid_o,
    input  logic        sram_read_ready_i,
    input  line_t       sram_read_data_i,
    output logic        sram_write_valid_o,
    input  logic        sram_write_ready_i,
    output line_write_t sram_write_o  // Its offset serves reads too.
);
  localparam int unsigned Depth = 3;

  typedef struct packed {
    byte_index_t place;
    logic [31:0] value;
  } loaded_t;

  typedef struct packed {
    length_t     element;
    logic [2:0]  field;
    byte_index_t data_place;
    byte_index_t read_place;
    logic        reads_index;
    logic        accesses;
    logic        ends_segment;
  } walked_t;

  vector_command_t command;
  vector_instruction_t in;
  logic loads, indexed, whole;
  logic [2:0] last_field;

  assign command    = op_i.command;
  assign in         = command.instruction;
  assign loads      = in.opcode == isa_pkg::OpLoadFp;
  assign indexed    = in.funct6[0];
  assign whole      = in.funct6[1:0] == 2'b00 && in.vs2 == AccessWhole;
  assign last_field = whole ? '0 : in.funct6[5:3];

  // Walk. It counts from 0 even when it resumes, which saves multiplying vstart by the stride.
  // The one read port serves an indexed store twice: first for the index, then for the data.
  length_t element_q;
  logic [2:0] field_q;
  logic has_index_q, faulted_q, walked_valid_q;
  logic walking, active, reads_index, check_free, steps;
  byte_index_t data_place, index_place, read_place;
  walked_t walked_q;
  width_t index_width;
  logic [4:0] field_register;

  assign index_width = in.funct3 == 3'd0 ? 2'd0 : in.funct3[1:0];
  assign field_register = in.vd + (5'(field_q) << (command.group < 0 ? 2'd0 : command.group[1:0]));
  assign data_place = place_of_element(field_register, element_q, command.width);
  assign index_place = place_of_element(in.vs2, element_q, index_width);

  assign walking     = op_valid_i && !faulted_q && element_q < command.vl;
  assign active      = element_q >= op_i.vstart && (in.unmasked || bit_in(mask_i, element_q));
  assign reads_index = indexed && !has_index_q;
  assign read_place  = reads_index ? index_place : data_place;
  assign steps       = walking && check_free;
  assign read_o      = '{valid: steps, thread: command.thread, row: row_of_place(read_place)};
  assign mask_read_o = '{thread: command.thread, element: element_q};

  always_ff @(posedge clk_i) begin
    if (check_free) walked_valid_q <= walking;
    if (steps) begin
      automatic logic only_index = active && reads_index && (!loads || last_field != '0);
      automatic logic ends_segment = !only_index && (!active || field_q == last_field);
      walked_q <= '{
          element: element_q,
          field: field_q,
          data_place: data_place,
          read_place: read_place,
          reads_index: reads_index,
          accesses: active && !only_index,
          ends_segment: ends_segment
      };
      if (only_index) has_index_q <= 1'b1;
      else field_q <= field_q + 1'b1;
      if (ends_segment) {element_q, field_q, has_index_q} <= {element_q + 1'b1, 3'd0, 1'b0};
    end
    if (op_ready_o || !rst_ni) {element_q, field_q, has_index_q, walked_valid_q} <= '0;
  end

  // Add, and check.
  xlen_t segment_offset_q, address_q;
  length_t checked_element_q;
  loaded_t checked_q;
  logic check_valid_q, misaligned, faults, requests;
  logic [1:0] queued;
  logic returning_q;

  always_ff @(posedge clk_i) begin
    if (check_free) check_valid_q <= walked_valid_q && walked_q.accesses;
    if (check_free && walked_valid_q) begin
      automatic logic [31:0] read = element_in(
          row_i, walked_q.read_place, walked_q.reads_index ? index_width : command.width);
      automatic xlen_t offset = walked_q.reads_index ? xlen_t'(read) : segment_offset_q;
      automatic xlen_t stride =
          in.funct6[1] ? op_i.stride : (xlen_t'(last_field) + 1'b1) << command.width;
      address_q         <= command.scalar + offset + (xlen_t'(walked_q.field) << command.width);
      checked_element_q <= walked_q.element;
      checked_q         <= '{place: walked_q.data_place, value: read};
      segment_offset_q  <= walked_q.ends_segment ? segment_offset_q + stride : offset;
    end
    if (faults) faulted_q <= 1'b1;
    if (op_ready_o || !rst_ni) {segment_offset_q, faulted_q, check_valid_q} <= '0;
  end

  assign misaligned = (address_q[1:0] & ~(2'b11 << command.width)) != '0;
  assign faults     = check_valid_q && (misaligned || !core_pkg::in_sram(address_q));
  assign requests   = check_valid_q && !faults;

  assign sram_read_valid_o  = requests && loads && 3'(queued) + 3'(returning_q) < 3'(Depth);
  assign sram_write_valid_o = requests && !loads;
  assign check_free = !check_valid_q || (sram_read_valid_o && sram_read_ready_i) ||
                      (sram_write_valid_o && sram_write_ready_i);

  assign sram_write_o = '{
      offset: line_of(offset_t'(address_q)),
      mask: line_mask_t'(element_mask(command.width)) << 32'(address_q) % LineBytes,
      data: {LineBytes / 4{replicated(checked_q.value, command.width)}}
  };

  // Queue.
  byte_index_t returning_place_q;
  logic [$clog2(LineBytes)-1:0] returning_byte_q;
  logic [31:0] returning_word;
  loaded_t oldest;
  logic has_loaded;

  always_ff @(posedge clk_i) begin
    returning_q       <= rst_ni && sram_read_valid_o && sram_read_ready_i;
    returning_place_q <= checked_q.place;
    returning_byte_q  <= address_q[$clog2(LineBytes)-1:0];
  end

  assign returning_word = sram_read_data_i[32*(32'(returning_byte_q)/4)+:32];

  fifo #(
      .beat_t(loaded_t),
      .Depth (Depth)
  ) u_loaded (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (returning_q),
      // verilator lint_off PINCONNECTEMPTY
      .in_ready_o (),
      // verilator lint_on PINCONNECTEMPTY
      .in_beat_i  ({returning_place_q, returning_word >> 8 * returning_byte_q[1:0]}),
      .out_valid_o(has_loaded),
      .out_ready_i(write_ready_i),
      .out_beat_o (oldest),
      .count_o    (queued)
  );

  always_comb begin
    write_o = element_write(op_i.tag, command.thread, oldest.place, command.width, oldest.value);
    write_o.valid = has_loaded;
  end

  assign op_ready_o = op_valid_i && !returning_q && !has_loaded &&
                      (faulted_q || !walking && !walked_valid_q && !check_valid_q);
  assign done_o = '{valid: op_ready_o, tag: op_i.tag, default: '0};
  assign reply_o = '{
      thread: command.thread,
      faulted: faulted_q,
      misaligned: misaligned,
      element: checked_element_q,
      value: address_q
  };
endmodule
