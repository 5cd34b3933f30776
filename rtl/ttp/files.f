../common/ram.sv
../common/fifo.sv
../common/packet_arbiter.sv
-F endpoint.f
