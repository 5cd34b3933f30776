d1_add_test(ttp_tools_test
            SOURCES dissector_test.cpp shell.cpp transfer_test.cpp wire_test.cpp ../sim/process.cpp
            LIBRARIES d1_live_wire
            DEPENDS d1sim)
target_compile_options(ttp_tools_test PRIVATE -O0) # The time goes to the programs that it runs.
target_compile_definitions(ttp_tools_test PRIVATE D1_BIN="$<TARGET_FILE_DIR:d1sim>"
                           D1_DISSECTOR="${PROJECT_SOURCE_DIR}/sim/ttp/wireshark/ttpoe.lua")
