config_pkg.sv
ram.sv
fifo.sv
port_sharer.sv
