# d1_add_test(<name> SOURCES <file.cpp>... [LIBRARIES <target>...] [DEPENDS <target>...])
# Makes the GoogleTest executable tests/<name> in the build folder, with the shared main, gmock and
# the golden model. DEPENDS names what it runs rather than links. `make sim` runs all its suites.
function(d1_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;DEPENDS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "d1_add_test(${name}): no SOURCES, or unknown '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} d1_test_support d1_golden)
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()
  add_dependencies(d1_tests ${name})
  set_property(TARGET d1_tests APPEND PROPERTY EXECUTABLES $<TARGET_FILE:${name}>)
endfunction()

add_custom_target(d1_tests)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/executables.txt
     CONTENT "$<JOIN:$<GENEX_EVAL:$<TARGET_PROPERTY:d1_tests,EXECUTABLES>>,\n>\n")
