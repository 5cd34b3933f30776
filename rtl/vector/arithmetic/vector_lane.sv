// One 32-bit lane. A beat's operands arrive in stage 1, and its result shows in stage 5, one
// multiplexer away from registers, whatever the operation. One beat a cycle, no stall.
//
//   stage   1                  2             3              4             5
//           fp_multiply_add ------------+--> fp_round ------------------+--> result
//           vector_integer_unit -----+--+ (a magnitude to convert)      |
//           fp_divider, finished ----|--+                               |
//           fp_short_ops, estimate --+-----> wait --------> wait --+----+
//           fp_to_int ---------------+                             |
//           integer divider, finished+                             |
//           converter ---------------------------------------------+
//
// A division is two beats: one starts it, and the other, sent once `dividing_o` has fallen, takes
// the result along in stage 3.
module vector_lane
  import fp_pkg::*;
  import vector_integer_pkg::*;
  import vector_estimate_pkg::*;
  import vector_arithmetic_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic        valid_i,
    input logic        starts_division_i,
    input lane_op_t    op1_i,  // The operations in stages 1, 2 and 3.
    input lane_op_t    op2_i,
    input lane_op_t    op3_i,
    input conversion_t conversion_i,
    input logic [3:0]  active_i,
    input logic [3:0]  flags_i,
    input logic [31:0] a_i,
    input logic [31:0] b_i,
    input logic [31:0] c_i,

    output logic        dividing_o,
    output logic [31:0] value_o,
    output lane_flags_t flags_o  // 0 unless an active element raised them.
);
  typedef struct packed {
    logic [31:0] value;
    lane_flags_t flags;
  } result_t;

  function automatic result_t with_fflags(logic [31:0] value, fflags_t fflags);
    return '{value: value, flags: '{fflags: fflags, cflags: '0, saturated: 1'b0}};
  endfunction

  // A conversion to 16 bits is one to 32 with tighter limits.
  function automatic result_t limited(logic [31:0] value, fflags_t fflags, lane_op_t op);
    logic is_signed, fits;
    is_signed = op.integer_op.a_signed;
    fits = value[31:16] == {16{is_signed && value[15]}};
    if (fits || op.result_width == Width32) return with_fflags(value, fflags);
    return with_fflags(!is_signed ? 32'hFFFF : value[31] ? 32'h8000 : 32'h7FFF,
                       '{invalid: 1'b1, default: 1'b0});
  endfunction

  // Which stages hold a beat with an active element in this lane.
  logic live;
  logic [ResultStage:2] live_q;
  logic [3:2] negative_q;  // The sign of an integer to convert.

  assign live = valid_i && active_i != '0;

  always_ff @(posedge clk_i) begin
    live_q     <= rst_ni ? {live_q[ResultStage-1:2], live && !starts_division_i} : '0;
    negative_q <= {negative_q[2], op1_i.integer_op.a_signed && a_i[31]};
  end

  logic [31:0] integer_value, integer_quotient;
  logic integer_saturated, integer_dividing;

  vector_integer_unit u_integer_unit (
      .clk_i,
      .rst_ni,
      .in_valid_i     (live && op1_i.unit inside {LaneInteger, LaneFromInt}),
      .in_op_i        (op1_i),
      .in_active_i    (active_i),
      .in_flags_i     (flags_i),
      .in_a_i         (a_i),
      .in_b_i         (b_i),
      .in_c_i         (c_i),
      .delayed_op_i   (op2_i),
      .out_value_o    (integer_value),
      .out_saturated_o(integer_saturated)
  );

  vector_integer_divider u_integer_divider (
      .clk_i,
      .rst_ni,
      .start_i          (live && starts_division_i && op1_i.unit == LaneIntegerDivide),
      .is_signed_i      (op1_i.integer_op.a_signed),
      .wants_remainder_i(op1_i.remainder),
      .dividend_i       (a_i),
      .divisor_i        (b_i),
      .busy_o           (integer_dividing),
      .value_o          (integer_quotient)
  );

  // The paths that share the rounder.
  logic sum_valid, divider_idle, quotient_valid, takes_quotient, takes_integer, rounded_valid;
  unrounded_t exact_sum, quotient, unrounded;
  logic [31:0] rounded_value;
  fflags_t rounded_flags;

  assign takes_quotient = live_q[3] && op3_i.unit == LaneFloatDivide;
  assign takes_integer  = live_q[3] && op3_i.unit == LaneFromInt;
  assign dividing_o     = integer_dividing || !divider_idle && !quotient_valid;

  fp_multiply_add u_multiply_add (
      .clk_i,
      .rst_ni,
      .in_valid_i (live && op1_i.unit == LaneMultiplyAdd),
      .in_op_i    (op1_i.fp_op),
      .in_round_i (op1_i.round),
      .in_a_i     (a_i),
      .in_b_i     (b_i),
      .in_c_i     (c_i),
      .out_valid_o(sum_valid),
      .out_sum_o  (exact_sum)
  );

  fp_divider u_divider (
      .clk_i,
      .rst_ni,
      .in_valid_i  (live && starts_division_i && op1_i.unit == LaneFloatDivide),
      .in_ready_o  (divider_idle),
      .in_sqrt_i   (op1_i.fp_op == FpSqrt),
      .in_round_i  (op1_i.round),
      .in_a_i      (a_i),
      .in_b_i      (b_i),
      .out_valid_o (quotient_valid),
      .out_ready_i (takes_quotient),
      .out_result_o(quotient)
  );

  always_comb begin
    unrounded = exact_sum;
    if (takes_quotient) unrounded = quotient;
    if (takes_integer) begin
      unrounded           = '0;
      unrounded.round     = op3_i.round;
      unrounded.negative  = negative_q[3];
      unrounded.exponent  = 9'd202;
      unrounded.magnitude = 77'(integer_value);
    end
  end

  fp_round u_round (
      .clk_i,
      .rst_ni,
      .in_valid_i (sum_valid || takes_quotient || takes_integer),
      .in_exact_i (unrounded),
      .out_valid_o(rounded_valid),
      .out_value_o(rounded_value),
      .out_flags_o(rounded_flags)
  );

  // The other paths.
  logic short_valid, to_int_valid, converted_valid;
  logic [31:0] short_value, converted_value;
  logic [63:0] to_int_value;
  fflags_t short_flags, to_int_flags;
  cflags_t converted_flags;
  estimate_t estimate_q;
  result_t third_q, fourth_q, fifth_q;

  fp_short_ops u_short_ops (
      .clk_i,
      .rst_ni,
      .in_valid_i (live && op1_i.unit == LaneShort),
      .in_op_i    (op1_i.fp_op),
      .in_round_i (op1_i.round),
      .in_a_i     (op1_i.fp_op == FpFromBf16 ? {16'hFFFF, a_i[15:0]} : a_i),
      .in_b_i     (b_i),
      .out_valid_o(short_valid),
      .out_value_o(short_value),
      .out_flags_o(short_flags)
  );

  fp_to_int u_to_int (
      .clk_i,
      .rst_ni,
      .in_valid_i      (live && op1_i.unit == LaneToInt),
      .in_value_i      (a_i),
      .in_round_i      (op1_i.round),
      .in_is_64_i      (1'b0),
      .in_is_unsigned_i(!op1_i.integer_op.a_signed),
      .out_valid_o     (to_int_valid),
      .out_value_o     (to_int_value),
      .out_flags_o     (to_int_flags)
  );

  converter u_converter (
      .clk_i,
      .rst_ni,
      .in_valid_i     (live && op1_i.unit == LaneConverter),
      .in_widen_i     (op1_i.fp_op == FpWiden),
      .in_value_i     (a_i),
      .in_conversion_i(conversion_i),
      .out_valid_o    (converted_valid),
      .out_value_o    (converted_value),
      .out_flags_o    (converted_flags)
  );

  always_ff @(posedge clk_i) begin
    if (live && op1_i.unit == LaneEstimate) begin
      estimate_q <= estimate(a_i, op1_i.fp_op == FpSqrt, op1_i.round);
    end

    if (short_valid) third_q <= with_fflags(short_value ^ 32'(op2_i.inverts), short_flags);
    else if (live_q[2]) third_q <= with_fflags(estimate_q.value, estimate_q.flags);

    if (to_int_valid) begin
      fourth_q <= limited(to_int_value[31:0], to_int_flags, op3_i);
    end else if (live_q[3]) begin
      case (op3_i.unit)
        LaneInteger:       fourth_q <= {integer_value, lane_flags_t'(integer_saturated)};
        LaneIntegerDivide: fourth_q <= with_fflags(integer_quotient, '0);
        default:           fourth_q <= third_q;
      endcase
    end

    if (converted_valid) fifth_q <= {converted_value, fflags_t'(0), converted_flags, 1'b0};
    else if (live_q[4]) fifth_q <= fourth_q;
  end

  always_comb begin
    {value_o, flags_o} = rounded_valid ? with_fflags(rounded_value, rounded_flags) : fifth_q;
    if (!live_q[ResultStage]) flags_o = '0;
  end
endmodule
