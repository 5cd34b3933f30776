set(programs ${PROJECT_SOURCE_DIR}/sw/programs)
get_target_property(kernels d1cc KERNELS)
d1_add_program(kernel_calls SOURCES ${programs}/kernel_calls.c DEPENDS ${programs}/kernel_call.h
               OPTIONS -Wl,-S ${kernels})

add_library(d1_kernel_calls STATIC EXCLUDE_FROM_ALL kernel_calls.cpp vector_speed.cpp)
target_link_libraries(d1_kernel_calls PUBLIC d1_machine d1_support)
d1_embed_program(d1_kernel_calls kernel_calls KernelCallsElf)

d1_add_program(transfer_speed SOURCES ${programs}/transfer_speed.c OPTIONS -Wl,-S)

add_library(d1_ttp_speed STATIC EXCLUDE_FROM_ALL ttp_speed.cpp)
target_link_libraries(d1_ttp_speed PUBLIC d1_ttp_rig d1_wire_model)

add_executable(d1bench EXCLUDE_FROM_ALL main.cpp transfer_speed.cpp)
d1_embed_program(d1bench transfer_speed TransferSpeedElf)
target_link_libraries(d1bench PRIVATE d1_kernel_calls d1_matmul d1_ttp_speed)

add_subdirectory(mesh)
