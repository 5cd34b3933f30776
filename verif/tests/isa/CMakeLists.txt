set(generator assembler compute_snippets custom_snippets elf_image random_program system_snippets
              thread_writer)
list(TRANSFORM generator REPLACE ".+" "generator/\\0.cpp")
add_library(d1_generator STATIC EXCLUDE_FROM_ALL ${generator})
target_compile_options(d1_generator PRIVATE -O1)
target_link_libraries(d1_generator PUBLIC d1_golden)

d1_add_test(isa_test
            SOURCES encoding_test.cpp node_test.cpp random_program_test.cpp reference_tools.cpp
            LIBRARIES d1_generator d1_machine)
