// Rounds a wide sum to FP32, which it returns in the low 32 bits, or hands it on unchanged.
// Latency 2, one sum a cycle, no stall.
module mxu_rounder
  import mxu_sum_pkg::*;
(
    input  logic       clk_i,
    input  logic [1:0] valid_i,  // Bit n: a sum entered n cycles ago.
    input  logic       round_i,
    input  sum_t       sum_i,
    output sum_t       sum_o
);
  localparam int unsigned MagnitudeBits = MantissaBits - 1;
  // From a sum's exponent to the FP32 exponent of its magnitude's top bit.
  localparam int unsigned Rebias = 127 + FractionBits - (MagnitudeBits - 1);

  typedef logic [MagnitudeBits-1:0] magnitude_t;

  // Shifts out leading zeros in steps of 4, 2 and 1 times `unit`, and counts them in those units.
  function automatic logic [MagnitudeBits+2:0] skip_zeros(magnitude_t magnitude, int unsigned unit);
    logic [2:0] zeros;
    for (int step = 2; step >= 0; step--) begin
      zeros[step] = magnitude >> (MagnitudeBits - (unit << step)) == '0;
      if (zeros[step]) magnitude <<= unit << step;
    end
    return {zeros, magnitude};
  endfunction

  logic round_q;
  sum_t sum_q;  // If it is being rounded, its mantissa is a sign and a partly shifted magnitude.
  logic [2:0] zero_bytes_q;

  always_ff @(posedge clk_i) begin : coarse_stage
    logic negative;
    logic [2:0] zero_bytes;
    magnitude_t magnitude;

    round_q <= round_i;
    if (valid_i[0]) begin
      {negative, magnitude} = sum_i.mantissa;
      zero_bytes = '0;
      if (round_i) {zero_bytes, magnitude} = skip_zeros(negative ? -magnitude : magnitude, 8);
      sum_q <= '{scale: sum_i.scale, mantissa: {negative, magnitude}};
      zero_bytes_q <= zero_bytes;
    end
  end

  always_ff @(posedge clk_i) begin : fine_stage
    logic [2:0] zero_bits;
    magnitude_t magnitude;
    unrounded_t value;

    if (valid_i[1]) begin
      sum_o <= sum_q;
      if (round_q) begin
        {zero_bits, magnitude} = skip_zeros(sum_q.mantissa[MagnitudeBits-1:0], 1);
        value.infinities = sum_q.scale.infinities;
        value.negative = sum_q.mantissa[MagnitudeBits];
        value.exponent = 11'(sum_q.scale.exponent) - 11'(Rebias) - 11'({zero_bytes_q, zero_bits});
        value.significand = {magnitude[MagnitudeBits-1-:25], magnitude[MagnitudeBits-26:0] != '0};
        sum_o[31:0] <= round_to_fp32(value);
      end
    end
  end
endmodule
