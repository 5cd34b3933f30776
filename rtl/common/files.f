config_pkg.sv
ram.sv
fifo.sv
packet_arbiter.sv
port_sharer.sv
