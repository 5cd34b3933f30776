d1_add_model(common_bench TOP common_bench
             SOURCES rtl/common/fifo.sv rtl/common/ram.sv verif/tests/common/common_bench.sv)
d1_add_test(common_tests SOURCES common_test.cpp LIBRARIES common_bench)
