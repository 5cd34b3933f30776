../../rtl/top/lint_waivers.sv
-F ../../rtl/common/files.f
-F ../../rtl/noc/files.f
-F ../../rtl/ttp/endpoint.f
-F ../../rtl/edge/files.f
