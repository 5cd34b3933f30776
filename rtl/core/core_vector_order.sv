// Keeps a scalar access from passing a vector access of its thread that it might overlap. Each
// thread has one span around its outstanding vector loads, and one around its stores. An access
// inside either, or an atomic with any outstanding, is held: it waits for the vector unit and tries
// again.
module core_vector_order
  import config_pkg::*;
  import vector_pkg::*;
(
    input logic clk_i,
    input logic advance_i,

    // The scalar access in the execute stage; `held_o` is for the commit stage.
    input  logic        valid_i,
    input  thread_t     thread_i,
    input  logic [24:0] offset_i,
    input  logic [1:0]  size_i,
    input  logic        atomic_i,
    output logic        held_o,

    input logic       dispatch_valid_i,
    input dispatch_t  dispatch_i,
    input occupancy_t occupancy_i
);
  span_t loaded_q[Threads], stored_q[Threads];

  function automatic span_t widened(span_t span, logic in_use);
    span_t added = dispatch_i.span;
    if (!in_use) return added;
    return '{
        first: added.first < span.first ? added.first : span.first,
        past: added.past > span.past ? added.past : span.past
    };
  endfunction

  function automatic logic meets(span_t span);
    logic [24:0] last = offset_i | {22'b0, ~(3'b111 << size_i)};
    return atomic_i || (last >= span.first && offset_i < span.past);
  endfunction

  thread_t owner;
  logic just_ahead;

  assign owner = dispatch_i.command.thread;
  assign just_ahead = dispatch_valid_i && owner == thread_i &&
                      dispatch_i.command.pipe inside {PipeLoad, PipeStore};

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      held_o <= (occupancy_i.loading[thread_i] && meets(loaded_q[thread_i])) ||
                (occupancy_i.storing[thread_i] && meets(stored_q[thread_i])) ||
                (just_ahead && meets(dispatch_i.span));
    end
    if (dispatch_valid_i && dispatch_i.command.pipe == PipeLoad) begin
      loaded_q[owner] <= widened(loaded_q[owner], occupancy_i.loading[owner]);
    end
    if (dispatch_valid_i && dispatch_i.command.pipe == PipeStore) begin
      stored_q[owner] <= widened(stored_q[owner], occupancy_i.storing[owner]);
    end
  end
endmodule
