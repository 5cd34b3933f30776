// What a thread has done, as far as the statistics and the report of a failed run need it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/machine/backend.h"
#include "sim/machine/instruction_fields.h"
#include "sim/machine/program.h"

namespace d1::sim {

class ThreadHistory {
 public:
  void OnStep(const golden::Effects& effects) {
    last_pc_ = effects.pc;
    last_instruction_ = {effects.instruction};
    if (effects.kind == golden::Effects::Kind::kTrapped) {
      OnTrap(effects);
      return;
    }
    ++instructions_;
    if (last_instruction_.IsMret()) unhandled_trap_.reset();
  }

  // Such as "asleep at 0x80000040 <main+0x8>". `spinning` is the hang detector's verdict.
  [[nodiscard]] std::string DescribeState(const Program& program, const ThreadStatus& status,
                                          const Semaphores& semaphores, bool spinning) const;

  // The first trap since the last mret, if it was an illegal instruction: where, and what to do.
  [[nodiscard]] std::optional<std::string> DescribeIllegalInstruction(const Program& program) const;

  [[nodiscard]] bool started() const { return instructions_ + traps_ != 0; }
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::uint64_t traps() const { return traps_; }

 private:
  void OnTrap(const golden::Effects& effects);

  std::uint64_t instructions_ = 0;
  std::uint64_t traps_ = 0;
  std::uint64_t last_pc_ = 0;
  InstructionFields last_instruction_;
  // The first since the last mret. Those that follow it are most often its consequences.
  std::optional<golden::Effects> unhandled_trap_;
  golden::Effects last_trap_;
  std::uint64_t instructions_at_last_trap_ = 0;
};

}  // namespace d1::sim
