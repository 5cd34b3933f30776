// Turns requests for external memory into AXI4 bursts, and their answers into responses, a flit a
// cycle each way. No AXI output depends combinationally on an AXI input.
module edge_memory
  import noc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  flit_t request_i,

    output logic  read_response_valid_o,
    input  logic  read_response_ready_i,
    output flit_t read_response_o,

    output logic  write_response_valid_o,
    input  logic  write_response_ready_i,
    output flit_t write_response_o,

    output logic        m_axi_awvalid_o,
    input  logic        m_axi_awready_i,
    output logic [39:0] m_axi_awaddr_o,
    output logic [7:0]  m_axi_awlen_o,
    output logic [2:0]  m_axi_awsize_o,
    output logic [1:0]  m_axi_awburst_o,
    output logic        m_axi_wvalid_o,
    input  logic        m_axi_wready_i,
    output flit_data_t  m_axi_wdata_o,
    output flit_mask_t  m_axi_wstrb_o,
    output logic        m_axi_wlast_o,
    input  logic        m_axi_bvalid_i,
    output logic        m_axi_bready_o,
    input  logic [1:0]  m_axi_bresp_i,

    output logic        m_axi_arvalid_o,
    input  logic        m_axi_arready_i,
    output logic [39:0] m_axi_araddr_o,
    output logic [7:0]  m_axi_arlen_o,
    output logic [2:0]  m_axi_arsize_o,
    output logic [1:0]  m_axi_arburst_o,
    input  logic        m_axi_rvalid_i,
    output logic        m_axi_rready_o,
    input  flit_data_t  m_axi_rdata_i,
    input  logic [1:0]  m_axi_rresp_i,
    input  logic        m_axi_rlast_i
);
  function automatic outcome_e outcome_of(logic [1:0] response);
    if (!response[1]) return OutcomeDone;
    return response[0] ? OutcomeNoSuchAddress : OutcomeMemoryError;
  endfunction

  // A write's address does not wait for its data to be taken, nor its data for the address.
  logic writes, announced_q, read_room, write_room;
  requester_t reader, writer;

  assign writes          = request_i.header.writes;
  assign m_axi_wvalid_o  = request_valid_i && writes && (announced_q || write_room);
  assign m_axi_wdata_o   = request_i.data;
  assign m_axi_wstrb_o   = mask_of(request_i.header);
  assign m_axi_wlast_o   = request_i.header.last;
  assign request_ready_o = writes ? m_axi_wvalid_o && m_axi_wready_i : read_room;

  always_ff @(posedge clk_i) begin
    if (m_axi_wvalid_o) announced_q <= !(m_axi_wready_i && m_axi_wlast_o);
    if (!rst_ni) announced_q <= 1'b0;
  end

  edge_bursts u_reads (
      .clk_i,
      .rst_ni,
      .valid_i    (request_valid_i && !writes),
      .ready_o    (read_room),
      .header_i   (request_i.header),
      .axi_valid_o(m_axi_arvalid_o),
      .axi_ready_i(m_axi_arready_i),
      .axi_addr_o (m_axi_araddr_o),
      .axi_len_o  (m_axi_arlen_o),
      .axi_size_o (m_axi_arsize_o),
      .axi_burst_o(m_axi_arburst_o),
      .oldest_o   (reader),
      .answered_i (m_axi_rvalid_i && m_axi_rready_o && m_axi_rlast_i)
  );

  edge_bursts u_writes (
      .clk_i,
      .rst_ni,
      .valid_i    (request_valid_i && writes && !announced_q),
      .ready_o    (write_room),
      .header_i   (request_i.header),
      .axi_valid_o(m_axi_awvalid_o),
      .axi_ready_i(m_axi_awready_i),
      .axi_addr_o (m_axi_awaddr_o),
      .axi_len_o  (m_axi_awlen_o),
      .axi_size_o (m_axi_awsize_o),
      .axi_burst_o(m_axi_awburst_o),
      .oldest_o   (writer),
      .answered_i (write_response_valid_o && write_response_ready_i)
  );

  header_t read_header;

  assign read_header =
      response_to(reader, EdgeStop, 1'b0, outcome_of(m_axi_rresp_i), m_axi_rlast_i);

  fifo #(
      .beat_t(flit_t),
      .Depth (2)
  ) u_read_responses (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (m_axi_rvalid_i),
      .in_ready_o (m_axi_rready_o),
      .in_beat_i  ({read_header, m_axi_rdata_i}),
      .out_valid_o(read_response_valid_o),
      .out_ready_i(read_response_ready_i),
      .out_beat_o (read_response_o),
      .count_o    ()
  );

  // There is room for every write's answer: a memory may hold a read back until one is taken.
  logic [1:0] write_result;

  fifo #(
      .beat_t(logic [1:0]),
      .Depth (config_pkg::Cfg.dma_pieces)
  ) u_write_results (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (m_axi_bvalid_i),
      .in_ready_o (m_axi_bready_o),
      .in_beat_i  (m_axi_bresp_i),
      .out_valid_o(write_response_valid_o),
      .out_ready_i(write_response_ready_i),
      .out_beat_o (write_result),
      .count_o    ()
  );

  assign write_response_o = '{
      header: response_to(writer, EdgeStop, 1'b1, outcome_of(write_result), 1'b1),
      data: '0
  };
endmodule
