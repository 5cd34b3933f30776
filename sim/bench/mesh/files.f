../../../rtl/top/lint_waivers.sv
-F ../../../rtl/common/files.f
-F ../../../rtl/noc/files.f
router_bench.sv
