// The write-back stage: picks each retired instruction's value and drives the register files' write
// ports. A late result borrows the f registers' one port, or the last lane's, when that is free.
module core_writeback
  import config_pkg::*;
  import core_pkg::*;
  import trace_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input executed_t        executed_i[Lanes],
    input xlen_t            pcs_i[Lanes],
    input logic [Lanes-1:0] retires_i,
    input logic [Lanes-1:0] traps_i,
    input xlen_t            system_value_i,

    input xlen_t memory_value_i,  // These two arrive in this stage.
    input xlen_t product_i,

    input  result_t late_i,
    output logic    late_ready_o,

    output result_t                    int_writes_o[Lanes],
    output result_t                    float_write_o,
    output retire_record_t [Lanes-1:0] records_o
);
  result_t results[Lanes];

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    op_t op;
    retire_record_t record_q;
    unit_e unit_q;

    assign op = executed_i[lane].op;

    always_ff @(posedge clk_i) begin
      if (op.valid) begin
        unit_q               <= op.needs.unit;
        record_q.thread      <= op.thread;
        record_q.pc          <= pcs_i[lane];
        record_q.instruction <= op.instruction;
        record_q.rd          <= op.rd;
        record_q.value       <= is_judged(op.needs.unit) ? system_value_i : executed_i[lane].value;
      end
      record_q.valid  <= rst_ni && (retires_i[lane] || traps_i[lane]);
      record_q.trap   <= traps_i[lane];
      record_q.late   <= retires_i[lane] && is_late(op.needs.unit);
      record_q.writes <= rst_ni && retires_i[lane] && !is_late(op.needs.unit) && op.rd != '0;
    end

    always_comb begin
      results[lane] = '{
          valid: record_q.writes,
          thread: record_q.thread,
          rd: record_q.rd,
          value: record_q.value
      };
      if (unit_q == UnitMemory) results[lane].value = memory_value_i;
      if (unit_q == UnitMultiply) results[lane].value = product_i;
    end

    // The record shows what the write port carries.
    always_comb begin
      records_o[lane] = record_q;
      records_o[lane].value =
          record_q.rd[5] ? xlen_t'(float_write_o.value[31:0]) : int_writes_o[lane].value;
    end
  end

  always_comb begin
    float_write_o = late_i;
    float_write_o.valid = late_i.valid && late_i.rd[5];
    late_ready_o = 1'b1;
    for (int lane = 0; lane < Lanes; lane++) begin
      int_writes_o[lane] = results[lane];
      int_writes_o[lane].valid = results[lane].valid && !results[lane].rd[5];
      if (results[lane].valid && results[lane].rd[5]) begin
        float_write_o = results[lane];
        if (late_i.rd[5]) late_ready_o = 1'b0;
      end
    end

    if (late_i.valid && !late_i.rd[5] && late_i.rd != '0) begin
      if (int_writes_o[Lanes-1].valid) late_ready_o = 1'b0;
      else int_writes_o[Lanes-1] = late_i;
    end
  end
endmodule
