noc_pkg.sv
noc_table.sv
noc_input.sv
noc_output.sv
noc_router.sv
noc_port.sv
