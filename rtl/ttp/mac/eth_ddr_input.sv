// Pins that are sampled on both edges. A rising edge's value and the next falling edge's appear
// together at the rising edge after. A board puts its own I/O cell in this module's place.
module eth_ddr_input #(
    parameter int unsigned Bits = 1
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] pins_i,
    output logic [Bits-1:0] rising_o,
    output logic [Bits-1:0] falling_o
);
  logic [Bits-1:0] rising_q, falling_q;

  always_ff @(posedge clk_i) {rising_q, rising_o, falling_o} <= {pins_i, rising_q, falling_q};
  always_ff @(negedge clk_i) falling_q <= pins_i;
endmodule
