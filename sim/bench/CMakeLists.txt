set(programs ${PROJECT_SOURCE_DIR}/sw/programs)
get_target_property(kernels d1cc KERNELS)
d1_add_program(kernel_calls SOURCES ${programs}/kernel_calls.c DEPENDS ${programs}/kernel_call.h
               OPTIONS -Wl,-S ${kernels})

add_library(d1_kernel_calls STATIC EXCLUDE_FROM_ALL kernel_calls.cpp vector_speed.cpp)
target_link_libraries(d1_kernel_calls PUBLIC d1_machine d1_support)
d1_embed_program(d1_kernel_calls kernel_calls KernelCallsElf)

add_executable(d1bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(d1bench PRIVATE d1_kernel_calls d1_matmul)

add_subdirectory(mesh)
