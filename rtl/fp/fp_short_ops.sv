// The FP32 operations that need no shifter: sign injection, minimum and maximum, comparisons,
// classification, and Zfbfmin's two conversions. `in_op_i` is one of those.
// Latency 1, one operation a cycle, no stall. The outputs come from registers.
module fp_short_ops
  import fp_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  fp_op_e      in_op_i,
    input  round_e      in_round_i,
    input  logic [31:0] in_a_i,
    input  logic [31:0] in_b_i,
    output logic        out_valid_o,
    output logic [31:0] out_value_o,
    output fflags_t     out_flags_o
);
  typedef struct packed {
    logic [31:0] value;
    fflags_t     flags;
  } result_t;

  function automatic result_t compare(fp_op_e op, logic [31:0] a, logic [31:0] b);
    logic unordered, equal, a_first;
    result_t result;

    unordered = is_nan(a) || is_nan(b);
    equal = a == b || is_zero(a) && is_zero(b);
    // With -0 before +0. It may be either way if the bits are the same.
    a_first = a[31] != b[31] ? a[31] : (a[30:0] < b[30:0]) ^ a[31];

    result = '0;
    result.flags.invalid = is_signalling(a) || is_signalling(b);
    case (op)
      FpEqual: result.value[0] = !unordered && equal;
      FpLess, FpLessEqual: begin
        result.value[0] = !unordered && (equal ? op == FpLessEqual : a_first);
        result.flags.invalid = unordered;
      end
      default: begin
        if (is_nan(a)) result.value = is_nan(b) ? CanonicalNan : b;
        else result.value = is_nan(b) || a_first == (op == FpMin) ? a : b;
      end
    endcase
    return result;
  endfunction

  function automatic logic [9:0] classify(logic [31:0] a);
    if (is_nan(a)) return is_signalling(a) ? 10'h100 : 10'h200;
    if (is_infinite(a)) return a[31] ? 10'h001 : 10'h080;
    if (is_subnormal(a)) return a[31] ? 10'h004 : 10'h020;
    if (is_zero(a)) return a[31] ? 10'h008 : 10'h010;
    return a[31] ? 10'h002 : 10'h040;
  endfunction

  // BF16 has FP32's exponent, so this rounds off the low half of the bits.
  function automatic result_t to_bf16(logic [31:0] a, round_e round);
    logic up, reaches_normal;
    result_t result;

    result.flags = '0;
    if (is_nan(a)) begin
      result.value = {16'hFFFF, CanonicalNan[31:16]};
      result.flags.invalid = is_signalling(a);
    end else begin
      up = rounds_up(round, a[31], a[16], a[15], a[14:0] != '0);
      // With an unlimited exponent, a value just under the least normal number keeps one more bit.
      reaches_normal = a[22:15] == '1 && rounds_up(round, a[31], 1'b1, a[14], a[13:0] != '0);
      result.value = {16'hFFFF, a[31], a[30:16] + 15'(up)};
      result.flags.inexact = a[15:0] != '0;
      result.flags.overflow = up && a[30:16] == 15'h7F7F;
      result.flags.underflow = result.flags.inexact && a[30:23] == '0 && !reaches_normal;
    end
    return result;
  endfunction

  function automatic result_t from_bf16(logic [31:0] boxed);
    logic [31:0] value;
    result_t result;

    value = boxed[31:16] == '1 ? {boxed[15:0], 16'b0} : CanonicalNan;
    result.value = is_nan(value) ? CanonicalNan : value;
    result.flags = '0;
    result.flags.invalid = is_signalling(value);
    return result;
  endfunction

  result_t result_q;

  always_ff @(posedge clk_i) begin
    out_valid_o <= rst_ni && in_valid_i;
    if (in_valid_i) begin
      case (in_op_i)
        FpSignCopy:   result_q <= '{value: {in_b_i[31], in_a_i[30:0]}, flags: '0};
        FpSignNegate: result_q <= '{value: {!in_b_i[31], in_a_i[30:0]}, flags: '0};
        FpSignXor:    result_q <= '{value: {in_a_i[31] ^ in_b_i[31], in_a_i[30:0]}, flags: '0};
        FpClassify:   result_q <= '{value: 32'(classify(in_a_i)), flags: '0};
        FpToBf16:     result_q <= to_bf16(in_a_i, in_round_i);
        FpFromBf16:   result_q <= from_bf16(in_a_i);
        default:      result_q <= compare(in_op_i, in_a_i, in_b_i);
      endcase
    end
  end

  assign out_value_o = result_q.value;
  assign out_flags_o = result_q.flags;
endmodule
