add_library(d1_edge_options STATIC edge_options.cpp)
target_compile_options(d1_edge_options PRIVATE -O0)
target_link_libraries(d1_edge_options PUBLIC d1_live_wire)

add_library(d1_axi_memory STATIC axi_memory.cpp)
target_link_libraries(d1_axi_memory PUBLIC d1_axi_rules)
