// One lane's bias and ReLU: an FP32 addition that rounds to nearest even and treats subnormals as
// zero. Latency 3, one sum a cycle, no stall.
module mxu_bias_adder
  import mxu_sum_pkg::*;
(
    input  logic       clk_i,
    input  logic [2:0] valid_i,  // Bit n: a value entered n cycles ago.
    input  logic       relu_i,   // Steady while a value is inside.
    input  fp32_t      value_i,
    input  fp32_t      bias_i,
    output fp32_t      sum_o
);
  // A carry, 24 bits, and guard, round and sticky bits.
  localparam int unsigned WideBits = 28;
  typedef logic [WideBits-1:0] wide_t;

  // The larger magnitude decides these.
  typedef struct packed {
    infinities_t infinities;
    logic        negative;
    logic [7:0]  exponent;
  } head_t;

  function automatic logic [23:0] significand_of(logic [30:0] magnitude);
    return magnitude[30:23] == '0 ? '0 : {1'b1, magnitude[22:0]};
  endfunction

  head_t ordered_head_q, head_q;
  logic [23:0] larger_q, smaller_q;
  logic [4:0] distance_q;
  logic subtract_q;
  wide_t total_q;

  always_ff @(posedge clk_i) begin : order_stage
    fp32_t larger, smaller;
    logic [7:0] distance;

    if (valid_i[0]) begin
      {larger, smaller} = value_i[30:0] < bias_i[30:0] ? {bias_i, value_i} : {value_i, bias_i};
      distance = larger.exponent - smaller.exponent;
      ordered_head_q <= '{
          infinities: infinities_of(value_i) | infinities_of(bias_i),
          negative: larger.negative,
          exponent: larger.exponent
      };
      larger_q   <= significand_of(larger[30:0]);
      smaller_q  <= significand_of(smaller[30:0]);
      distance_q <= distance > 31 ? '1 : distance[4:0];
      subtract_q <= larger.negative != smaller.negative;
    end
  end

  always_ff @(posedge clk_i) begin : add_stage
    wide_t exact, aligned;

    if (valid_i[1]) begin
      exact   = {1'b0, smaller_q, 3'b0};
      aligned = exact >> distance_q;
      aligned[0] |= (exact & ~({WideBits{1'b1}} << distance_q)) != '0;
      total_q <= {1'b0, larger_q, 3'b0} + (aligned ^ {WideBits{subtract_q}}) + wide_t'(subtract_q);
      head_q  <= ordered_head_q;
    end
  end

  always_ff @(posedge clk_i) begin : round_stage
    wide_t total;
    logic [4:0] zeros;
    unrounded_t value;
    fp32_t sum;

    if (valid_i[2]) begin
      total = total_q;
      for (int step = 4; step >= 0; step--) begin
        zeros[step] = total >> (WideBits - (1 << step)) == '0;
        if (zeros[step]) total <<= 1 << step;
      end
      value.infinities = head_q.infinities;
      value.negative = head_q.negative;
      value.exponent = 11'(head_q.exponent) + 11'd1 - 11'(zeros);
      value.significand = {total[WideBits-1:3], total[2:0] != '0};
      sum = round_to_fp32(value);
      sum_o <= relu_i && sum.negative ? '0 : sum;
    end
  end
endmodule
