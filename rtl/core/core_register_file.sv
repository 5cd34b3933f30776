// 32 registers for each thread. Reads are combinational and see the writes of earlier cycles; no
// two ports write one register at once. After reset the first write port clears every register,
// so that a file with one write port can be an FPGA's LUT RAM.
module core_register_file
  import config_pkg::*;
#(
    parameter int unsigned Bits       = 64,
    parameter int unsigned ReadPorts  = 2,
    parameter int unsigned WritePorts = 1
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,

    input  thread_t         read_thread_i[ReadPorts],
    input  logic [4:0]      read_register_i[ReadPorts],
    output logic [Bits-1:0] read_value_o[ReadPorts],

    input logic            write_i[WritePorts],
    input thread_t         write_thread_i[WritePorts],
    input logic [4:0]      write_register_i[WritePorts],
    input logic [Bits-1:0] write_value_i[WritePorts]
);
  localparam int unsigned Registers = 32 * Threads;
  typedef logic [$clog2(Registers)-1:0] index_t;

  logic [Bits-1:0] registers[Registers];
  index_t clear_q;

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    assign read_value_o[port] = registers[index_t'({read_thread_i[port], read_register_i[port]})];
  end

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < WritePorts; port++) begin
      automatic logic clears = port == 0 && !ready_o;
      automatic index_t index = index_t'({write_thread_i[port], write_register_i[port]});
      if (write_i[port] || clears) begin
        registers[clears ? clear_q : index] <= clears ? '0 : write_value_i[port];
      end
    end

    if (!rst_ni) {ready_o, clear_q} <= '0;
    else if (clear_q == index_t'(Registers - 1)) ready_o <= 1'b1;
    else clear_q <= clear_q + 1'b1;
  end
endmodule
