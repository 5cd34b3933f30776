// The scalar floating-point unit: all of RISC-V's F and Zfbfmin, and the CFloat conversions.
//
// A result appears for one cycle, with its request's tag, and cannot be stalled. Every operation
// but FpDiv and FpSqrt takes exactly fp_pkg::FpLatency cycles, at one a cycle. Those two iterate
// beside the pipeline, one at a time, and finish out of order in the first empty slot.
//
// `in_ready_o` is low for FpDiv and FpSqrt unless `divider_idle_o`. It is also low, for any
// operation and for one cycle, when the divider has a result and no empty slot is on its way.
// It depends only on registers and on the request's `op`. `divider_idle_o` depends only on
// registers, and rises one cycle before the divider's result appears. The result is one
// multiplexer away from registers.
//
//   cycle   0                1                  2               3
//           fp_multiply_add ---------------+--> fp_round -----------------+--> result
//           integer          its magnitude +                              |
//           fp_divider, when done ---------+                              |
//           fp_short_ops --> wait ------------> wait -----------+-> wait -+
//           operand -------> fp_to_int -------------------------+
//           converter ------------------------------------------+
module fp_unit
  import fp_pkg::*;
#(
    parameter type tag_t = logic [7:0]
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  fp_request_t in_request_i,
    input  tag_t        in_tag_i,
    output logic        divider_idle_o,
    output logic        out_valid_o,
    output fp_result_t  out_result_o,
    output tag_t        out_tag_o
);
  typedef enum logic [2:0] {
    PathMultiplyAdd,
    PathDivider,
    PathShort,
    PathToInt,
    PathFromInt,
    PathConverter
  } path_e;

  // The operand of a conversion to or from an integer.
  typedef struct packed {
    round_e      round;
    logic        is_64;
    logic        is_unsigned;
    logic [63:0] value;
  } integer_job_t;

  // An integer as a sign and a magnitude.
  typedef struct packed {
    round_e      round;
    logic        negative;
    logic [63:0] magnitude;
  } integer_t;

  typedef struct packed {
    logic [31:0] value;
    fflags_t     flags;
  } short_result_t;

  function automatic path_e path_of(fp_op_e op);
    case (op)
      FpAdd, FpSub, FpMul, FpMulAdd, FpMulSub, FpNegMulSub, FpNegMulAdd: return PathMultiplyAdd;
      FpDiv, FpSqrt:     return PathDivider;
      FpToInt:           return PathToInt;
      FpFromInt:         return PathFromInt;
      FpNarrow, FpWiden: return PathConverter;
      default:           return PathShort;
    endcase
  endfunction

  function automatic integer_t split_sign(integer_job_t job);
    logic [63:0] value;
    logic negative;
    negative = !job.is_unsigned && (job.is_64 ? job.value[63] : job.value[31]);
    value = job.is_64 ? job.value : {{32{negative}}, job.value[31:0]};
    return {job.round, negative, (value ^ {64{negative}}) + 64'(negative)};
  endfunction

  // Slots and tags. Index n describes the operation that was accepted n cycles ago.
  logic [FpLatency:1] valid_q;
  tag_t tag_q[1:FpLatency];
  tag_t divider_tag_q;
  path_e path;
  logic accept, quotient_valid, slot_wanted;

  assign path        = path_of(in_request_i.op);
  assign slot_wanted = quotient_valid && valid_q[1] && valid_q[2];
  assign in_ready_o  = path == PathDivider ? divider_idle_o : !slot_wanted;
  assign accept      = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i) begin
    valid_q[1] <= accept && path != PathDivider;
    valid_q[2] <= valid_q[1];
    valid_q[3] <= valid_q[2] || quotient_valid;
    valid_q[4] <= valid_q[3];
    if (!rst_ni) valid_q <= '0;

    if (divider_idle_o) divider_tag_q <= in_tag_i;
    tag_q[1] <= in_tag_i;
    tag_q[2] <= tag_q[1];
    tag_q[3] <= valid_q[2] ? tag_q[2] : divider_tag_q;
    tag_q[4] <= tag_q[3];
  end

  // Conversions to and from integers share their first register.
  logic to_int_start_q, from_int_start_q, from_int_valid_q;
  integer_job_t integer_job_q;
  integer_t from_int_q;

  always_ff @(posedge clk_i) begin
    to_int_start_q   <= rst_ni && accept && path == PathToInt;
    from_int_start_q <= rst_ni && accept && path == PathFromInt;
    from_int_valid_q <= rst_ni && from_int_start_q;
    if (in_valid_i && (path == PathToInt || path == PathFromInt)) begin
      integer_job_q.round       <= in_request_i.round;
      integer_job_q.is_64       <= in_request_i.int_is_64;
      integer_job_q.is_unsigned <= in_request_i.int_is_unsigned;
      integer_job_q.value       <= in_request_i.int_operand;
      if (path == PathToInt) integer_job_q.value[31:0] <= in_request_i.a;
    end
    if (from_int_start_q) from_int_q <= split_sign(integer_job_q);
  end

  // The paths that share the rounder.
  logic sum_valid, rounded_valid;
  unrounded_t sum, quotient, exact;
  logic [31:0] rounded_value;
  fflags_t rounded_flags;

  fp_multiply_add u_multiply_add (
      .clk_i,
      .rst_ni,
      .in_valid_i (accept && path == PathMultiplyAdd),
      .in_op_i    (in_request_i.op),
      .in_round_i (in_request_i.round),
      .in_a_i     (in_request_i.a),
      .in_b_i     (in_request_i.b),
      .in_c_i     (in_request_i.c),
      .out_valid_o(sum_valid),
      .out_sum_o  (sum)
  );

  fp_divider u_divider (
      .clk_i,
      .rst_ni,
      .in_valid_i  (in_valid_i && path == PathDivider),
      .in_ready_o  (divider_idle_o),
      .in_sqrt_i   (in_request_i.op == FpSqrt),
      .in_round_i  (in_request_i.round),
      .in_a_i      (in_request_i.a),
      .in_b_i      (in_request_i.b),
      .out_valid_o (quotient_valid),
      .out_ready_i (!valid_q[2]),
      .out_result_o(quotient)
  );

  always_comb begin
    exact = sum_valid ? sum : quotient;
    if (from_int_valid_q) begin
      exact           = '0;
      exact.round     = from_int_q.round;
      exact.negative  = from_int_q.negative;
      exact.exponent  = 9'd202;
      exact.magnitude = 77'(from_int_q.magnitude);
    end
  end

  fp_round u_round (
      .clk_i,
      .rst_ni,
      .in_valid_i (sum_valid || from_int_valid_q || quotient_valid && !valid_q[2]),
      .in_exact_i (exact),
      .out_valid_o(rounded_valid),
      .out_value_o(rounded_value),
      .out_flags_o(rounded_flags)
  );

  // The other paths, each three cycles long.
  logic short_valid, short_waiting_q, short_done_q, to_int_valid, converted_valid;
  short_result_t short_result, short_second_q, short_third_q;
  logic [63:0] to_int_value;
  fflags_t to_int_flags;
  logic [31:0] converted_value;
  cflags_t converted_flags;
  fp_result_t other_result_q;

  fp_short_ops u_short_ops (
      .clk_i,
      .rst_ni,
      .in_valid_i (accept && path == PathShort),
      .in_op_i    (in_request_i.op),
      .in_round_i (in_request_i.round),
      .in_a_i     (in_request_i.a),
      .in_b_i     (in_request_i.b),
      .out_valid_o(short_valid),
      .out_value_o(short_result.value),
      .out_flags_o(short_result.flags)
  );

  fp_to_int u_to_int (
      .clk_i,
      .rst_ni,
      .in_valid_i      (to_int_start_q),
      .in_value_i      (integer_job_q.value[31:0]),
      .in_round_i      (integer_job_q.round),
      .in_is_64_i      (integer_job_q.is_64),
      .in_is_unsigned_i(integer_job_q.is_unsigned),
      .out_valid_o     (to_int_valid),
      .out_value_o     (to_int_value),
      .out_flags_o     (to_int_flags)
  );

  logic widen;
  assign widen = in_request_i.op == FpWiden;

  converter u_converter (
      .clk_i,
      .rst_ni,
      .in_valid_i     (accept && path == PathConverter),
      .in_widen_i     (widen),
      .in_value_i     (widen ? in_request_i.int_operand[31:0] : in_request_i.a),
      .in_conversion_i(in_request_i.conversion),
      .out_valid_o    (converted_valid),
      .out_value_o    (converted_value),
      .out_flags_o    (converted_flags)
  );

  always_ff @(posedge clk_i) begin
    short_waiting_q <= rst_ni && short_valid;
    short_done_q    <= rst_ni && short_waiting_q;
    if (short_valid) short_second_q <= short_result;
    if (short_waiting_q) short_third_q <= short_second_q;

    if (to_int_valid) begin
      other_result_q <= '{value: to_int_value, fflags: to_int_flags, cflags: '0};
    end else if (converted_valid) begin
      other_result_q <= '{value: 64'(converted_value), fflags: '0, cflags: converted_flags};
    end else if (short_done_q) begin
      other_result_q <= '{value: 64'(short_third_q.value), fflags: short_third_q.flags, cflags: '0};
    end
  end

  assign out_valid_o  = valid_q[FpLatency];
  assign out_tag_o    = tag_q[FpLatency];
  assign out_result_o = rounded_valid ? {64'(rounded_value), rounded_flags, 4'b0} : other_result_q;
endmodule
