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
    if (effects.kind == golden::Effects::Kind::kTrapped) {
      OnTrap(effects);
      return;
    }
    ++instructions_;
    if (InstructionFields{effects.instruction}.IsMret()) unhandled_trap_.reset();
  }

  // Such as "asleep at 0x80000040 <main+0x8>". `spinning` is the hang detector's verdict.
  [[nodiscard]] std::string DescribeState(const Program& program, const ThreadStatus& status,
                                          bool spinning) const;

  // The first trap since the last mret, if it was an illegal instruction: where, and what to do.
  [[nodiscard]] std::optional<std::string> DescribeIllegalInstruction(const Program& program) const;

  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::uint64_t traps() const { return traps_; }

 private:
  void OnTrap(const golden::Effects& effects);

  std::uint64_t instructions_ = 0;
  std::uint64_t traps_ = 0;
  std::uint64_t last_pc_ = 0;
  // The first since the last mret. Those that follow it are most often its consequences.
  std::optional<golden::Effects> unhandled_trap_;
  golden::Effects last_trap_;
  std::uint64_t instructions_at_last_trap_ = 0;
};

}  // namespace d1::sim
