# The host's build of the route planner. The chip's is part of the runtime.
add_library(d1_routes STATIC routes.c)
set_source_files_properties(routes.c PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -xc++)
