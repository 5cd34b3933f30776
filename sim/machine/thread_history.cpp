#include "sim/machine/thread_history.h"

#include <fmt/core.h>

#include "verif/golden/disassemble.h"

namespace d1::sim {
namespace {

// A thread that trapped fewer instructions ago than this is reported with that trap.
constexpr std::uint64_t kRecentInstructions = 500;

std::string DescribeTrap(const Program& program, const golden::Effects& trap) {
  const std::string where = program.Describe(trap.pc);
  if (trap.cause != golden::cause::kIllegalInstruction) {
    return fmt::format("{} at {}, mtval {:#x}", golden::CauseName(trap.cause), where, trap.value);
  }
  const InstructionFields instruction{trap.instruction};
  if (instruction.IsCompressed()) {
    return fmt::format("illegal instruction {:#06x} (compressed) at {}; the node runs -march={}",
                       instruction.Field(15, 0), where, kMarch);
  }
  // The node knows some instructions that are illegal in a context, as floating point is with FS
  // off.
  const std::string text = golden::Disassemble(trap.instruction, trap.pc);
  const std::string meaning = text.starts_with(".word") ? "" : " (" + text + ")";
  return fmt::format("illegal instruction {:#010x}{} at {}; the node runs -march={}",
                     trap.instruction, meaning, where, kMarch);
}

}  // namespace

void ThreadHistory::OnTrap(const golden::Effects& effects) {
  ++traps_;
  if (!unhandled_trap_) unhandled_trap_ = effects;
  last_trap_ = effects;
  instructions_at_last_trap_ = instructions_;
}

std::string ThreadHistory::DescribeState(const Program& program, const ThreadStatus& status,
                                         bool spinning) const {
  const std::string where = program.Describe(last_pc_);
  const bool started = instructions_ + traps_ != 0;
  std::string text;
  if (status.state == ThreadStatus::State::kAsleep) {
    text = "asleep at " + program.Describe(status.resume_pc);
  } else if (status.state == ThreadStatus::State::kStopped) {
    text = started ? "stopped at " + where : "never started";
  } else if (!started) {
    text = "waiting for its first instruction";
  } else {
    text = (spinning ? "in an endless loop at " : "at ") + where;
  }

  const bool trapped_lately =
      traps_ != 0 && instructions_ - instructions_at_last_trap_ < kRecentInstructions;
  if (unhandled_trap_) text += "\n    unhandled trap: " + DescribeTrap(program, *unhandled_trap_);
  if (trapped_lately && (!unhandled_trap_ || unhandled_trap_->pc != last_trap_.pc)) {
    text += "\n    last trap: " + DescribeTrap(program, last_trap_);
  }
  return text;
}

std::optional<std::string> ThreadHistory::DescribeIllegalInstruction(const Program& program) const {
  if (!unhandled_trap_ || unhandled_trap_->cause != golden::cause::kIllegalInstruction) {
    return std::nullopt;
  }
  return DescribeTrap(program, *unhandled_trap_);
}

}  // namespace d1::sim
