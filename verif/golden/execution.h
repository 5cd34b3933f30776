// One instruction under way. Each group's meaning is in the execute_*.cpp of its name.
#pragma once

#include <cstdint>

#include "verif/golden/effects.h"
#include "verif/golden/instruction.h"
#include "verif/golden/state.h"
#include "verif/golden/vector/operation.h"

namespace d1::golden {

inline void WriteRegister(Thread& thread, Effects& effects, unsigned rd, std::uint64_t value) {
  if (rd != 0) {
    thread.registers[rd] = value;
    effects.writes = true;
    effects.rd = rd;
    effects.value = value;
  }
}

// An instruction makes all its checks before it changes anything, so a trap is precise.
struct Execution {
  State& state;
  Thread& thread;
  const Instruction& in;
  Effects& effects;
  std::uint64_t next_pc;

  [[nodiscard]] std::uint64_t rs1() const { return thread.registers[in.rs1]; }
  [[nodiscard]] std::uint64_t rs2() const { return thread.registers[in.rs2]; }
  [[nodiscard]] std::uint64_t rs3() const { return thread.registers[in.rs3]; }
  [[nodiscard]] std::uint64_t imm() const { return static_cast<std::int64_t>(in.imm); }

  void WriteRd(std::uint64_t value) { WriteRegister(thread, effects, in.rd, value); }

  void Trap(std::uint64_t mcause, std::uint64_t mtval) {
    effects.kind = Effects::Kind::kTrapped;
    effects.cause = mcause;
    effects.value = mtval;
  }

  void TrapAsIllegal() { Trap(cause::kIllegalInstruction, effects.instruction); }

  [[nodiscard]] bool FloatIsOff() const { return thread.status.fs == Status::kFloatOff; }
};

void ExecuteInteger(Execution& x);
void ExecuteControl(Execution& x);
void ExecuteLoad(Execution& x);
void ExecuteStore(Execution& x);
void ExecuteAtomic(Execution& x);
void ExecuteFloat(Execution& x);
void ExecuteCsr(Execution& x);
void ExecuteSystem(Execution& x);
void ExecuteCustom(Execution& x);
void IssueVector(Execution& x, const VectorInstruction& in, VectorOperation& operation);
// All of Retire but the change of the PC.
Effects ConcludeVector(Thread& thread, const VectorOperation& operation,
                       const VectorOutcome& outcome);

}  // namespace d1::golden
