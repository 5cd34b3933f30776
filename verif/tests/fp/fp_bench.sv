// The FP32 unit with its structs taken apart, and beside it the three modules that other blocks
// use directly. They share the operand pins; each has its own valid.
module fp_bench
  import fp_pkg::*;
(
    input logic        clk_i,
    input logic        rst_ni,
    input logic [4:0]  op_i,
    input logic [2:0]  round_i,
    input logic [1:0]  int_type_i,  // As the rs2 field of fcvt.
    input logic [31:0] a_i,
    input logic [31:0] b_i,
    input logic [31:0] c_i,
    input logic [63:0] int_operand_i,
    input logic [2:0]  format_i,
    input logic [5:0]  bias_i,
    input logic        stochastic_i,
    input logic [31:0] seed_i,
    input logic [31:0] index_i,
    input logic [23:0] random_i,

    input  logic        unit_valid_i,
    input  logic [15:0] unit_tag_i,
    output logic        unit_ready_o,
    output logic        divider_idle_o,
    output logic        unit_valid_o,
    output logic [15:0] unit_tag_o,
    output logic [63:0] unit_value_o,
    output logic [4:0]  unit_fflags_o,
    output logic [3:0]  unit_cflags_o,

    input  logic        narrow_valid_i,
    output logic        narrow_valid_o,
    output logic [15:0] narrow_code_o,
    output logic [3:0]  narrow_flags_o,

    input  logic        widen_valid_i,
    output logic        widen_valid_o,
    output logic [31:0] widen_value_o,
    output logic [3:0]  widen_flags_o,

    input  logic        random_valid_i,
    output logic        random_valid_o,
    output logic [23:0] random_o
);
  fp_request_t request;
  fp_result_t  result;

  assign request = '{
          op: fp_op_e'(op_i),
          round: round_e'(round_i),
          int_is_64: int_type_i[1],
          int_is_unsigned: int_type_i[0],
          a: a_i,
          b: b_i,
          c: c_i,
          int_operand: int_operand_i,
          conversion: {format_i, bias_i, stochastic_i, seed_i, index_i}
      };
  assign unit_value_o = result.value;
  assign unit_fflags_o = result.fflags;
  assign unit_cflags_o = result.cflags;

  fp_unit #(
      .tag_t(logic [15:0])
  ) u_unit (
      .clk_i,
      .rst_ni,
      .in_valid_i  (unit_valid_i),
      .in_ready_o  (unit_ready_o),
      .in_request_i(request),
      .in_tag_i    (unit_tag_i),
      .divider_idle_o,
      .out_valid_o (unit_valid_o),
      .out_result_o(result),
      .out_tag_o   (unit_tag_o)
  );

  narrower u_narrower (
      .clk_i,
      .rst_ni,
      .in_valid_i     (narrow_valid_i),
      .in_value_i     (a_i),
      .in_format_i    (format_e'(format_i)),
      .in_bias_i      (bias_i),
      .in_stochastic_i(stochastic_i),
      .in_random_i    (random_i),
      .out_valid_o    (narrow_valid_o),
      .out_code_o     (narrow_code_o),
      .out_flags_o    (narrow_flags_o)
  );

  widener u_widener (
      .clk_i,
      .rst_ni,
      .in_valid_i (widen_valid_i),
      .in_code_i  (a_i[15:0]),
      .in_format_i(format_e'(format_i)),
      .in_bias_i  (bias_i),
      .out_valid_o(widen_valid_o),
      .out_value_o(widen_value_o),
      .out_flags_o(widen_flags_o)
  );

  random_bits u_random_bits (
      .clk_i,
      .rst_ni,
      .in_valid_i  (random_valid_i),
      .in_seed_i   (seed_i),
      .in_index_i  (index_i),
      .out_valid_o (random_valid_o),
      .out_random_o(random_o)
  );
endmodule
