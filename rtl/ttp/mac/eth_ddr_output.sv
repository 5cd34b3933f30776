// Pins that change on both edges. Both values are taken at a rising edge, and fill the cycle that
// it begins. A board puts its own I/O cell in this module's place.
module eth_ddr_output #(
    parameter int unsigned Bits = 1
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] rising_i,
    input  logic [Bits-1:0] falling_i,
    output logic [Bits-1:0] pins_o
);
  logic [Bits-1:0] rising_q, falling_q;

  always_ff @(posedge clk_i) {rising_q, falling_q} <= {rising_i, falling_i};

  assign pins_o = clk_i ? rising_q : falling_q;
endmodule
