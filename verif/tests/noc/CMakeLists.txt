d1_add_model(router_wide TOP router_bench VERILATOR_ARGS -Wno-UNUSEDPARAM
             SOURCES verif/tests/noc/wide_config.sv -F sim/bench/mesh/files.f)

# Needs the area sim too.
d1_add_test(noc_test SOURCES router_test.cpp routing_test.cpp
            LIBRARIES d1_router_mesh router_wide)
