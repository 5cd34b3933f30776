d1_add_test(ttp_test SOURCES capture_test.cpp checker_test.cpp link_test.cpp network.cpp
                             scripted_peer.cpp traffic_test.cpp
            LIBRARIES d1_ttp_speed)
# Their time goes to the RTL, and GoogleTest's macros are slow to optimise.
set_source_files_properties(capture_test.cpp link_test.cpp scripted_peer.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)
