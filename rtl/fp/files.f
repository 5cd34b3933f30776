fp_pkg.sv
random_bits.sv
narrower.sv
widener.sv
