if(TARGET d1_generator)
  d1_add_test(lockstep_test SOURCES checker_test.cpp ideal_node.cpp
              LIBRARIES d1_generator d1_lockstep)
endif()
