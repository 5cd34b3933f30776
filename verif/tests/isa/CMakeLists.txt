set(generator assembler compute_snippets custom_snippets dma_snippets elf_image random_program
              system_snippets thread_writer)
list(TRANSFORM generator REPLACE ".+" "generator/\\0.cpp")
add_library(d1_generator STATIC EXCLUDE_FROM_ALL ${generator})
target_compile_options(d1_generator PRIVATE -O1)
target_link_libraries(d1_generator PUBLIC d1_golden)

add_library(d1_program_runs STATIC EXCLUDE_FROM_ALL program_runs.cpp reference_tools.cpp)
target_compile_options(d1_program_runs PRIVATE -O1)
target_link_libraries(d1_program_runs PUBLIC d1_generator d1_machine d1_test_support)

d1_add_test(isa_test SOURCES encoding_test.cpp node_test.cpp random_program_test.cpp
            LIBRARIES d1_program_runs)
