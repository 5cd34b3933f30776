// The steps' counters, in a RAM. A step adds to as many as three, one a cycle; steps end at least
// three cycles apart, and each of the three has counters of its own.
module ttp_counters
  import ttp_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    output logic         ready_o,    // They have been cleared.
    input  logic         add_i,
    input  count_t [2:0] counts_i,
    output logic         idle_o,
    input  logic         read_i,     // Only while idle. The value follows in the next cycle.
    input  logic [5:0]   counter_i,
    output logic [31:0]  value_o
);
  count_t [2:0] waiting_q;
  count_t writing_q;

  assign idle_o = !(waiting_q[0].valid || waiting_q[1].valid || waiting_q[2].valid ||
                    writing_q.valid);

  ram #(
      .Rows(64),
      .LaneBits(32)
  ) u_ram (
      .clk_i,
      .read_i(read_i || waiting_q[0].valid),
      .read_row_i(read_i ? counter_i : waiting_q[0].counter),
      .read_data_o(value_o),
      .write_i(writing_q.valid),
      .write_row_i(writing_q.counter),
      .write_data_i(ready_o ? value_o + 1'b1 : '0)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      ready_o   <= 1'b0;
      waiting_q <= '0;
      writing_q <= '{valid: 1'b1, counter: '0};
    end else if (!ready_o) begin
      ready_o   <= writing_q.counter == '1;
      writing_q <= '{valid: writing_q.counter != '1, counter: writing_q.counter + 1'b1};
    end else begin
      waiting_q <= add_i ? counts_i : waiting_q >> $bits(count_t);
      writing_q <= waiting_q[0];
    end
  end
endmodule
