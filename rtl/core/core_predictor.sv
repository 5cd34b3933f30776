// Predicts the direction of every branch in a fetch block, one cycle after the lookup.
//
// A row of two-bit counters, one for each slot, is chosen by the block's address and a history of
// the thread's last jump targets. A counter's upper bit says that the branch goes against the rule
// "backward is taken", so that a cold or shared counter is usually right.
//
// History changes only where a block ends. Commit keeps a copy of its own, which therefore finds
// the row that fetch used, and which repairs fetch's copy after a redirection.
module core_predictor
  import config_pkg::*;
  import core_pkg::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,  // The counters have been cleared.

    input  logic                 lookup_i,
    input  thread_t              lookup_thread_i,
    input  pc_t                  lookup_pc_i,
    output counter_t [Slots-1:0] counters_o,

    input logic    jump_i,  // Fetch follows a predicted jump.
    input thread_t jump_thread_i,
    input pc_t     jump_target_i,

    input transfer_t transfers_i[Lanes],
    input threads_t  flush_i
);
  localparam int unsigned Rows = Cfg.branch_counters / Slots;
  localparam int unsigned RowBits = $clog2(Rows);
  localparam counter_t WeaklyAgrees = 2'b01;

  typedef logic [RowBits-1:0] row_t;

  typedef struct packed {
    logic [Slots-1:0] slots;
    row_t             row;
    counter_t         counter;
  } update_t;

  function automatic row_t row_of(pc_t pc, row_t history);
    return row_t'(pc >> SlotBits) ^ history;
  endfunction

  function automatic row_t after_jump(row_t history, pc_t target);
    return (history << 2) ^ row_t'(target);
  endfunction

  row_t fetch_history_q[Threads], commit_history_q[Threads], commit_history_d[Threads];
  update_t update_d, update_q;

  // One counter changes in a cycle; a second lane's update is dropped, which costs only accuracy.
  always_comb begin
    commit_history_d = commit_history_q;
    update_d = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      automatic transfer_t transfer = transfers_i[lane];
      automatic row_t history = commit_history_q[transfer.thread];
      automatic logic against = transfer.taken != transfer.backward;
      if (transfer.valid && transfer.taken) begin
        commit_history_d[transfer.thread] = after_jump(history, transfer.target);
      end
      if (transfer.valid && transfer.conditional && transfer.counter != {2{against}}) begin
        update_d.slots   = Slots'(1) << slot_t'(transfer.pc);
        update_d.row     = row_of(transfer.pc, history);
        update_d.counter = against ? transfer.counter + 1'b1 : transfer.counter - 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (jump_i) begin
      fetch_history_q[jump_thread_i] <= after_jump(fetch_history_q[jump_thread_i], jump_target_i);
    end
    for (int thread = 0; thread < Threads; thread++) begin
      commit_history_q[thread] <= rst_ni ? commit_history_d[thread] : '0;
      if (flush_i[thread]) fetch_history_q[thread] <= commit_history_d[thread];
    end

    if (!rst_ni) begin
      ready_o  <= 1'b0;
      update_q <= '{slots: '1, row: '0, counter: WeaklyAgrees};
    end else if (!ready_o) begin
      ready_o      <= update_q.row == '1;
      update_q.row <= update_q.row + 1'b1;
    end else begin
      update_q <= update_d;
    end
  end

  // A lookup of the row being written gets undefined counters, which is just a poor prediction.
  ram #(
      .Rows    (Rows),
      .Lanes   (Slots),
      .LaneBits($bits(counter_t))
  ) u_counters (
      .clk_i,
      .read_i      (lookup_i),
      .read_row_i  (row_of(lookup_pc_i, fetch_history_q[lookup_thread_i])),
      .read_data_o (counters_o),
      .write_i     (update_q.slots),
      .write_row_i (update_q.row),
      .write_data_i({Slots{update_q.counter}})
  );
endmodule
