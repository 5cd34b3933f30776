d1_add_model(mac_bench TOP mac_bench FILE_LISTS rtl/ttp/mac/files.f
             SOURCES verif/tests/mac/mac_bench.sv)
d1_add_model(ttp_echo TOP ttp_echo FILE_LISTS rtl/ttp/example/files.f)
d1_add_test(mac_test SOURCES echo_test.cpp mac_test.cpp LIBRARIES mac_bench ttp_echo)
