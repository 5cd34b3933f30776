add_library(d1_ttp_lockstep STATIC checker.cpp output_checker.cpp record.cpp timing_checker.cpp
            verdicts.cpp)
target_link_libraries(d1_ttp_lockstep PUBLIC d1_golden)
