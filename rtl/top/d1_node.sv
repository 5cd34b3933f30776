// One node: the scalar core and the MXU around their SRAM, with a port for the host.
//
// After reset, `ready_o` rises once the memories have cleared themselves. The host then loads a
// program and boots threads; its port keeps working while they run.
module d1_node
  import config_pkg::*;
  import mem_pkg::*;
  import trace_pkg::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,

    // Starts those of the threads that are stopped, and empties the instruction cache. It is
    // ignored before `ready_o`.
    input logic               boot_valid_i,
    input logic [Threads-1:0] boot_threads_i,
    input xlen_t              boot_pc_i,

    // Whole lines inside the SRAM. Data follows a read's grant by one cycle.
    input  logic    host_read_valid_i,
    output logic    host_read_ready_o,
    input  offset_t host_read_offset_i,
    output logic    host_read_data_valid_o,
    output line_t   host_read_data_o,

    input  logic        host_write_valid_i,
    output logic        host_write_ready_o,
    input  line_write_t host_write_i,

    output logic mxu_busy_o,

    // For the lockstep checker. Leave them open in a chip.
    output core_trace_t        core_trace_o,
    output sram_trace_t        sram_trace_o,
    output completion_record_t completion_trace_o
);
  config_check u_config_check ();

  logic core_ready, sram_ready;
  assign ready_o = core_ready && sram_ready;

  logic scalar_valid, scalar_ready;
  scalar_request_t scalar_request;
  scalar_response_t scalar_response;
  logic [ReadPorts-1:0] read_valid, read_ready;
  offset_t [ReadPorts-1:0] read_offset;
  line_t [ReadPorts-1:0] read_data;
  logic [WritePorts-1:0] write_valid, write_ready;
  line_write_t [WritePorts-1:0] write;
  ecc_events_t ecc;

  logic matrix_valid, matrix_ready, matrix_full, matrix_has_room, done_valid, done_ready;
  core_pkg::matrix_op_t matrix_op;
  logic [7:0] matrix_fault;
  logic [4:0] done_semaphore;
  fp_pkg::cflags_t done_flags;

  core u_core (
      .clk_i,
      .rst_ni,
      .ready_o          (core_ready),
      .boot_i           (boot_valid_i && ready_o ? boot_threads_i : '0),
      .boot_pc_i,
      .refill_valid_o   (read_valid[ReadFetch]),
      .refill_ready_i   (read_ready[ReadFetch]),
      .refill_offset_o  (read_offset[ReadFetch]),
      .refill_data_i    (read_data[ReadFetch]),
      .sram_valid_o     (scalar_valid),
      .sram_ready_i     (scalar_ready),
      .sram_request_o   (scalar_request),
      .sram_response_i  (scalar_response),
      .ecc_i            (ecc),
      .matrix_valid_o   (matrix_valid),
      .matrix_ready_i   (matrix_ready),
      .matrix_op_o      (matrix_op),
      .matrix_fault_i   (matrix_fault),
      .matrix_full_i    (matrix_full),
      .matrix_has_room_i(matrix_has_room),
      .done_valid_i     (done_valid),
      .done_ready_o     (done_ready),
      .done_semaphore_i (done_semaphore),
      .done_flags_i     (done_flags),
      .trace_o          (core_trace_o)
  );

  mxu #(
      .Threads  (Threads),
      .Rows     (Cfg.mxu_rows),
      .Cols     (Cfg.mxu_cols),
      .AccRows  (Cfg.mxu_acc_rows),
      .LineBytes(LineBytes),
      .SramBytes(SramBytes),
      .SramBase (SramBase)
  ) u_mxu (
      .clk_i,
      .rst_ni,
      .op_valid_i      (matrix_valid),
      .op_ready_o      (matrix_ready),
      .op_thread_i     (matrix_op.thread),
      .op_kind_i       (matrix_op.kind),
      .op_rs1_i        (matrix_op.rs1),
      .op_rs2_i        (matrix_op.rs2),
      .op_fault_o      (matrix_fault),
      .op_full_o       (matrix_full),
      .has_room_o      (matrix_has_room),
      .busy_o          (mxu_busy_o),
      .done_valid_o    (done_valid),
      .done_ready_i    (done_ready),
      .done_semaphore_o(done_semaphore),
      .done_cflags_o   (done_flags),
      .read_valid_o    (read_valid[ReadLoad1:ReadLoad0]),
      .read_ready_i    (read_ready[ReadLoad1:ReadLoad0]),
      .read_offset_o   (read_offset[ReadLoad1:ReadLoad0]),
      .read_data_i     (read_data[ReadLoad1:ReadLoad0]),
      .write_valid_o   (write_valid[WriteStore]),
      .write_ready_i   (write_ready[WriteStore]),
      .write_offset_o  (write[WriteStore].offset),
      .write_mask_o    (write[WriteStore].mask),
      .write_data_o    (write[WriteStore].data)
  );

  sram u_sram (
      .clk_i,
      .rst_ni,
      .ready_o          (sram_ready),
      .scalar_valid_i   (scalar_valid),
      .scalar_ready_o   (scalar_ready),
      .scalar_request_i (scalar_request),
      .scalar_response_o(scalar_response),
      .read_valid_i     (read_valid),
      .read_ready_o     (read_ready),
      .read_offset_i    (read_offset),
      .read_data_o      (read_data),
      .write_valid_i    (write_valid),
      .write_ready_o    (write_ready),
      .write_i          (write),
      .ecc_o            (ecc),
      .trace_o          (sram_trace_o)
  );

  assign read_valid[ReadHost]   = host_read_valid_i;
  assign read_offset[ReadHost]  = host_read_offset_i;
  assign host_read_ready_o      = read_ready[ReadHost];
  assign host_read_data_o       = read_data[ReadHost];
  assign write_valid[WriteHost] = host_write_valid_i;
  assign write[WriteHost]       = host_write_i;
  assign host_write_ready_o     = write_ready[WriteHost];

  always_ff @(posedge clk_i) begin
    host_read_data_valid_o <= rst_ni && host_read_valid_i && host_read_ready_o;
    completion_trace_o     <= {rst_ni && done_valid && done_ready, done_semaphore, done_flags};
  end
endmodule
