// Takes the dma instructions: keeps each thread's parameters, and queues the commands that pass
// their checks. Only dma.copy waits, for the checker.
module dma_registers
  import config_pkg::*;
  import dma_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // The answer is valid with `op_ready_o`. A command that is refused or finds the queue full has
    // no effect. None may come in the first Threads cycles after reset.
    input  logic       op_valid_i,
    output logic       op_ready_o,
    input  thread_t    op_thread_i,
    input  logic [2:0] op_kind_i,
    input  xlen_t      op_rs1_i,
    input  xlen_t      op_rs2_i,
    output reason_t    op_fault_o,
    output logic       op_full_o,
    output logic       has_room_o,

    output logic        check_valid_o,
    input  logic        check_ready_i,
    output descriptor_t check_descriptor_o,
    input  reason_t     check_fault_i,

    output logic     command_valid_o,
    input  logic     command_ready_i,
    output command_t command_o
);
  // They clear themselves a thread at a time, so that they can be LUT RAM.
  logic [127:0] addresses[Threads], shapes[Threads], extras[Threads];
  logic clearing_q;
  thread_t cleared_q, thread;
  logic [127:0] words;

  assign thread = clearing_q ? cleared_q : op_thread_i;
  assign words  = clearing_q ? '0 : {op_rs2_i, op_rs1_i};

  always_ff @(posedge clk_i) begin
    if (clearing_q || (op_valid_i && op_kind_i == OpAddresses)) addresses[thread] <= words;
    if (clearing_q || (op_valid_i && op_kind_i == OpShape)) shapes[thread] <= words;
    if (clearing_q || (op_valid_i && op_kind_i == OpExtra)) extras[thread] <= words;
    if (clearing_q) cleared_q <= cleared_q + 1'b1;
    if (cleared_q == thread_t'(Threads - 1)) clearing_q <= 1'b0;
    if (!rst_ni) {clearing_q, cleared_q} <= {1'b1, thread_t'(0)};
  end

  logic is_copy, is_list;
  command_t command;

  assign is_copy = op_kind_i == OpCopy;
  assign is_list = op_kind_i == OpList;

  assign check_valid_o = op_valid_i && is_copy;
  assign check_descriptor_o = {
    is_list ? op_rs1_i[31:0] : 32'd0,
    op_rs1_i[31:0],
    op_rs2_i,
    extras[op_thread_i],
    shapes[op_thread_i],
    addresses[op_thread_i]
  };
  assign command = '{
      is_list: is_list,
      semaphore_id: is_list ? op_rs2_i[4:0] : op_rs1_i[36:32],
      descriptor: check_descriptor_o
  };

  assign op_ready_o = !is_copy || check_ready_i;
  assign op_full_o  = (is_copy || is_list) && !has_room_o;

  always_comb begin
    op_fault_o = is_copy ? check_fault_i : '0;
    if (is_list && op_rs1_i != '0 && !is_descriptor_address(op_rs1_i)) op_fault_o = BadDescriptor;
  end

  fifo #(
      .beat_t(command_t),
      .Depth (Cfg.dma_queue)
  ) u_queue (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (op_valid_i && op_ready_o && (is_copy || is_list) && op_fault_o == '0),
      .in_ready_o (has_room_o),
      .in_beat_i  (command),
      .out_valid_o(command_valid_o),
      .out_ready_i(command_ready_i),
      .out_beat_o (command_o),
      .count_o    ()
  );
endmodule
