add_library(d1_test_support STATIC EXCLUDE_FROM_ALL main.cpp environment.cpp)
target_compile_options(d1_test_support PRIVATE -O1)
target_compile_definitions(d1_test_support PUBLIC D1_WAVES=$<BOOL:${D1_WAVES}>)
set_source_files_properties(environment.cpp PROPERTIES
                            COMPILE_DEFINITIONS D1_ARTIFACTS="${PROJECT_BINARY_DIR}/sim")
target_link_libraries(d1_test_support PUBLIC GTest::gmock GTest::gtest fmt::fmt)

# Corner-weighted FP32 cases, and MPFR's answers to them.
add_library(d1_fp_reference STATIC EXCLUDE_FROM_ALL fp_cases.cpp mpfr_reference.cpp)
target_link_libraries(d1_fp_reference PUBLIC d1_golden PRIVATE mpfr gmp)
