// The vector unit's memory pipes: 0 stores, 1 goes by elements, and the rest load. The element pipe
// shares the storer's SRAM port, and the first loader's SRAM and register ports.
module vector_memory
  import config_pkg::*;
  import mem_pkg::*;
  import vector_pkg::*;
#(
    localparam int unsigned Storer = 0, Elements = 1, FirstLoader = 2,
    localparam int unsigned Pipes  = FirstLoader + Loaders
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [Pipes-1:0] op_valid_i,
    output logic [Pipes-1:0] op_ready_o,
    input  vector_op_t       ops_i[Pipes],
    input  permits_t         permits_i[Pipes],
    input  mask_t            masks_i[Pipes],
    output vreg_set_t        released_o[Pipes],
    output done_t            dones_o[Pipes],
    output reply_t           reply_o,

    output row_read_t          reads_o[2],
    input  row_t               rows_i[2],
    output row_write_t         writes_o[Loaders],
    input  logic [Loaders-1:0] writes_ready_i,

    output logic [1:0]       sram_read_valid_o,
    input  logic [1:0]       sram_read_ready_i,
    output offset_t [1:0]    sram_read_offset_o,
    output tag_t [1:0]       sram_read_tag_o,
    output line_mask_t [1:0] sram_read_taken_o,
    input  line_t [1:0]      sram_read_data_i,
    output logic             sram_write_valid_o,
    input  logic             sram_write_ready_i,
    output line_write_t      sram_write_o,
    output tag_t             sram_write_tag_o
);
  typedef struct packed {
    tag_t    tag;
    line_mask_t taken;
    offset_t offset;
  } tagged_read_t;

  typedef struct packed {
    tag_t        tag;
    line_write_t write;
  } tagged_write_t;

  logic storer_valid, storer_ready;
  tagged_write_t stored;

  vector_storer u_storer (
      .clk_i,
      .rst_ni,
      .op_valid_i   (op_valid_i[Storer]),
      .op_ready_o   (op_ready_o[Storer]),
      .op_i         (ops_i[Storer]),
      .permits_i    (permits_i[Storer]),
      .mask_i       (masks_i[Storer]),
      .released_o   (released_o[Storer]),
      .done_o       (dones_o[Storer]),
      .read_o       (reads_o[0]),
      .row_i        (rows_i[0]),
      .write_valid_o(storer_valid),
      .write_ready_i(storer_ready),
      .write_o      (stored.write),
      .write_tag_o  (stored.tag)
  );

  logic element_read_valid, element_read_ready, element_write_valid, element_write_ready;
  line_write_t element_access;
  row_write_t element_result;

  assign released_o[Elements] = '0;

  vector_elements u_elements (
      .clk_i,
      .rst_ni,
      .op_valid_i        (op_valid_i[Elements]),
      .op_ready_o        (op_ready_o[Elements]),
      .op_i              (ops_i[Elements]),
      .mask_i            (masks_i[Elements]),
      .done_o            (dones_o[Elements]),
      .reply_o,
      .read_o            (reads_o[1]),
      .row_i             (rows_i[1]),
      .write_o           (element_result),
      .write_ready_i     (writes_ready_i[0]),
      .sram_read_valid_o (element_read_valid),
      .sram_read_ready_i (element_read_ready),
      .sram_read_data_i  (sram_read_data_i[0]),
      .sram_write_valid_o(element_write_valid),
      .sram_write_ready_i(element_write_ready),
      .sram_write_o      (element_access)
  );

  port_sharer #(
      .request_t(tagged_write_t)
  ) u_write_sharer (
      .clk_i,
      .rst_ni,
      .valid_i  ({element_write_valid, storer_valid}),
      .ready_o  ({element_write_ready, storer_ready}),
      .first_i  (stored),
      .second_i ({ops_i[Elements].tag, element_access}),
      .valid_o  (sram_write_valid_o),
      .ready_i  (sram_write_ready_i),
      .request_o({sram_write_tag_o, sram_write_o})
  );

  for (genvar loader = 0; loader < Loaders; loader++) begin : g_loader
    localparam int unsigned Pipe = FirstLoader + loader;
    logic read_valid, read_ready, yields;
    offset_t read_offset;
    line_mask_t read_taken;
    row_write_t result;

    assign released_o[Pipe] = '0;
    assign yields           = loader == 0 && element_result.valid;
    assign writes_o[loader] = yields ? element_result : result;

    vector_loader u_loader (
        .clk_i,
        .rst_ni,
        .op_valid_i   (op_valid_i[Pipe]),
        .op_ready_o   (op_ready_o[Pipe]),
        .op_i         (ops_i[Pipe]),
        .permits_i    (permits_i[Pipe]),
        .mask_i       (masks_i[Pipe]),
        .done_o       (dones_o[Pipe]),
        .write_o      (result),
        .write_ready_i(writes_ready_i[loader] && !yields),
        .read_valid_o (read_valid),
        .read_ready_i (read_ready),
        .read_offset_o(read_offset),
        .read_taken_o (read_taken),
        .read_data_i  (sram_read_data_i[loader])
    );

    if (loader == 0) begin : g_shared
      port_sharer #(
          .request_t(tagged_read_t)
      ) u_read_sharer (
          .clk_i,
          .rst_ni,
          .valid_i  ({element_read_valid, read_valid}),
          .ready_o  ({element_read_ready, read_ready}),
          .first_i  ({ops_i[Pipe].tag, read_taken, read_offset}),
          .second_i ({ops_i[Elements].tag, element_access.mask, element_access.offset}),
          .valid_o  (sram_read_valid_o[0]),
          .ready_i  (sram_read_ready_i[0]),
          .request_o({sram_read_tag_o[0], sram_read_taken_o[0], sram_read_offset_o[0]})
      );
    end else begin : g_own
      assign {sram_read_valid_o[1], sram_read_tag_o[1], sram_read_taken_o[1],
              sram_read_offset_o[1]} =
          {read_valid, ops_i[Pipe].tag, read_taken, read_offset};
      assign read_ready = sram_read_ready_i[1];
    end
  end

  if (Loaders == 1) begin : g_idle_port
    assign {sram_read_valid_o[1], sram_read_tag_o[1], sram_read_taken_o[1], sram_read_offset_o[1]} =
        '0;
  end
endmodule
