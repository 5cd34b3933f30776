add_library(d1_axi_rules STATIC axi_rules.cpp)
target_link_libraries(d1_axi_rules PUBLIC d1_golden)

add_library(d1_edge_lockstep STATIC
            asking_checker.cpp burst_checker.cpp checker.cpp link_checker.cpp mailbox_checker.cpp
            packet.cpp responses.cpp serving_checker.cpp)
target_compile_options(d1_edge_lockstep PRIVATE -O1)
target_link_libraries(d1_edge_lockstep PUBLIC d1_lockstep)
