// Serves the requests that the router brings, in order and a flit a cycle: reads and writes of the
// SRAM, and writes that add to a semaphore. Anything else gets an error and has no effect.
module dma_target
  import config_pkg::*;
  import mem_pkg::*;
  import noc_pkg::*;
(
    input logic  clk_i,
    input logic  rst_ni,
    input stop_t here_i,

    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  flit_t request_i,

    output logic  response_valid_o,
    input  logic  response_ready_i,
    output flit_t response_o,

    output logic    read_valid_o,
    input  logic    read_ready_i,
    output offset_t read_offset_o,
    input  line_t   read_data_i,

    output logic  write_valid_o,
    input  logic  write_ready_i,
    output flit_t write_o,

    // Never valid in two cycles that both take it, so the core's own instructions get a turn.
    output logic        post_valid_o,
    input  logic        post_ready_i,
    output logic [4:0]  post_semaphore_o,
    output logic [31:0] post_amount_o
);
  localparam int unsigned ResponseFlits = 3;  // The full rate, with the SRAM's latency.

  typedef enum logic [2:0] {
    Read,
    Write,
    Post,
    NoSuchAddress,
    Misrouted
  } action_e;

  // Each flit of a packet names the same end, so they all get the same verdict.
  function automatic action_e action_of(header_t header, logic first);
    logic [RegionBits-1:0] offset = header.address.offset[RegionBits-1:0];
    if (header.destination != here_i) return Misrouted;
    if (32'(offset) + 32'(header.length) <= SramBytes) return header.writes ? Write : Read;
    return first && header.writes && is_semaphore(offset, header.length) ? Post : NoSuchAddress;
  endfunction

  logic valid_q, first_q, answering_q, proceeds, read_all, served, answers;
  action_e action_q;
  flit_t request_q;
  header_t answer_q;
  logic [$clog2(ResponseFlits+1)-1:0] waiting;
  flit_data_t read_data;

  assign proceeds         = valid_q && 32'(waiting) + 32'(answering_q) < ResponseFlits;
  assign write_valid_o    = proceeds && action_q == Write;
  assign write_o          = request_q;
  assign post_valid_o     = proceeds && action_q == Post && !answering_q;
  assign post_semaphore_o = request_q.header.address.offset[10:6];
  assign post_amount_o    = request_q.data[31:0];

  dma_line_reader u_line_reader (
      .clk_i,
      .rst_ni,
      .valid_i     (proceeds && action_q == Read),
      .ready_o     (read_all),
      .offset_i    (offset_t'(request_q.header.address)),
      .length_i    (request_q.header.length),
      .read_valid_o,
      .read_ready_i,
      .read_offset_o,
      .read_data_i,
      .data_valid_o(),
      .data_last_o (),
      .data_o      (read_data)
  );

  always_comb begin
    case (action_q)
      Read:    served = read_valid_o && read_all;
      Write:   served = write_valid_o && write_ready_i;
      Post:    served = post_valid_o && post_ready_i;
      default: served = proceeds;
    endcase
  end

  assign answers         = (read_valid_o && read_ready_i) || (served && request_q.header.last);
  assign request_ready_o = !valid_q || served;

  always_ff @(posedge clk_i) begin
    if (request_ready_o) valid_q <= request_valid_i;
    if (request_ready_o && request_valid_i) begin
      request_q <= request_i;
      action_q  <= action_of(request_i.header, first_q);
      first_q   <= request_i.header.last;
    end

    answering_q <= answers;
    if (answers) begin
      automatic outcome_e outcome = OutcomeDone;
      if (action_q == NoSuchAddress) outcome = OutcomeNoSuchAddress;
      if (action_q == Misrouted) outcome = OutcomeUnreachable;
      answer_q <= response_to(requester_of(request_q.header), here_i, request_q.header.writes,
                              outcome, served);
    end
    if (!rst_ni) {valid_q, answering_q, first_q} <= 3'b001;
  end

  fifo #(
      .beat_t(flit_t),
      .Depth (ResponseFlits)
  ) u_responses (
      .clk_i,
      .rst_ni,
      .flush_i    (1'b0),
      .in_valid_i (answering_q),
      .in_ready_o (),
      .in_beat_i  ({answer_q, read_data}),
      .out_valid_o(response_valid_o),
      .out_ready_i(response_ready_i),
      .out_beat_o (response_o),
      .count_o    (waiting)
  );
endmodule
