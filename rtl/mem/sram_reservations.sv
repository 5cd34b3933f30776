// Each thread's load-reserved word. It works one cycle after the grants, when accesses of the same
// cycle cannot share a written line and so need no order.
module sram_reservations
  import config_pkg::*;
  import mem_pkg::*;
  import sram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_ni,
    // The scalar port's access.
    input  thread_t        thread_i,
    input  line_index_t    line_i,
    input  word_select_t   word_i,
    input  logic           reserve_i,
    input  logic           release_i,
    input  logic           write_i,
    output logic           held_o,        // The thread has that word reserved.
    input  pending_write_t wide_writes_i[WritePorts]
);
  logic [Threads-1:0] valid_q, named, overwritten;
  line_index_t line_q[Threads];
  word_select_t word_q[Threads];

  // A wide write that merges is seen twice. Its line cannot be read, or reserved, in between.
  always_comb begin
    named       = '0;
    overwritten = '0;
    for (int thread = 0; thread < Threads; thread++) begin
      if (valid_q[thread]) begin
        named[thread] = line_q[thread] == line_i && word_q[thread] == word_i;
        for (int port = 0; port < WritePorts; port++) begin
          overwritten[thread] |= (wide_writes_i[port].merging || wide_writes_i[port].storing) &&
              wide_writes_i[port].line == line_q[thread] &&
              wide_writes_i[port].words[word_q[thread]];
        end
      end
    end
  end

  assign held_o = named[thread_i];

  always_ff @(posedge clk_i) begin
    valid_q <= valid_q & ~overwritten & ~(write_i ? named : '0);
    if (release_i) valid_q[thread_i] <= 1'b0;
    if (reserve_i) begin
      valid_q[thread_i] <= 1'b1;
      line_q[thread_i]  <= line_i;
      word_q[thread_i]  <= word_i;
    end
    if (!rst_ni) valid_q <= '0;
  end
endmodule
