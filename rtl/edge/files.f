edge_bursts.sv
edge_memory.sv
edge_mailbox.sv
edge_devices.sv
edge_outbound.sv
d1_edge.sv
