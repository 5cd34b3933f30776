add_library(d1_wire_model STATIC wire_model.cpp)
target_link_libraries(d1_wire_model PUBLIC d1_golden)
add_subdirectory(live)
add_subdirectory(wireshark)
