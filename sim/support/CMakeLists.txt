find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)

add_library(d1_support STATIC command_line.cpp files.cpp growing_file.cpp interrupt.cpp json.cpp
            statistics.cpp wave_file.cpp worker_pool.cpp)
# They run once, and their libraries' templates are slow to optimise.
set_source_files_properties(command_line.cpp json.cpp
                            PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(d1_support PUBLIC fmt::fmt Threads::Threads
                                 PRIVATE Boost::program_options nlohmann_json::nlohmann_json)
