add_library(d1_fit_bias STATIC fit_bias.cpp)
target_link_libraries(d1_fit_bias PUBLIC d1_npy d1_golden)

d1_add_model(d1_converter TOP converter FILE_LISTS rtl/fp/files.f TRACE
             VERILATOR_ARGS --timescale 1ns/100ps)

add_library(d1_convert STATIC convert_command.cpp converter_checker.cpp converter_run.cpp)
target_link_libraries(d1_convert PUBLIC d1_machine_options d1_golden
                                 PRIVATE d1_converter d1_fit_bias d1_npy)
