d1_add_test(ttp_test SOURCES capture_test.cpp checker_test.cpp link_test.cpp network.cpp
                             scripted_peer.cpp traffic_test.cpp
            LIBRARIES d1_ttp_speed)
