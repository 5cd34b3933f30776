// The scalar port: loads, stores and atomics at one a cycle, in any order and on any words.
//
//   grant     the bank reads the word, unless all of it is about to be overwritten
//   respond   the word is corrected, or forwarded from the two writes that the read missed
//   store     the new word is computed, encoded and written
module sram_scalar_port
  import mem_pkg::*;
  import secded_pkg::*;
  import sram_pkg::*;
(
    input  logic                      clk_i,
    input  logic                      rst_ni,
    input  logic                      valid_i,
    input  scalar_request_t           request_i,
    output scalar_response_t          response_o,
    output claim_t                    claim_o,
    input  logic                      grant_i,
    input  codeword_t                 bank_data_i[LineWords],
    input  pending_write_t            wide_writes_i[WritePorts],
    output logic                      merging_o,
    output line_index_t               merging_line_o,
    output pending_write_t            store_o,
    output codeword_t                 store_data_o,
    output errors_t                   errors_o,
    output trace_pkg::scalar_record_t record_o
);
  typedef struct packed {
    line_index_t  line;
    word_select_t word;
  } place_t;

  // A write, with all that decides its new word.
  typedef struct packed {
    mem_op_e    op;
    logic [7:0] bytes;
    word_t      operand;
    word_t      old;
  } update_t;

  function automatic logic is_store(mem_op_e op);
    return op == MemStore || op == MemStoreConditional;
  endfunction

  function automatic logic is_load(mem_op_e op);
    return op == MemLoad || op == MemLoadReserved;
  endfunction

  function automatic logic [7:0] bytes_of(logic [1:0] size, logic [2:0] first);
    unique case (size)
      2'd0: return 8'h01 << first;
      2'd1: return 8'h03 << first;
      2'd2: return 8'h0F << first;
      default: return 8'hFF;
    endcase
  endfunction

  // With the bytes around them zeroed, 32-bit operands add and compare in place.
  function automatic word_t updated(update_t update);
    word_t old = update.old & bits_of(update.bytes);
    word_t operand = update.operand & bits_of(update.bytes);
    logic  signs_differ = update.bytes[7] ? old[63] != operand[63] : old[31] != operand[31];
    logic  is_signed = update.op == MemMin || update.op == MemMax;
    logic  old_is_less = (old < operand) != (is_signed && signs_differ);
    word_t result;
    unique case (update.op)
      MemAdd: result = old + operand;
      MemXor: result = old ^ operand;
      MemAnd: result = old & operand;
      MemOr: result = old | operand;
      MemMin, MemMinUnsigned: result = old_is_less ? old : operand;
      MemMax, MemMaxUnsigned: result = old_is_less ? operand : old;
      default: result = operand;
    endcase
    return merge_bytes(update.old, result, update.bytes);
  endfunction

  // Grant.
  logic needs_old;
  assign needs_old = !is_store(request_i.op) || request_i.size != 2'd3;
  assign claim_o = '{
          valid: valid_i,
          line: line_of(request_i.offset),
          reads: word_mask_t'(needs_old) << word_of(request_i.offset),
          writes: !is_load(request_i.op),
          writes_early: 1'b0
      };

  logic respond_q, needs_old_q;
  mem_op_e op_q;
  config_pkg::thread_t thread_q;
  place_t place_q;
  logic [7:0] bytes_q;
  word_t operand_q;

  always_ff @(posedge clk_i) begin
    respond_q <= rst_ni && grant_i;
    if (valid_i) begin
      needs_old_q <= needs_old;
      op_q        <= request_i.op;
      thread_q    <= request_i.thread;
      place_q     <= '{line: claim_o.line, word: word_of(request_i.offset)};
      bytes_q     <= bytes_of(request_i.size, request_i.offset[2:0]);
      operand_q   <= request_i.data;
    end
  end

  // Respond. `stored` is the write that was in the store stage a cycle ago.
  logic store_q, stored_q, store_poisoned_q, stored_poisoned_q;
  place_t store_place_q, stored_place_q;
  word_t store_word, stored_word_q;
  update_t update, update_q;
  decoded_t old;
  logic reserved, failed, writes, uses_old;

  sram_reservations u_reservations (
      .clk_i,
      .rst_ni,
      .thread_i (thread_q),
      .line_i   (place_q.line),
      .word_i   (place_q.word),
      .reserve_i(respond_q && op_q == MemLoadReserved),
      .release_i(respond_q && op_q == MemStoreConditional),
      .write_i  (writes),
      .held_o   (reserved),
      .wide_writes_i
  );

  always_comb begin
    if (!respond_q) begin
      old = 'x;
    end else if (store_q && store_place_q == place_q) begin
      old = '{corrected: 1'b0, uncorrectable: store_poisoned_q, data: store_word};
    end else if (stored_q && stored_place_q == place_q) begin
      old = '{corrected: 1'b0, uncorrectable: stored_poisoned_q, data: stored_word_q};
    end else begin
      old = decode(bank_data_i[place_q.word]);
    end
  end

  assign failed = op_q == MemStoreConditional && !reserved;
  assign writes = respond_q && !is_load(op_q) && !failed;
  assign uses_old = respond_q && needs_old_q && !failed;
  assign update = '{op: op_q, bytes: bytes_q, operand: operand_q, old: old.data};
  assign response_o = '{word: old.data, failed: failed};

  // A failing store-conditional holds its line too, which keeps `reserved` out of the arbiter.
  assign merging_o = respond_q && !is_load(op_q);
  assign merging_line_o = place_q.line;

  assign errors_o = '{
          line: place_q.line,
          corrected: word_mask_t'(uses_old && old.corrected) << place_q.word,
          uncorrectable: word_mask_t'(uses_old && old.uncorrectable) << place_q.word
      };

  always_ff @(posedge clk_i) begin
    store_q  <= rst_ni && writes;
    stored_q <= rst_ni && store_q;
    if (respond_q) begin
      store_place_q    <= place_q;
      store_poisoned_q <= uses_old && old.uncorrectable;
      update_q         <= update;
    end
    if (store_q) begin
      stored_place_q    <= store_place_q;
      stored_poisoned_q <= store_poisoned_q;
      stored_word_q     <= store_word;
    end
  end

  // Store.
  always_comb begin
    store_word   = 'x;
    store_data_o = 'x;
    if (store_q) begin
      store_word   = updated(update_q);
      store_data_o = encode(store_word, store_poisoned_q);
    end
  end

  assign store_o = '{
          merging: 1'b0,
          storing: store_q,
          line: store_place_q.line,
          words: word_mask_t'(1) << store_place_q.word
      };

  // The record is due a cycle before the store stage, so it applies that stage's function to what
  // that stage is about to receive.
  always_comb begin
    record_o = '0;
    if (respond_q) begin
      record_o.valid     = 1'b1;
      record_o.thread    = thread_q;
      record_o.offset    = offset_of(place_q.line, place_q.word);
      record_o.reads     = !is_store(op_q);
      record_o.read_word = response_o.word;
      if (writes) begin
        record_o.write_mask = update.bytes;
        record_o.write_word = updated(update);
      end
    end
  end
endmodule
