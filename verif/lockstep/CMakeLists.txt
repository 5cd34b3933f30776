add_library(d1_lockstep STATIC access_order.cpp checker.cpp interrupt_checker.cpp matrix_checker.cpp
            memory_checker.cpp recorded_memory.cpp reporter.cpp router_checker.cpp thread_checker.cpp
            vector_checker.cpp mesh/dma_checker.cpp mesh/dma_plan.cpp mesh/mesh_checker.cpp
            mesh/target_checker.cpp)
target_link_libraries(d1_lockstep PUBLIC d1_golden)
add_subdirectory(ttp)
add_subdirectory(edge)
