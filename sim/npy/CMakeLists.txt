add_library(d1_npy STATIC array.cpp file.cpp header.cpp)
target_link_libraries(d1_npy PRIVATE fmt::fmt)
