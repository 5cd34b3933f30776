// A 32-bit quotient or remainder, by restoring division of the magnitudes. It is busy for the 33
// cycles after a start, and then holds its result until the next. The outputs come from registers.
module vector_integer_divider (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,
    input  logic        is_signed_i,
    input  logic        wants_remainder_i,
    input  logic [31:0] dividend_i,
    input  logic [31:0] divisor_i,
    output logic        busy_o,
    output logic [31:0] value_o
);
  logic [31:0] remainder_q, divisor_q;
  logic [5:0] steps_q;
  logic wants_remainder_q, negates_q;

  function automatic logic [31:0] negated_if(logic negates, logic [31:0] value);
    return (value ^ {32{negates}}) + 32'(negates);
  endfunction

  // The dividend leaves `value_o` at the top as the quotient enters at the bottom.
  always_ff @(posedge clk_i) begin
    if (start_i) begin : start
      logic dividend_negative, divisor_negative;
      dividend_negative = is_signed_i && dividend_i[31];
      divisor_negative  = is_signed_i && divisor_i[31];
      busy_o            <= 1'b1;
      steps_q           <= '0;
      remainder_q       <= '0;
      value_o           <= negated_if(dividend_negative, dividend_i);
      divisor_q         <= negated_if(divisor_negative, divisor_i);
      wants_remainder_q <= wants_remainder_i;
      // Division by zero gives a quotient of all ones, whatever the signs.
      if (wants_remainder_i) negates_q <= dividend_negative;
      else negates_q <= dividend_negative != divisor_negative && divisor_i != '0;
    end else if (busy_o && steps_q[5]) begin
      busy_o  <= 1'b0;
      value_o <= negated_if(negates_q, wants_remainder_q ? remainder_q : value_o);
    end else if (busy_o) begin : step
      logic [32:0] difference;
      difference = {remainder_q, value_o[31]} - 33'(divisor_q);
      steps_q     <= steps_q + 1'b1;
      value_o     <= {value_o[30:0], !difference[32]};
      remainder_q <= difference[32] ? {remainder_q[30:0], value_o[31]} : difference[31:0];
    end
    if (!rst_ni) busy_o <= 1'b0;
  end
endmodule
