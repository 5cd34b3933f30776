#include "sim/machine/thread_history.h"

#include <fmt/core.h>

#include <cstring>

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

// As the program was loaded; zero for code that it made itself.
InstructionFields InstructionAt(const Program& program, std::uint64_t pc) {
  InstructionFields instruction;
  for (const Segment& segment : program.segments) {
    if (pc < segment.address || pc - segment.address + 4 > segment.bytes.size()) continue;
    std::memcpy(&instruction.bits, &segment.bytes[pc - segment.address], 4);
  }
  return instruction;
}

std::string DescribeWait(const Program& program, const ThreadStatus& status,
                         const Semaphores& semaphores) {
  const InstructionFields instruction = InstructionAt(program, status.resume_pc);
  if (instruction.IsMatrixMultiply()) return ", waiting for room in the MXU's queue";
  if (instruction.IsDmaCommand()) return ", waiting for room in the DMA queue";
  if (!instruction.IsSemaphoreWait() && !instruction.IsSemaphoreReach()) return "";
  const std::size_t semaphore = status.registers[instruction.rs1()] % semaphores.size();
  const auto amount = static_cast<std::uint32_t>(status.registers[instruction.rs2()]);
  return fmt::format(", waiting for semaphore {} to reach {}; it holds {}", semaphore, amount,
                     semaphores[semaphore]);
}

}  // namespace

void ThreadHistory::OnTrap(const golden::Effects& effects) {
  ++traps_;
  if (!unhandled_trap_) unhandled_trap_ = effects;
  last_trap_ = effects;
  instructions_at_last_trap_ = instructions_;
}

std::string ThreadHistory::DescribeState(const Program& program, const ThreadStatus& status,
                                         const Semaphores& semaphores, bool spinning) const {
  const std::string where = program.Describe(last_pc_);
  std::string text;
  if (status.state == ThreadStatus::State::kAsleep) {
    text = "asleep at " + program.Describe(status.resume_pc);
    text += last_instruction_.IsWfi() ? ", waiting for an interrupt"
                                      : DescribeWait(program, status, semaphores);
  } else if (status.state == ThreadStatus::State::kStopped) {
    text = started() ? "stopped at " + where : "never started";
  } else if (!started()) {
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
