config_pkg.sv
ram.sv
fifo.sv
