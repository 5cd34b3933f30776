d1_add_model(fp_bench TOP fp_bench FILE_LISTS rtl/fp/files.f SOURCES verif/tests/fp/fp_bench.sv)
d1_add_test(fp_test
  SOURCES fp_unit_bench.cpp fp_unit_test.cpp fp_arithmetic_test.cpp converters_test.cpp
  LIBRARIES fp_bench d1_fp_reference)

if(TARGET d1_convert)
  d1_add_test(convert_test SOURCES convert_command_test.cpp LIBRARIES d1_convert d1_npy)
endif()
