// Decides, combinationally, which ports reach their banks in this cycle.
//
// Two requests conflict if they need the same channel or the same port of a bank, or share a line
// that one of them writes. The older one wins, but the scalar port goes ahead of a wide request
// until that has waited Patience cycles. A winner that must itself wait for a pending write still
// holds its rivals back: so no grant depends on another, and younger writes cannot keep it waiting.
module sram_arbiter
  import sram_pkg::*;
#(
    parameter int unsigned Patience = 2
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             enable_i,
    input  claim_t           claims_i[Ports],
    input  logic             scalar_merging_i,  // The scalar write that stores in the next cycle.
    input  line_index_t      scalar_line_i,
    input  pending_write_t   stores_i[Writers],
    output logic [Ports-1:0] grant_o,
    output bank_t            banks_o[Ports]
);
  typedef logic [$clog2(Patience+1)-1:0] wait_t;
  typedef logic [$clog2(Ports)-1:0] port_t;

  wait_t waited_q[Ports];
  logic [Ports-1:0] older_q[Ports];  // [a][b], for a < b: a's request came no later than b's.
  logic [Ports-1:0] valid, outranked, blocked, waiting;

  function automatic logic conflict(port_t a, port_t b);
    logic both_read = claims_i[a].reads != '0 && claims_i[b].reads != '0;
    logic both_write = claims_i[a].writes && claims_i[b].writes;
    logic either_writes = claims_i[a].writes || claims_i[b].writes;
    return (both_read && channel_of(32'(a)) == channel_of(32'(b))) ||
           (banks_o[a] == banks_o[b] && (both_read || both_write)) ||
           (claims_i[a].line == claims_i[b].line && either_writes);
  endfunction

  // A read would miss the pending write, or an early write would meet it at the bank.
  function automatic logic must_follow(port_t port, logic merging, logic storing,
                                       line_index_t line);
    logic stale = claims_i[port].reads != '0 && claims_i[port].line == line;
    logic same_bank = claims_i[port].writes_early && banks_o[port] == bank_of(line);
    return (merging && (stale || same_bank)) || (storing && stale);
  endfunction

  for (genvar port = 0; port < Ports; port++) begin : g_port
    assign valid[port]   = enable_i && claims_i[port].valid;
    assign banks_o[port] = bank_of(claims_i[port].line);
  end

  always_comb begin
    outranked = '0;
    for (int a = 0; a < Ports; a++) begin
      for (int b = a + 1; b < Ports; b++) begin
        if (valid[a] && valid[b]) begin
          if (conflict(port_t'(a), port_t'(b))) begin
            if (older_q[a][b] || (a == ScalarPort && waited_q[b] != wait_t'(Patience))) begin
              outranked[b] = 1'b1;
            end else begin
              outranked[a] = 1'b1;
            end
          end
        end
      end
    end
  end

  always_comb begin
    blocked = '0;
    for (int port = 0; port < Ports; port++) begin
      if (valid[port]) begin
        for (int writer = 0; writer < Writers; writer++) begin
          // The scalar port forwards its own pending writes.
          if (port != ScalarPort || writer != ScalarPort) begin
            blocked[port] |= must_follow(port_t'(port), stores_i[writer].merging,
                                         stores_i[writer].storing, stores_i[writer].line);
          end
          // A wide port's one register is taken while it merges.
          if (port == writer) blocked[port] |= stores_i[writer].merging;
        end
        if (port != ScalarPort) begin
          blocked[port] |= must_follow(port_t'(port), scalar_merging_i, 1'b0, scalar_line_i);
        end
      end
    end
  end

  assign grant_o = valid & ~outranked & ~blocked;
  assign waiting = valid & ~grant_o;

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < Ports; port++) begin
      if (!rst_ni || !waiting[port]) begin
        waited_q[port] <= '0;
        older_q[port]  <= rst_ni ? ~waiting : '1;
      end else begin
        if (waited_q[port] != wait_t'(Patience)) waited_q[port] <= waited_q[port] + 1'b1;
        older_q[port] <= older_q[port] | ~waiting;
      end
    end
  end
endmodule
