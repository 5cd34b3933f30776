d1_add_model(router_narrow TOP router_bench OPTIMIZE -O2 VERILATOR_ARGS -Wno-UNUSEDPARAM
             SOURCES sim/bench/mesh/narrow_config.sv -F sim/bench/mesh/files.f)

add_library(d1_router_mesh STATIC EXCLUDE_FROM_ALL load.cpp router_mesh.cpp traffic.cpp)
target_link_libraries(d1_router_mesh PUBLIC d1_lockstep d1_routes router_narrow)

add_executable(d1meshbench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(d1meshbench PRIVATE d1_router_mesh d1_support)
