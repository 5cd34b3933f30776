// Every thread's vector registers, in rows. Reads are combinational and see the writes of earlier
// cycles; no two ports write one row at once. v0 has a copy in flip-flops, which gives each pipe a
// whole mask without a port. After reset the first write port clears every row.
module vector_register_file
  import config_pkg::*;
  import vector_pkg::*;
#(
    parameter int unsigned ReadPorts  = 5,
    parameter int unsigned WritePorts = 1
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,

    input  row_read_t  reads_i[ReadPorts],
    output row_t       rows_o[ReadPorts],
    input  row_write_t writes_i[WritePorts],
    output mask_t      masks_o[Threads]
);
  localparam int unsigned Rows = Threads * 32 * RowsPerRegister;
  typedef logic [$clog2(Rows)-1:0] index_t;

  function automatic row_t merged(row_t old, row_mask_t mask, row_t data);
    row_t row = old;
    for (int index = 0; index < RowBytes; index++) begin
      if (mask[index]) row[8*index+:8] = data[8*index+:8];
    end
    return row;
  endfunction

  row_t rows[Rows];
  index_t clear_q;

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    assign rows_o[port] = rows[index_t'(reads_i[port])];
  end

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < WritePorts; port++) begin
      automatic logic clears = port == 0 && !ready_o;
      automatic index_t index =
          clears ? clear_q : index_t'({writes_i[port].thread, writes_i[port].row});
      if (writes_i[port].valid || clears) begin
        rows[index] <= clears ? '0 : merged(rows[index], writes_i[port].mask, writes_i[port].data);
      end
    end

    if (!rst_ni) {ready_o, clear_q} <= '0;
    else if (clear_q == index_t'(Rows - 1)) ready_o <= 1'b1;
    else clear_q <= clear_q + 1'b1;
  end

  for (genvar thread = 0; thread < Threads; thread++) begin : g_thread
    for (genvar row = 0; row < RowsPerRegister; row++) begin : g_row
      row_t copy_q;
      assign masks_o[thread][8*RowBytes*row+:8*RowBytes] = copy_q;

      always_ff @(posedge clk_i) begin
        for (int port = 0; port < WritePorts; port++) begin
          if (writes_i[port].valid && writes_i[port].thread == thread_t'(thread) &&
              writes_i[port].row == row_index_t'(row)) begin
            copy_q <= merged(copy_q, writes_i[port].mask, writes_i[port].data);
          end
        end
        if (!rst_ni) copy_q <= '0;
      end
    end
  end
endmodule
