add_executable(d1bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(d1bench PRIVATE d1_matmul)
