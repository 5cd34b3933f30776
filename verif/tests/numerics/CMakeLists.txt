d1_add_test(numerics_test
  SOURCES formats_test.cpp fp32_test.cpp matrix_command_test.cpp matrix_product_test.cpp
          random_bits_test.cpp
  LIBRARIES d1_fp_reference mpfr)
