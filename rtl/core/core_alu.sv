// The integer operations of RV64I, Zba and Zbb. Combinational.
module core_alu
  import config_pkg::*;
  import core_pkg::*;
(
    input  alu_control_t control_i,
    input  xlen_t        a_i,
    input  xlen_t        b_i,
    output xlen_t        result_o,
    output logic         less_o
);
  function automatic xlen_t reverse_bytes(xlen_t value);
    xlen_t reversed;
    for (int index = 0; index < 8; index++) reversed[8*index+:8] = value[8*(7-index)+:8];
    return reversed;
  endfunction

  function automatic xlen_t or_combine(xlen_t value);
    xlen_t combined;
    for (int index = 0; index < 8; index++) combined[8*index+:8] = {8{|value[8*index+:8]}};
    return combined;
  endfunction

  // Every shift and rotation is a right shift of two words side by side.
  function automatic xlen_t shift(alu_control_t control, xlen_t value, logic [5:0] distance);
    logic left = control.op inside {AluShiftLeft, AluRotateLeft};
    logic rotates = control.op inside {AluRotateLeft, AluRotateRight};
    logic [5:0] amount = control.word ? {1'b0, distance[4:0]} : distance;
    xlen_t fill = {64{control.is_signed && (control.word ? value[31] : value[63])}};
    xlen_t low = control.word ? {rotates ? value[31:0] : fill[31:0], value[31:0]} : value;
    logic [126:0] pair;
    // Left by n is right by 63 - n, from 63 places up.
    if (left) pair = {low, rotates ? low[63:1] : 63'b0};
    else pair = {rotates ? low[62:0] : fill[62:0], low};
    return xlen_t'(pair >> (left ? ~amount : amount));
  endfunction

  // All three counts are the ones in a mask: the zeros below the lowest one or above the highest.
  function automatic xlen_t count(alu_control_t control, xlen_t value);
    xlen_t range = control.word ? 64'hFFFF_FFFF : '1;
    xlen_t smeared = value & range;
    for (int step = 1; step < 64; step *= 2) begin
      smeared |= control.op == AluLeadingZeros ? smeared >> step : smeared << step;
    end
    return xlen_t'($countones((control.op == AluCountOnes ? value : ~smeared) & range));
  endfunction

  xlen_t a, b, full;
  logic subtracts;

  assign subtracts = control_i.op == AluSub;
  assign a         = control_i.zero_extend_a ? xlen_t'(a_i[31:0]) : a_i;
  assign b         = control_i.invert_b || subtracts ? ~b_i : b_i;
  // Flipping the sign bits turns a signed comparison into an unsigned one.
  assign less_o =
      {a_i[63] ^ control_i.is_signed, a_i[62:0]} < {b_i[63] ^ control_i.is_signed, b_i[62:0]};

  always_comb begin
    case (control_i.op)
      AluAdd, AluSub:    full = (a << control_i.scale_a) + b + xlen_t'(subtracts);
      AluLess:           full = xlen_t'(less_o);
      AluMin:            full = less_o ? a_i : b_i;
      AluMax:            full = less_o ? b_i : a_i;
      AluAnd:            full = a_i & b;
      AluOr:             full = a_i | b;
      AluXor:            full = a_i ^ b;
      AluSignExtendByte: full = xlen_t'(signed'(a_i[7:0]));
      AluSignExtendHalf: full = xlen_t'(signed'(a_i[15:0]));
      AluZeroExtendHalf: full = xlen_t'(a_i[15:0]);
      AluOrCombine:      full = or_combine(a_i);
      AluReverseBytes:   full = reverse_bytes(a_i);
      AluLeadingZeros, AluTrailingZeros, AluCountOnes: full = count(control_i, a_i);
      default:           full = shift(control_i, a, b_i[5:0]);
    endcase
  end

  assign result_o = control_i.word ? xlen_t'(signed'(full[31:0])) : full;
endmodule
