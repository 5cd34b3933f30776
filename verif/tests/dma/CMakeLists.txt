d1_add_test(dma_test SOURCES copy_test.cpp fault_test.cpp plain_memory.cpp scene.cpp
            LIBRARIES d1_program_runs)
target_compile_options(dma_test PRIVATE -O0) # The time goes to the simulator.
