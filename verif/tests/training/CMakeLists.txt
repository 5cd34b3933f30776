d1_add_program(conv_program SOURCES conv_program.c DEPENDS conv_request.h)

# The example's script compiles it too, but without warnings.
d1_add_program(digits_program SOURCES ${PROJECT_SOURCE_DIR}/sw/examples/digits.c)

d1_add_test(training_test SOURCES conv_test.cpp digits_test.cpp ../sim/process.cpp
            LIBRARIES d1_npy d1_support DEPENDS conv_program digits_program d1cc d1sim)
target_compile_definitions(training_test PRIVATE
                           D1_BIN="${PROJECT_BINARY_DIR}/bin" D1_ROOT="${PROJECT_SOURCE_DIR}"
                           D1_CONV_PROGRAM="${CMAKE_CURRENT_BINARY_DIR}/conv_program.elf")
