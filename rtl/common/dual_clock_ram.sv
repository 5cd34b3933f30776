// As ram.sv, with one lane and a clock for each port. Reading a row while it is being written gives
// undefined data.
module dual_clock_ram #(
    parameter  int unsigned Rows    = 256,
    parameter  int unsigned Bits    = 32,
    localparam int unsigned RowBits = $clog2(Rows)
) (
    input  logic               read_clk_i,
    input  logic               read_i,
    input  logic [RowBits-1:0] read_row_i,
    output logic [Bits-1:0]    read_data_o,
    input  logic               write_clk_i,
    input  logic               write_i,
    input  logic [RowBits-1:0] write_row_i,
    input  logic [Bits-1:0]    write_data_i
);
  (* no_rw_check, ram_style = "block" *) logic [Bits-1:0] cells[Rows];

  always_ff @(posedge read_clk_i) if (read_i) read_data_o <= cells[read_row_i];
  always_ff @(posedge write_clk_i) if (write_i) cells[write_row_i] <= write_data_i;
endmodule
