# Precompiled headers for the hand-written C++, half of whose compile time is the library's headers.
# clang-tidy reads the sources without them, so a missing #include still fails `make lint`.
set(library_headers <algorithm> <array> <bit> <chrono> <deque> <filesystem> <functional> <map>
                    <memory> <optional> <random> <span> <string> <vector> <fmt/core.h>)

# The compiler takes a precompiled header only with the macros that it was made with, and
# optimising sets some.
function(d1_add_header_set name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;OPTIONS")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_precompile_headers(${name} PRIVATE ${library_headers} ${arg_HEADERS})
endfunction()

# Gives each target in and below `folder` the set that suits it. Verilated models get none.
function(d1_use_header_sets folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(NOT type MATCHES "EXECUTABLE|STATIC_LIBRARY" OR -w IN_LIST options)
      continue()
    endif()
    if(d1_test_support IN_LIST libraries AND -O0 IN_LIST options)
      target_precompile_headers(${target} REUSE_FROM d1_unoptimised_test_headers)
    elseif(d1_test_support IN_LIST libraries)
      target_precompile_headers(${target} REUSE_FROM d1_test_headers)
    elseif(NOT -O0 IN_LIST options)
      target_link_libraries(${target} PRIVATE fmt::fmt)
      target_precompile_headers(${target} REUSE_FROM d1_headers)
    else()
      continue()
    endif()
    target_compile_options(${target} PRIVATE -fpch-preprocess) # For ccache.
  endforeach()

  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    d1_use_header_sets(${child})
  endforeach()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(for_tests HEADERS <gmock/gmock.h> LIBRARIES GTest::gmock)
  d1_add_header_set(d1_headers)
  d1_add_header_set(d1_test_headers ${for_tests} OPTIONS -O1)
  d1_add_header_set(d1_unoptimised_test_headers ${for_tests} OPTIONS -O0)
  d1_use_header_sets(${PROJECT_SOURCE_DIR})
endif()
