add_library(d1_ttp_transfer STATIC input_stream.cpp live_endpoint.cpp receiver.cpp sender.cpp
            ttp_command.cpp)
target_compile_options(d1_ttp_transfer PRIVATE -O1) # The time goes to the RTL.
target_link_libraries(d1_ttp_transfer PRIVATE d1_live_wire d1_ttp_rig d1_machine_options)
