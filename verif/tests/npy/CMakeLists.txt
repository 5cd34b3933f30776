d1_add_test(npy_test SOURCES npy_test.cpp LIBRARIES d1_npy)
target_compile_definitions(npy_test PRIVATE D1_NPY_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
