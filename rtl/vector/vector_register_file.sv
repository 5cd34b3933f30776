// Every thread's vector registers, in rows. No two ports write one row at once. Reads are
// synchronous, so with one write port an FPGA holds the file in a block RAM for each read port.
// v0 has a copy, from which each pipe reads its mask at once. After reset the first write port
// clears every row.
module vector_register_file
  import config_pkg::*;
  import vector_pkg::*;
  import vector_row_pkg::*;
#(
    parameter int unsigned ReadPorts  = 4,
    parameter int unsigned MaskPorts  = 3,
    parameter int unsigned WritePorts = 1
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,

    input  row_read_t  reads_i[ReadPorts],
    output row_t       rows_o[ReadPorts],
    input  mask_read_t mask_reads_i[MaskPorts],
    output row_t       masks_o[MaskPorts],
    input  row_write_t writes_i[WritePorts]
);
  localparam int unsigned Rows = Threads * 32 * RowsPerRegister;
  localparam int unsigned MaskRows = (1 << ThreadBits) * RowsPerRegister;
  typedef logic [$clog2(Rows)-1:0] index_t;
  typedef logic [$clog2(MaskRows)-1:0] mask_index_t;

  function automatic mask_index_t index_in_copy(thread_t thread, row_index_t row);
    return mask_index_t'(32'(thread) * RowsPerRegister + 32'(row) % RowsPerRegister);
  endfunction

  row_t rows[Rows], mask_rows[MaskRows];
  index_t clear_q;

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    row_read_t read;
    assign read = reads_i[port];
    always_ff @(posedge clk_i) begin
      if (read.valid) rows_o[port] <= rows[index_t'({read.thread, read.row})];
    end
  end

  for (genvar port = 0; port < MaskPorts; port++) begin : g_mask
    mask_read_t read;
    assign read          = mask_reads_i[port];
    assign masks_o[port] = mask_rows[index_in_copy(read.thread, row_of_bit('0, read.element))];
  end

  // Synthesis turns each merge with a row's old contents into write enables.
  always_ff @(posedge clk_i) begin
    for (int port = 0; port < WritePorts; port++) begin
      if (writes_i[port].valid || port == 0 && !ready_o) begin : store
        row_write_t write;
        index_t index;
        mask_index_t copy;

        write = writes_i[port];
        if (port == 0 && !ready_o) begin
          {write.thread, write.row} = $bits({write.thread, write.row})'(clear_q);
          write.mask = '1;
          write.data = '0;
        end
        index = index_t'({write.thread, write.row});
        copy  = index_in_copy(write.thread, write.row);
        rows[index] <= merged(write.mask, write.data, rows[index]);
        if (register_of_row(write.row) == '0) begin
          mask_rows[copy] <= merged(write.mask, write.data, mask_rows[copy]);
        end
      end
    end

    if (!rst_ni) {ready_o, clear_q} <= '0;
    else if (clear_q == index_t'(Rows - 1)) ready_o <= 1'b1;
    else clear_q <= clear_q + 1'b1;
  end
endmodule
