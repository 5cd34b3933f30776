// The checks of "Refused commands" in docs/instruction-set.md. A, B and C go one after another
// through one multiplier, so the verdict comes in the fifth cycle of `valid_i`, during which the
// inputs must stay steady. It does not depend on that cycle's command.
module mxu_checker
  import mxu_pkg::*;
#(
    parameter int unsigned SramBytes = 1280 * 1024
) (
    input  logic     clk_i,
    input  logic     rst_ni,
    input  logic     valid_i,
    output logic     ready_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  command_t command_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  excess_t  excess_i,
    output fault_t   fault_o
);
  // The low digit of an operand's fault. The high digit is 1 for A, 2 for B, 3 for C, 4 for bias.
  typedef enum logic [3:0] {
    Sound,
    Misaligned,
    StrideTooBig,
    Outside,
    RowsOverlap
  } reason_e;

  localparam fault_t IllegalMode = 8'h01, ShapeTooBig = 8'h02;

  typedef logic [26:0] row_end_t;
  typedef logic [48:0] reach_t;

  // An operand as it is stored, with all that can be said of it without the multiplier.
  typedef struct packed {
    logic     used;
    reason_e  reason;
    logic     rows_overlap;
    extent_t  last_row;
    offset_t  stride;
    row_end_t first_row_end;
  } stored_t;

  function automatic stored_t store(offset_t offset, offset_t stride, element_e element,
                                    matrix_excess_t excess, extent_t rows, extent_t cols);
    stored_t stored;
    row_end_t row_bytes;
    logic [1:0] within_element;
    within_element = ~(2'b11 << size_of(element));
    row_bytes = row_end_t'(cols) << size_of(element);
    stored.used = 1'b1;
    if (((offset[1:0] | stride[1:0]) & within_element) != '0) stored.reason = Misaligned;
    else if (excess.stride_too_big) stored.reason = StrideTooBig;
    else stored.reason = excess.address_outside ? Outside : Sound;
    stored.rows_overlap = rows > 1 && row_end_t'(stride) < row_bytes;
    stored.last_row = rows - 1'b1;
    stored.stride = stride;
    stored.first_row_end = row_end_t'(offset) + row_bytes;
    return stored;
  endfunction

  function automatic reason_e with_reach(reason_e reason, reach_t reach);
    return reason == Sound && reach > reach_t'(SramBytes) ? Outside : reason;
  endfunction

  // Operand n of A, B, C is chosen in cycle n, multiplied in n + 1 and judged in n + 2.
  logic [2:0] cycle_q;
  stored_t chosen_q;
  logic used_q, rows_overlap_q;
  reason_e reason_q, bias_reason_q, judged;
  reach_t reach_q;
  fault_t first_fault_q, fault_so_far;

  assign ready_o = cycle_q == 3'd4;

  always_comb begin
    judged = with_reach(reason_q, reach_q);
    if (judged == Sound && ready_o && rows_overlap_q) judged = RowsOverlap;
    fault_so_far = first_fault_q;
    if (first_fault_q == '0 && used_q && judged != Sound) begin
      fault_so_far = {4'(cycle_q) - 4'd1, judged};
    end
    fault_o = fault_so_far == '0 && bias_reason_q != Sound ? {4'd4, bias_reason_q} : fault_so_far;
  end

  always_ff @(posedge clk_i) begin
    cycle_q <= rst_ni && valid_i && !ready_o ? cycle_q + 1'b1 : '0;
  end

  always_ff @(posedge clk_i) begin : check
    /* verilator lint_off UNUSEDSIGNAL */
    matrix_t matrix;
    stored_t bias;
    /* verilator lint_on UNUSEDSIGNAL */
    matrix_excess_t excess;
    extent_t rows, cols;
    stored_t chosen;
    logic has_result;

    if (valid_i) begin
      case (cycle_q)
        3'd0: {matrix, excess, rows, cols} = {command_i.a, excess_i.a, command_i.m, command_i.k};
        3'd1: {matrix, excess, rows, cols} = {command_i.b, excess_i.b, command_i.k, command_i.n};
        default: {matrix, excess, rows, cols} = {command_i.c, excess_i.c, command_i.m, command_i.n};
      endcase
      if (matrix.transposed) {rows, cols} = {cols, rows};
      has_result = command_i.m != '0 && command_i.n != '0;
      chosen = store(matrix.offset, matrix.stride, matrix.element, excess, rows, cols);
      chosen.used = has_result && (cycle_q >= 3'd2 || command_i.k != '0);
      chosen_q <= chosen;

      used_q <= chosen_q.used;
      reason_q <= chosen_q.reason;
      rows_overlap_q <= chosen_q.rows_overlap;
      reach_q <= reach_t'(chosen_q.last_row) * reach_t'(chosen_q.stride) +
          reach_t'(chosen_q.first_row_end);

      excess = '{address_outside: excess_i.bias_outside, stride_too_big: 1'b0};
      bias = store(command_i.bias_offset, '0, ElementFp32, excess, 1, command_i.n);
      bias_reason_q <= has_result && command_i.add_bias ?
          with_reach(bias.reason, reach_t'(bias.first_row_end)) : Sound;

      if (cycle_q >= 3'd2) first_fault_q <= fault_so_far;
      else if (excess_i.illegal_mode) first_fault_q <= IllegalMode;
      else first_fault_q <= excess_i.shape_too_big ? ShapeTooBig : '0;
    end
  end
endmodule
