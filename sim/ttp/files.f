../../rtl/common/config_pkg.sv
-F ../../rtl/ttp/files.f
ttp_harness.sv
