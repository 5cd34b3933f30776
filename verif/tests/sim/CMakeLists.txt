find_program(D1_RISCV_GCC riscv64-unknown-elf-gcc REQUIRED)

d1_add_test(sim_test
            SOURCES arrays_test.cpp elf_test.cpp hang_test.cpp harness.cpp htif_test.cpp
                    machine_test.cpp process.cpp run_test.cpp
            LIBRARIES d1_run
            DEPENDS d1sim)
target_compile_options(sim_test PRIVATE -O0) # The time goes to the simulator, not to these files.
set_source_files_properties(harness.cpp PROPERTIES COMPILE_DEFINITIONS
  "D1_RISCV_GCC=\"${D1_RISCV_GCC}\";D1_D1SIM=\"$<TARGET_FILE:d1sim>\";D1_PRELUDE=\"${CMAKE_CURRENT_SOURCE_DIR}/prelude.S\"")
