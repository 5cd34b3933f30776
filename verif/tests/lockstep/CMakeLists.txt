if(TARGET d1_generator)
  d1_add_test(lockstep_test
              SOURCES checker_test.cpp ideal_dma.cpp ideal_lines.cpp ideal_node.cpp
                      mesh_checker_test.cpp tampering.cpp
              LIBRARIES d1_generator d1_lockstep)
endif()
