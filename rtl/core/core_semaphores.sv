// The node's counting semaphores. One is read, and perhaps changed, in each cycle.
module core_semaphores
  import isa_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic [4:0]  number_i,
    input  logic [31:0] amount_i,
    input  logic        post_i,
    input  logic        take_i,  // Only if there is enough.
    output logic [31:0] count_o,  // Combinational, as is `enough_o`.
    output logic        enough_o
);
  logic [31:0] counts[Semaphores];
  logic [Semaphores-1:0] written_q;  // Stands in for a reset, so that the counts can be LUT RAM.

  assign count_o  = written_q[number_i] ? counts[number_i] : '0;
  assign enough_o = count_o >= amount_i;

  always_ff @(posedge clk_i) begin
    if (post_i || (take_i && enough_o)) begin
      counts[number_i]    <= post_i ? count_o + amount_i : count_o - amount_i;
      written_q[number_i] <= 1'b1;
    end
    if (!rst_ni) written_q <= '0;
  end
endmodule
