// The combinations of instruction, vtype and vl that random vector programs go through.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "verif/golden/vector/instruction.h"
#include "verif/tests/isa/generator/dice.h"

namespace d1::test {

enum class Length : std::uint8_t { kZero, kOne, kPartial, kFull };
inline constexpr unsigned kLengths = 4;

struct VectorCase {
  const golden::VectorInstruction* instruction = nullptr;
  golden::VectorType type;  // SEW and LMUL only.
  Length length = Length::kFull;
  bool masked = false;      // If the instruction can be.
  bool overlapped = false;  // vd shares a register with a source, if it may.
};

constexpr golden::VectorType TypeOf(unsigned sew, int log2_lmul) {
  return {sew / 16 << 3 | (log2_lmul & 7U)};
}

// Each supported pair of SEW and LMUL.
std::vector<golden::VectorType> LegalTypes();

// The operation's register groups; nothing if the bits are reserved under this vtype.
std::optional<golden::VectorOperation> Place(const golden::VectorInstruction& instruction,
                                             std::uint32_t bits, golden::VectorType type);

bool WritesOverASource(const golden::VectorOperation& operation);

// Every instruction but vset*, at every vtype at which it exists and at every Length, shuffled. Of
// the two long cases of each instruction and vtype, one is masked and one is overlapped.
std::vector<VectorCase> EveryCase(Dice& dice);

// Whether QEMU 7.2 has the instruction, and computes it as the node does.
bool QemuCanJudge(const golden::VectorInstruction& instruction);

}  // namespace d1::test
