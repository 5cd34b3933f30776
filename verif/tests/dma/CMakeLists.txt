d1_add_test(dma_test SOURCES copy_test.cpp fault_test.cpp plain_memory.cpp scene.cpp
            LIBRARIES d1_program_runs)
# The time goes to the simulator.
set_source_files_properties(copy_test.cpp fault_test.cpp scene.cpp PROPERTIES COMPILE_OPTIONS -O0)
