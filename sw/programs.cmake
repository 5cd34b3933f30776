# d1_add_program(<name> SOURCES <file.c>... [OPTIONS <clang option>...] [DEPENDS <header>...])
# Makes the target <name>, which builds <name>.elf in the current build folder with d1cc.
function(d1_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;DEPENDS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "d1_add_program(${name}): no SOURCES, or unknown '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  set(elf ${CMAKE_CURRENT_BINARY_DIR}/${name}.elf)
  get_target_property(runtime d1cc FILES)
  add_custom_command(
    OUTPUT ${elf}
    COMMAND ${PROJECT_BINARY_DIR}/bin/d1cc -Wall -Wextra -I${PROJECT_SOURCE_DIR}
            ${arg_OPTIONS} ${arg_SOURCES} -o ${elf}
    DEPENDS ${runtime} ${arg_SOURCES} ${arg_DEPENDS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling ${name}.elf"
    VERBATIM)
  add_custom_target(${name} DEPENDS ${elf})
  add_dependencies(${name} d1cc)
  set_target_properties(${name} PROPERTIES ELF ${elf})
endfunction()

# d1_embed_program(<host target> <name> <Function>)
# Gives the host target "programs/<name>.h", whose d1::programs::<Function>() returns the ELF's bytes.
function(d1_embed_program target name function)
  get_target_property(elf ${name} ELF)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  set(signature "std::span<const std::uint8_t> ${function}()")
  file(CONFIGURE OUTPUT ${folder}/programs/${name}.h CONTENT
       "#pragma once\n#include <cstdint>\n#include <span>\nnamespace d1::programs {\n${signature};\n}\n")
  set(source ${folder}/programs/${name}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DELF=${elf} -DNAME=${name} -DFUNCTION=${function} -DOUTPUT=${source}
            -P ${script}
    DEPENDS ${elf} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  target_include_directories(${target} PRIVATE ${folder})
  add_dependencies(${target} ${name})
endfunction()
