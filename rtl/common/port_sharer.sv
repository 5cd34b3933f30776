// Lets two clients share one SRAM port, in turn. Combinational. A refused request keeps the port,
// because the SRAM promises a turn only to one that stays.
module port_sharer #(
    parameter type request_t = logic
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [1:0] valid_i,
    output logic [1:0] ready_o,
    input  request_t   first_i,
    input  request_t   second_i,

    output logic     valid_o,
    input  logic     ready_i,
    output request_t request_o
);
  logic favoured_q, chosen;

  assign chosen    = valid_i[favoured_q] ? favoured_q : !favoured_q;
  assign valid_o   = |valid_i;
  assign request_o = chosen ? second_i : first_i;
  assign ready_o   = 2'(ready_i) << chosen;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) favoured_q <= 1'b0;
    else if (valid_o) favoured_q <= chosen ^ ready_i;
  end
endmodule
