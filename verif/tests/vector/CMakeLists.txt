set(generator access_snippets aimed_snippets cases vector_program vector_writer)
list(TRANSFORM generator REPLACE ".+" "generator/\\0.cpp")

# Needs the area tests/isa too.
d1_add_test(vector_test SOURCES coverage.cpp instruction_test.cpp random_program_test.cpp ${generator}
            LIBRARIES d1_program_runs)
