// The `fpga` router with a table for the largest mesh. A flit's width does not change a router's
// timing, and a narrow one is quicker to simulate.
`define D1_CONFIG ConfigFpga
`define D1_OVERRIDES cfg.mesh_side = 32;
