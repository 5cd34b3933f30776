// fp_short_ops's arithmetic. `operate` is not inlined, so a simulator compiles it once.
package short_ops_pkg;
  import fp_pkg::*;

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

  function automatic result_t operate(fp_op_e op, round_e round, logic [31:0] a, logic [31:0] b);
    /* verilator no_inline_task */
    case (op)
      FpSignCopy:   return '{value: {b[31], a[30:0]}, flags: '0};
      FpSignNegate: return '{value: {!b[31], a[30:0]}, flags: '0};
      FpSignXor:    return '{value: {a[31] ^ b[31], a[30:0]}, flags: '0};
      FpClassify:   return '{value: 32'(classify(a)), flags: '0};
      FpToBf16:     return to_bf16(a, round);
      FpFromBf16:   return from_bf16(a);
      default:      return compare(op, a, b);
    endcase
  endfunction
endpackage
