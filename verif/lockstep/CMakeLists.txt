add_library(d1_lockstep STATIC checker.cpp interrupt_checker.cpp matrix_checker.cpp
            memory_checker.cpp reporter.cpp thread_checker.cpp)
target_link_libraries(d1_lockstep PUBLIC d1_golden)
