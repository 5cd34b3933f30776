d1_add_test(matmul_test SOURCES command_test.cpp operand_test.cpp LIBRARIES d1_matmul)

# The rates are promised for the configurations as published, not for variants of them.
if(NOT D1_PARAMS)
  target_sources(matmul_test PRIVATE utilisation_test.cpp)
endif()
