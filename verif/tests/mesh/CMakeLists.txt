# Four tiles make a large model, so it is built for the least compile time. It has the sizes of
# d1sim's fpga, but for the MXU, which the program does not use.
if(NOT D1_CONFIG STREQUAL fpga)
  set(D1_CONFIG fpga)
  set(D1_PARAMS "")
endif()
string(APPEND D1_PARAMS " mxu_rows=4 mxu_cols=4")
d1_add_model(mesh_top TOP d1_mesh CONFIG fpga OPTIMIZE -O0 FILE_LISTS rtl/top/mesh.f
             PARAMETERS Width=2 Height=2)

d1_add_program(mesh_tour SOURCES tour.c OPTIONS -O2 DEPENDS tour.h)
d1_add_test(mesh_test SOURCES mesh_top_test.cpp LIBRARIES d1_machine d1_axi_memory mesh_top)
d1_embed_program(mesh_test mesh_tour MeshTourElf)
target_compile_options(mesh_test PRIVATE -O0) # The time goes to the models.
