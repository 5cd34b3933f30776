// One thread's mcycle, minstret and event counters, with the CSRs that control them.
module core_counters
  import config_pkg::*;
  import isa_pkg::*;
  import core_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input lane_count_t retired_i,
    input logic [15:0] events_i,  // By the numbers that mhpmevent selects.
    input csr_write_t  write_i,

    // Two combinational read ports, the second for the trace. Other CSRs' numbers read as 0.
    input  csr_t  read_numbers_i[2],
    output xlen_t read_values_o[2]
);
  localparam int unsigned EventCounters = 4, EventCounterBits = 40;
  localparam int unsigned FirstEventCounter = 3;
  localparam logic [6:0] Inhibitable = 7'b111_1101;

  xlen_t cycles_q, instructions_q;
  logic [EventCounterBits-1:0] counts_q[EventCounters];
  logic [3:0] selectors_q[EventCounters];
  logic [6:0] inhibit_q;

  function automatic logic writes(csr_t number);
    return write_i.valid && write_i.number == number;
  endfunction

  function automatic xlen_t read(csr_t number);
    // The unprivileged counters are read-only views of the machine's.
    csr_t machine = number[11:8] == CsrCycle[11:8] ? {CsrMcycle[11:8], number[7:0]} : number;
    xlen_t value = '0;
    if (machine == CsrMcycle) value = cycles_q;
    if (machine == CsrMinstret) value = instructions_q;
    if (machine == CsrMcountinhibit) value = xlen_t'(inhibit_q);
    for (int index = 0; index < EventCounters; index++) begin
      if (machine == CsrMhpmcounter3 + csr_t'(index)) value = xlen_t'(counts_q[index]);
      if (machine == CsrMhpmevent3 + csr_t'(index)) value = xlen_t'(selectors_q[index]);
    end
    return value;
  endfunction

  always_comb for (int port = 0; port < 2; port++) read_values_o[port] = read(read_numbers_i[port]);

  always_ff @(posedge clk_i) begin
    if (!inhibit_q[0]) cycles_q <= cycles_q + 1'b1;
    if (!inhibit_q[2]) instructions_q <= instructions_q + xlen_t'(retired_i);
    if (writes(CsrMcycle)) cycles_q <= write_i.value;
    if (writes(CsrMinstret)) instructions_q <= write_i.value;
    if (writes(CsrMcountinhibit)) inhibit_q <= write_i.value[6:0] & Inhibitable;
    if (!rst_ni) {cycles_q, instructions_q, inhibit_q} <= '0;

    for (int index = 0; index < EventCounters; index++) begin
      if (events_i[selectors_q[index]] && !inhibit_q[FirstEventCounter+index]) begin
        counts_q[index] <= counts_q[index] + 1'b1;
      end
      if (writes(CsrMhpmcounter3 + csr_t'(index))) begin
        counts_q[index] <= EventCounterBits'(write_i.value);
      end
      if (writes(CsrMhpmevent3 + csr_t'(index))) selectors_q[index] <= write_i.value[3:0];
      if (!rst_ni) {counts_q[index], selectors_q[index]} <= '0;
    end
  end
endmodule
