-F files.f
-F ../ttp/endpoint.f
-F ../edge/files.f
d1_mesh.sv
