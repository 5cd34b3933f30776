// The commit stage: the one place where instructions take effect, and so what makes traps precise.
// A lane that traps, is held or was mispredicted cancels the later lanes of its thread. If the SRAM,
// the MXU or DMA is not ready, nothing commits and every earlier stage waits; at most one is
// asked in a cycle. Combinational.
module core_commit
  import config_pkg::*;
  import isa_pkg::*;
  import core_pkg::*;
(
    input executed_t executed_i[Lanes],
    input xlen_t     fault_pcs_i[Threads],

    output logic     memory_valid_o,
    input  logic     memory_ready_i,
    input  logic     memory_held_i,  // The access must wait for the vector unit.
    output logic     system_valid_o,
    input  logic     system_ready_i,
    input  verdict_t verdict_i,
    output logic     launch_o,
    output logic     advance_o,

    output logic [Lanes-1:0] retires_o,
    output logic [Lanes-1:0] traps_o,
    output xlen_t            pcs_o[Lanes],
    output outcome_t         outcomes_o[Threads],
    output transfer_t        transfers_o[Lanes]
);
  logic [Lanes-1:0] live, held, asks_memory, asks_system, asks_late;

  always_comb begin
    automatic threads_t cancelled = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      automatic thread_t thread = executed_i[lane].op.thread;
      automatic unit_e unit = executed_i[lane].op.needs.unit;
      automatic logic proceeds;
      live[lane] = executed_i[lane].op.valid && !cancelled[thread];
      proceeds = live[lane] && !executed_i[lane].trap;
      held[lane] = proceeds && unit == UnitMemory && memory_held_i;
      asks_memory[lane] = proceeds && unit == UnitMemory && !memory_held_i;
      asks_system[lane] = proceeds && (unit == UnitParameter || is_judged(unit));
      asks_late[lane] = proceeds && is_late(unit);
      if (executed_i[lane].op.valid &&
          (executed_i[lane].trap || executed_i[lane].mispredicted || held[lane])) begin
        cancelled[thread] = 1'b1;
      end
    end
  end

  assign memory_valid_o = |asks_memory;
  assign system_valid_o = |asks_system;
  assign advance_o      = (!memory_valid_o || memory_ready_i) && system_ready_i;
  assign launch_o       = |asks_late && advance_o;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    executed_t executed;
    logic judged;

    assign executed = executed_i[lane];
    assign judged = asks_system[lane] && is_judged(executed.op.needs.unit);
    assign traps_o[lane] = advance_o && live[lane] && (executed.trap || (judged && verdict_i.trap));
    assign retires_o[lane] = advance_o && live[lane] && !traps_o[lane] && !held[lane] &&
                             !(judged && verdict_i.retry);
    assign pcs_o[lane] =
        executed.op.fetch_fault ? fault_pcs_i[executed.op.thread] : address_of(executed.op.pc);

    assign transfers_o[lane] = '{
        valid: retires_o[lane] && executed.op.instruction.opcode inside {OpBranch, OpJal, OpJalr},
        thread: executed.op.thread,
        pc: executed.op.pc,
        conditional: executed.op.instruction.opcode == OpBranch,
        backward: executed.op.instruction.funct7[6],
        calls: is_call(executed.op.instruction),
        returns: is_return(executed.op.instruction),
        taken: executed.taken,
        target: executed.address[2+:PcBits],
        counter: executed.op.counter
    };
  end

  function automatic xlen_t trap_value(cause_e cause, xlen_t pc, instruction_t instruction,
                                       xlen_t address);
    case (cause)
      CauseFetchFault, CauseBreakpoint: return pc;
      CauseIllegal:                     return xlen_t'(instruction);
      CauseEnvironmentCall:             return '0;
      default:                          return address;
    endcase
  endfunction

  // A thread's last live lane decides where the thread goes next.
  function automatic outcome_t outcome_of(thread_t thread);
    outcome_t outcome = '0;
    outcome.state = StateRunning;
    for (int lane = 0; lane < Lanes; lane++) begin
      if (advance_o && live[lane] && executed_i[lane].op.thread == thread) begin
        executed_t executed = executed_i[lane];
        outcome.retired += lane_count_t'(retires_o[lane]);
        outcome.loaded |= asks_memory[lane] && !executed.writes_memory;
        outcome.stored |= asks_memory[lane] && executed.writes_memory;
        if (retires_o[lane] && executed.op.needs.unit == UnitVector) begin
          outcome.loaded |= executed.op.instruction.opcode == OpLoadFp;
          outcome.stored |= executed.op.instruction.opcode == OpStoreFp;
        end
        outcome.dirties_float |= retires_o[lane] && executed.dirties_float;
        outcome.trap = traps_o[lane];
        outcome.address = retires_o[lane] ? executed.address : pcs_o[lane];
        if (executed.trap) begin
          outcome.cause = executed.cause;
          outcome.trap_value =
              trap_value(executed.cause, pcs_o[lane], executed.op.instruction, executed.address);
        end else if (held[lane]) begin
          {outcome.restarts, outcome.state} = {1'b1, StateAwaitVector};
        end else if (is_judged(executed.op.needs.unit)) begin
          outcome.cause = verdict_i.cause;
          outcome.trap_value =
              verdict_i.cause == CauseIllegal ? xlen_t'(executed.op.instruction) : verdict_i.value;
          outcome.returns = verdict_i.returns;
          outcome.restarts = verdict_i.retry || verdict_i.refetch;
          outcome.state = verdict_i.state;
        end else begin
          outcome.mispredicted = executed.mispredicted;
          outcome.restarts = executed.mispredicted;
        end
      end
    end
    return outcome;
  endfunction

  for (genvar thread = 0; thread < Threads; thread++) begin : g_thread
    always_comb outcomes_o[thread] = outcome_of(thread_t'(thread));
  end
endmodule
