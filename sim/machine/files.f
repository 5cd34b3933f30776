// Verilator applies a configuration file only to the sources that follow it.
node_waves.vlt
-F ../../rtl/top/files.f
node_harness.sv
