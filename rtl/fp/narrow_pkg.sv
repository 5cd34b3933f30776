// The narrower's arithmetic. `narrow` is not inlined, so that a simulator compiles it once.
package narrow_pkg;
  import fp_pkg::*;

  // Stochastic rounding with these bits goes up from exactly half way.
  localparam random_t JustUnderHalf = 24'h7FFFFF;

  // A magnitude, cut at the last place of the code.
  typedef struct packed {
    logic [15:0] lower;  // The code below it.
    random_t     part;   // How far it is from there to the next.
  } cut_t;

  typedef struct packed {
    logic [15:0] magnitude;
    logic        overflow;
    logic        underflow;
  } rounded_t;

  typedef struct packed {
    logic [15:0] code;
    cflags_t     flags;
  } narrowed_t;

  function automatic logic [15:0] largest_code(format_e format);
    case (format)
      FormatCf8143, FormatCf8152: return 16'h007F;
      FormatShp:                  return 16'h7FFF;
      FormatUhp:                  return 16'hFBFF;
      default:                    return 16'h7F7F;
    endcase
  endfunction

  // What overflow gives, without its sign: Inf if the format has one.
  function automatic logic [15:0] overflow_code(format_e format);
    case (format)
      FormatUhp:  return 16'hFC00;
      FormatBf16: return 16'h7F80;
      default:    return largest_code(format);
    endcase
  endfunction

  function automatic logic [15:0] sign_bit(format_e format);
    case (format)
      FormatCf8143, FormatCf8152: return 16'h0080;
      FormatUhp:                  return 16'h0000;
      default:                    return 16'h8000;
    endcase
  endfunction

  function automatic logic exponent_fits(logic [7:0] exponent, format_e format);
    case (format)
      FormatCf8143:            return exponent[7:4] == '0;
      FormatCf8152, FormatShp: return exponent[7:5] == '0;
      FormatUhp:               return exponent[7:6] == '0 && exponent[5:0] != '1;
      default:                 return 1'b1;
    endcase
  endfunction

  function automatic cut_t cut_at_last_place(logic [7:0] exponent, logic [33:0] fraction,
                                             format_e format);
    case (format)
      FormatCf8143:         return cut_t'({exponent[3:0], fraction[33:7]});
      FormatCf8152:         return cut_t'({exponent[4:0], fraction[33:8]});
      FormatShp, FormatUhp: return cut_t'({exponent[5:0], fraction});
      default:              return cut_t'({exponent, fraction[33:3]});
    endcase
  endfunction

  // Whether 0.1<fraction> is at or above the top denormal.
  function automatic logic reaches_top_denormal(logic [8:0] fraction, format_e format);
    case (format)
      FormatCf8143: return fraction[8:7] == '1;
      FormatCf8152: return fraction[8];
      default:      return fraction == '1;
    endcase
  endfunction

  // Whether a magnitude in the gap, in units of 2^(-bias - 24), goes up to the first normal. With m
  // fraction bits, the gap starts at m ones and is 1 + 2^-m wide, so the magnitude must reach
  // start + (random + 1) * (1 + 2^-m). Shifting ones into `random` adds the start.
  function automatic logic crosses_gap(logic [24:0] magnitude, format_e format, random_t random);
    random_t start_and_stretch;
    case (format)
      FormatCf8143: start_and_stretch = {3'h7, random[23:3]};
      FormatCf8152: start_and_stretch = {2'h3, random[23:2]};
      default:      start_and_stretch = {10'h3FF, random[23:10]};
    endcase
    return 26'(magnitude) > 26'(start_and_stretch) + 26'(random) + 26'd1;
  endfunction

  // Rounds a finite magnitude that is not zero. No sticky bit is needed, because the denormal shift
  // pushes bits out of `part` only if the magnitude is under half of the least denormal.
  function automatic rounded_t round_magnitude(logic [30:0] magnitude, format_e format,
                                               logic [5:0] bias, logic stochastic, random_t random);
    logic [7:0] offset, exponent, shift;
    logic [33:0] fraction;
    logic [24:0] gap_magnitude;
    logic below, tiny, high_in_gap, low_in_gap, up;
    cut_t cut;
    rounded_t result;

    offset = exponent_offset(format, bias);
    {below, exponent} = 9'(magnitude[30:23]) - 9'(offset);
    shift = offset - magnitude[30:23];
    tiny = below || exponent == '0;

    // The gap is the whole binade at exponent 0, and the last denormal step of the one below.
    high_in_gap = has_gap(format) && shift == 8'd0;
    low_in_gap = has_gap(format) && shift == 8'd1 && reaches_top_denormal(magnitude[22:14], format);
    fraction = {magnitude[22:0], 11'b0};
    if (below) fraction = 34'({1'b1, fraction} >> shift);
    if (high_in_gap) fraction = '1;
    cut = cut_at_last_place(below ? '0 : exponent, fraction, format);
    gap_magnitude = shift[0] ? {2'b01, magnitude[22:0]} : {1'b1, magnitude[22:0], 1'b0};

    if (high_in_gap || low_in_gap) begin
      up = crosses_gap(gap_magnitude, format, stochastic ? random : JustUnderHalf);
    end else if (stochastic) begin
      up = cut.part > random;
    end else begin
      up = rounds_up(RoundNearestEven, 1'b0, cut.lower[0], cut.part[23], cut.part[22:0] != '0);
    end

    result.magnitude = up ? cut.lower + 1'b1 : cut.lower;
    result.overflow = !below && !exponent_fits(exponent, format);
    if (up && cut.lower == largest_code(format)) result.overflow = 1'b1;
    result.underflow = tiny && (cut.part != '0 || cut.lower == '0);
    if (format == FormatUhp && tiny) begin
      result.underflow = 1'b1;
      result.magnitude = !below && up && magnitude[22:13] == '1 ? 16'h0400 : '0;
    end
    return result;
  endfunction

  function automatic narrowed_t narrow(logic [31:0] value, format_e format, logic [5:0] bias,
                                       logic stochastic, random_t random);
    /* verilator no_inline_task */
    rounded_t rounded;
    logic [15:0] sign, saturated;
    narrowed_t result;

    rounded   = round_magnitude(value[30:0], format, bias, stochastic, random);
    sign      = value[31] ? sign_bit(format) : '0;
    saturated = overflow_code(format);

    result = '0;
    result.flags.denormal = is_subnormal(value);
    if (is_zero(value)) begin
      result.code = sign;
    end else if (is_nan(value) || format == FormatUhp && value[31]) begin
      result.code = has_gap(format) ? sign | saturated : format == FormatUhp ? 16'hFE00 : 16'h7FC0;
      result.flags.invalid = 1'b1;
    end else if (is_infinite(value)) begin
      result.code = sign | saturated;
      result.flags.overflow = has_gap(format);
    end else begin
      result.code = sign | (rounded.overflow ? saturated : rounded.magnitude);
      result.flags.overflow = rounded.overflow;
      result.flags.underflow = rounded.underflow;
    end
    return result;
  endfunction
endpackage
