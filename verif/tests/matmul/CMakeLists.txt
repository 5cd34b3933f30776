d1_add_test(matmul_test SOURCES command_test.cpp operand_test.cpp LIBRARIES d1_matmul)

# The rates are promised for d1 as published, not for a variant of it.
if(NOT (D1_CONFIG STREQUAL d1 AND D1_PARAMS))
  target_sources(matmul_test PRIVATE utilisation_test.cpp)
endif()
