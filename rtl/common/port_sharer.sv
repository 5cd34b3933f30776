// Lets two clients share one port, in turn. Combinational. A refused request keeps the port,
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
  logic chosen;

  packet_arbiter u_arbiter (
      .chosen_o(chosen),
      .last_i  (1'b1),
      .*
  );

  assign request_o = chosen ? second_i : first_i;
endmodule
