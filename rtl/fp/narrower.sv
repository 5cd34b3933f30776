// FP32 to a BF16, CFloat8, SHP or UHP code, as docs/numerics.md defines it.
// Latency 1, one value a cycle, no stall. The outputs come from registers, and keep their values
// until the next code arrives. An 8-bit code is zero-extended. FormatFp32 is not a valid input.
// The random bits arrive with the value, and matter only when `in_stochastic_i` is set.
module narrower
  import fp_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    input  logic [31:0] in_value_i,
    input  format_e     in_format_i,
    input  logic [5:0]  in_bias_i,
    input  logic        in_stochastic_i,
    input  random_t     in_random_i,
    output logic        out_valid_o,
    output logic [15:0] out_code_o,
    output cflags_t     out_flags_o
);
  localparam random_t Half = 24'h800000;
  localparam random_t JustUnderHalf = 24'h7FFFFF;

  // A magnitude in steps of the last place of the code: up to 11 whole bits, then a part step.
  typedef struct packed {
    logic [10:0] whole;
    random_t     part;
  } steps_t;

  typedef struct packed {
    logic [3:0]  fraction_bits;
    logic [9:0]  fraction_mask;
    logic [7:0]  top_exponent;
    logic [15:0] largest;
    logic [15:0] sign_bit;
  } layout_t;

  typedef struct packed {
    logic [15:0] magnitude;
    logic        overflow;
    logic        underflow;
  } rounded_t;

  typedef struct packed {
    logic [15:0] code;
    cflags_t     flags;
  } narrowed_t;

  function automatic layout_t layout_of(format_e format);
    case (format)
      FormatCf8143: return {4'd3, 10'h007, 8'd15, 16'h007F, 16'h0080};
      FormatCf8152: return {4'd2, 10'h003, 8'd31, 16'h007F, 16'h0080};
      FormatShp:    return {4'd10, 10'h3FF, 8'd31, 16'h7FFF, 16'h8000};
      FormatUhp:    return {4'd10, 10'h3FF, 8'd62, 16'hFBFF, 16'h0000};
      default:      return {4'd7, 10'h07F, 8'd254, 16'h7F7F, 16'h8000};
    endcase
  endfunction

  // The exponent field in its place in a code.
  function automatic logic [15:0] place_exponent(logic [7:0] exponent, format_e format);
    case (format)
      FormatCf8143:         return 16'(exponent[3:0]) << 3;
      FormatCf8152:         return 16'(exponent[4:0]) << 2;
      FormatShp, FormatUhp: return 16'(exponent[5:0]) << 10;
      default:              return 16'(exponent) << 7;
    endcase
  endfunction

  // The gap is 2^fraction_bits + 1 steps wide, so (random + 1) * width - 1 is one addition.
  function automatic steps_t stretch_over_gap(random_t random, format_e format);
    steps_t shifted;
    case (format)
      FormatCf8143: shifted = steps_t'({random, 3'h7});
      FormatCf8152: shifted = steps_t'({random, 2'h3});
      default:      shifted = steps_t'({random, 10'h3FF});
    endcase
    return shifted + steps_t'(random) + 1'b1;
  endfunction

  // Rounds a finite magnitude. Both modes go up when its distance above the lower neighbour
  // exceeds a threshold: the random bits, or half a step. No sticky bit is needed, because bits
  // fall off the end of `steps` only if it is under half a step.
  function automatic rounded_t round_magnitude(logic [30:0] magnitude, format_e format,
                                               logic [5:0] bias, logic stochastic, random_t random);
    /* verilator lint_off UNUSEDSIGNAL */
    layout_t layout;
    /* verilator lint_on UNUSEDSIGNAL */
    logic signed [8:0] exponent;
    logic [7:0] shift;
    steps_t steps, distance, threshold;
    logic [9:0] fraction;
    logic [15:0] lower, upper;
    logic tiny, in_gap, up;
    rounded_t result;

    layout   = layout_of(format);
    exponent = 9'(magnitude[30:23]);
    if (format != FormatBf16) exponent += (format == FormatUhp ? 9'(UhpBias) : 9'(bias)) - 9'd127;
    tiny  = exponent <= 0;

    shift = 8'd10 - 8'(layout.fraction_bits);
    if (exponent < 0) shift -= exponent[7:0];
    steps = {1'b1, magnitude[22:0], 11'b0} >> shift;
    fraction = steps.whole[9:0] & layout.fraction_mask;
    in_gap = has_gap(format) && (exponent == 0 || exponent == -1 && fraction == layout.fraction_mask);

    if (in_gap) lower = 16'(layout.fraction_mask);
    else lower = (tiny ? '0 : place_exponent(exponent[7:0], format)) | 16'(fraction);
    upper = lower + 1'b1;

    distance = '{whole: '0, part: steps.part};
    if (in_gap && exponent == 0) distance.whole = 11'(fraction) + 1'b1;

    if (in_gap) threshold = stretch_over_gap(stochastic ? random : JustUnderHalf, format);
    else if (stochastic) threshold = steps_t'(random);
    else threshold = lower[0] ? steps_t'(JustUnderHalf) : steps_t'(Half);
    up = distance > threshold;

    result.magnitude = up ? upper : lower;
    result.overflow = exponent > signed'(9'(layout.top_exponent)) || up && lower == layout.largest;
    result.underflow = tiny && (distance != '0 || exponent < 0 && fraction == '0);
    if (format == FormatUhp && tiny) begin
      result.underflow = 1'b1;
      result.magnitude = exponent == 0 && up && fraction == '1 ? 16'h0400 : '0;
    end
    return result;
  endfunction

  function automatic narrowed_t narrow(logic [31:0] value, format_e format, logic [5:0] bias,
                                       logic stochastic, random_t random);
    /* verilator lint_off UNUSEDSIGNAL */
    layout_t layout;
    /* verilator lint_on UNUSEDSIGNAL */
    rounded_t rounded;
    logic [15:0] sign, saturated;
    narrowed_t result;

    layout    = layout_of(format);
    rounded   = round_magnitude(value[30:0], format, bias, stochastic, random);
    sign      = value[31] ? layout.sign_bit : '0;
    // Inf, where there is one, follows the largest finite code.
    saturated = sign | (has_gap(format) ? layout.largest : layout.largest + 1'b1);

    result = '0;
    result.flags.denormal = is_subnormal(value);
    if (is_zero(value)) begin
      result.code = sign;
    end else if (is_nan(value) || format == FormatUhp && value[31]) begin
      result.code = has_gap(format) ? saturated : format == FormatUhp ? 16'hFE00 : 16'h7FC0;
      result.flags.invalid = 1'b1;
    end else if (is_infinite(value)) begin
      result.code = saturated;
      result.flags.overflow = has_gap(format);
    end else begin
      result.code = rounded.overflow ? saturated : sign | rounded.magnitude;
      result.flags.overflow = rounded.overflow;
      result.flags.underflow = rounded.underflow;
    end
    return result;
  endfunction

  narrowed_t result_q;

  always_ff @(posedge clk_i) begin
    out_valid_o <= rst_ni && in_valid_i;
    if (in_valid_i) begin
      result_q <= narrow(in_value_i, in_format_i, in_bias_i, in_stochastic_i, in_random_i);
    end
  end

  assign out_code_o  = result_q.code;
  assign out_flags_o = result_q.flags;
endmodule
