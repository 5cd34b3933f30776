// The vector unit's memory pipes. Pipe 0 stores, or goes by elements once its stores have left;
// the rest load. A load by elements shares the first loader's SRAM and register ports.
module vector_memory
  import config_pkg::*;
  import mem_pkg::*;
  import vector_pkg::*;
#(
    localparam int unsigned Storer = 0, FirstLoader = 1,
    localparam int unsigned Pipes  = FirstLoader + Loaders
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [Pipes-1:0] op_valid_i,
    output logic [Pipes-1:0] op_ready_o,
    input  vector_op_t       ops_i[Pipes],
    input  permits_t         permits_i[Pipes],
    output vreg_set_t        released_o[Pipes],
    output done_t            dones_o[Pipes],
    output logic             reply_valid_o,
    output reply_t           reply_o,

    output row_read_t          read_o,
    input  row_t               row_i,
    output mask_read_t         mask_reads_o[Pipes],
    input  row_t               masks_i[Pipes],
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

  logic by_elements, storer_ready, storer_idle, storer_write_valid;
  done_t storer_done;
  row_read_t storer_read;
  mask_read_t storer_mask_read;
  line_write_t stored;
  tag_t stored_tag;

  assign by_elements = ops_i[Storer].command.pipe == PipeElement;

  vector_storer u_storer (
      .clk_i,
      .rst_ni,
      .op_valid_i   (op_valid_i[Storer] && !by_elements),
      .op_ready_o   (storer_ready),
      .op_i         (ops_i[Storer]),
      .permits_i    (permits_i[Storer]),
      .released_o   (released_o[Storer]),
      .done_o       (storer_done),
      .idle_o       (storer_idle),
      .read_o       (storer_read),
      .row_i,
      .mask_read_o  (storer_mask_read),
      .mask_i       (masks_i[Storer]),
      .write_valid_o(storer_write_valid),
      .write_ready_i(sram_write_ready_i),
      .write_o      (stored),
      .write_tag_o  (stored_tag)
  );

  logic element_ready, element_read_valid, element_read_ready, element_write_valid;
  done_t element_done;
  row_read_t element_read;
  mask_read_t element_mask_read;
  line_write_t element_access;
  row_write_t element_result;

  vector_elements u_elements (
      .clk_i,
      .rst_ni,
      .op_valid_i        (op_valid_i[Storer] && by_elements && storer_idle),
      .op_ready_o        (element_ready),
      .op_i              (ops_i[Storer]),
      .done_o            (element_done),
      .reply_o,
      .read_o            (element_read),
      .row_i,
      .mask_read_o       (element_mask_read),
      .mask_i            (masks_i[Storer]),
      .write_o           (element_result),
      .write_ready_i     (writes_ready_i[0]),
      .sram_read_valid_o (element_read_valid),
      .sram_read_ready_i (element_read_ready),
      .sram_read_data_i  (sram_read_data_i[0]),
      .sram_write_valid_o(element_write_valid),
      .sram_write_ready_i,
      .sram_write_o      (element_access)
  );

  assign op_ready_o[Storer]   = storer_ready || element_ready;
  assign read_o               = by_elements ? element_read : storer_read;
  assign mask_reads_o[Storer] = by_elements ? element_mask_read : storer_mask_read;
  assign dones_o[Storer]      = storer_idle ? element_done : storer_done;
  assign reply_valid_o        = element_done.valid;
  assign sram_write_valid_o   = storer_write_valid || element_write_valid;
  assign sram_write_o         = storer_idle ? element_access : stored;
  assign sram_write_tag_o     = storer_idle ? ops_i[Storer].tag : stored_tag;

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
        .done_o       (dones_o[Pipe]),
        .mask_read_o  (mask_reads_o[Pipe]),
        .mask_i       (masks_i[Pipe]),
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
          .second_i ({ops_i[Storer].tag, element_access.mask, element_access.offset}),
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
