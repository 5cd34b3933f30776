// The M extension's quotients and remainders, by restoring division of the magnitudes: a bit a
// cycle, or a byte a cycle through the dividend's leading zeros, and two cycles more.
module core_divider
  import config_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic       in_valid_i,
    output logic       in_ready_o,
    input  logic [1:0] in_funct_i,  // div, divu, rem, remu
    input  logic       in_word_i,
    input  xlen_t      in_dividend_i,
    input  xlen_t      in_divisor_i,

    output logic  out_valid_o,
    input  logic  out_ready_i,
    output xlen_t out_value_o
);
  typedef enum logic [1:0] {
    Idle,
    Dividing,
    Done
  } state_e;

  state_e state_q;
  xlen_t remainder_q, divisor_q;
  xlen_t bits_q;  // The dividend leaves at the top as the quotient enters at the bottom.
  logic [6:0] steps_q;
  logic wants_remainder_q, negates_q, word_q;

  function automatic xlen_t extended(xlen_t value, logic word, logic is_signed);
    return word ? {{32{is_signed && value[31]}}, value[31:0]} : value;
  endfunction

  function automatic xlen_t negated_if(logic negates, xlen_t value);
    return (value ^ {64{negates}}) + xlen_t'(negates);
  endfunction

  assign in_ready_o  = state_q == Idle;
  assign out_valid_o = state_q == Done;
  assign out_value_o = bits_q;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle:
      if (in_valid_i) begin
        automatic logic is_signed = !in_funct_i[0];
        automatic xlen_t dividend = extended(in_dividend_i, in_word_i, is_signed);
        automatic xlen_t divisor = extended(in_divisor_i, in_word_i, is_signed);
        automatic logic dividend_negative = is_signed && dividend[63];
        automatic logic divisor_negative = is_signed && divisor[63];
        state_q           <= Dividing;
        steps_q           <= 7'd64;
        remainder_q       <= '0;
        bits_q            <= negated_if(dividend_negative, dividend);
        divisor_q         <= negated_if(divisor_negative, divisor);
        wants_remainder_q <= in_funct_i[1];
        word_q            <= in_word_i;
        // Division by zero gives a quotient of all ones, whatever the signs.
        if (in_funct_i[1]) negates_q <= dividend_negative;
        else negates_q <= dividend_negative != divisor_negative && divisor != '0;
      end

      Dividing:
      if (steps_q == '0) begin
        state_q <= Done;
        bits_q <=
            extended(negated_if(negates_q, wants_remainder_q ? remainder_q : bits_q), word_q, 1'b1);
      end else if (steps_q >= 7'd8 && {remainder_q, bits_q[63:56]} == '0 && divisor_q != '0) begin
        steps_q <= steps_q - 7'd8;
        bits_q  <= bits_q << 8;
      end else begin
        automatic logic [64:0] trial = {remainder_q, bits_q[63]};
        automatic logic [64:0] difference = trial - 65'(divisor_q);
        steps_q     <= steps_q - 1'b1;
        bits_q      <= {bits_q[62:0], !difference[64]};
        remainder_q <= difference[64] ? trial[63:0] : difference[63:0];
      end

      default: if (out_ready_i) state_q <= Idle;
    endcase
    if (!rst_ni) state_q <= Idle;
  end
endmodule
