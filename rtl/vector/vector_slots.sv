// The instructions in the vector unit, and the order among them.
//
// Slots are a ring: instructions enter and leave in dispatch order, and a slot's number is its tag,
// so a tag is never reused while anything refers to it. In between, each pipe takes its own in
// order. A slot keeps the registers that its instruction has yet to read and to write; those of a
// thread's older slots give a younger one its permits, which is how dependent instructions chain.
// An access also waits for the older ones of its thread that it overlaps.
module vector_slots
  import config_pkg::*;
  import vector_pkg::*;
#(
    parameter int unsigned Pipes      = 4,
    parameter int unsigned WritePorts = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                     dispatch_valid_i,  // Only while a slot is free.
    input  dispatch_t                dispatch_i,
    input  logic [$clog2(Pipes)-1:0] dispatch_pipe_i,
    output tag_t                     dispatch_tag_o,
    output occupancy_t               occupancy_o,

    output logic [Pipes-1:0] valid_o,
    input  logic [Pipes-1:0] ready_i,
    output vector_command_t  commands_o[Pipes],
    output tag_t             tags_o[Pipes],
    output permits_t         permits_o[Pipes],
    input  vreg_set_t        released_i[Pipes],
    input  done_t            dones_i[Pipes],
    input  row_write_t       writes_i[WritePorts],

    output finish_t finish_o,
    output tag_t    finish_tag_o
);
  typedef logic [VectorSlots-1:0] slots_t;

  vector_command_t commands[VectorSlots];
  span_t spans[VectorSlots];
  vreg_set_t reads_q[VectorSlots], writes_q[VectorSlots];
  slots_t elders_q[VectorSlots];  // The thread's older slots.
  slots_t awaits_q[VectorSlots];  // Those of them that must be done before this one starts.
  done_t reports_q[VectorSlots];
  slots_t running_q, loads_q, stores_q, owned_q[Threads];
  tag_t head_q, tail_q;
  logic [$clog2(VectorSlots):0] occupied_q;

  assign dispatch_tag_o = tail_q;
  assign finish_tag_o   = head_q;
  assign finish_o = '{
      valid: occupied_q != '0 && !running_q[head_q],
      thread: commands[head_q].thread,
      fflags: reports_q[head_q].fflags,
      cflags: reports_q[head_q].cflags,
      saturated: reports_q[head_q].saturated
  };

  always_comb begin
    occupancy_o.occupied = occupied_q;
    for (int thread = 0; thread < Threads; thread++) begin
      occupancy_o.busy[thread]    = owned_q[thread] != '0;
      occupancy_o.loading[thread] = (owned_q[thread] & running_q & loads_q) != '0;
      occupancy_o.storing[thread] = (owned_q[thread] & running_q & stores_q) != '0;
    end
  end

  for (genvar pipe = 0; pipe < Pipes; pipe++) begin : g_pipe
    logic queued;
    tag_t tag;

    // verilator lint_off PINCONNECTEMPTY
    fifo #(
        .beat_t(tag_t),
        .Depth (VectorSlots)
    ) u_order (
        .clk_i,
        .rst_ni,
        .flush_i    (1'b0),
        .in_valid_i (dispatch_valid_i && dispatch_pipe_i == pipe),
        .in_ready_o (),
        .in_beat_i  (tail_q),
        .out_valid_o(queued),
        .out_ready_i(valid_o[pipe] && ready_i[pipe]),
        .out_beat_o (tag),
        .count_o    ()
    );
    // verilator lint_on PINCONNECTEMPTY

    assign valid_o[pipe]    = queued && (awaits_q[tag] & running_q) == '0;
    assign tags_o[pipe]     = tag;
    assign commands_o[pipe] = commands[tag];

    always_comb begin
      automatic vreg_set_t unread = '0, unwritten = '0;
      if (queued) begin
        for (int slot = 0; slot < VectorSlots; slot++) begin
          if (elders_q[tag][slot]) {unread, unwritten} |= {reads_q[slot], writes_q[slot]};
        end
      end
      permits_o[pipe].may_read  = ~unwritten;
      permits_o[pipe].may_write = ~(unread | unwritten);
      permits_o[pipe].all = (reads_q[tag] & unwritten) == '0 &&
                            (writes_q[tag] & (unread | unwritten)) == '0;
    end
  end

  function automatic slots_t must_await();
    slots_t awaited = '0;
    for (int slot = 0; slot < VectorSlots; slot++) begin
      awaited[slot] = (loads_q[slot] || stores_q[slot]) && overlap(spans[slot], dispatch_i.span);
    end
    if (dispatch_i.command.pipe == PipeElement) return '1;
    return dispatch_i.command.pipe inside {PipeLoad, PipeStore} ? awaited : '0;
  endfunction

  always_ff @(posedge clk_i) begin
    automatic slots_t entering = slots_t'(dispatch_valid_i) << tail_q;
    automatic slots_t leaving = slots_t'(finish_o.valid) << head_q;
    automatic slots_t running = running_q | entering;

    for (int slot = 0; slot < VectorSlots; slot++) begin
      if (running_q[slot]) begin
        automatic vreg_set_t reads = reads_q[slot], writes = writes_q[slot];
        for (int port = 0; port < WritePorts; port++) begin
          if (writes_i[port].valid && writes_i[port].completes &&
              writes_i[port].tag == tag_t'(slot)) begin
            writes[5'(32'(writes_i[port].row)/RowsPerRegister)] = 1'b0;
          end
        end
        for (int pipe = 0; pipe < Pipes; pipe++) begin
          if (valid_o[pipe] && tags_o[pipe] == tag_t'(slot)) begin
            reads &= ready_i[pipe] ? '0 : ~released_i[pipe];
          end
          if (dones_i[pipe].valid && dones_i[pipe].tag == tag_t'(slot)) begin
            {running[slot], reads, writes} = '0;
            reports_q[slot] <= dones_i[pipe];
          end
        end
        reads_q[slot]  <= reads;
        writes_q[slot] <= writes;
        // A slot that is taken again is now younger.
        elders_q[slot] <= elders_q[slot] & ~entering;
        awaits_q[slot] <= awaits_q[slot] & ~entering;
      end
    end

    if (dispatch_valid_i) begin
      automatic slots_t elders = owned_q[dispatch_i.command.thread];
      commands[tail_q] <= dispatch_i.command;
      spans[tail_q]    <= dispatch_i.span;
      reads_q[tail_q]  <= dispatch_i.reads;
      writes_q[tail_q] <= dispatch_i.writes;
      elders_q[tail_q] <= elders;
      awaits_q[tail_q] <= elders & must_await();
      loads_q[tail_q]  <= dispatch_i.command.pipe == PipeLoad;
      stores_q[tail_q] <= dispatch_i.command.pipe == PipeStore;
    end

    for (int thread = 0; thread < Threads; thread++) begin
      automatic slots_t gained = dispatch_i.command.thread == thread_t'(thread) ? entering : '0;
      owned_q[thread] <= rst_ni ? owned_q[thread] & ~leaving | gained : '0;
    end
    running_q  <= running;
    tail_q     <= tail_q + tag_t'(dispatch_valid_i);
    head_q     <= head_q + tag_t'(finish_o.valid);
    occupied_q <=
        occupied_q + $bits(occupied_q)'(dispatch_valid_i) - $bits(occupied_q)'(finish_o.valid);
    if (!rst_ni) {running_q, head_q, tail_q, occupied_q} <= '0;
  end
endmodule
