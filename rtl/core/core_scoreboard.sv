// Works out what may not be selected in this cycle, from the instructions further down. Only late
// results need state of their own, so a flush leaves nothing to repair.
//
// An ALU result can be bypassed to the next cycle's instruction, and a load's or a product's two
// cycles later. f registers are not bypassed, and neither are late results.
module core_scoreboard
  import config_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input op_t reading_i[Lanes],
    input op_t executing_i[Lanes],
    input op_t committing_i[Lanes],

    input logic         launch_i,  // A late instruction commits.
    input thread_t      launch_thread_i,
    input register_t    launch_rd_i,
    input logic         late_write_i,
    input thread_t      late_thread_i,
    input register_t    late_rd_i,
    input late_status_t late_status_i,
    input logic         completion_waits_i,  // For a cycle in which the system unit is empty.

    input vector_pkg::occupancy_t vector_i,

    output hazards_t hazards_o[Threads],
    output claims_t  unavailable_o
);
  localparam int unsigned Read = 0, Execute = 1, Commit = 2, Stages = 3;

  register_set_t pending_q[Threads];
  logic completion_waited_q;
  op_t ops[Stages][Lanes];
  claims_t claimed[Stages];

  assign ops[Read]    = reading_i;
  assign ops[Execute] = executing_i;
  assign ops[Commit]  = committing_i;

  always_comb begin
    for (int thread = 0; thread < Threads; thread++) begin
      hazards_o[thread] = '{
          unready: pending_q[thread],
          late: |pending_q[thread] || vector_i.busy[thread],
          serial: 1'b0
      };
    end
    // A result written in this cycle is in the file by the time its reader gets there.
    if (late_write_i) hazards_o[late_thread_i].unready[late_rd_i] = 1'b0;

    for (int stage = 0; stage < Stages; stage++) begin
      claimed[stage] = '0;
      for (int lane = 0; lane < Lanes; lane++) begin
        automatic thread_t thread = ops[stage][lane].thread;
        automatic register_t rd = ops[stage][lane].rd;
        automatic needs_t needs = ops[stage][lane].needs;
        automatic logic slow = needs.unit != UnitAlu && stage != Commit && rd != '0;
        if (ops[stage][lane].valid) begin
          claimed[stage] |= claims_of(needs);
          if (slow || is_late(needs.unit) || needs.rd == FileFloat) begin
            hazards_o[thread].unready[rd] = 1'b1;
          end
          if (is_late(needs.unit) || needs.unit == UnitVector) hazards_o[thread].late = 1'b1;
          if (runs_alone(needs.unit)) hazards_o[thread].serial = 1'b1;
        end
      end
    end
  end

  // The late units and the vector unit cannot refuse an instruction, so none is selected unless
  // they will have room.
  always_comb begin
    automatic logic [3:0] promised = late_status_i.outstanding;
    automatic logic [7:0] slots = 8'(vector_i.occupied);
    unavailable_o = '0;
    unavailable_o.divider = late_status_i.divider_busy;
    unavailable_o.float_divider = late_status_i.float_divider_busy;
    for (int stage = 0; stage < Stages; stage++) begin
      promised += 4'(claimed[stage].late);
      slots += 8'(claimed[stage].vector_slot);
      unavailable_o.divider |= claimed[stage].divider;
      unavailable_o.float_divider |= claimed[stage].float_divider;
    end
    unavailable_o.late = promised >= 4'(LateResults);
    unavailable_o.vector_slot = slots >= 8'(vector_pkg::VectorSlots);
    // A quotient leaves the FP unit through an empty slot of its pipeline.
    unavailable_o.float_pipeline = unavailable_o.float_divider && claimed[Read].float_pipeline;
    unavailable_o.float_write = late_status_i.wants_float_port;
    unavailable_o.system = completion_waited_q;
  end

  always_ff @(posedge clk_i) begin
    completion_waited_q <= rst_ni && completion_waits_i;
    for (int thread = 0; thread < Threads; thread++) begin
      automatic register_set_t pending = pending_q[thread];
      if (late_write_i && late_thread_i == thread_t'(thread)) pending[late_rd_i] = 1'b0;
      if (launch_i && launch_thread_i == thread_t'(thread)) pending[launch_rd_i] = 1'b1;
      pending_q[thread] <= rst_ni ? pending : '0;
    end
  end
endmodule
