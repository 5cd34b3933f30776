// The `d1` router with a table so small that some destinations lie beyond it.
`define D1_CONFIG ConfigD1
`define D1_OVERRIDES cfg.mesh_side = 4;
