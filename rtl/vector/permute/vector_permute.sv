// The pipe for instructions that move data between elements. One of three engines makes a step in
// each cycle, and its result is written in the next. An instruction may read any of its sources at
// any step, so it starts only when it may use all its registers.
module vector_permute
  import config_pkg::*;
  import vector_pkg::*;
  import vector_permute_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic       op_valid_i,
    output logic       op_ready_o,
    input  vector_op_t op_i,
    input  logic       permitted_i,
    input  mask_t      mask_i,

    output row_read_t  reads_o[2],
    input  row_t       rows_i[2],
    output row_write_t write_o,
    output done_t      done_o,
    output reply_t     reply_o,
    output logic       idle_o
);
  permute_op_e operation;
  logic steps, by_rows, by_bits;
  length_t step_q;
  row_index_t row_reads[2], element_reads[2], bit_reads[2];
  step_t row_step, element_step, bit_step, step;

  assign operation = permute_op_of(op_i.command.instruction);
  assign by_rows   = operation < Gather;
  assign by_bits   = operation >= CountBits;
  assign steps     = op_valid_i && permitted_i;

  vector_permute_rows u_rows (
      .valid_i    (steps && by_rows),
      .operation_i(operation),
      .op_i,
      .mask_i,
      .row_i      (8'(step_q)),
      .reads_o    (row_reads),
      .rows_i,
      .step_o     (row_step)
  );

  vector_permute_elements u_elements (
      .clk_i,
      .valid_i    (steps && !by_rows && !by_bits),
      .operation_i(operation),
      .op_i,
      .mask_i,
      .step_i     (step_q),
      .reads_o    (element_reads),
      .rows_i,
      .step_o     (element_step)
  );

  vector_permute_bits u_bits (
      .clk_i,
      .valid_i    (steps && by_bits),
      .operation_i(operation),
      .op_i,
      .mask_i,
      .word_i     (step_q),
      .reads_o    (bit_reads),
      .rows_i,
      .step_o     (bit_step)
  );

  for (genvar port = 0; port < 2; port++) begin : g_read
    assign reads_o[port].thread = op_i.command.thread;
    assign reads_o[port].row =
        by_rows ? row_reads[port] : by_bits ? bit_reads[port] : element_reads[port];
  end

  assign step       = row_step | element_step | bit_step;  // An idle engine gives zeros.
  assign op_ready_o = step.last;
  assign idle_o     = !write_o.valid && !done_o.valid;

  always_ff @(posedge clk_i) begin
    if (steps) begin
      step_q         <= step.last ? '0 : step_q + 1'b1;
      write_o        <= step.write;
      write_o.tag    <= op_i.tag;
      write_o.thread <= op_i.command.thread;
      reply_o        <= '{thread: op_i.command.thread, value: step.value, default: '0};
    end else begin
      write_o.valid <= 1'b0;
    end
    done_o <= '{valid: step.last, tag: op_i.tag, default: '0};
    if (!rst_ni) {step_q, write_o.valid, done_o.valid} <= '0;
  end
endmodule
