#include "sim/machine/instruction_trace.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "sim/machine/instruction_fields.h"
#include "verif/golden/bits.h"
#include "verif/golden/disassemble.h"

namespace d1::sim {
namespace {

std::string DescribeRegister(unsigned rd, std::uint64_t value) {
  if (rd < kFirstFpRegister) return fmt::format("{} = {:#x}", golden::RegisterName(rd), value);
  const auto bits = static_cast<std::uint32_t>(value);
  return fmt::format("{} = {:#010x} ({})", golden::RegisterName(rd), bits,
                     std::bit_cast<float>(bits));
}

// Each result follows two spaces.
std::string DescribeResults(const golden::Effects& effects, bool late) {
  if (effects.kind == golden::Effects::Kind::kTrapped) {
    return fmt::format("  trap: {}, mtval {:#x}", golden::CauseName(effects.cause), effects.value);
  }
  std::string text;
  if (effects.writes) text += "  " + DescribeRegister(effects.rd, effects.value);
  if (late && effects.rd != 0)
    text += fmt::format("  {} pending", golden::RegisterName(effects.rd));
  const golden::Access& access = effects.access;
  if (access.writes) {
    text += fmt::format("  [{:#x}] = {:#0{}x}", access.address,
                        access.written & golden::LowMask(8 * access.size), 2 + (2 * access.size));
  } else if (access.reads) {
    text += fmt::format("  from [{:#x}]", access.address);
  }
  return text;
}

}  // namespace

InstructionTrace::InstructionTrace(std::string path, const CodeLabels* labels, unsigned threads)
    : file_(std::move(path)), labels_(labels), current_labels_(threads) {
  file_.Append("#    cycle thread pc       bits      instruction, results\n");
}

void InstructionTrace::OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects,
                              bool late) {
  const std::string* label = labels_->At(effects.pc);
  if (std::exchange(current_labels_[thread], label) != label && label != nullptr) {
    WriteLine(cycle, thread, fmt::format("<{}>", *label));
  }

  const bool fetched =
      effects.kind == golden::Effects::Kind::kRetired ||
      (effects.cause != golden::cause::kFetchFault && effects.cause < golden::cause::kInterrupt);
  const std::string instruction =
      fetched ? fmt::format("{:08x}  {}", effects.instruction,
                            golden::Disassemble(effects.instruction, effects.pc))
              : "";
  const std::string results = DescribeResults(effects, late);
  constexpr int kInstructionColumns = 42;
  WriteLine(cycle, thread,
            fmt::format("{:08x} {:{}}{}", effects.pc, instruction,
                        results.empty() ? 1 : kInstructionColumns, results));
}

void InstructionTrace::OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd,
                                    std::uint64_t value) {
  if (rd != 0) WriteLine(cycle, thread, fmt::format("{:53}{}", "", DescribeRegister(rd, value)));
}

void InstructionTrace::WriteLine(std::uint64_t cycle, unsigned thread, const std::string& text) {
  file_.Append(fmt::format("{:10} t{:<5} {}\n", cycle, thread, text));
}

}  // namespace d1::sim
